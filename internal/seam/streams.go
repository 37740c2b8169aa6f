package seam

import (
	"context"

	v6 "github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// Streams has the calls for lists and actions, which a protocol server need not have. The two that answer with a
// stream hand each part to a function, on the caller's goroutine, and return when the stream has ended. A provider
// that is stopped may end one early with no error.
type Streams interface {
	ValidateListResourceConfig(context.Context, *v6.ValidateListResourceConfigRequest) (*v6.ValidateListResourceConfigResponse, error)
	// ListResource also ends when yield returns false. No result has a Resource.
	ListResource(ctx context.Context, request *v6.ListResourceRequest, yield func(v6.ListResourceResult) bool) error

	ValidateActionConfig(context.Context, *v6.ValidateActionConfigRequest) (*v6.ValidateActionConfigResponse, error)
	PlanAction(context.Context, *v6.PlanActionRequest) (*v6.PlanActionResponse, error)
	InvokeAction(ctx context.Context, request *v6.InvokeActionRequest, tell func(v6.InvokeActionEventType)) error
}
