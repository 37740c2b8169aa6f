package bridge

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
)

// Delete destroys an object.
func (s *server) Delete(ctx context.Context, req *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	return handleResource(ctx, s, req.GetUrn(), func(c *resourceCall) (*emptypb.Empty, error) {
		if c.sparesImported(req.GetId()) {
			return &emptypb.Empty{}, nil
		}
		prior, err := c.load(req.GetId(), req.GetProperties(), req.GetOldInputs())
		if err != nil {
			return nil, err
		}
		if isPartial(req.GetProperties()) {
			prior.Object = c.readOmitted(prior.Object)
		}
		c.reportLifecycle()
		if err := c.beginChange(); err != nil {
			return nil, err
		}
		if err := c.deleteSparingSuccessor(req, prior.Object); err != nil {
			return nil, err
		}
		c.recorded(prior.Object, req.GetId()).Settle()
		return &emptypb.Empty{}, nil
	})
}
