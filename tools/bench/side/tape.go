package side

import (
	"context"
	"errors"

	v5 "github.com/hashicorp/terraform-plugin-go/tfprotov5"
)

// tape is an SDK server that records its calls or, while it has some to play, answers from those.
type tape struct {
	v5.ProviderServer
	recorded, toPlay []sdkCall
}

type sdkCall struct {
	name   string
	answer any
	again  func(context.Context) error
}

func (c sdkCall) String() string { return c.name }

func (c sdkCall) is(name string) bool { return c.name == name }

func onTape[Request, Response any](
	ctx context.Context, t *tape, name string, method func(context.Context, *Request) (*Response, error), req *Request,
	diagnostics func(*Response) []*v5.Diagnostic,
) (*Response, error) {
	if len(t.toPlay) > 0 {
		next := t.toPlay[0]
		t.toPlay = t.toPlay[1:]
		return next.answer.(*Response), nil
	}
	resp, err := method(ctx, req)
	t.recorded = append(t.recorded, sdkCall{name, resp, func(ctx context.Context) error {
		resp, err := method(ctx, req)
		if err == nil && len(diagnostics(resp)) > 0 {
			err = errors.New(diagnostics(resp)[0].Summary)
		}
		return err
	}})
	return resp, err
}

func (t *tape) ValidateResourceTypeConfig(ctx context.Context, req *v5.ValidateResourceTypeConfigRequest) (*v5.ValidateResourceTypeConfigResponse, error) {
	return onTape(ctx, t, "validate", t.ProviderServer.ValidateResourceTypeConfig, req,
		func(r *v5.ValidateResourceTypeConfigResponse) []*v5.Diagnostic { return r.Diagnostics })
}

func (t *tape) UpgradeResourceState(ctx context.Context, req *v5.UpgradeResourceStateRequest) (*v5.UpgradeResourceStateResponse, error) {
	return onTape(ctx, t, "upgrade", t.ProviderServer.UpgradeResourceState, req,
		func(r *v5.UpgradeResourceStateResponse) []*v5.Diagnostic { return r.Diagnostics })
}

func (t *tape) PlanResourceChange(ctx context.Context, req *v5.PlanResourceChangeRequest) (*v5.PlanResourceChangeResponse, error) {
	return onTape(ctx, t, "plan", t.ProviderServer.PlanResourceChange, req,
		func(r *v5.PlanResourceChangeResponse) []*v5.Diagnostic { return r.Diagnostics })
}

func (t *tape) ApplyResourceChange(ctx context.Context, req *v5.ApplyResourceChangeRequest) (*v5.ApplyResourceChangeResponse, error) {
	return onTape(ctx, t, "apply", t.ProviderServer.ApplyResourceChange, req,
		func(r *v5.ApplyResourceChangeResponse) []*v5.Diagnostic { return r.Diagnostics })
}
