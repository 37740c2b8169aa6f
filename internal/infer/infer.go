// Package infer works out a program's inputs from an object's state, for imports and refreshes.
package infer

import (
	"maps"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/convert"
	"github.com/planbridge/planbridge/internal/prop"
	"github.com/planbridge/planbridge/internal/shape"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/normalize/tfschema"
	"github.com/planbridge/planbridge/normalize/tfvalue"
)

// Config returns the part of a state that a program could have set, without what is empty.
func Config(node *shape.Node, state tfvalue.Value) tfvalue.Value {
	if state.Kind() == tfschema.Dynamic {
		return state
	}
	return state.MapElems(func(i int, v tfvalue.Value) tfvalue.Value {
		child := node.Child(i)
		empty := !normalize.Drifted(tfvalue.Null(), v)
		if state.Kind() == tfschema.Object && (!child.Input || empty && !child.Schema.Required) {
			return tfvalue.Null()
		}
		return Config(child, v)
	})
}

// Drift returns the stored inputs with the properties that a refresh found changed.
func Drift(root *shape.Node, inputs *structpb.Struct, before, after tfvalue.Value) *structpb.Struct {
	fields := prop.Fields{}
	maps.Copy(fields, inputs.GetFields())
	found := convert.AsInputs(root, Config(root, after))
	for i, field := range root.Fields {
		_, set := fields[field.Name]
		if !field.Input || !set && field.Schema.Computed || !normalize.Drifted(before.At(i), after.At(i)) {
			continue
		}
		if fields[field.Name] = prop.Get(found, field.Name); fields[field.Name] == nil {
			delete(fields, field.Name)
		}
	}
	return &structpb.Struct{Fields: fields}
}
