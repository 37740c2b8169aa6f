// Package tfrules holds Terraform's rules about values, each a pure function of a schema and values:
// how a configuration is decoded, what new state is proposed, what ignored changes do, and what a
// provider may plan and apply.
package tfrules

import (
	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// Blocks returns an object as Terraform would have decoded it: at every depth, an absent collection of
// blocks is empty rather than null. Absent attributes and single blocks stay null.
func Blocks(object *tfschema.Node, v tfvalue.Value) tfvalue.Value {
	return v.MapElems(func(i int, value tfvalue.Value) tfvalue.Value {
		switch field := object.Fields[i]; {
		case !field.IsBlock():
			return value
		case value.IsNull():
			return absent(field).WithSecret(value.IsSecret())
		case field.Elem == nil:
			return Blocks(field, value)
		default:
			return value.MapElems(func(_ int, elem tfvalue.Value) tfvalue.Value {
				if elem.IsUnknown() {
					return unknownBlock(field.Elem).WithSecret(elem.IsSecret())
				}
				return Blocks(field.Elem, elem)
			})
		}
	})
}

// Empty returns an object in which nothing is set.
func Empty(object *tfschema.Node) tfvalue.Value {
	values := make([]tfvalue.Value, len(object.Fields))
	for i, field := range object.Fields {
		values[i] = absent(field)
	}
	return tfvalue.ObjectOf(object, values)
}

func absent(field *tfschema.Node) tfvalue.Value {
	switch {
	case field.Form == tfschema.GroupBlock:
		return Empty(field)
	case field.Form != tfschema.Block || field.Kind == tfschema.Object:
		return tfvalue.Null()
	case field.Kind == tfschema.Map:
		return tfvalue.Map(nil)
	default:
		return tfvalue.Sequence(field.Kind, nil)
	}
}

// unknownBlock stands for one block that is unknown as a whole. HCL cannot write that, so providers
// expect a known block with unknown content.
func unknownBlock(object *tfschema.Node) tfvalue.Value {
	values := make([]tfvalue.Value, len(object.Fields))
	for i, field := range object.Fields {
		if field.Configurable() {
			values[i] = tfvalue.Unknown()
		}
	}
	return tfvalue.ObjectOf(object, values)
}
