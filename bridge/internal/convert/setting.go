package convert

import (
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// Setting reads a provider setting, which the engine and the SDKs send as JSON in a string unless it
// is a string itself. Text that is not JSON is left for Inputs to refuse.
func Setting(node *shape.Node, v *structpb.Value) *structpb.Value {
	plain, secret := prop.Reveal(v)
	text, isText := plain.GetKind().(*structpb.Value_StringValue)
	if node == nil || !isText || prop.IsUnknown(plain) {
		return v
	}
	switch unflattened(node).Schema.Kind {
	case tfschema.String:
		return v
	case tfschema.Number, tfschema.Bool:
		if text.StringValue != "null" {
			return v // as text, a number keeps all its digits
		}
	}
	decoded := &structpb.Value{}
	if decoded.UnmarshalJSON([]byte(text.StringValue)) != nil {
		return v
	}
	respellPython(node, decoded)
	if secret && !prop.IsNull(decoded) {
		return prop.Secret(decoded)
	}
	return decoded
}

func unflattened(node *shape.Node) *shape.Node {
	for node.Flatten {
		node = node.Elem
	}
	return node
}

// respellPython renames, in place, the fields that have Python's spelling. Its SDK asks for that in a dict, and
// writes the dict's keys into the JSON as they are.
func respellPython(node *shape.Node, v *structpb.Value) {
	node, v = unflattened(node), prop.Plain(v)
	fields := v.GetStructValue().GetFields()
	switch node.Schema.Kind {
	case tfschema.List, tfschema.Set, tfschema.Tuple:
		for i, elem := range v.GetListValue().GetValues() {
			if node.Elem != nil || i < len(node.Fields) {
				respellPython(node.Child(i), elem)
			}
		}
	case tfschema.Map:
		for _, entry := range fields {
			respellPython(node.Elem, entry)
		}
	case tfschema.Object:
		for _, field := range node.Fields {
			if key := shape.PythonName(field.Name); fields[key] != nil && fields[field.Name] == nil && node.Field(key) == nil {
				fields[field.Name] = fields[key]
				delete(fields, key)
			}
			respellPython(field, fields[field.Name])
		}
	}
}
