// Package infer works out a program's inputs from an object's state, for imports and refreshes.
package infer

import (
	"github.com/planbridge/planbridge/internal/shape"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/normalize/tfschema"
	"github.com/planbridge/planbridge/normalize/tfvalue"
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

func notInput(field *shape.Node, _ tfvalue.Value) bool { return !field.Input }

func isEmpty(v tfvalue.Value) bool { return !normalize.Drifted(tfvalue.Null(), v) }

// isZero holds for what SDKv2 stores for a field that nobody set.
func isZero(v tfvalue.Value) bool {
	return isEmpty(v) || v.Kind() == tfschema.Bool && !v.True() || v.Kind() == tfschema.Number && v.Text() == "0"
}
