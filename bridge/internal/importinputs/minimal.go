package importinputs

import (
	"slices"
	"sync"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/prc"
)

// A Trial is what the provider makes of a configuration.
type Trial struct {
	// Faults counts the validation errors.
	Faults int
	// Plan is for the object as it is. It is nil if there is none.
	Plan *prc.Plan
	// Create plans a new object, and returns null if that fails. It is nil for too many faults.
	Create func() tfvalue.Value
}

// Judge validates a configuration and, if it has no more faults than tolerated, plans it. Only the
// provider knows its defaults and its rules about several fields.
type Judge func(config tfvalue.Value, tolerated int) Trial

// Minimal returns the least configuration that is valid, plans no change to an object, and would create
// the same object again. Where none does all that, the earlier aims win. It starts from all that state
// could set, and leaves out what makes nothing worse.
func Minimal(root *shape.Node, state tfvalue.Value, judge Judge) tfvalue.Value {
	s := search{root: root, state: state, judge: judge, needed: map[*shape.Node]bool{}}
	s.best = s.start(withRequiredEmpty(root, without(root, state, notInput)))
	s.dropUnsetLooking()
	s.dropNeedless()

	faults, changes := s.best.Faults, s.best.changes
	s.mendFaults()
	s.mendChanges()
	s.mendCreate()
	if s.best.Faults < faults || s.best.changes < changes {
		s.dropNeedless() // for what a fault had hidden
	}
	return s.best.config
}

type search struct {
	root  *shape.Node
	state tfvalue.Value
	judge Judge
	best  attempt
	// needed has the fields with a value that only a create would miss.
	needed map[*shape.Node]bool
	// missed has the values that a create is known to miss if they are left out.
	missed facts
	// wanted has the values that an update is known to change if they are left out.
	wanted facts
}

// An attempt is a configuration with its Trial.
type attempt struct {
	Trial
	config tfvalue.Value
	// changes is the distance of the plan.
	changes int
	// unsure returns what a create is not sure to give the new object, or nil if it cannot be planned.
	// It is asked last, as it costs a plan.
	unsure func() facts
}

func (s *search) attempt(config tfvalue.Value, tolerated int) attempt {
	trial := s.judge(config, tolerated)
	return attempt{trial, config, distance(trial.Plan), sync.OnceValue(func() facts {
		if trial.Create == nil {
			return nil
		}
		planned := trial.Create()
		if planned.IsNull() {
			return nil
		}
		return factsOf(s.root, s.state).beyond(factsOf(s.root, planned))
	})}
}

func isOptional(field *shape.Node) bool {
	return !field.Schema.Required && (!field.Schema.IsBlock() || field.Schema.MinItems == 0)
}

// isName holds for a value that a program should keep, or a replacement would get another name.
func (s *search) isName(field *shape.Node, v tfvalue.Value) bool {
	return !v.IsEmpty() && (field.Override.AutoName != nil || v.Equal(s.state.Get("id")) && s.root.Field(field.Name) == field)
}

// isSuperseded holds for a field that mirrors its successor, or what another resource now manages.
func isSuperseded(field *shape.Node) bool {
	return field.Schema.Computed && field.Schema.Deprecated != ""
}

// dropUnsetLooking deals with most fields in one or two trials, also those that are only valid
// together. The first leaves out all that a program need not have set, and shows what a create misses.
func (s *search) dropUnsetLooking() {
	looksUnset := func(field *shape.Node, v tfvalue.Value) bool {
		plain := field.Innermost().Schema.Kind != tfschema.Object || isSuperseded(field)
		return isOptional(field) && !s.isName(field, v) && (field.Schema.Computed && plain || isZero(v))
	}
	bare := without(s.root, s.best.config, looksUnset)
	if bare.Equal(s.best.config) {
		return
	}
	next := s.attempt(bare, s.best.Faults)
	if len(next.unsure()) > 0 {
		s.missed = next.unsure().beyond(s.best.unsure())
	}
	config := without(s.root, s.best.config, func(field *shape.Node, v tfvalue.Value) bool {
		if next.unsure() == nil {
			return looksUnset(field, v) && (v.IsEmpty() || !field.Schema.Computed)
		}
		return looksUnset(field, v) && !s.isMissed(field, v)
	})
	if config.Equal(s.best.config) {
		return
	}
	if !config.Equal(bare) {
		next = s.attempt(config, s.best.Faults)
	}
	// One change could hide behind the end of another, so their number is not enough.
	if (next.changes == 0 || plansAlike(next.Plan, s.best.Plan)) && !s.createLoses(next) {
		s.best = next
	}
}

func (s *search) isMissed(field *shape.Node, v tfvalue.Value) bool {
	return len(s.missed) > 0 && !isSuperseded(field) && factsOf(field, v).overlaps(s.missed)
}

// createLoses reports whether a create would miss something that it gets from the best configuration.
func (s *search) createLoses(next attempt) bool {
	if next.unsure() == nil {
		return s.best.unsure() != nil
	}
	return len(next.unsure()) > 0 && s.best.unsure() != nil && len(next.unsure().beyond(s.best.unsure())) > 0
}

// A verdict says whether to do without some values of a field. It asks for the trial only if it must.
type verdict func(field *shape.Node, dropped []tfvalue.Value, trial func() attempt) bool

// dropNeedless tries each field by itself. A create rarely misses one that is not computed and that no
// update wants, so one plan at the end stands for all of those, unless it shows a loss.
func (s *search) dropNeedless() {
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
	if slices.ContainsFunc(dropped, func(v tfvalue.Value) bool { return s.isMissed(field, v) }) && field.Innermost().Schema.Kind != tfschema.Object {
		s.needed[field] = true
		return false
	}
	if slices.ContainsFunc(dropped, func(v tfvalue.Value) bool { return s.isWanted(field, v) }) {
		return false
	}
	next, allEmpty := trial(), !slices.ContainsFunc(dropped, func(v tfvalue.Value) bool { return !v.IsEmpty() })
	switch {
	case next.changes > s.best.changes || next.Faults > s.best.Faults:
		return false
	case next.Plan == nil: // so nothing shows what is a default
		s.needed[field] = s.needed[field] || field.Schema.Computed
		return allEmpty
	case s.isName(field, dropped[0]):
	case isSuperseded(field) || !planCreate:
		return true
	case !s.createLoses(next) && (allEmpty || !field.Schema.Computed || next.unsure() != nil):
		return true
	}
	s.needed[field] = true
	return false
}
