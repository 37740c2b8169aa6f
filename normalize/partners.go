package normalize

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// setPartners pairs the elements of a set, which have no positions. It returns a function that gives a
// configured element the first unclaimed prior one that it could have produced, or null. Where uid is computed:
//
//	prior     [{port: 22, uid: "a"}, {port: 80, uid: "b"}]
//	config    [{port: 80}, {port: 443}]
//	proposed  [{port: 80, uid: "b"}, {port: 443, uid: null}]
func setPartners(object *tfschema.Node, prior tfvalue.Value) func(int, tfvalue.Value) tfvalue.Value {
	// Grouping by what has to be equal keeps large sets from being compared each with each.
	unclaimed := make(map[string][]tfvalue.Value, prior.Len())
	for _, elem := range prior.Elems() {
		key := configuredContent(object, elem)
		unclaimed[key] = append(unclaimed[key], elem)
	}
	crowds := map[string]crowd{}
	return func(_ int, configured tfvalue.Value) tfvalue.Value {
		key := configuredContent(object, configured)
		group := unclaimed[key]
		if len(group) > mostToScan {
			if crowds[key] == nil {
				crowds[key] = newCrowd(object, group)
			}
			return crowds[key].claim(object, configured, group)
		}
		i := slices.IndexFunc(group, func(before tfvalue.Value) bool { return couldYield(object, configured, before) })
		if i < 0 {
			return tfvalue.Null()
		}
		partner := group[i]
		unclaimed[key] = slices.Delete(group, i, i+1)
		return partner
	}
}

// configuredContent is equal for elements that agree in all that only a configuration can set.
func configuredContent(object *tfschema.Node, elem tfvalue.Value) string {
	var content strings.Builder
	for i, field := range object.Fields {
		if field.Form == tfschema.Attribute && !field.Computed {
			content.WriteString(elem.At(i).Key())
			content.WriteByte(';')
		}
	}
	return content.String()
}

// couldYield reports whether a prior object or collection of objects differs from a configured one
// only where the provider was free to compute. As in Terraform, only what the prior one holds is
// compared, a nested set must be equal as a whole, and a nested attribute never counts as computed.
func couldYield(node *tfschema.Node, configured, prior tfvalue.Value) bool {
	for i, before := range prior.Elems() {
		child := node.Child(i)
		now, found := configured.Walk(tfvalue.Path{prior.StepTo(i)})
		switch {
		case !found:
			return false
		case now.Equal(before):
		case child.Kind == tfschema.Set:
			return false
		case isComparedInParts(node, child):
			if !couldYield(child, now, before) {
				return false
			}
		case !child.Computed || !now.IsNull():
			return false
		}
	}
	return true
}

func isComparedInParts(parent, child *tfschema.Node) bool {
	return child.Kind != tfschema.Set && (parent.Elem != nil || child.Form != tfschema.Attribute)
}

// A larger group is a crowd.
const mostToScan = 16

// A crowd is a large group, whose elements differ only in nested blocks or in what may be computed. What
// couldYield compares depends on how many blocks the prior element has, so those with the same numbers share a pool.
type crowd []alikePool

type alikePool struct {
	*tfvalue.Pool
	example tfvalue.Value
}

func newCrowd(object *tfschema.Node, group []tfvalue.Value) crowd {
	alike := map[string][]int{}
	for i, elem := range group {
		key := string(appendLengths(nil, object, elem))
		alike[key] = append(alike[key], i)
	}
	var c crowd
	for _, positions := range alike {
		c = append(c, alikePool{tfvalue.NewPool(group, positions), group[positions[0]]})
	}
	return c
}

func (c crowd) claim(object *tfschema.Node, configured tfvalue.Value, group []tfvalue.Value) tfvalue.Value {
	first, from := len(group), alikePool{}
	for _, pool := range c {
		i := pool.First(compared(object, configured, pool.example), func(i int) bool { return couldYield(object, configured, group[i]) })
		if 0 <= i && i < first {
			first, from = i, pool
		}
	}
	if first == len(group) {
		return tfvalue.Null()
	}
	from.Take(first)
	return group[first]
}

func appendLengths(b []byte, node *tfschema.Node, v tfvalue.Value) []byte {
	b = append(strconv.AppendInt(b, int64(v.Len()), 10), ' ')
	for i, elem := range v.Elems() {
		if child := node.Child(i); isComparedInParts(node, child) && child.Kind != tfschema.Map {
			b = appendLengths(b, child, elem)
		}
	}
	return b
}

// compared returns the parts of a configured value that it must share with a prior one of the example's lengths.
func compared(node *tfschema.Node, configured, example tfvalue.Value) tfvalue.Value {
	return configured.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value {
		switch child := node.Child(i); {
		case i >= example.Len():
			return tfvalue.Null()
		case !isComparedInParts(node, child):
			return elem
		case child.Kind == tfschema.Map: // its length does not tell its keys
			return tfvalue.Null()
		default:
			return compared(child, elem, example.At(i))
		}
	})
}
