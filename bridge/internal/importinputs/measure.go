package importinputs

import (
	"math"
	"strconv"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/prc"
)

// distance is zero for an empty plan, and grows with each value that a plan changes. It counts values
// by their fields, so that a change in a set's element cannot hide another.
func distance(plan *prc.Plan) int {
	switch {
	case plan == nil:
		return math.MaxInt
	case plan.Action == prc.NoOp:
		return 0
	}
	balance := map[string]int{}
	var count func(path string, v tfvalue.Value, sign int)
	count = func(path string, v tfvalue.Value, sign int) {
		if v.Len() == 0 && !v.IsNull() && (!plan.Legacy || !v.IsEmpty()) {
			balance[path+"="+v.Key()] += sign
		} else if v.Kind() == tfschema.Object {
			balance[path] += sign
		}
		for i, elem := range v.Elems() {
			count(path+"."+v.StepTo(i).Key, elem, sign)
		}
	}
	count("", tfvalue.Value(plan.Prior.Value), 1)
	count("", tfvalue.Value(plan.InPlace), -1)
	total := 1
	for _, n := range balance {
		total += max(n, -n)
	}
	return total
}

func plansAlike(a, b *prc.Plan) bool {
	return a != nil && b != nil && (tfvalue.Value(a.InPlace).Equal(tfvalue.Value(b.InPlace)) || a.Legacy && !tfvalue.Drifted(tfvalue.Value(a.InPlace), tfvalue.Value(b.InPlace)))
}

// A fact is one value of a field, in whichever element. Elements are not told apart, as those of a
// planned set cannot be paired with the state's.
type fact struct {
	field *shape.Node
	// value has the keys and indexes that lead to it inside the field. A zero is written as null.
	value string
}

// facts counts how often each is true of an object.
type facts map[fact]int

// factsOf returns all that is known of the parts of v that a program can set.
func factsOf(node *shape.Node, v tfvalue.Value) facts {
	found := facts{}
	found.add(node, node, "", v)
	return found
}

// add takes a nil node inside a dynamic value.
func (f facts) add(field, node *shape.Node, keys string, v tfvalue.Value) {
	switch {
	case v.IsUnknown():
	case v.Kind() == tfschema.Object && node != nil:
		f[fact{field, keys + "{}"}]++
		for i, elem := range v.Elems() {
			if child := node.Fields[i]; child.Input && !isSuperseded(child) {
				f.add(child, child, "", elem)
			}
		}
	case v.Kind() == tfschema.Dynamic:
		f.add(field, nil, keys, v.Concrete())
	case v.Len() == 0 && isZero(v):
		f[fact{field, keys}]++
	case v.Len() == 0:
		f[fact{field, keys + "=" + v.Key()}]++
	default:
		for i, elem := range v.Elems() {
			var child *shape.Node
			if node != nil {
				child = node.Child(i)
			}
			step := "." + v.StepTo(i).Key
			if v.Kind() == tfschema.List {
				step = "." + strconv.Itoa(i)
			}
			f.add(field, child, keys+step, elem)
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
