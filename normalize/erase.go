package normalize

import (
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// WithoutWriteOnly returns v with its write-only attributes null, as every plan and state has them.
func WithoutWriteOnly(schema Schema, v Value) Value {
	return apply(schema, Null(), v, func(root *tfschema.Node, _, v tfvalue.Value) tfvalue.Value {
		return erase(root, v, func(field *tfschema.Node) bool { return field.WriteOnly })
	})
}

// WithoutRemoved returns stored state, which follows no schema, less the fields that the schema lacks.
func WithoutRemoved(schema Schema, stored Value) Value {
	return Value(withoutRemoved(tfschema.Unseal(schema), tfvalue.Value(stored)))
}

func withoutRemoved(node *tfschema.Node, stored tfvalue.Value) tfvalue.Value {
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
			return withoutRemoved(node.Field(keys[i]), elem)
		case node.Elem != nil && (node.Kind == tfschema.Map) == (keys != nil):
			return withoutRemoved(node.Elem, elem)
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
