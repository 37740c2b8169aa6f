package lifecycle

import (
	"context"
	"errors"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/tfrules"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// Apply carries out a plan, but never a replacement. A timeout of zero keeps the provider's own.
//
// It returns the object to store also when it fails: what a failed create left behind, tainted, or
// what is known after a failed update. If nothing exists, the Object is zero.
func (r *Resource) Apply(ctx context.Context, plan *Plan, timeout time.Duration) (Object, error) {
	operation := "update"
	switch plan.Action {
	case NoOp:
		return plan.Prior, nil
	case Replace:
		return plan.Prior, errors.New("the change now needs a replacement, but an update was planned; run the command again")
	case Create:
		operation = "create"
	}
	planned := plan.Planned
	if plan.legacy {
		planned.Private = withTimeout(planned.Private, operation, timeout)
	}
	result, legacy, err := r.askToApply(ctx, plan.sent, plan.Prior, planned, plan.Config)
	if !result.Exists() {
		if err == nil {
			err = errors.New("the provider returned no object after the " + operation)
		}
		return plan.Prior, err
	}
	if result.Value.HasUnknown() {
		err = join(err, errors.New("the provider left values unknown after the "+operation))
		result.Value = tfrules.WithoutUnknowns(result.Value)
	}
	if err == nil && !legacy {
		err = violated("the provider produced an inconsistent result", tfrules.CheckResult(planned.Value, result.Value))
	}
	result.Value = tfrules.WithoutWriteOnly(r.Schema.Root, result.Value)
	result.Tainted = err != nil && plan.Action == Create
	return result, err
}

// Delete destroys an object. A timeout of zero keeps the provider's own.
func (r *Resource) Delete(ctx context.Context, prior Object, timeout time.Duration) error {
	planned := Object{Private: prior.Private}
	var sent encodings
	if r.session.catalog.Capabilities().PlanDestroy {
		prior = r.identified(ctx, prior) // only a plan takes an identity to the delete
		resp, err := r.askForPlan(ctx, &sent, prior, tfvalue.Null(), tfvalue.Null())
		if err != nil {
			return err
		}
		planned.Private = resp.PlannedPrivate
		if planned.Identity, err = r.decodeIdentity(resp.PlannedIdentity); err != nil {
			return err
		}
	}
	if timeout > 0 && r.IsSDKs(planned.Private) {
		planned.Private = withTimeout(planned.Private, "delete", timeout)
	}
	result, _, err := r.askToApply(ctx, sent, prior, planned, tfvalue.Null())
	if err == nil && result.Exists() {
		return errors.New("the provider returned an object after the delete")
	}
	return err
}

func (r *Resource) askToApply(
	ctx context.Context, sent encodings, prior, planned Object, config tfvalue.Value,
) (result Object, legacy bool, err error) {
	if ctx.Err() != nil { // a provider may not look at the context
		return Object{}, false, errors.New("cancelled before the change began")
	}
	resp, err := r.session.server.ApplyResourceChange(ctx, &tfprotov6.ApplyResourceChangeRequest{
		TypeName:        r.Type,
		PriorState:      sent.of(prior.Value),
		PlannedState:    sent.of(planned.Value),
		Config:          sent.of(config),
		PlannedPrivate:  planned.Private,
		PlannedIdentity: encodeIdentity(planned.Identity),
		ProviderMeta:    noProviderMeta,
	})
	if err != nil {
		return Object{}, false, err
	}
	result, err = r.decodeObject(resp.NewState, planned.Value, resp.Private, resp.NewIdentity)
	return result, resp.UnsafeToUseLegacyTypeSystem, join(report(ctx, resp.Diagnostics), err)
}
