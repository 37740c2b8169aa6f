package bridge

import (
	"context"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/convert"
	"github.com/planbridge/planbridge/internal/infer"
	"github.com/planbridge/planbridge/internal/lifecycle"
	"github.com/planbridge/planbridge/internal/limit"
	"github.com/planbridge/planbridge/internal/prop"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/shape"
	"github.com/planbridge/planbridge/internal/tfrules"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// adopt reads an object that is not in the stack, for an import or a `get`.
func (c *resourceCall) adopt(req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	given, excesses := limit.Inputs(req.GetProperties().GetFields())
	c.inputs = prop.Object(given)
	lookup, problems := convert.Lookup(c.root, c.inputs)
	if err := asError(append(excesses, problems...)); err != nil {
		return nil, err
	}
	c.config = lookup
	c.learn(lookup)

	stub, err := c.find(req.GetId(), len(req.GetProperties().GetFields()) > 0)
	if err != nil || !stub.Exists() {
		return &pulumirpc.ReadResponse{}, err
	}
	// With no lookup values the read gets just what the importer returned, null blocks too, as in Terraform.
	if len(given) > 0 {
		stub.Value = tfrules.Blocks(c.root.Schema, stub.Value.MapElems(func(i int, found tfvalue.Value) tfvalue.Value {
			if given := lookup.At(i); !given.IsNull() && !tfrules.Drifted(tfvalue.Null(), found) {
				return given
			}
			return found
		}))
	}
	object, err := c.resource.Read(c.ctx, stub, seconds(req.GetTimeout()))
	if err != nil || !object.Exists() {
		return &pulumirpc.ReadResponse{}, err
	}
	object.Value = c.conceal(object.Value)
	resp := &pulumirpc.ReadResponse{
		Id:                  c.idOf(object, req.GetId()),
		Properties:          c.store(object),
		Inputs:              req.GetProperties(),
		RefreshBeforeUpdate: c.refreshesBeforeUpdate(),
	}
	c.noteImported(req.GetId(), resp.GetId())
	// Without lookup values, the engine's request for a `get` is the same as for an import.
	if len(req.GetProperties().GetFields()) == 0 {
		resp.Inputs = c.minimalInputs(object)
	}
	return resp, nil
}

func (c *resourceCall) minimalInputs(object lifecycle.Object) *structpb.Struct {
	config := infer.Minimal(c.root, object.Value, func(config tfvalue.Value, tolerated int) infer.Trial {
		// Check will fill a field that is left out from the environment, whatever the object has.
		inputs := withEnvDefaults(c.root, convert.AsInputs(c.root, config).GetStructValue().GetFields())
		faults, plan := c.tryInputs(object, inputs, tolerated)
		trial := infer.Trial{Faults: faults, Plan: plan}
		if decoded := c.config; faults <= tolerated {
			trial.Create = sync.OnceValue(func() tfvalue.Value { return c.tryCreate(decoded) })
		}
		return trial
	})
	return convert.AsInputs(c.root, config).GetStructValue()
}

// tryCreate returns the planned state of a new object, or null. A required value that could not be read
// is unknown, as the user will supply it.
func (c *resourceCall) tryCreate(config tfvalue.Value) tfvalue.Value {
	sound, _ := tfrules.CheckConfig(c.root.Schema, config)
	plan, err := c.resource.Plan(c.quiet(), lifecycle.Change{Config: sound, Adjust: c.onPlan()})
	if err != nil {
		return tfvalue.Null()
	}
	return plan.Planned.Value
}

// tryInputs counts the faults of inputs that no user wrote, so it shows no message about them. It plans
// them too, unless they have more faults than tolerated: providers count on validation.
func (c *resourceCall) tryInputs(object lifecycle.Object, inputs prop.Fields, tolerated int) (int, *lifecycle.Plan) {
	quiet := c.quiet()
	problems, err := c.readInputs(convert.StoredInputs, inputs)
	if err == nil {
		err = c.resource.Validate(quiet, c.config)
	}
	faults := len(problems) + len(lifecycle.DiagnosticsOf(err))
	if faults > tolerated {
		return faults, nil
	}
	object.Tainted = false
	plan, _ := c.resource.Plan(quiet, lifecycle.Change{Prior: object, Config: c.config, Adjust: c.onPlan()})
	return faults, plan
}

// quiet returns the call's context for requests whose warnings and log would puzzle the user.
func (c *resourceCall) quiet() context.Context {
	return seam.WithLog(lifecycle.WithWarnings(c.ctx, func(lifecycle.Diagnostic) {}), func(seam.Level, string) {})
}

// find runs the importer. A `get` with lookup values can do without one, as those may be all that a
// read needs.
func (c *resourceCall) find(id string, hasLookup bool) (lifecycle.Object, error) {
	identity, err := c.identityIn(id)
	if err != nil {
		return lifecycle.Object{}, err
	}
	if !identity.IsNull() {
		return c.resource.Import(c.ctx, "", identity)
	}
	stub, err := c.resource.Import(c.ctx, id, tfvalue.Null())
	if err != nil && hasLookup && c.root.Attribute("id") != nil {
		c.say(pulumirpc.LogSeverity_DEBUG, "reading with the lookup values alone, as the importer failed: "+c.mask(err.Error()))
		stub.Value, err = tfrules.Empty(c.root.Schema).With("id", tfvalue.String(id)).As(c.root.Schema)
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
	_, missing := tfrules.CheckConfig(root.Schema, identity)
	for _, violation := range missing {
		problems = append(problems, convert.Problem{Path: root.PulumiPath(violation.Path), Reason: violation.Reason})
	}
	for i := range problems {
		problems[i].Reason += " (in the identity to import)"
	}
	return identity, asError(problems)
}
