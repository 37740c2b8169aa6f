package bridge

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"

	"github.com/planbridge/planbridge/internal/state"
)

// Read serves three callers: a refresh sends the stored outputs, a `get` sends its lookup values as
// both outputs and inputs, and an import sends neither.
func (s *server) Read(ctx context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	return handleResource(ctx, s, req.GetUrn(), func(c *resourceCall) (*pulumirpc.ReadResponse, error) {
		outputs := req.GetProperties().GetFields()
		if len(outputs) == 0 || outputs[state.Key] == nil && proto.Equal(req.GetProperties(), req.GetInputs()) {
			return c.adopt(req)
		}
		return c.refresh(req)
	})
}
