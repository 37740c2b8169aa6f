package bridge

import (
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/importinputs"
	"github.com/planbridge/planbridge/bridge/internal/limit"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/ask"
	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
)

// adopt reads an object that is not in the stack, for an import or a `get`.
func (c *resourceCall) adopt(req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	lookup, err := c.readLookup(req.GetProperties().GetFields())
	if err != nil {
		return nil, err
	}
	hasLookup := len(req.GetProperties().GetFields()) > 0
	object, err := c.lookUp(req, lookup, hasLookup)
	if err != nil || !object.Exists() {
		return &pulumirpc.ReadResponse{}, err
	}
	resp := &pulumirpc.ReadResponse{
		Id:                  c.idOf(object, req.GetId()),
		Properties:          c.store(object, lookup),
		Inputs:              req.GetProperties(),
		RefreshBeforeUpdate: c.refreshesBeforeUpdate(),
	}
	c.warnOfLosses(c.root, valueOf(object))
	c.noteImported(req.GetId(), resp.GetId())
	// Without lookup values, the engine's request for a `get` is the same as for an import.
	if !hasLookup {
		resp.Inputs = c.minimalInputs(object)
		c.server.imported.Store(c.urn, nil)
	}
	return resp, nil
}

// exists is a `get` of which the engine keeps only whether there was an answer.
func (c *resourceCall) exists(req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	convert.RespellPython(c.root, structpb.NewStructValue(req.GetInputs()))
	lookup, err := c.readLookup(req.GetInputs().GetFields())
	if err != nil {
		return nil, err
	}
	object, err := c.lookUp(req, lookup, true)
	if err != nil || !object.Exists() {
		return &pulumirpc.ReadResponse{}, err
	}
	return &pulumirpc.ReadResponse{Id: c.idOf(object, req.GetId()), Properties: c.store(object, lookup)}, nil
}

func (c *resourceCall) lookUp(req *pulumirpc.ReadRequest, lookup inputs, hasLookup bool) (prc.Object, error) {
	stub, err := c.find(req.GetId(), hasLookup)
	if err != nil || !stub.Exists() {
		return prc.Object{}, err
	}
	// With no lookup values the read gets just what the importer returned, null blocks too, as in Terraform.
	if hasLookup {
		stub = withValue(stub, convert.WithBlocks(c.root, valueOf(stub).FilledFrom(lookup.config)))
	}
	return c.reread(stub, lookup, seconds(req.GetTimeout()))
}

// readLookup reads the values that a `get` looks an object up by. Absent blocks stay null, as nothing is said of them.
func (c *resourceCall) readLookup(fields prop.Fields) (inputs, error) {
	fields, excesses := limit.Inputs(fields)
	lookup, problems := convert.Lookup(c.root, prop.Object(fields))
	c.redactor.Learn(c.root, lookup)
	return inputs{properties: prop.Object(fields), config: lookup}, asError(append(excesses, problems...))
}

func (c *resourceCall) minimalInputs(object prc.Object) *structpb.Struct {
	config := importinputs.Minimal(c.root, valueOf(object), func(config tfvalue.Value, tolerated int) importinputs.Trial {
		// Check will fill a field that is left out from the environment, whatever the object has.
		return c.tryInputs(object, withEnvDefaults(c.root, convert.AsInputs(c.root, config).GetStructValue().GetFields()), tolerated)
	})
	return convert.AsInputs(c.root, config).GetStructValue()
}

// tryInputs counts the faults of inputs that no user wrote, so it shows no message about them. It offers
// plans too, unless they have more faults than tolerated: providers count on validation.
func (c *resourceCall) tryInputs(object prc.Object, fields prop.Fields, tolerated int) importinputs.Trial {
	in, problems, err := c.readInputs(convert.StoredInputs, fields)
	if err == nil {
		err = c.resource.Validate(c.quiet(), normalize.Value(in.config))
	}
	trial := importinputs.Trial{Faults: len(problems) + len(diag.Of(err))}
	if trial.Faults <= tolerated {
		object.Tainted = false
		trial.Update = func() *prc.Plan { return c.tryPlan(object, in.config) }
		trial.Create = func() *prc.Plan {
			// A required value that could not be read is unknown, as the user will supply it.
			sound, _ := ask.CheckConfig(c.root.Schema, in.config)
			return c.tryPlan(prc.Object{}, sound)
		}
	}
	return trial
}

// tryPlan returns nil if the plan fails.
func (c *resourceCall) tryPlan(prior prc.Object, config tfvalue.Value) *prc.Plan {
	plan, _ := c.resource.Plan(c.quiet(), prc.Change{Prior: prior, Config: normalize.Value(config), Adjust: c.onPlan()})
	return plan
}

// find runs the importer. A `get` with lookup values can do without one, as those may be all that a
// read needs.
func (c *resourceCall) find(id string, hasLookup bool) (prc.Object, error) {
	identity, err := c.identityIn(id)
	if err != nil {
		return prc.Object{}, err
	}
	if !identity.IsNull() {
		return c.resource.Import(c.ctx, "", normalize.Value(identity))
	}
	stub, err := c.resource.Import(c.ctx, id, normalize.Null())
	if err != nil && hasLookup && c.root.Attribute("id") != nil {
		c.say(pulumirpc.LogSeverity_DEBUG, "reading with the lookup values alone, as the importer failed: "+c.redactor.Redact(err.Error()))
		stub.Value, err = normalize.Config(c.resource.Schema(), normalize.Null().With("id", normalize.String(id)))
	}
	return stub, err
}

// identityIn reads an import ID that is a JSON object of the resource's identity, and returns null for
// any other.
func (c *resourceCall) identityIn(id string) (tfvalue.Value, error) {
	var given structpb.Struct
	if isObject := given.UnmarshalJSON([]byte(id)) == nil; !isObject || c.shape.Schema.Identity == nil {
		return tfvalue.Null(), nil
	}
	root := shape.Of(c.shape.Schema.Identity)
	identity, problems := convert.Inputs(root, structpb.NewStructValue(&given))
	_, missing := ask.CheckConfig(root.Schema, identity)
	for _, fault := range missing {
		problems = append(problems, convert.Problem{Path: root.PulumiPath(fault.Path), Reason: fault.Detail})
	}
	for i := range problems {
		problems[i].Reason += " (in the identity to import)"
	}
	return identity, asError(problems)
}
