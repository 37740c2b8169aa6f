package importinputs

import (
	"maps"
	"sync"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/prc"
)

// A Trial is what the provider makes of a configuration. A plan can cost fifty times what a validation does, so
// each is made only if it is asked for. Both are nil for too many faults, and return nil if they fail.
type Trial struct {
	// Faults counts the validation errors.
	Faults int
	// Update plans the object as it is.
	Update func() *prc.Plan
	// Create plans a new object.
	Create func() *prc.Plan
}

// Judge validates a configuration and, if it has no more faults than tolerated, offers to plan it. Only the
// provider knows its defaults and its rules about several fields.
type Judge func(config tfvalue.Value, tolerated int) Trial

// An attempt is a configuration with its Trial. It makes each plan at most once.
type attempt struct {
	config         tfvalue.Value
	faults         int
	update, create func() *prc.Plan
	// changes is the distance of the update.
	changes func() int
	// unsure returns what a create is not sure to give the new object, or nil if it cannot be planned.
	unsure func() facts
}

func (s *search) attempt(config tfvalue.Value, tolerated int) attempt {
	trial := s.judge(config, tolerated)
	update, create := atMostOnce(trial.Update), atMostOnce(trial.Create)
	return attempt{
		config: config, faults: trial.Faults, update: update, create: create,
		changes: sync.OnceValue(func() int { return distance(update()) }),
		unsure:  sync.OnceValue(func() facts { return s.missedBy(create()) }),
	}
}

func atMostOnce(plan func() *prc.Plan) func() *prc.Plan {
	if plan == nil {
		return func() *prc.Plan { return nil }
	}
	return sync.OnceValue(plan)
}

func plannedBy(create *prc.Plan) tfvalue.Value { return tfvalue.Value(create.Planned.Value) }

// notPlannedBy returns what is true of the object, and not of the plan of a create.
func (s *search) notPlannedBy(create *prc.Plan) facts {
	return s.now.beyond(factsOf(s.root, plannedBy(create)))
}

// missedBy leaves out what no configuration could give: that a computed field is null, or what SDKv2 takes for null.
func (s *search) missedBy(create *prc.Plan) facts {
	if create == nil {
		return nil
	}
	missed := s.notPlannedBy(create)
	canSayZero := map[*shape.Node]bool{}
	visit(s.root, s.state, func(field *shape.Node, v tfvalue.Value) {
		if v = v.Concrete(); field.Schema.Computed && v.IsPresent() && isZero(v) && (!create.Legacy || !isUnsetToSDK(v)) {
			canSayZero[field] = true
		}
	})
	maps.DeleteFunc(missed, func(f fact, _ int) bool { return f.value == 0 && f.field.Schema.Computed && !canSayZero[f.field] })
	return missed
}

// isUnsetToSDK holds for the empty values that SDKv2 plans as unknown in a computed field. It keeps an empty list.
func isUnsetToSDK(v tfvalue.Value) bool {
	return v.IsEmpty() && (v.Kind() == tfschema.String || v.Kind() == tfschema.Map)
}

// createLoses reports whether a create would miss something that it gets from the best configuration.
func (s *search) createLoses(next attempt) bool {
	if next.unsure() == nil {
		return s.best.unsure() != nil
	}
	return len(next.unsure()) > 0 && s.best.unsure() != nil && len(next.unsure().beyond(s.best.unsure())) > 0
}

// createFills reports whether a create would miss more than with the best configuration, counting the nulls that
// missedBy leaves out. A block's default can fill in a field that stays null when the program gives the block.
func (s *search) createFills(next attempt) bool {
	if next.create() == nil || s.best.create() == nil {
		return false
	}
	return len(s.notPlannedBy(next.create()).beyond(s.notPlannedBy(s.best.create()))) > 0
}

// isAsGood is for an attempt that leaves out many values. One change could hide behind the end of another, so
// their number is not enough.
func (s *search) isAsGood(next attempt) bool {
	return (next.changes() == 0 || next.update() != nil && plansAlike(next.update(), s.best.update())) && !s.createLoses(next)
}
