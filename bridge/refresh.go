package bridge

import (
	"maps"
	"sync"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/diff"
	"github.com/planbridge/planbridge/bridge/internal/importinputs"
	"github.com/planbridge/planbridge/bridge/internal/secrecy"
	"github.com/planbridge/planbridge/bridge/internal/state"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/prc"
)

// refresh reads a stored object again.
func (c *resourceCall) refresh(req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	prior, err := c.load(req.GetId(), req.GetProperties(), req.GetInputs())
	if err != nil {
		return nil, err
	}
	c.settleRecord(prior.Object, req.GetId())
	in, _ := c.convertInputs(convert.StoredInputs, req.GetInputs().GetFields()) // a misfit is no reason to fail a refresh
	object, err := c.reread(prior.Object, in, seconds(req.GetTimeout()))
	if err != nil || !object.Exists() {
		return &pulumirpc.ReadResponse{}, err
	}
	resp := &pulumirpc.ReadResponse{
		Id:                  c.idOf(object, req.GetId()),
		Properties:          c.store(object, in),
		Inputs:              req.GetInputs(),
		RefreshBeforeUpdate: c.refreshesBeforeUpdate(),
	}
	// The engine would show a new seal alone as a change, for a resource that is read with `get`.
	if state.SameButForSeal(req.GetProperties(), resp.GetProperties()) {
		resp.Properties = req.GetProperties()
	}
	c.warnOfLosses(c.root, valueOf(object))
	found := refresh{id: resp.GetId(), inputs: req.GetInputs()}
	if found.drifted = tfvalue.Drifted(valueOf(prior.Object), valueOf(object)); found.drifted {
		found.earlier, found.earlierOutputs = valueOf(prior.Object), req.GetProperties()
		resp.Inputs = c.driftedInputs(req.GetInputs(), prior.Object, object)
	}
	c.server.refreshes.put(c.urn, found)
	return resp, nil
}

// reread reads an object, and marks the secrets of what it finds. The inputs may be zero.
func (c *resourceCall) reread(prior prc.Object, in inputs, timeout time.Duration) (prc.Object, error) {
	object, err := c.resource.Read(c.warningAbout(c.ctx, in), prior, timeout)
	return c.concealed(secrecy.Sources{Config: in.config, Prior: valueOf(prior)}, object), in.locate(err)
}

// driftedInputs plans the stored inputs, as only the provider knows which new values mean the same.
func (c *resourceCall) driftedInputs(stored *structpb.Struct, before, after prc.Object) *structpb.Struct {
	drift := importinputs.Change{Before: valueOf(before), After: valueOf(after), Planned: tfvalue.Unknown()}
	if importinputs.Drift(c.root, stored, drift) == stored {
		return stored
	}
	try := func(tried *structpb.Struct, tolerated int) importinputs.Trial {
		fields, _, problems := c.renderFiles(tried.GetFields(), stored.GetFields(), valueOf(after))
		if len(problems) > 0 {
			return importinputs.Trial{}
		}
		return c.tryInputs(after, fields, tolerated)
	}
	asStored := try(stored, 0)
	if asStored.Update != nil {
		if plan := asStored.Update(); plan != nil {
			drift.Planned = tfvalue.Value(plan.InPlace)
		}
	}
	// Under ignoreChanges the engine has Check validate these in place of the program's own.
	drifted := importinputs.Drift(c.root, stored, drift)
	if try(drifted, -1).Faults > asStored.Faults {
		return stored
	}
	return drifted
}

// diffRefresh answers the Diff by which the engine asks what a refresh found. It passes the stored
// inputs, so a plan would also show what an upgrade of the provider or a permanent diff brings.
func (c *resourceCall) diffRefresh(req *pulumirpc.DiffRequest, found refresh) *pulumirpc.DiffResponse {
	if !found.drifted {
		return diff.None()
	}
	_, plan, err := c.planDiff(req)
	switch {
	case err != nil:
		// Those inputs are an older program's. The engine compares the inputs itself instead.
		c.say(pulumirpc.LogSeverity_DEBUG, "planning the stored inputs failed: "+c.redactor.Redact(err.Error()))
		return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_UNKNOWN}
	case plan.Action == prc.NoOp:
		return diff.None()
	}
	return diff.Response(c.changes(plan, req.GetOlds()).Drift(found.earlier, structpb.NewStructValue(found.earlierOutputs)))
}

// refresh is what a Read found, kept for the Diff that follows it.
type refresh struct {
	id      string
	inputs  *structpb.Struct
	drifted bool
	// earlier is the state that it drifted from.
	earlier        tfvalue.Value
	earlierOutputs *structpb.Struct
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
