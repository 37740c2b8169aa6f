package convert

import (
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// RespellPython renames, in place, the fields that have Python's spelling. Its SDK asks for that in a dict, and
// sends the keys as they are in a setting, in a function's arguments and in the lookup values of `exists`.
func RespellPython(node *shape.Node, v *structpb.Value) {
	node, v = unflattened(node), prop.Plain(v)
	fields := v.GetStructValue().GetFields()
	switch node.Schema.Kind {
	case tfschema.List, tfschema.Set, tfschema.Tuple:
		for i, elem := range v.GetListValue().GetValues() {
			if node.Elem != nil || i < len(node.Fields) {
				RespellPython(node.Child(i), elem)
			}
		}
	case tfschema.Map:
		for _, entry := range fields {
			RespellPython(node.Elem, entry)
		}
	case tfschema.Object:
		for _, field := range node.Fields {
			if key := shape.PythonName(field.Name); fields[key] != nil && fields[field.Name] == nil && node.Field(key) == nil {
				fields[field.Name] = fields[key]
				delete(fields, key)
			}
			if value := fields[field.Name]; value != nil {
				RespellPython(field, value)
			}
		}
	}
}
