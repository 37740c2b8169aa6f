package prc

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/tf/ask"
	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc/internal/check"
)

func encode(v normalize.Value) *tfprotov6.DynamicValue { return ask.Encode(tfvalue.Value(v)) }

func asJSON(v normalize.Value) []byte { return tfvalue.Value(v).JSON() }

// identical is stricter than Equal, which looks through the type of a dynamic value.
func identical(a, b normalize.Value) bool { return tfvalue.Value(a).Equal(tfvalue.Value(b)) }

// decode reads an answer. Like is what was sent in its place, or null.
func decode(wire *tfprotov6.DynamicValue, node *tfschema.Node, like normalize.Value) (normalize.Value, error) {
	v, err := ask.Decode(wire, node, tfvalue.Value(like))
	return normalize.Value(v), err
}

// encodings spares a change from encoding a value that it has sent already.
type encodings []encoding

type encoding struct {
	value normalize.Value
	wire  *tfprotov6.DynamicValue
}

func (sent *encodings) of(v normalize.Value) *tfprotov6.DynamicValue {
	for _, earlier := range *sent {
		if identical(earlier.value, v) {
			return earlier.wire
		}
	}
	wire := encode(v)
	*sent = append(*sent, encoding{v, wire})
	return wire
}

func encodeIdentity(identity normalize.Value) *tfprotov6.ResourceIdentityData {
	if identity.IsNull() {
		return nil
	}
	return &tfprotov6.ResourceIdentityData{IdentityData: encode(identity)}
}

func (r *Resource) decodeIdentity(wire *tfprotov6.ResourceIdentityData) (normalize.Value, error) {
	if wire == nil || r.schema.Identity == nil {
		return normalize.Null(), nil
	}
	return decode(wire.IdentityData, r.schema.Identity, normalize.Null())
}

// decodeObject returns as much as it could read, also with an error.
func (r *Resource) decodeObject(
	state *tfprotov6.DynamicValue, like normalize.Value, private []byte, identity *tfprotov6.ResourceIdentityData,
) (Object, error) {
	value, valueErr := decode(state, r.schema.Root, like)
	id, identityErr := r.decodeIdentity(identity)
	return Object{Value: value, Private: private, Identity: id}, diag.Join(valueErr, identityErr)
}

const invalidObject = "the provider produced an invalid object"

func (r *Resource) refuseWriteOnly(answer normalize.Value, summary string) error {
	return check.WriteOnly(r.schema.Root, tfvalue.Value(answer)).Blame(summary)
}
