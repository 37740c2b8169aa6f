package protoschema

import (
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

var primitives = map[string]tfschema.Kind{
	tftypes.String.String():            tfschema.String,
	tftypes.Number.String():            tfschema.Number,
	tftypes.Bool.String():              tfschema.Bool,
	tftypes.DynamicPseudoType.String(): tfschema.Dynamic,
}

func convertType(t tftypes.Type) (*tfschema.Node, error) {
	switch t := t.(type) {
	case nil:
		return nil, errors.New("no type")
	case tftypes.List:
		return collectionOf(tfschema.List, t.ElementType)
	case tftypes.Set:
		return collectionOf(tfschema.Set, t.ElementType)
	case tftypes.Map:
		return collectionOf(tfschema.Map, t.ElementType)
	case tftypes.Object:
		return objectOf(t.AttributeTypes)
	case tftypes.Tuple:
		return tupleOf(t.ElementTypes)
	default:
		return &tfschema.Node{Kind: primitives[t.String()]}, nil
	}
}

func collectionOf(kind tfschema.Kind, element tftypes.Type) (*tfschema.Node, error) {
	elem, err := convertType(element)
	return &tfschema.Node{Kind: kind, Elem: elem}, err
}

func objectOf(types map[string]tftypes.Type) (*tfschema.Node, error) {
	fields := make([]*tfschema.Node, 0, len(types))
	for name, t := range types {
		field, err := convertType(t)
		if err != nil {
			return nil, err
		}
		field.Name = name
		fields = append(fields, field)
	}
	return tfschema.NewObject(fields...), nil
}

func tupleOf(types []tftypes.Type) (tuple *tfschema.Node, err error) {
	tuple = &tfschema.Node{Kind: tfschema.Tuple, Fields: make([]*tfschema.Node, len(types))}
	for i := 0; i < len(types) && err == nil; i++ {
		tuple.Fields[i], err = convertType(types[i])
	}
	return tuple, err
}
