package bridge

import (
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/convert"
	"github.com/planbridge/planbridge/internal/infer"
	"github.com/planbridge/planbridge/internal/shape"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/normalize/tfvalue"
	"github.com/planbridge/planbridge/prc"
)

// adopt reads an object that is not in the stack, for an import or a `get`.
func (c *resourceCall) adopt(req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	c.inputs = structpb.NewStructValue(req.GetProperties())
	lookup, problems := convert.Lookup(c.root, c.inputs)
	if err := asError(problems); err != nil {
		return nil, err
	}
	c.config = lookup
	c.learn(lookup)

	stub, err := c.find(req.GetId(), len(req.GetProperties().GetFields()) > 0)
	if err != nil || !stub.Exists() {
		return &pulumirpc.ReadResponse{}, err
	}
	stub.Value = normalize.Blocks(c.root.Schema, stub.Value.MapElems(func(i int, found tfvalue.Value) tfvalue.Value {
		if given := lookup.At(i); !given.IsNull() && !normalize.Drifted(tfvalue.Null(), found) {
			return given
		}
		return found
	}))
	object, err := c.resource.Read(c.ctx, stub, seconds(req.GetTimeout()))
	if err != nil || !object.Exists() {
		return &pulumirpc.ReadResponse{}, err
	}
	object.Value = c.conceal(object.Value)
	return &pulumirpc.ReadResponse{
		Id:                  c.idOf(object, req.GetId()),
		Properties:          c.store(object),
		Inputs:              convert.AsInputs(c.root, infer.Config(c.root, object.Value)).GetStructValue(),
		RefreshBeforeUpdate: c.refreshesBeforeUpdate(),
	}, nil
}

// find runs the importer. A `get` with lookup values can do without one, as those may be all that a
// read needs.
func (c *resourceCall) find(id string, hasLookup bool) (prc.Object, error) {
	identity, err := c.identityIn(id)
	if err != nil {
		return prc.Object{}, err
	}
	if !identity.IsNull() {
		return c.resource.Import(c.ctx, "", identity)
	}
	stub, err := c.resource.Import(c.ctx, id, tfvalue.Null())
	if err != nil && hasLookup && c.root.Attribute("id") != nil {
		c.say(pulumirpc.LogSeverity_DEBUG, "reading with the lookup values alone, as the importer failed: "+c.mask(err.Error()))
		stub.Value, err = normalize.Empty(c.root.Schema).With("id", tfvalue.String(id)).As(c.root.Schema)
	}
	return stub, err
}

// identityIn reads an import ID that is a JSON object of the resource's identity, and returns null for
// any other.
func (c *resourceCall) identityIn(id string) (tfvalue.Value, error) {
	var given structpb.Struct
	if c.shape.Schema.Identity == nil || given.UnmarshalJSON([]byte(id)) != nil {
		return tfvalue.Null(), nil //nolint:nilerr // it is an ordinary ID
	}
	root := shape.Of(c.shape.Schema.Identity)
	identity, problems := convert.Inputs(root, structpb.NewStructValue(&given))
	_, missing := normalize.CheckConfig(root.Schema, identity)
	for _, violation := range missing {
		problems = append(problems, convert.Problem{Path: root.PulumiPath(violation.Path), Reason: violation.Reason})
	}
	for i := range problems {
		problems[i].Reason += " (in the identity to import)"
	}
	return identity, asError(problems)
}
