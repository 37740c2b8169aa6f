package importinputs

import (
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// A field that is not computed has what the program gives it, or else its default. No SDK lets a provider plan
// anything else, and only a text, a number or a boolean has a default. So the plan of one create without all
// such fields shows every default, and any other value of theirs is needed with no trial of its own.

// defaults are what that plan showed.
type defaults struct {
	// given is true of the new object.
	given facts
	// shown has the fields that were left out, and of which the plan knows something.
	shown map[*shape.Node]bool
	// twins has the texts that several of those fields hold. A hook can fill one such field from another.
	twins map[string]bool
}

func canHaveDefault(field *shape.Node) bool {
	kind := field.Schema.Kind
	return isOptional(field) && !field.Schema.Computed && (kind == tfschema.String || kind == tfschema.Number || kind == tfschema.Bool)
}

// learnDefaults leaves out of a configuration as many of those fields as stay valid, unless that is done already.
func (s *search) learnDefaults(config tfvalue.Value) {
	if s.defaults.given != nil {
		return
	}
	var fields []*shape.Node
	holder, found := map[string]*shape.Node{}, defaults{shown: map[*shape.Node]bool{}, twins: map[string]bool{}}
	listed := map[*shape.Node]bool{}
	visit(s.root, config, func(field *shape.Node, v tfvalue.Value) {
		if !canHaveDefault(field) || isZero(v) || s.isName(field, v) {
			return
		}
		if !listed[field] {
			fields, listed[field] = append(fields, field), true
		}
		if other := holder[v.Text()]; v.Kind() == tfschema.String {
			found.twins[v.Text()], holder[v.Text()] = found.twins[v.Text()] || other != nil && other != field, field
		}
	})
	leftOut, create := s.leaveOutMost(config, fields)
	if len(leftOut) == 0 || create.create() == nil {
		return
	}
	found.given = factsOf(s.root, plannedBy(create.create()))
	for fact := range found.given {
		found.shown[fact.field] = leftOut[fact.field]
	}
	s.defaults = found
}

// leaveOutMost halves the fields until those of a half can go with no fault. It only validates.
func (s *search) leaveOutMost(config tfvalue.Value, fields []*shape.Node) (leftOut map[*shape.Node]bool, valid attempt) {
	leftOut = map[*shape.Node]bool{}
	var leaveOut func(some []*shape.Node)
	leaveOut = func(some []*shape.Node) {
		for _, field := range some {
			leftOut[field] = true
		}
		next := s.attempt(without(s.root, config, func(field *shape.Node, _ tfvalue.Value) bool { return leftOut[field] }), 0)
		if next.faults == 0 {
			valid = next
			return
		}
		for _, field := range some {
			delete(leftOut, field)
		}
		isHopeless := len(some) == len(fields) && s.judge(config, -1).Faults > 0
		if half := len(some) / 2; half > 0 && !isHopeless {
			leaveOut(some[:half])
			leaveOut(some[half:])
		}
	}
	if len(fields) > 0 {
		leaveOut(fields)
	}
	return leftOut, valid
}

func (s *search) isDefault(field *shape.Node, v tfvalue.Value) bool {
	return s.defaults.shown[field] && !s.isName(field, v) && factsOf(field, v).overlaps(s.defaults.given)
}

// isProgramsOwn reports whether a create gets a value from the best configuration, and would from nowhere else.
// A value in or around which the object would change is still worth a trial, as the change may go with it.
func (s *search) isProgramsOwn(field *shape.Node, v tfvalue.Value) bool {
	switch {
	case field.Schema.Computed || isZero(v) || s.best.faults > 0:
		return false
	case canHaveDefault(field) && (!s.defaults.shown[field] || s.isDefault(field, v) || v.Kind() == tfschema.String && s.defaults.twins[v.Text()]):
		return false
	case s.best.update() == nil || s.best.unsure() == nil || s.isUnsettled(field):
		return false
	}
	return !factsOf(field, v).overlapsIn(field, s.best.unsure())
}

// isUnsettled reports whether a field is part of a property that the best configuration would change.
func (s *search) isUnsettled(field *shape.Node) bool {
	if s.best.changes() == 0 {
		return false
	}
	for i, planned := range tfvalue.Value(s.best.update().InPlace).Elems() {
		if property := s.root.Fields[i]; !planned.Equal(s.state.At(i)) &&
			(property == field || holds(property, s.best.config.At(i), func(inner *shape.Node, _ tfvalue.Value) bool { return inner == field })) {
			return true
		}
	}
	return false
}
