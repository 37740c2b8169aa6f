package importinputs

import (
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// A match picks fields by their node and value.
type match func(field *shape.Node, v tfvalue.Value) bool

// without returns v with null for every field that matches, at any depth.
func without(node *shape.Node, v tfvalue.Value, drop match) tfvalue.Value {
	if v.Kind() == tfschema.Dynamic {
		return v
	}
	return v.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value {
		child := node.Child(i)
		if v.Kind() == tfschema.Object && !elem.IsNull() && drop(child, elem) {
			return tfvalue.Null()
		}
		return without(child, elem, drop)
	})
}

// holds reports whether a field matches at any depth, so that without would change v.
func holds(node *shape.Node, v tfvalue.Value, sought match) bool {
	if v.Kind() == tfschema.Dynamic {
		return false
	}
	for i, elem := range v.Elems() {
		if child := node.Child(i); v.Kind() == tfschema.Object && !elem.IsNull() && sought(child, elem) || elem.Len() > 0 && holds(child, elem, sought) {
			return true
		}
	}
	return false
}

// visit calls see with each field that is not null, at any depth.
func visit(node *shape.Node, v tfvalue.Value, see func(field *shape.Node, v tfvalue.Value)) {
	holds(node, v, func(field *shape.Node, v tfvalue.Value) bool {
		see(field, v)
		return false
	})
}

// withRequiredEmpty returns v with an empty collection for each required one that is null, which is
// how SDKv2 often stores it.
func withRequiredEmpty(node *shape.Node, v tfvalue.Value) tfvalue.Value {
	switch s := node.Schema; {
	case v.Kind() == tfschema.Dynamic:
		return v
	case v.IsNull() && s.Required && !s.WriteOnly && s.Kind == tfschema.Map:
		return tfvalue.Map(nil)
	case v.IsNull() && s.Required && !s.WriteOnly && (s.Kind == tfschema.List || s.Kind == tfschema.Set):
		return tfvalue.Sequence(s.Kind, nil)
	}
	return v.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value { return withRequiredEmpty(node.Child(i), elem) })
}

// lacksRequired reports whether a required value is null somewhere in v.
func lacksRequired(node *shape.Node, v tfvalue.Value) bool {
	if v.Kind() == tfschema.Dynamic {
		return false
	}
	for i, elem := range v.Elems() {
		if lacksRequired(node.Child(i), elem) {
			return true
		}
	}
	return v.IsNull() && node.Schema.Required
}

func notInput(field *shape.Node, _ tfvalue.Value) bool { return !field.Input }

// isZero holds for what SDKv2 stores for a field that nobody set.
func isZero(v tfvalue.Value) bool {
	return v.IsEmpty() || v.Kind() == tfschema.Bool && !v.True() || v.Kind() == tfschema.Number && v.Text() == "0"
}
