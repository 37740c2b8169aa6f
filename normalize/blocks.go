package normalize

import (
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Blocks returns an object in which, at every depth, an absent collection of blocks is empty rather than
// null. HCL cannot tell no blocks from an empty list of them, so providers never expect null there. Absent
// attributes and single blocks stay null.
func Blocks(schema Schema, v Value) Value {
	return apply(schema, Null(), v, func(root *tfschema.Node, _, v tfvalue.Value) tfvalue.Value { return blocks(root, v) })
}

func blocks(object *tfschema.Node, v tfvalue.Value) tfvalue.Value {
	return v.MapElems(func(i int, value tfvalue.Value) tfvalue.Value {
		switch field := object.Fields[i]; {
		case !field.IsBlock():
			return value
		case value.IsNull():
			return absent(field).WithSecret(value.IsSecret())
		case field.Elem == nil:
			return blocks(field, value)
		default:
			return value.MapElems(func(_ int, elem tfvalue.Value) tfvalue.Value {
				if elem.IsUnknown() {
					return tfvalue.UnknownBlock(field.Elem).WithSecret(elem.IsSecret())
				}
				return blocks(field.Elem, elem)
			})
		}
	})
}

func emptyBlock(object *tfschema.Node) tfvalue.Value {
	values := make([]tfvalue.Value, len(object.Fields))
	for i, field := range object.Fields {
		values[i] = absent(field)
	}
	return tfvalue.ObjectOf(object, values)
}

func absent(field *tfschema.Node) tfvalue.Value {
	switch {
	case field.Form == tfschema.GroupBlock:
		return emptyBlock(field)
	case field.Form != tfschema.Block || field.Kind == tfschema.Object:
		return tfvalue.Null()
	case field.Kind == tfschema.Map:
		return tfvalue.Map(nil)
	default:
		return tfvalue.Sequence(field.Kind, nil)
	}
}
