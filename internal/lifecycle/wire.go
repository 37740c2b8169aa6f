package lifecycle

import (
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// noProviderMeta is an encoded null, as an empty value would fail to decode.
var noProviderMeta = encode(tfvalue.Null())

var errDeferred = errors.New("the provider deferred this step, which it may not do unless asked")

func encode(v tfvalue.Value) *tfprotov6.DynamicValue {
	return &tfprotov6.DynamicValue{MsgPack: v.Msgpack()}
}

// encodings spares a change from encoding a value that it has sent already.
type encodings []encoding

type encoding struct {
	value tfvalue.Value
	wire  *tfprotov6.DynamicValue
}

func (sent *encodings) of(v tfvalue.Value) *tfprotov6.DynamicValue {
	for _, earlier := range *sent {
		if earlier.value.Equal(v) {
			return earlier.wire
		}
	}
	wire := encode(v)
	*sent = append(*sent, encoding{v, wire})
	return wire
}

// decode reads an answer. Like is what was sent in its place, or null.
func decode(wire *tfprotov6.DynamicValue, node *tfschema.Node, like tfvalue.Value) (v tfvalue.Value, err error) {
	switch {
	case wire == nil:
	case len(wire.MsgPack) > 0:
		v, err = tfvalue.FromMsgpack(wire.MsgPack, node, like)
	case len(wire.JSON) > 0:
		v, err = tfvalue.FromJSON(wire.JSON, node)
	}
	if typeErr, ok := errors.AsType[*tfvalue.TypeError](err); ok {
		err = Diagnostics{{
			Summary: "the provider answered with a value that does not fit its schema",
			Detail:  "expected a " + typeErr.Want.String(),
			Path:    typeErr.Path,
		}}
	}
	return v, err
}

func encodeIdentity(identity tfvalue.Value) *tfprotov6.ResourceIdentityData {
	if identity.IsNull() {
		return nil
	}
	return &tfprotov6.ResourceIdentityData{IdentityData: encode(identity)}
}

func (r *Resource) decodeIdentity(wire *tfprotov6.ResourceIdentityData) (tfvalue.Value, error) {
	if wire == nil || r.Schema.Identity == nil {
		return tfvalue.Null(), nil
	}
	return decode(wire.IdentityData, r.Schema.Identity, tfvalue.Null())
}

// decodeObject returns as much as it could read, also with an error.
func (r *Resource) decodeObject(
	state *tfprotov6.DynamicValue, like tfvalue.Value, private []byte, identity *tfprotov6.ResourceIdentityData,
) (Object, error) {
	value, valueErr := decode(state, r.Schema.Root, like)
	id, identityErr := r.decodeIdentity(identity)
	return Object{Value: value, Private: private, Identity: id}, join(valueErr, identityErr)
}
