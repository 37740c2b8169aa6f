package convert

import (
	"math"
	"unicode/utf8"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Outputs converts a Terraform value, making secret what the shape or the value's own marks say is.
// Null fields are written out. A nil node keeps every key as it is.
func Outputs(node *shape.Node, v tfvalue.Value) *structpb.Value { return writer{}.value(node, v) }

// AsInputs is Outputs for a configuration: it leaves out null fields, as a program would.
func AsInputs(node *shape.Node, v tfvalue.Value) *structpb.Value {
	return writer{omitNull: true}.value(node, v)
}

// Unmarked is Outputs with nothing made secret.
func Unmarked(node *shape.Node, v tfvalue.Value) *structpb.Value {
	return writer{inSecret: true}.value(node, v)
}

type writer struct {
	omitNull bool
	inSecret bool
	// depth is zero outside dynamic values, and one at the top of one.
	depth int
}

func (w writer) value(node *shape.Node, v tfvalue.Value) *structpb.Value {
	secret := !w.inSecret && (v.IsSecret() || node != nil && node.Secret || w.depth > FoldDepth && v.HasSecret())
	w.inSecret = w.inSecret || secret
	converted := w.plain(node, v)
	if secret && !prop.IsNull(converted) {
		return prop.Secret(converted)
	}
	return converted
}

func (w writer) plain(node *shape.Node, v tfvalue.Value) *structpb.Value {
	if w.depth > FoldDepth && v.IsPresent() {
		return folded(v)
	}
	if w.depth > 0 || v.Kind() == tfschema.Dynamic {
		w.depth++
	}
	switch v.Kind() {
	case tfschema.None:
		if v.IsUnknown() {
			return prop.Unknown()
		}
		return structpb.NewNullValue()
	case tfschema.String:
		return structpb.NewStringValue(validText(v.Text()))
	case tfschema.Bool:
		return structpb.NewBoolValue(v.True())
	case tfschema.Number:
		f, _ := v.Float()
		return structpb.NewNumberValue(max(-math.MaxFloat64, min(f, math.MaxFloat64)))
	case tfschema.Dynamic:
		return w.value(nil, v.At(0))
	case tfschema.Map, tfschema.Object:
		return w.keyed(node, v)
	}
	if node != nil && node.Flatten {
		return w.value(node.Elem, v.At(0))
	}
	elems := make([]*structpb.Value, v.Len())
	for i, elem := range v.Elems() {
		elems[i] = w.value(child(node, i), elem)
	}
	return prop.Array(elems...)
}

func (w writer) keyed(node *shape.Node, v tfvalue.Value) *structpb.Value {
	fields := make(prop.Fields, v.Len()+1)
	for i, key := range v.Keys() {
		field, elem := child(node, i), v.At(i)
		if field != nil && v.Kind() == tfschema.Object {
			if field.Hidden || w.omitNull && elem.IsNull() {
				continue
			}
			key = field.Name
		}
		fields[validText(key)] = w.value(field, elem)
	}
	return prop.Object(fields)
}

func child(node *shape.Node, i int) *shape.Node {
	if node == nil {
		return nil
	}
	return node.Child(i)
}

// validText replaces each bad byte, as Terraform's state file does. Protobuf would refuse the whole
// answer, and with it the record of a new object.
func validText(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	return string([]rune(s))
}
