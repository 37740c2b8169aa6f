package convert

import (
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// Setting reads a provider setting, which the engine and the SDKs send as JSON in a string unless it
// is a primitive. Text that is not JSON is left for Inputs to refuse.
func Setting(node *shape.Node, v *structpb.Value) *structpb.Value {
	plain, secret := prop.Reveal(v)
	text, isText := plain.GetKind().(*structpb.Value_StringValue)
	if node == nil || !isText || prop.IsUnknown(plain) {
		return v
	}
	for node.Flatten {
		node = node.Elem
	}
	if kind := node.Schema.Kind; kind == tfschema.String || kind == tfschema.Number || kind == tfschema.Bool {
		return v
	}
	decoded := &structpb.Value{}
	if decoded.UnmarshalJSON([]byte(text.StringValue)) != nil {
		return v
	}
	if secret {
		return prop.Secret(decoded)
	}
	return decoded
}
