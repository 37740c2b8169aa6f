package ask

import (
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// NoProviderMeta is an encoded null, as an empty value would fail to decode.
var NoProviderMeta = Encode(tfvalue.Null())

// ErrDeferred is the error for an answer that puts a step off.
var ErrDeferred = errors.New("the provider deferred this step, which it may not do unless asked")

// Encode returns a value as a request carries it.
func Encode(v tfvalue.Value) *tfprotov6.DynamicValue {
	return &tfprotov6.DynamicValue{MsgPack: v.Msgpack()}
}

// Decode reads an answer. Like is what was sent in its place, or null.
func Decode(wire *tfprotov6.DynamicValue, node *tfschema.Node, like tfvalue.Value) (v tfvalue.Value, err error) {
	switch {
	case wire == nil:
	case len(wire.MsgPack) > 0:
		v, err = tfvalue.FromMsgpack(wire.MsgPack, node, like)
	case len(wire.JSON) > 0:
		v, err = tfvalue.FromJSON(wire.JSON, node)
	}
	if typeErr, ok := errors.AsType[*tfvalue.TypeError](err); ok {
		err = diag.Diagnostics{{
			Summary: "the provider answered with a value that does not fit its schema",
			Detail:  "expected a " + typeErr.Want.String(),
			Path:    typeErr.Path,
			Own:     true,
		}}
	}
	return v, err
}
