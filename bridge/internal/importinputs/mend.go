package importinputs

import (
	"maps"
	"slices"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// mendFaults gives up values for a valid configuration: first those that only a create would miss.
func (s *search) mendFaults() {
	if s.best.faults == 0 {
		return
	}
	s.sweep(1, func(field *shape.Node, _ []tfvalue.Value, trial func() attempt) bool {
		return s.best.faults > 0 && (trial().update() != nil || field.Schema.Computed) && trial().changes() <= s.best.changes()
	})
	// A program that does not validate is of less use than one that plans a change. But what only lacks a
	// value, such as a password, is for the user to complete and not for an update to remove.
	if s.best.faults == 0 || s.lacksOnlySecrets() {
		return
	}
	s.sweep(1, func(field *shape.Node, dropped []tfvalue.Value, _ func() attempt) bool {
		return s.best.faults > 0 && !slices.ContainsFunc(dropped, func(v tfvalue.Value) bool { return lacksRequired(field, v) })
	})
}

// lacksOnlySecrets reports whether some of the secrets that are not set would mend every fault.
func (s *search) lacksOnlySecrets() bool {
	config, faults := s.best.config, s.best.faults
	s.root.Each(func(_ string, secret *shape.Node) {
		if faults == 0 || !secret.Secret {
			return
		}
		next := assume(s.root, config, tfvalue.Null(), func(field *shape.Node) bool { return field == secret })
		if next.Equal(config) {
			return
		}
		if left := s.judge(next, -1).Faults; left < faults {
			config, faults = next, left
		}
	})
	return faults == 0
}

// mendChanges gives up values that only a create would miss, for a plan with fewer changes.
func (s *search) mendChanges() {
	if s.best.changes() == 0 {
		return
	}
	// One value at a time comes first, so that the other elements keep theirs.
	for _, atOnce := range []bool{false, true} {
		s.sweep(0, func(field *shape.Node, dropped []tfvalue.Value, trial func() attempt) bool {
			return s.best.changes() > 0 && s.needed[field] && len(dropped) > 1 == atOnce && trial().changes() < s.best.changes()
		})
	}
	if s.best.changes() > 0 { // it can take several at once
		s.giveUpFewest(func(next attempt) bool { return next.changes() < s.best.changes() })
	}
}

// mendCreate gives up the values that a create refuses, such as a status.
func (s *search) mendCreate() {
	if s.best.unsure() == nil {
		s.giveUpFewest(func(next attempt) bool { return next.changes() <= s.best.changes() && next.unsure() != nil })
	}
}

// giveUpFewest leaves out all the needed fields if that helps, and then takes back each that it can.
func (s *search) giveUpFewest(helps func(attempt) bool) {
	givenUp := maps.Clone(s.needed)
	config := func() tfvalue.Value {
		return without(s.root, s.best.config, func(field *shape.Node, _ tfvalue.Value) bool {
			return givenUp[field] && field.Schema.Computed
		})
	}
	if config().Equal(s.best.config) {
		return
	}
	least := s.attempt(config(), s.best.faults)
	if least.faults > s.best.faults || !helps(least) {
		return
	}
	fields, _ := s.optionalFields()
	for _, field := range slices.Backward(fields) {
		if !givenUp[field] || !field.Schema.Computed {
			continue
		}
		givenUp[field] = false
		if next := s.attempt(config(), least.faults); next.changes() <= least.changes() && helps(next) {
			least = next
		} else {
			givenUp[field] = true
		}
	}
	s.best = least
}
