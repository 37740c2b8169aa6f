package bridge

import (
	"context"
	"errors"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/kept"
	"github.com/planbridge/planbridge/internal/pulumi/pending"
	"github.com/planbridge/planbridge/prc"
)

// Update plans a change again and, outside a preview, makes it. An empty plan only rewrites the outputs.
func (s *server) Update(ctx context.Context, req *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	return handleResource(ctx, s, req.GetUrn(), func(c *resourceCall) (*pulumirpc.UpdateResponse, error) {
		s.run.applying(c.urn, req.GetPreview())
		req.OldInputs = kept.Restored(req.GetOldInputs())
		if err := c.refuseUpdateAfterImport(req.GetId()); err != nil {
			return nil, err
		}
		if first, ok := c.retryOf(req); ok {
			return c.retry(req, first)
		}
		return c.update(req)
	})
}

func (c *resourceCall) update(req *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	prior, err := c.load(req.GetId(), req.GetOlds(), req.GetOldInputs(), req.GetNews())
	if err == nil && prior.needsRepair {
		prior.Object, err = c.readForRepair(prior.Object)
	}
	if err != nil {
		return nil, err
	}
	planned, err := c.plan(convert.Inputs, req, prior.Object)
	if err == nil {
		err = kept.Allows(req.GetNews().GetFields(), planned.Action != prc.NoOp, false)
	}
	if err != nil {
		return nil, err
	}
	if req.GetPreview() {
		c.warnOfNewID(planned.Planned, req.GetId())
		return &pulumirpc.UpdateResponse{Properties: c.preview(planned)}, nil
	}
	if err := c.beginChange(); err != nil {
		return nil, err
	}
	object, err := c.apply(planned, seconds(req.GetTimeout()))
	if changed := c.recorded(object, noID); changed.ID != c.idOf(prior.Object, noID) && changed.ID != noID {
		pending.Note(c.request, changed, false) // a refresh would not find it
	}
	outputs := c.store(object, planned.in)
	c.warnOfNewID(object, req.GetId())
	c.warnOfLosses(c.root, valueOf(object))
	if err != nil {
		return nil, c.updateFailed(err, req, prior.Object, object, outputs)
	}
	c.noteApplied(object, outputs)
	return &pulumirpc.UpdateResponse{Properties: outputs, RefreshBeforeUpdate: c.refreshesBeforeUpdate()}, nil
}

// readForRepair finds out how far a failed create got. What it left in state is mostly its plan.
func (c *resourceCall) readForRepair(stored prc.Object) (prc.Object, error) {
	object, err := c.reread(stored, inputs{}, 0)
	if err == nil && !object.Exists() {
		err = errors.New("the object whose create failed is gone; run `pulumi refresh`")
	}
	return object, err
}
