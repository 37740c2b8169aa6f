package importinputs

import (
	"hash/maphash"
	"math"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/prc"
)

// A place is a hash of the steps that lead to a value. As text, it would grow with each level of a deep one.
type place uint64

var placeSeed = maphash.MakeSeed()

func (p place) then(step tfvalue.Step) place {
	type link struct {
		from place
		step tfvalue.Step
	}
	return place(maphash.Comparable(placeSeed, link{p, step}))
}

// holding stands for a place along with the value there, which has no parts.
func (p place) holding(v tfvalue.Value) place {
	return p.then(tfvalue.Step{Key: v.Key(), Index: -1})
}

// distance is zero for an empty plan, and grows with each value that a plan changes. It counts values
// by their fields, so that a change in a set's element cannot hide another.
func distance(plan *prc.Plan) int {
	switch {
	case plan == nil:
		return math.MaxInt
	case plan.Action == prc.NoOp:
		return 0
	}
	balance := map[place]int{}
	var count func(at place, v tfvalue.Value, sign int)
	count = func(at place, v tfvalue.Value, sign int) {
		if v.Len() == 0 && !v.IsNull() && (!plan.Legacy || !v.IsEmpty()) {
			balance[at.holding(v)] += sign
		} else if v.Kind() == tfschema.Object {
			balance[at] += sign
		}
		for i, elem := range v.Elems() {
			count(at.then(tfvalue.Step{Key: v.StepTo(i).Key}), elem, sign)
		}
	}
	count(0, tfvalue.Value(plan.Prior.Value), 1)
	count(0, tfvalue.Value(plan.InPlace), -1)
	total := 1
	for _, n := range balance {
		total += max(n, -n)
	}
	return total
}

// plansAlike compares the actions too, as SDKv2 can replace an object for an empty value that becomes null.
func plansAlike(a, b *prc.Plan) bool {
	if a == nil || b == nil || a.Action != b.Action {
		return false
	}
	one, other := tfvalue.Value(a.InPlace), tfvalue.Value(b.InPlace)
	return one.Equal(other) || a.Legacy && !tfvalue.Drifted(one, other)
}

// A fact is one value of a field, in whichever element. Elements are not told apart, as those of a
// planned set cannot be paired with the state's.
type fact struct {
	field *shape.Node
	// value has the keys and indexes that lead to it inside the field. A zero is written as null.
	value place
}

// facts counts how often each is true of an object.
type facts map[fact]int

// factsOf returns all that is known of the parts of v that a program can set.
func factsOf(node *shape.Node, v tfvalue.Value) facts {
	found := facts{}
	found.add(node, node, 0, v)
	return found
}

// add takes a nil node inside a dynamic value.
func (f facts) add(field, node *shape.Node, at place, v tfvalue.Value) {
	switch {
	case v.IsUnknown():
	case v.Kind() == tfschema.Object && node != nil:
		f[fact{field, at.holding(tfvalue.Map(nil))}]++
		for i, elem := range v.Elems() {
			if child := node.Fields[i]; child.Input && !isSuperseded(child) {
				f.add(child, child, 0, elem)
			}
		}
	case v.Kind() == tfschema.Dynamic:
		f.add(field, nil, at, v.Concrete())
	case v.Len() == 0 && isZero(v):
		f[fact{field, at}]++
	case v.Len() == 0:
		f[fact{field, at.holding(v)}]++
	default:
		for i, elem := range v.Elems() {
			var child *shape.Node
			if node != nil {
				child = node.Child(i)
			}
			step := v.StepTo(i)
			if v.Kind() != tfschema.List {
				step.Index = 0
			}
			f.add(field, child, at.then(step), elem)
		}
	}
}

// beyond returns the facts that f has more often than other. It is never nil.
func (f facts) beyond(other facts) facts {
	more := facts{}
	for fact, n := range f {
		if n > other[fact] {
			more[fact] = n - other[fact]
		}
	}
	return more
}

func (f facts) overlaps(other facts) bool {
	for fact := range f {
		if other[fact] > 0 {
			return true
		}
	}
	return false
}

// overlapsIn is overlaps for the facts of one field, and not of those inside it.
func (f facts) overlapsIn(field *shape.Node, other facts) bool {
	for fact := range f {
		if fact.field == field && other[fact] > 0 {
			return true
		}
	}
	return false
}
