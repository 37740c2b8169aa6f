package importinputs

import (
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Minimal returns the least configuration that is valid, plans no change to an object, and would create
// the same object again. Where none does all that, the earlier aims win. It starts from all that state
// could set, and leaves out what makes nothing worse.
func Minimal(root *shape.Node, state tfvalue.Value, judge Judge) tfvalue.Value {
	s := search{root: root, state: state, now: factsOf(root, state), judge: judge, needed: map[*shape.Node]bool{}}
	s.best = s.start(withRequiredEmpty(root, without(root, state, notInput)))
	s.dropUnsetLooking()
	s.dropNeedless()

	faults, changes := s.best.faults, s.best.changes()
	s.mendFaults()
	s.mendChanges()
	s.mendCreate()
	if s.best.faults < faults || s.best.changes() < changes {
		s.dropNeedless() // for what a fault had hidden
	}
	return s.best.config
}

type search struct {
	root  *shape.Node
	state tfvalue.Value
	// now is what is true of state.
	now   facts
	judge Judge
	best  attempt
	// needed has the fields with a value that only a create would miss.
	needed map[*shape.Node]bool
	// missed has the values that a create is known to miss if they are left out.
	missed facts
	// wanted has the values that an update is known to change if they are left out.
	wanted   facts
	defaults defaults
}

func isOptional(field *shape.Node) bool {
	return !field.Schema.Required && (!field.Schema.IsBlock() || field.Schema.MinItems == 0)
}

// isName holds for a value that a program should keep, or a replacement would get another name.
func (s *search) isName(field *shape.Node, v tfvalue.Value) bool {
	return !v.IsEmpty() &&
		(field.Override.AutoName != nil || s.root.Field(field.Name) == field && (v.Equal(s.state.Get("id")) || s.isInAddress(field, v)))
}

// isInAddress holds for a name that the service could have chosen, and that is one step of a path that only it sets.
func (s *search) isInAddress(field *shape.Node, v tfvalue.Value) bool {
	if field.Schema.Name != "name" || !field.Schema.Computed || v.Kind() != tfschema.String {
		return false
	}
	for i, output := range s.state.Elems() {
		if !s.root.Fields[i].Input && output.Kind() == tfschema.String && strings.Contains(output.Text()+"/", "/"+v.Text()+"/") {
			return true
		}
	}
	return false
}

// isSuperseded holds for a field that mirrors its successor, or what another resource now manages.
func isSuperseded(field *shape.Node) bool {
	return field.Schema.Computed && field.Schema.Deprecated != ""
}

// looksUnset holds for what a program need not have set.
func (s *search) looksUnset(field *shape.Node, v tfvalue.Value) bool {
	plain := field.Innermost().Schema.Kind != tfschema.Object || isSuperseded(field)
	return isOptional(field) && !s.isName(field, v) && (field.Schema.Computed && plain || isZero(v))
}

// dropUnsetLooking deals with most fields in a few plans, also those that are only valid together.
func (s *search) dropUnsetLooking() {
	bare := without(s.root, s.best.config, s.looksUnset)
	s.learnDefaults(bare)
	if holds(s.root, bare, s.isDefault) &&
		s.dropUnmissed(func(field *shape.Node, v tfvalue.Value) bool { return s.looksUnset(field, v) || s.isDefault(field, v) }) {
		return
	}
	s.dropUnmissed(s.looksUnset)
}

// dropUnmissed leaves out all that matches, which shows what a create misses, and takes that back.
func (s *search) dropUnmissed(drop match) bool {
	config := without(s.root, s.best.config, drop)
	if config.Equal(s.best.config) {
		return true
	}
	bare := s.attempt(config, s.best.faults)
	next := bare
	takeBack := func(missed facts) {
		s.missed = missed
		config := without(s.root, s.best.config, func(field *shape.Node, v tfvalue.Value) bool {
			if bare.unsure() == nil {
				return drop(field, v) && (v.IsEmpty() || !field.Schema.Computed)
			}
			return drop(field, v) && !s.isMissed(field, v)
		})
		switch {
		case config.Equal(s.best.config):
			next = s.best
		case config.Equal(bare.config):
			next = bare
		case !config.Equal(next.config):
			next = s.attempt(config, s.best.faults)
		}
	}
	// Only if a create misses something even then does it take a plan to learn what it misses in any case.
	if takeBack(bare.unsure()); len(bare.unsure()) > 0 && (next.unsure() == nil || len(next.unsure()) > 0) {
		takeBack(bare.unsure().beyond(s.best.unsure()))
	}
	if !s.isAsGood(next) {
		return false
	}
	s.best = next
	return true
}

func (s *search) isMissed(field *shape.Node, v tfvalue.Value) bool {
	return len(s.missed) > 0 && !isSuperseded(field) && factsOf(field, v).overlaps(s.missed)
}

// A verdict says whether to do without some values of a field. It asks for the trial only if it must.
type verdict func(field *shape.Node, dropped []tfvalue.Value, trial func() attempt) bool

// dropNeedless tries each field by itself. A create rarely misses one that is not computed and that no
// update wants, so one plan at the end stands for all of those, unless it shows a loss.
func (s *search) dropNeedless() {
	s.learnDefaults(s.best.config)
	s.screen()
	before := s.best
	s.sweep(0, func(field *shape.Node, dropped []tfvalue.Value, trial func() attempt) bool {
		return s.isNoLoss(field, dropped, trial, field.Schema.Computed)
	})
	hasty := s.best
	if s.best = before; hasty.config.Equal(before.config) || !s.createLoses(hasty) {
		s.best = hasty
		return
	}
	s.sweep(0, func(field *shape.Node, dropped []tfvalue.Value, trial func() attempt) bool {
		return s.isNoLoss(field, dropped, trial, true)
	})
}

// isNoLoss reports whether a configuration is as good without some values of a field.
func (s *search) isNoLoss(field *shape.Node, dropped []tfvalue.Value, trial func() attempt, planCreate bool) bool {
	if slices.ContainsFunc(dropped, func(v tfvalue.Value) bool { return s.isMissed(field, v) }) && field.Innermost().Schema.Kind != tfschema.Object ||
		s.isName(field, dropped[0]) {
		s.needed[field] = true
		return false
	}
	if slices.ContainsFunc(dropped, func(v tfvalue.Value) bool { return s.isWanted(field, v) || s.isProgramsOwn(field, v) }) {
		return false
	}
	next, allEmpty := trial(), !slices.ContainsFunc(dropped, func(v tfvalue.Value) bool { return !v.IsEmpty() })
	switch {
	case next.changes() > s.best.changes() || next.faults > s.best.faults:
		return false
	case next.update() == nil: // so nothing shows what is a default
		s.needed[field] = s.needed[field] || field.Schema.Computed
		return allEmpty
	case isSuperseded(field) || !planCreate:
		return true
	case !s.createLoses(next) && (allEmpty || !field.Schema.Computed || next.unsure() != nil && !s.createFills(next)):
		return true
	}
	s.needed[field] = true
	return false
}
