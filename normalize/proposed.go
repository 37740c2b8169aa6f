package normalize

import (
	"slices"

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
