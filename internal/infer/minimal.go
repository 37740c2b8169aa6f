package infer

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/planbridge/planbridge/internal/lifecycle"
	"github.com/planbridge/planbridge/internal/shape"
	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// A Trial is what the provider makes of a configuration.
type Trial struct {
	Config tfvalue.Value
	// Faults counts the validation errors.
	Faults int
	// Plan is nil if there is none.
	Plan *lifecycle.Plan
}

// Judge validates a configuration and, if it has no more faults than tolerated, plans it. Only the
// provider knows its defaults and its rules about several fields.
type Judge func(config tfvalue.Value, tolerated int) Trial

// Minimal returns the least configuration that is valid and plans no change to an object, or the
// nearest to one. It starts from all that state could set, and leaves out what makes nothing worse.
func Minimal(root *shape.Node, state tfvalue.Value, judge Judge) tfvalue.Value {
	s := search{root: root, id: state.Get("id"), judge: judge}
	s.best = judge(withRequiredEmpty(root, without(root, state, notInput)), math.MaxInt)

	// Most fields go in one trial, also those that are only valid together.
	s.try(func(field *shape.Node, v tfvalue.Value) bool {
		return isOptional(field) && !s.isName(field, v) && (field.Schema.Computed || isZero(v))
	}, func(next Trial) bool { return next.Faults == 0 && distance(next.Plan) == 0 })

	faults := s.best.Faults
	s.sweep(s.isNoLoss)
	if s.best.Faults > 0 {
		// A program that does not validate is of less use than one that plans a change. But a block that
		// only lacks a value, such as a password, is for the user to complete and not for an update to remove.
		s.sweep(func(next Trial, field *shape.Node, dropped []tfvalue.Value) bool {
			return next.Faults < s.best.Faults && !slices.ContainsFunc(dropped, func(v tfvalue.Value) bool { return lacksRequired(field, v) })
		})
	}
	if s.best.Faults < faults {
		s.sweep(s.isNoLoss) // for what a fault had hidden
	}
	return s.best.Config
}

type search struct {
	root  *shape.Node
	id    tfvalue.Value
	judge Judge
	best  Trial
}

func isOptional(field *shape.Node) bool {
	return !field.Schema.Required && (!field.Schema.IsBlock() || field.Schema.MinItems == 0)
}

// isName holds for a value that a program should keep, or a replacement would get another name.
func (s *search) isName(field *shape.Node, v tfvalue.Value) bool {
	return !isEmpty(v) && (field.Override.AutoName != nil || v.Equal(s.id) && s.root.Field(field.Name) == field)
}

// isNoLoss reports whether a configuration is as good without some values of a field.
func (s *search) isNoLoss(next Trial, field *shape.Node, dropped []tfvalue.Value) bool {
	switch {
	case distance(next.Plan) > distance(s.best.Plan):
		return false
	case next.Plan == nil: // so nothing shows what is a default
		return field.Schema.Computed && next.Faults < s.best.Faults ||
			!slices.ContainsFunc(dropped, func(v tfvalue.Value) bool { return !isEmpty(v) })
	}
	return next.Faults < s.best.Faults || !s.isName(field, dropped[0])
}

func (s *search) try(drop match, accept func(Trial) bool) bool {
	config := without(s.root, s.best.Config, drop)
	if config.Equal(s.best.Config) {
		return true
	}
	next := s.judge(config, s.best.Faults)
	accepted := next.Faults <= s.best.Faults && accept(next)
	if accepted {
		s.best = next
	}
	return accepted
}

// valuesTried bounds the trials for a field that has many values among the elements of a block.
const valuesTried = 6

// sweep tries to do without each field: in all elements at once, and else one value at a time.
func (s *search) sweep(accept func(next Trial, field *shape.Node, dropped []tfvalue.Value) bool) {
	fields, values := s.optionalFields()
	for _, field := range fields {
		all := commonestFirst(values[field])
		if s.try(func(f *shape.Node, _ tfvalue.Value) bool { return f == field },
			func(next Trial) bool { return accept(next, field, all) }) || len(all) == 1 {
			continue
		}
		for i, value := range all[:min(len(all), valuesTried)] {
			s.try(func(f *shape.Node, v tfvalue.Value) bool { return f == field && v.Equal(value) },
				func(next Trial) bool { return accept(next, field, all[i:i+1]) })
		}
	}
}

// optionalFields returns those that are still set, the least wanted of a conflicting pair first.
func (s *search) optionalFields() ([]*shape.Node, map[*shape.Node][]tfvalue.Value) {
	var fields []*shape.Node
	values := map[*shape.Node][]tfvalue.Value{}
	without(s.root, s.best.Config, func(field *shape.Node, v tfvalue.Value) bool {
		if isOptional(field) {
			if values[field] == nil {
				fields = append(fields, field)
			}
			values[field] = append(values[field], v)
		}
		return false
	})
	rank := func(field *shape.Node) int {
		v := values[field][0]
		isName := s.isName(field, v)
		return slices.Index([]bool{field.Schema.Deprecated != "", isZero(v), field.Schema.Computed && !isName, !isName, true}, true)
	}
	slices.SortStableFunc(fields, func(a, b *shape.Node) int { return rank(a) - rank(b) })
	return fields, values
}

func commonestFirst(values []tfvalue.Value) []tfvalue.Value {
	counts, distinct := map[string]int{}, map[string]tfvalue.Value{}
	for _, v := range values {
		key := v.Key()
		counts[key]++
		distinct[key] = v
	}
	ordered := make([]tfvalue.Value, 0, len(distinct))
	for _, key := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	}) {
		ordered = append(ordered, distinct[key])
	}
	return ordered
}

// distance is zero for an empty plan, and grows with each value that a plan changes. It counts values
// by their fields, so that a change in a set's element cannot hide another.
func distance(plan *lifecycle.Plan) int {
	switch {
	case plan == nil:
		return math.MaxInt
	case plan.Action == lifecycle.NoOp:
		return 0
	}
	balance := map[string]int{}
	var count func(path string, v tfvalue.Value, sign int)
	count = func(path string, v tfvalue.Value, sign int) {
		if v.Len() == 0 && !isEmpty(v) {
			balance[path+"="+v.Key()] += sign
		} else if v.Kind() == tfschema.Object {
			balance[path] += sign
		}
		for i, elem := range v.Elems() {
			count(path+"."+v.StepTo(i).Key, elem, sign)
		}
	}
	count("", plan.Prior.Value, 1)
	count("", plan.InPlace, -1)
	total := 1
	for _, n := range balance {
		total += max(n, -n)
	}
	return total
}
