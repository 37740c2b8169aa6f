package ask

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

var errNoEnd = errors.New("the action ended without saying whether it worked, so it may have done all, part or none of its work")

// ValidateAction checks an action's configuration, which may hold unknowns.
func (p *Provider) ValidateAction(ctx context.Context, typeName string, root *tfschema.Node, config tfvalue.Value) error {
	return Validate(ctx, root, config, func(wire *tfprotov6.DynamicValue) ([]*tfprotov6.Diagnostic, error) {
		resp, err := p.streams.ValidateActionConfig(ctx, &tfprotov6.ValidateActionConfigRequest{ActionType: typeName, Config: wire})
		if err != nil {
			return nil, err
		}
		return resp.Diagnostics, nil
	})
}

// PlanAction asks whether an action could run, and changes nothing. The configuration may hold unknowns.
func (p *Provider) PlanAction(ctx context.Context, typeName string, config tfvalue.Value) error {
	resp, err := p.streams.PlanAction(ctx, &tfprotov6.PlanActionRequest{
		ActionType:         typeName,
		Config:             Encode(config),
		ClientCapabilities: &tfprotov6.PlanActionClientCapabilities{},
	})
	if err != nil {
		return err
	}
	if err = diag.Report(ctx, resp.Diagnostics); err == nil && resp.Deferred != nil {
		err = ErrDeferred
	}
	return err
}

// InvokeAction runs an action to its end. Its messages, which may quote secrets, go to progress as they come.
func (p *Provider) InvokeAction(ctx context.Context, typeName string, config tfvalue.Value, progress func(message string)) error {
	var failure error
	completed := false
	err := p.streams.InvokeAction(ctx, &tfprotov6.InvokeActionRequest{
		ActionType:         typeName,
		Config:             Encode(config),
		ClientCapabilities: &tfprotov6.InvokeActionClientCapabilities{},
	}, func(event tfprotov6.InvokeActionEventType) {
		switch event := event.(type) {
		case tfprotov6.ProgressInvokeActionEventType:
			progress(event.Message)
		case tfprotov6.CompletedInvokeActionEventType:
			completed, failure = true, diag.Join(failure, diag.Report(ctx, event.Diagnostics))
		}
	})
	if !completed {
		return diag.Join(err, errNoEnd)
	}
	return failure
}
