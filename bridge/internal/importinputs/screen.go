package importinputs

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

const (
	// mostTriedAlone is how many fields are worth a trial each. A trial costs as much as the whole object.
	mostTriedAlone = 32
	// screenTrials is the number of trials that stand for all of them where there are more.
	screenTrials = 12
)

// screen is for many fields whose defaults one plan could not show. It settles them in a few trials, each of which leaves out half of them. A value is wanted if every
// plan without it changes it. The fields that no plan misses go together, unless one more trial speaks against it.
// All others are left to be tried alone.
func (s *search) screen() {
	s.wanted = facts{}
	fields, values := s.optionalFields()
	// Blocks are screened apart from what they hold, which would go with them.
	levels := map[int][]*shape.Node{}
	for _, field := range fields {
		if v := values[field][0]; !field.Schema.Computed && !s.isName(field, v) && !s.isProgramsOwn(field, v) {
			levels[nesting(v)] = append(levels[nesting(v)], field)
		}
	}
	for _, level := range slices.Sorted(maps.Keys(levels)) {
		if len(levels[level]) > mostTriedAlone && s.best.update() != nil {
			s.screenLevel(levels[level])
		}
	}
}

func (s *search) screenLevel(fields []*shape.Node) {
	turns := turnsOf(fields)
	kept := s.keptBy(s.best)
	// Each bit stands for a trial.
	planned, lostIn := uint(0), map[fact]uint{}
	for trial := uint(1); trial < 1<<screenTrials; trial <<= 1 {
		config := without(s.root, s.best.config, func(field *shape.Node, _ tfvalue.Value) bool { return turns[field]&trial != 0 })
		if next := s.attempt(config, s.best.faults); next.update() != nil {
			planned |= trial
			for lost := range kept.beyond(factsOf(s.root, tfvalue.Value(next.update().InPlace))) {
				lostIn[lost] |= trial
			}
		}
	}
	missed := map[*shape.Node]bool{}
	for lost, trials := range lostIn {
		own := turns[lost.field] & planned
		missed[lost.field] = missed[lost.field] || trials&own != 0
		if own != 0 && trials&own == own {
			s.wanted[lost] = 1
		}
	}
	s.try(0, func(field *shape.Node, _ tfvalue.Value) bool { return turns[field]&planned != 0 && !missed[field] },
		func(trial func() attempt) bool { return s.isAsGood(trial()) })
}

// keptBy returns what is true of the object both now and after an attempt's plan.
func (s *search) keptBy(a attempt) facts {
	return s.now.beyond(s.now.beyond(factsOf(s.root, tfvalue.Value(a.update().InPlace))))
}

// turnsOf gives each field its own half of the trials to be left out of, so that it is also tried beside each
// other field. There are 924 such halves, and only then do they repeat.
func turnsOf(fields []*shape.Node) map[*shape.Node]uint {
	const stride = 1567 // odd, so it reaches every number, and large, so that neighbours differ widely
	turns, next := make(map[*shape.Node]uint, len(fields)), uint(0)
	for _, field := range fields {
		for turns[field] == 0 {
			if next = (next + stride) % (1 << screenTrials); bits.OnesCount(next) == screenTrials/2 {
				turns[field] = next
			}
		}
	}
	return turns
}

// isWanted reports whether the screen has shown that a plan without a value changes it.
func (s *search) isWanted(field *shape.Node, v tfvalue.Value) bool {
	return len(s.wanted) > 0 && factsOf(field, v).overlapsIn(field, s.wanted)
}
