package bridge

import (
	"context"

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
		if req.GetPreview() {
			return &pulumirpc.CreateResponse{Properties: c.preview(plan.Planned.Value)}, nil
		}
		id, object, err := c.create(ctx, plan, seconds(req.GetTimeout()))
		if !object.Exists() {
			return nil, err
		}
		outputs := c.store(object)
		c.noteApplied(object, outputs)
		if c.own.In(id) {
			c.warn("the provider made a secret part of this resource's ID, which Pulumi cannot encrypt")
		}
		if err != nil {
			return nil, c.leftBehind(err, id, req.GetProperties(), outputs)
		}
		return &pulumirpc.CreateResponse{Id: id, Properties: outputs, RefreshBeforeUpdate: c.refreshesBeforeUpdate()}, nil
	})
}

// Update plans a change again and, outside a preview, makes it. An empty plan only rewrites the outputs.
func (s *server) Update(ctx context.Context, req *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	return handleResource(ctx, s, req.GetUrn(), func(c *resourceCall) (*pulumirpc.UpdateResponse, error) {
		s.run.applying(c.urn)
		prior, err := c.load(req.GetId(), req.GetOlds())
		if err != nil {
			return nil, err
		}
		if c.needsRepair {
			if prior, err = c.readForRepair(prior); err != nil {
				return nil, err
			}
		}
		plan, err := c.planApply(prior, req.GetNews(), req.GetOldInputs(), req.GetIgnoreChanges())
		if err != nil {
			return nil, err
		}
		if req.GetPreview() {
			return &pulumirpc.UpdateResponse{Properties: c.preview(secrecy.Inherit(prior.Value, c.config, plan.Planned.Value))}, nil
		}
		object, err := c.resource.Apply(c.ctx, plan, seconds(req.GetTimeout()))
		if id := c.idOf(object, noID); id != c.idOf(prior, noID) {
			pending.Note(ctx, pending.Record{URN: c.urn, ID: id}) // a refresh would not find it
		}
		if err != nil {
			// What the provider kept of the old object is as secret as it was.
			object.Value = secrecy.Copy(prior.Value, object.Value)
			return nil, c.leftBehind(err, req.GetId(), req.GetNews(), c.store(object))
		}
		object.Value = secrecy.Inherit(prior.Value, c.config, secrecy.Unmarked(object.Value))
		outputs := c.store(object)
		c.noteApplied(object, outputs)
		return &pulumirpc.UpdateResponse{Properties: outputs, RefreshBeforeUpdate: c.refreshesBeforeUpdate()}, nil
	})
}

// Delete destroys an object.
func (s *server) Delete(ctx context.Context, req *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	return handleResource(ctx, s, req.GetUrn(), func(c *resourceCall) (*emptypb.Empty, error) {
		prior, err := c.load(req.GetId(), req.GetProperties())
		if err != nil {
			return nil, err
		}
		c.reportLifecycle()
		if err := c.deleteSparingSuccessor(req, prior); err != nil {
			return nil, err
		}
		pending.Settle(c.urn, c.idOf(prior, req.GetId()))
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

func (c *resourceCall) leftBehind(err error, id string, inputs, outputs *structpb.Struct) error {
	return partialError{err, &pulumirpc.ErrorResourceInitFailed{
		Id: id, Inputs: inputs, Properties: outputs, RefreshBeforeUpdate: c.refreshesBeforeUpdate(),
	}}
}
