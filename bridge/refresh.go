package bridge

import (
	"maps"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/convert"
	"github.com/planbridge/planbridge/internal/diff"
	"github.com/planbridge/planbridge/internal/infer"
	"github.com/planbridge/planbridge/internal/lifecycle"
	"github.com/planbridge/planbridge/internal/secrecy"
	"github.com/planbridge/planbridge/internal/tfrules"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// refresh reads a stored object again.
func (c *resourceCall) refresh(req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	prior, err := c.loadWhole(req.GetId(), req.GetProperties(), req.GetInputs())
	if err != nil {
		return nil, err
	}
	c.settleRecord(prior, req.GetId())
	// Only for their secrets: inputs that no longer fit are no reason to fail a refresh.
	c.call.readInputs(convert.StoredInputs, req.GetInputs().GetFields())
	object, err := c.resource.Read(c.ctx, prior, seconds(req.GetTimeout()))
	if err != nil || !object.Exists() {
		return &pulumirpc.ReadResponse{}, err
	}
	object.Value = c.conceal(secrecy.Copy(prior.Value, object.Value))
	resp := &pulumirpc.ReadResponse{
		Id:                  c.idOf(object, req.GetId()),
		Properties:          c.store(object),
		Inputs:              req.GetInputs(),
		RefreshBeforeUpdate: c.refreshesBeforeUpdate(),
	}
	drifted := tfrules.Drifted(prior.Value, object.Value)
	if drifted {
		resp.Inputs = c.driftedInputs(req.GetInputs(), prior, object)
	}
	c.server.refreshes.put(c.urn, refresh{id: resp.GetId(), inputs: req.GetInputs(), drifted: drifted})
	return resp, nil
}

// driftedInputs plans the stored inputs, as only the provider knows which new values mean the same.
func (c *resourceCall) driftedInputs(inputs *structpb.Struct, before, after lifecycle.Object) *structpb.Struct {
	change := infer.Change{Before: before.Value, After: after.Value, Planned: tfvalue.Unknown()}
	if infer.Drift(c.root, inputs, change) == inputs {
		return inputs
	}
	try := func(tried *structpb.Struct, tolerated int) (int, *lifecycle.Plan) {
		resolved, err := c.resolveFiles(tried.GetFields(), inputs.GetFields(), after.Value)
		if err != nil {
			return 0, nil
		}
		return c.tryInputs(after, resolved, tolerated)
	}
	faults, plan := try(inputs, 0)
	if plan != nil {
		change.Planned = plan.InPlace
	}
	// Under ignoreChanges the engine has Check validate these in place of the program's own.
	drifted := infer.Drift(c.root, inputs, change)
	if more, _ := try(drifted, -1); more > faults {
		return inputs
	}
	return drifted
}

// diffRefresh answers the Diff by which the engine asks what a refresh found. It passes the stored
// inputs, so a plan would also show what an upgrade of the provider or a permanent diff brings.
func (c *resourceCall) diffRefresh(req *pulumirpc.DiffRequest, found refresh) *pulumirpc.DiffResponse {
	if !found.drifted {
		return diff.None()
	}
	plan, err := c.planDiff(req)
	switch {
	case err != nil:
		// Those inputs are an older program's. The engine compares the inputs itself instead.
		c.say(pulumirpc.LogSeverity_DEBUG, "planning the stored inputs failed: "+c.mask(err.Error()))
		return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_UNKNOWN}
	case plan.Action == lifecycle.NoOp:
		return diff.None()
	}
	return diff.Response(diff.Of(c.root, plan, structpb.NewStructValue(req.GetOlds()), c.inputs))
}

// refresh is what a Read found, kept for the Diff that follows it.
type refresh struct {
	id      string
	inputs  *structpb.Struct
	drifted bool
}

// askedFor reports whether a Diff is about the very inputs that the refreshed object was stored with.
func (r refresh) askedFor(req *pulumirpc.DiffRequest) bool {
	return r.id == req.GetId() && maps.EqualFunc(r.inputs.GetFields(), req.GetNews().GetFields(),
		func(a, b *structpb.Value) bool { return proto.Equal(a, b) })
}

// refreshes holds them by URN. The engine checks a resource before it asks for the diff of an update,
// and Check takes the entry away, so only a refresh's own Diff finds one.
type refreshes struct{ byURN sync.Map }

func (rs *refreshes) put(urn string, r refresh) { rs.byURN.Store(urn, r) }

func (rs *refreshes) take(urn string) (refresh, bool) {
	entry, _ := rs.byURN.LoadAndDelete(urn)
	r, ok := entry.(refresh)
	return r, ok
}
