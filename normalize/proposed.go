package normalize

import (
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// ProposedNew returns the state that Terraform proposes to a provider's plan: the configuration, with
// each computed attribute that it leaves unset carried over from the prior state.
func ProposedNew(schema Schema, prior, config Value) Value {
	return apply(schema, prior, config, proposedNew)
}

func proposedNew(object *tfschema.Node, prior, config tfvalue.Value) tfvalue.Value {
	return config.MapElems(func(i int, configured tfvalue.Value) tfvalue.Value {
		field, before := object.Fields[i], prior.At(i)
		switch {
		case !field.IsBlock() && field.Computed && configured.IsNull():
			if wasConfigured(field, before) {
				return configured
			}
			return before
		case field.Form == tfschema.Attribute:
			return configured
		case field.Elem == nil:
			return proposedNew(field, before, configured)
		default:
			return proposedElements(field, before, configured)
		}
	})
}

func proposedElements(field *tfschema.Node, prior, config tfvalue.Value) tfvalue.Value {
	partner := func(i int, _ tfvalue.Value) tfvalue.Value { return prior.At(i) }
	switch {
	case field.Kind == tfschema.Map:
		partner = func(i int, _ tfvalue.Value) tfvalue.Value { return prior.Get(config.Keys()[i]) }
	case field.Kind == tfschema.Set && prior.Len() > 0:
		partner = setPartners(field.Elem, prior)
	}
	return config.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value {
		switch {
		case field.Kind == tfschema.List && i >= prior.Len():
			return elem
		case elem.IsUnknown():
			// Terraform builds the element field by field, so it comes out known, with unknown content.
			return tfvalue.ObjectOf(field.Elem, slices.Repeat([]tfvalue.Value{elem}, len(field.Elem.Fields)))
		}
		return proposedNew(field.Elem, partner(i, elem), elem)
	})
}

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
	return func(_ int, configured tfvalue.Value) tfvalue.Value {
		key := configuredContent(object, configured)
		group := unclaimed[key]
		i := slices.IndexFunc(group, func(before tfvalue.Value) bool { return couldYield(object, configured, before) })
		if i < 0 {
			return tfvalue.Null()
		}
		partner := group[i]
		copy(group[1:], group[:i])
		unclaimed[key] = group[1:]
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
		case node.Elem != nil || child.Form != tfschema.Attribute:
			if !couldYield(child, now, before) {
				return false
			}
		case !child.Computed || !now.IsNull():
			return false
		}
	}
	return true
}

// wasConfigured reports whether an optional nested attribute holds something that only a
// configuration can have set. Its absence from the new one then means removal.
func wasConfigured(field *tfschema.Node, prior tfvalue.Value) bool {
	return field.Optional && field.Form == tfschema.NestedAttribute && holdsUncomputed(field, prior)
}

func holdsUncomputed(node *tfschema.Node, v tfvalue.Value) bool {
	for i, elem := range v.Elems() {
		child := node.Child(i)
		if elem.IsNull() {
			continue
		}
		if node.Elem == nil && !child.Computed {
			return true
		}
		if (node.Elem != nil || child.Form == tfschema.NestedAttribute) && holdsUncomputed(child, elem) {
			return true
		}
	}
	return false
}
