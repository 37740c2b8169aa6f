package bridge

import (
	"context"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge/internal/secrecy"
	"github.com/planbridge/planbridge/internal/pulumi/pending"
)

// Create plans a new object and, outside a preview, makes it.
func (s *server) Create(ctx context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	return handleResource(ctx, s, req.GetUrn(), func(c *resourceCall) (*pulumirpc.CreateResponse, error) {
		s.run.applying(c.urn, req.GetPreview())
		planned, err := c.planCreate(req.GetProperties())
		if err != nil {
			return nil, err
		}
		if err := c.checkRecordForCreate(req.GetPreview()); err != nil {
			return nil, err
		}
		c.warnIfUnrecordable()
		if req.GetPreview() {
			return &pulumirpc.CreateResponse{Properties: c.preview(planned)}, nil
		}
		return c.create(planned, seconds(req.GetTimeout()))
	})
}

// create applies a plan. An object that it makes ends up in the stack or, failing that, in a record.
func (c *resourceCall) create(planned change, timeout time.Duration) (*pulumirpc.CreateResponse, error) {
	if err := c.beginChange(); err != nil {
		return nil, err
	}
	defer pending.Watch(c.request, c.urn)()
	object, err := c.apply(planned, timeout)
	if !object.Exists() {
		return nil, err
	}
	made := c.recorded(object, noID)
	pending.Note(c.request, made, err != nil)
	outputs := c.store(object, planned.in)
	c.noteApplied(object, outputs)
	c.warnOfLosses(c.root, valueOf(object))
	if secrecy.Reveals(c.sources(planned.sources(true)), valueOf(object), made.ID) {
		c.warn("the provider made a secret part of this resource's ID, which Pulumi cannot encrypt")
	}
	if err != nil {
		return nil, c.createFailed(err, made, object, outputs)
	}
	return &pulumirpc.CreateResponse{Id: made.ID, Properties: outputs, RefreshBeforeUpdate: c.refreshesBeforeUpdate()}, nil
}
