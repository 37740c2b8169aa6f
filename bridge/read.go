package bridge

import (
	"context"
	"errors"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"

	"github.com/planbridge/planbridge/bridge/internal/kept"
	"github.com/planbridge/planbridge/bridge/internal/state"
	"github.com/planbridge/planbridge/internal/pulumi/handover"
)

// existsName starts the name that the engine makes up for the object of an `exists`.
const existsName = "__exists__"

// Read serves four callers: a refresh sends the stored outputs, a `get` sends its lookup values as
// both outputs and inputs, an `exists` sends them as inputs, and an import sends neither.
// A `get` and an `exists` run the importer, fill in the lookup values, and read. If the importer fails or there
// is none, an `exists`, and a `get` with lookup values, read with the ID and those values alone.
func (s *server) Read(ctx context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	return handleResource(ctx, s, req.GetUrn(), func(c *resourceCall) (*pulumirpc.ReadResponse, error) {
		if handover.UnderWay() {
			return nil, errors.New("this Pulumi CLI cannot import a resource's outputs, so it cannot move a Terraform state")
		}
		req.Inputs = kept.Restored(req.GetInputs())
		outputs := req.GetProperties().GetFields()
		if len(outputs) == 0 && strings.HasPrefix(c.name, existsName) {
			return c.exists(req)
		}
		unstored := len(outputs) == 0 || outputs[state.Key] == nil && proto.Equal(req.GetProperties(), req.GetInputs())
		// What pulumi-terraform-bridge stored of an object with no ID can be just its inputs, or nothing.
		if unstored && req.GetId() != noID {
			return c.adopt(req)
		}
		return c.refresh(req)
	})
}
