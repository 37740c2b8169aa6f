package binary

import (
	"context"
	"errors"
	"io"

	v6 "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"google.golang.org/grpc"

	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/prc/binary/internal/wire"
)

// These have the fields of the protocol's messages, which tfprotov6's own structs spell otherwise.
type (
	listEvent struct {
		Identity    *v6.ResourceIdentityData
		DisplayName string
		Diagnostic  []*v6.Diagnostic
	}
	actionEvent struct {
		Progress  *v6.ProgressInvokeActionEventType
		Completed *v6.CompletedInvokeActionEventType
	}
)

func (c *client) ValidateListResourceConfig(ctx context.Context, r *v6.ValidateListResourceConfigRequest) (*v6.ValidateListResourceConfigResponse, error) {
	return call[v6.ValidateListResourceConfigResponse](ctx, c, "ValidateListResourceConfig", r)
}

// ListResource ends with ctx, as a list changes nothing.
func (c *client) ListResource(ctx context.Context, r *v6.ListResourceRequest, yield func(v6.ListResourceResult) bool) error {
	return stream(ctx, ctx, c, "ListResource", r, func(event *listEvent) bool {
		return yield(v6.ListResourceResult{Identity: event.Identity, DisplayName: event.DisplayName, Diagnostics: event.Diagnostic})
	})
}

func (c *client) ValidateActionConfig(ctx context.Context, r *v6.ValidateActionConfigRequest) (*v6.ValidateActionConfigResponse, error) {
	return call[v6.ValidateActionConfigResponse](ctx, c, "ValidateActionConfig", r)
}

func (c *client) PlanAction(ctx context.Context, r *v6.PlanActionRequest) (*v6.PlanActionResponse, error) {
	return call[v6.PlanActionResponse](ctx, c, "PlanAction", r)
}

// InvokeAction waits for the provider to end the stream, even if ctx ends first.
func (c *client) InvokeAction(ctx context.Context, r *v6.InvokeActionRequest, tell func(v6.InvokeActionEventType)) error {
	return stream(ctx, context.WithoutCancel(ctx), c, "InvokeAction", r, func(event *actionEvent) bool {
		if event.Progress != nil {
			tell(*event.Progress)
		} else if event.Completed != nil {
			tell(*event.Completed)
		}
		return true
	})
}

// stream makes a call that answers with events. The end of ctx asks the provider to stop, and that of listening hangs up.
func stream[Event, Request any](ctx, listening context.Context, c *client, name string, request *Request, yield func(*Event) bool) error {
	process, err := c.connect()
	if err != nil {
		return diag.Foreign(err)
	}
	method, err := process.protocol.Method(name)
	if err != nil {
		return err
	}
	sent, err := wire.Encode(method.Request, request)
	if err != nil {
		return err
	}
	received, err := wire.New(method.Response)
	if err != nil {
		return err
	}
	defer c.stopWhenCancelled(ctx, process)()
	listening, hangUp := context.WithCancel(listening)
	defer hangUp()

	events, err := process.conn.NewStream(listening, &grpc.StreamDesc{ServerStreams: true}, method.Path)
	if err == nil {
		err = events.SendMsg(sent) // with one request, that closes our side too
	}
	for err == nil {
		if err = events.RecvMsg(received); err == nil {
			if event, err := wire.Decode[Event](received); err != nil || !yield(event) {
				return err
			}
		}
	}
	if errors.Is(err, io.EOF) || listening.Err() != nil {
		return listening.Err()
	}
	return diag.Foreign(process.explain(err))
}
