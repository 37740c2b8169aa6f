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
	RespellPython(node, decoded)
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
