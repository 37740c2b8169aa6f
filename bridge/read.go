package bridge

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"

	"github.com/planbridge/planbridge/bridge/internal/state"
)

// Read serves three callers: a refresh sends the stored outputs, a `get` sends its lookup values as
// both outputs and inputs, and an import sends neither.
func (s *server) Read(ctx context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	return handleResource(ctx, s, req.GetUrn(), func(c *resourceCall) (*pulumirpc.ReadResponse, error) {
		outputs := req.GetProperties().GetFields()
		unstored := len(outputs) == 0 || outputs[state.Key] == nil && proto.Equal(req.GetProperties(), req.GetInputs())
		// What pulumi-terraform-bridge stored of an object with no ID can be just its inputs, or nothing.
		if unstored && req.GetId() != noID {
			return c.adopt(req)
		}
		return c.refresh(req)
	})
}
