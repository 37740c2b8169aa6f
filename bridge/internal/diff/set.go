package diff

import (
	"cmp"
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// set matches elements by content. The engine shows a change by looking its path up in the old outputs and
// in the program. So an element that goes is reported at its position in the outputs, and one that comes at
// its position in the program. Where the two are the same, they show as one element that changes:
//
//	old outputs  [{port: 22}, {port: 80}]
//	program      [{port: 80}, {port: 443}]    rules[0] goes, and rules[1] comes
//	program      [{port: 443}, {port: 80}]    rules[0].port changes
//
// If an element has no such position, set adds nothing, and the set shows as changed whole.
func (d *differ) set(s site) {
	program := listed(s.node, s.news)
	gone, come := unshared(s.before.Elems(), s.after.Elems()), unshared(s.after.Elems(), s.before.Elems())
	inProgram := positionsInProgram(program, s.after.Elems())
	inOutputs := positionsInOutputs(listed(s.node, s.olds), s.before.Elems())

	element := func(before, after int) site {
		e := s.at(0)
		e.before, e.after, e.config = s.before.At(before), s.after.At(after), tfvalue.Null()
		if after >= 0 && inProgram[after] >= 0 {
			e.config, e.news = program[inProgram[after]], prop.At(s.news, inProgram[after])
		}
		if before >= 0 {
			e.olds = prop.At(s.olds, inOutputs[before])
		}
		return e
	}
	if s.node != nil {
		gone, come = withoutIncidental(s, gone, come, element)
	}
	if len(gone)+len(come) == 0 {
		s.computed = true
		d.add(s, kindUpdate)
		return
	}

	pairs := map[int][2]int{}
	for _, before := range gone {
		pairs[inOutputs[before]] = [2]int{before, -1}
	}
	for _, after := range come {
		pair, met := pairs[inProgram[after]]
		if !met {
			pair[0] = -1
		}
		pairs[inProgram[after]] = [2]int{pair[0], after}
	}
	if _, unplaced := pairs[-1]; unplaced {
		return
	}
	for _, position := range slices.Sorted(maps.Keys(pairs)) {
		before, after := pairs[position][0], pairs[position][1]
		e := element(before, after)
		e.path = s.path.Index(position)
		if before >= 0 && after >= 0 && (e.before.IsVacant() || e.after.IsVacant()) {
			d.entries = append(d.entries, e.entry(kindUpdate, e.computed))
		} else {
			d.element(e, before >= 0, after >= 0)
		}
	}
}

// listed returns a set's elements in the order of a property. The node is nil inside a dynamic value.
func listed(set *shape.Node, v *structpb.Value) []tfvalue.Value {
	if set == nil {
		return convert.Untyped(v).Elems()
	}
	return convert.Elements(set, v)
}

// unshared returns the indices of the elements that others lacks.
func unshared(elems, others []tfvalue.Value) []int {
	present := make(map[string]bool, len(others))
	for _, other := range others {
		present[other.Key()] = true
	}
	var indices []int
	for i, elem := range elems {
		if !present[elem.Key()] {
			indices = append(indices, i)
		}
	}
	return indices
}

// withoutIncidental drops the pairs that differ only in what the provider computes.
func withoutIncidental(s site, gone, come []int, element func(before, after int) site) (left, right []int) {
	unpaired := tfvalue.NewPool(s.before.Elems(), gone)
	come = slices.DeleteFunc(come, func(after int) bool {
		added := element(-1, after)
		partner := unpaired.First(requested(added.node, added.after, added.config), func(before int) bool {
			var trial differ
			e := element(before, after)
			e.computed = false
			trial.value(e)
			return !trial.foundRequested()
		})
		if partner >= 0 {
			unpaired.Take(partner)
		}
		return partner >= 0
	})
	return slices.DeleteFunc(gone, unpaired.IsTaken), come
}

// requested returns a planned element less its computed fields, but for those that are as the program has them.
func requested(node *shape.Node, planned, configured tfvalue.Value) tfvalue.Value {
	return planned.MapElems(func(i int, part tfvalue.Value) tfvalue.Value {
		if planned.Kind() == tfschema.Dynamic {
			return part
		}
		child, given := node.Child(i), tfvalue.Null()
		if planned.Kind() != tfschema.Set {
			given, _ = configured.Walk(tfvalue.Path{planned.StepTo(i)})
		}
		if planned.Kind() == tfschema.Object && (child.Schema.Computed || !child.Input) && !part.Equal(given) {
			return tfvalue.Null()
		}
		return requested(child, part, given)
	})
}

// positionsInOutputs falls back on an element's own index, as outputs are written in that order.
func positionsInOutputs(outputs, elems []tfvalue.Value) []int {
	positions, _ := positionsOfEqual(outputs, elems)
	if slices.Contains(positions, -1) {
		for i := range positions {
			if positions[i] = i; i >= len(outputs) {
				positions[i] = -1
			}
		}
	}
	return positions
}

// positionsOfEqual returns where each of elems is in list, or -1, and the positions that are left.
func positionsOfEqual(list, elems []tfvalue.Value) (positions, left []int) {
	at := make(map[string][]int, len(list))
	for i, v := range list {
		key := v.Key()
		if len(at[key]) == 0 || v.HasUnknown() { // a repeat is no element of its own
			at[key] = append(at[key], i)
		}
	}
	positions = make([]int, len(elems))
	for i, elem := range elems {
		key := elem.Key()
		if positions[i] = -1; len(at[key]) > 0 {
			positions[i], at[key] = at[key][0], at[key][1:]
		}
	}
	for _, key := range slices.Sorted(maps.Keys(at)) {
		left = append(left, at[key]...)
	}
	return positions, left
}

// positionsInProgram finds the program's element behind each planned one, or -1. The provider adds
// defaults and computed values, and can rewrite any value, so the match gets looser in three steps.
func positionsInProgram(program, planned []tfvalue.Value) []int {
	positions, left := positionsOfEqual(program, planned)
	var open []int
	for i, position := range positions {
		if position < 0 {
			open = append(open, i)
		}
	}
	// The elements that say most choose first, since one that says less would fit theirs too.
	weights := make([]int, len(program))
	for _, position := range left {
		weights[position] = weight(program[position])
	}
	slices.SortStableFunc(left, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	unplaced := tfvalue.NewPool(planned, open)
	left = slices.DeleteFunc(left, func(position int) bool {
		i := unplaced.First(program[position], func(i int) bool { return agreement(program[position], planned[i]) == weights[position] })
		if i >= 0 {
			positions[i] = position
			unplaced.Take(i)
		}
		return i >= 0
	})
	for _, position := range left {
		if likely := unplaced.Likely(program[position]); len(likely) > 0 {
			best := slices.MaxFunc(likely, func(a, b int) int {
				return cmp.Compare(agreement(program[position], planned[a]), agreement(program[position], planned[b]))
			})
			positions[best] = position
			unplaced.Take(best)
		}
	}
	return positions
}

// weight counts the values that an element of the program sets.
func weight(configured tfvalue.Value) int {
	if configured.Len() == 0 && !configured.IsVacant() {
		return 1
	}
	count := 0
	for _, elem := range configured.Elems() {
		count += weight(elem)
	}
	if count == 0 && hasElements(configured) {
		return 1 // blocks that set nothing still say more than no blocks
	}
	return count
}

func hasElements(v tfvalue.Value) bool {
	return v.Len() > 0 && (v.Kind() == tfschema.List || v.Kind() == tfschema.Set)
}

// agreement counts the values that an element of the program sets and a planned one has too.
func agreement(configured, planned tfvalue.Value) int {
	if configured.Len() == 0 {
		if !configured.IsVacant() && configured.Equal(planned) {
			return 1
		}
		return 0
	}
	count := partsAgreement(configured, planned)
	if count == 0 && hasElements(configured) && hasElements(planned) && !slices.ContainsFunc(configured.Elems(), setsAnything) {
		return 1
	}
	return count
}

func setsAnything(configured tfvalue.Value) bool { return weight(configured) > 0 }

func partsAgreement(configured, planned tfvalue.Value) int {
	if configured.Kind() == tfschema.Set {
		return setAgreement(configured, planned)
	}
	count := 0
	for i, elem := range configured.Elems() {
		if configured.Kind() == tfschema.Map {
			count += agreement(elem, planned.Get(configured.Keys()[i]))
		} else {
			count += agreement(elem, planned.At(i))
		}
	}
	return count
}

// setAgreement counts each configured element beside the planned one that agrees most.
func setAgreement(configured, planned tfvalue.Value) int {
	const mostToScan = 32
	var pool *tfvalue.Pool
	if planned.Len() > mostToScan {
		pool = tfvalue.PoolOf(planned)
	}
	count := 0
	for _, elem := range configured.Elems() {
		best, most := 0, weight(elem)
		agreesWholly := func(i int) bool {
			best = max(best, agreement(elem, planned.At(i)))
			return best == most
		}
		if pool == nil {
			for i := 0; i < planned.Len() && best < most; i++ {
				agreesWholly(i)
			}
		} else if pool.First(elem, agreesWholly) < 0 {
			_ = slices.ContainsFunc(pool.Likely(elem), agreesWholly)
		}
		count += best
	}
	return count
}
