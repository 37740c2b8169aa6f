package tfrules

import (
	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// WithoutWriteOnly returns v with its write-only attributes null, as every plan and state has them.
func WithoutWriteOnly(node *tfschema.Node, v tfvalue.Value) tfvalue.Value {
	return erase(node, v, func(field *tfschema.Node) bool { return field.WriteOnly })
}

// WithoutUnknowns returns v with null for every unknown, so that it can be stored.
func WithoutUnknowns(v tfvalue.Value) tfvalue.Value {
	if v.IsUnknown() {
		return tfvalue.Null()
	}
	return v.MapElems(func(_ int, elem tfvalue.Value) tfvalue.Value { return WithoutUnknowns(elem) })
}

// WithoutRemoved returns stored state, which follows no schema, less the fields that the schema lacks.
func WithoutRemoved(node *tfschema.Node, stored tfvalue.Value) tfvalue.Value {
	if node.Kind == tfschema.Object {
		for _, key := range stored.Keys() {
			if node.Field(key) == nil {
				stored = stored.Without(key)
			}
		}
	}
	keys := stored.Keys()
	return stored.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value {
		switch {
		case node.Kind == tfschema.Object && keys != nil:
			return WithoutRemoved(node.Field(keys[i]), elem)
		case node.Elem != nil && (node.Kind == tfschema.Map) == (keys != nil):
			return WithoutRemoved(node.Elem, elem)
		}
		return elem
	})
}

// erase nulls the attributes that match. Like Terraform, it does not look inside a plain attribute.
func erase(node *tfschema.Node, v tfvalue.Value, match func(*tfschema.Node) bool) tfvalue.Value {
	return v.MapElems(func(i int, value tfvalue.Value) tfvalue.Value {
		switch child := node.Child(i); {
		case node.Elem != nil:
			return erase(child, value, match)
		case !child.IsBlock() && match(child):
			return tfvalue.Null()
		case child.Form == tfschema.Attribute:
			return value
		default:
			return erase(child, value, match)
		}
	})
}

// IsWriteOnly reports whether a path through objects and collections ends at a write-only attribute.
func IsWriteOnly(node *tfschema.Node, path tfvalue.Path) bool {
	for _, step := range path {
		if node.Elem != nil {
			node = node.Elem
		} else if node = node.Field(step.Key); node == nil {
			return false
		}
	}
	return node.WriteOnly
}
