package bridge

import (
	"context"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/convert"
	"github.com/planbridge/planbridge/internal/lifecycle"
	"github.com/planbridge/planbridge/internal/pending"
	"github.com/planbridge/planbridge/internal/secrecy"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// Create plans a new object and, outside a preview, makes it.
func (s *server) Create(ctx context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	return handleResource(ctx, s, req.GetUrn(), func(c *resourceCall) (*pulumirpc.CreateResponse, error) {
		s.run.applying(c.urn)
		plan, err := c.planApply(lifecycle.Object{}, req.GetProperties(), nil, nil)
		if err != nil {
			return nil, err
		}
		if err := c.checkRecordForCreate(req.GetPreview()); err != nil {
			return nil, err
		}
		c.warnIfUnrecordable()
		if req.GetPreview() {
			return &pulumirpc.CreateResponse{Properties: c.preview(plan.Planned.Value)}, nil
		}
		return c.create(plan, seconds(req.GetTimeout()))
	})
}

// create applies a plan. An object that it makes ends up in the stack or, failing that, in a record.
func (c *resourceCall) create(plan *lifecycle.Plan, timeout time.Duration) (*pulumirpc.CreateResponse, error) {
	if err := c.beginChange(); err != nil {
		return nil, err
	}
	defer pending.Watch(c.request, c.urn)()
	object, err := c.resource.Apply(c.ctx, plan, timeout)
	if !object.Exists() {
		return nil, err
	}
	made := c.recorded(object, noID)
	pending.Note(c.request, made, err != nil)
	outputs := c.store(object)
	c.noteApplied(object, outputs)
	if c.own.In(made.ID) {
		c.warn("the provider made a secret part of this resource's ID, which Pulumi cannot encrypt")
	}
	if err != nil {
		return nil, c.createFailed(err, made, object, outputs)
	}
	return &pulumirpc.CreateResponse{Id: made.ID, Properties: outputs, RefreshBeforeUpdate: c.refreshesBeforeUpdate()}, nil
}

// Update plans a change again and, outside a preview, makes it. An empty plan only rewrites the outputs.
func (s *server) Update(ctx context.Context, req *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	return handleResource(ctx, s, req.GetUrn(), func(c *resourceCall) (*pulumirpc.UpdateResponse, error) {
		s.run.applying(c.urn)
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
	prior, err := c.loadWhole(req.GetId(), req.GetOlds(), req.GetOldInputs(), req.GetNews())
	if err == nil && c.needsRepair {
		prior, err = c.readForRepair(prior)
	}
	if err != nil {
		return nil, err
	}
	plan, err := c.planApply(prior, req.GetNews(), req.GetOldInputs(), req.GetIgnoreChanges())
	if err != nil {
		return nil, err
	}
	if req.GetPreview() {
		c.warnOfNewID(plan.Planned, req.GetId())
		return &pulumirpc.UpdateResponse{Properties: c.preview(secrecy.Inherit(prior.Value, c.config, plan.Planned.Value))}, nil
	}
	if err := c.beginChange(); err != nil {
		return nil, err
	}
	object, err := c.resource.Apply(c.ctx, plan, seconds(req.GetTimeout()))
	if changed := c.recorded(object, noID); changed.ID != c.idOf(prior, noID) && changed.ID != noID {
		pending.Note(c.request, changed, false) // a refresh would not find it
	}
	if err != nil {
		// What the provider kept of the old object is as secret as it was.
		object.Value = secrecy.Copy(prior.Value, object.Value)
	} else {
		object.Value = secrecy.Inherit(prior.Value, c.config, secrecy.Unmarked(object.Value))
	}
	outputs := c.store(object)
	c.warnOfNewID(object, req.GetId())
	if err != nil {
		return nil, c.updateFailed(err, req, prior, object, outputs)
	}
	c.noteApplied(object, outputs)
	return &pulumirpc.UpdateResponse{Properties: outputs, RefreshBeforeUpdate: c.refreshesBeforeUpdate()}, nil
}

// Delete destroys an object.
func (s *server) Delete(ctx context.Context, req *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	return handleResource(ctx, s, req.GetUrn(), func(c *resourceCall) (*emptypb.Empty, error) {
		if c.sparesImported(req.GetId()) {
			return &emptypb.Empty{}, nil
		}
		prior, err := c.loadForDelete(req.GetId(), req.GetProperties(), req.GetOldInputs())
		if err != nil {
			return nil, err
		}
		c.reportLifecycle()
		if err := c.beginChange(); err != nil {
			return nil, err
		}
		if err := c.deleteSparingSuccessor(req, prior); err != nil {
			return nil, err
		}
		c.recorded(prior, req.GetId()).Settle()
		return &emptypb.Empty{}, nil
	})
}

func (c *resourceCall) planApply(prior lifecycle.Object, news, oldInputs *structpb.Struct, ignoreChanges []string) (*lifecycle.Plan, error) {
	inputs, err := c.resolveFiles(news.GetFields(), oldInputs.GetFields(), prior.Value)
	if err != nil {
		return nil, err
	}
	if err := c.mustReadInputs(convert.Inputs, inputs); err != nil {
		return nil, err
	}
	return c.plan(prior, ignoreChanges)
}

func (c *resourceCall) preview(planned tfvalue.Value) *structpb.Struct {
	return convert.Outputs(c.root, c.conceal(planned)).GetStructValue()
}
