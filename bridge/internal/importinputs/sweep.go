package importinputs

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// try leaves out what matches, if accept agrees and the faults go down by at least gain.
func (s *search) try(gain int, drop match, accept func(trial func() attempt) bool) bool {
	if !holds(s.root, s.best.config, drop) {
		return true
	}
	tolerated := s.best.faults - gain
	trial := sync.OnceValue(func() attempt { return s.attempt(without(s.root, s.best.config, drop), tolerated) })
	accepted := accept(trial) && trial().faults <= tolerated
	if accepted {
		s.best = trial()
	}
	return accepted
}

// valuesTried bounds the trials for a field that has many values among the elements of a block.
const valuesTried = 6

// sweep tries to do without each field: in all elements at once, and else one value at a time.
func (s *search) sweep(gain int, accept verdict) {
	fields, values := s.optionalFields()
	for _, field := range fields {
		all := commonestFirst(values[field])
		if s.try(gain, func(f *shape.Node, _ tfvalue.Value) bool { return f == field },
			func(trial func() attempt) bool { return accept(field, all, trial) }) || len(all) == 1 {
			continue
		}
		for i, value := range all[:min(len(all), valuesTried)] {
			s.try(gain, func(f *shape.Node, v tfvalue.Value) bool { return f == field && v.Equal(value) },
				func(trial func() attempt) bool { return accept(field, all[i:i+1], trial) })
		}
	}
}

// optionalFields returns those that are still set, the least wanted of a conflicting pair first.
func (s *search) optionalFields() ([]*shape.Node, map[*shape.Node][]tfvalue.Value) {
	var fields []*shape.Node
	values := map[*shape.Node][]tfvalue.Value{}
	visit(s.root, s.best.config, func(field *shape.Node, v tfvalue.Value) {
		if isOptional(field) {
			if values[field] == nil {
				fields = append(fields, field)
			}
			values[field] = append(values[field], v)
		}
	})
	ranks := map[*shape.Node][]int{}
	for _, field := range fields {
		ranks[field] = s.rank(field, values[field][0])
	}
	slices.SortStableFunc(fields, func(a, b *shape.Node) int { return slices.Compare(ranks[a], ranks[b]) })
	return fields, values
}

func (s *search) rank(field *shape.Node, v tfvalue.Value) []int {
	switch {
	case field.Schema.Deprecated != "":
		return []int{0}
	case isZero(v):
		return []int{1}
	case s.isName(field, v):
		return []int{3}
	case field.Schema.Computed: // the one that says less, such as a name's prefix
		return []int{2, nesting(v), 0, len(v.Key())}
	}
	return []int{2, nesting(v), 1}
}

// nesting is the depth of objects in v. Ranking by it gives up a part of a block before the whole.
func nesting(v tfvalue.Value) int {
	depth := 0
	for _, elem := range v.Elems() {
		depth = max(depth, nesting(elem))
	}
	if v.Kind() == tfschema.Object {
		depth++
	}
	return depth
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
