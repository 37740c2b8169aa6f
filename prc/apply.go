package prc

import (
	"context"
	"errors"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/tf/ask"
	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc/internal/check"
)

// Apply carries out a plan, but never a replacement: Delete the old object, and plan a create.
// A timeout of zero keeps the provider's own.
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
	var lent lentTimeout
	planned.Private, lent = r.giveTimeout(ctx, operation, timeout, planned.Private, plan.Legacy)
	result, legacy, err := r.askToApply(ctx, plan.sent, plan.Prior, planned, plan.Config, lent)
	if !result.Exists() {
		if err == nil {
			err = errors.New("the provider returned no object after the " + operation)
		}
		return plan.Prior, err
	}
	if result.Value.HasUnknown() {
		err = diag.Join(err, errors.New("the provider left values unknown after the "+operation))
		result.Value = normalize.Value(tfvalue.Value(result.Value).WithoutUnknowns())
	}
	if err == nil {
		err = r.refuseWriteOnly(result.Value, invalidObject)
	}
	if err == nil && !legacy {
		err = check.Result(tfvalue.Value(planned.Value), tfvalue.Value(result.Value)).Blame("the provider produced an inconsistent result")
	}
	if err != nil { // or it has been checked
		result.Value = normalize.WithoutWriteOnly(r.Schema(), result.Value)
	}
	result.Tainted = err != nil && plan.Action == Create
	return result, err
}

// Delete destroys an object. A timeout of zero keeps the provider's own.
func (r *Resource) Delete(ctx context.Context, prior Object, timeout time.Duration) error {
	prior, err := r.typed(prior)
	if err != nil || !prior.Exists() {
		return err
	}
	planned := Object{Private: prior.Private}
	var sent encodings
	if r.catalog.Capabilities().PlanDestroy {
		prior = r.identified(ctx, prior) // only a plan takes an identity to the delete
		resp, err := r.askForPlan(ctx, &sent, prior, normalize.Null(), normalize.Null())
		if err != nil {
			return err
		}
		planned.Private = resp.PlannedPrivate
		if planned.Identity, err = r.decodeIdentity(resp.PlannedIdentity); err != nil {
			return err
		}
	}
	var lent lentTimeout
	planned.Private, lent = r.giveTimeout(ctx, "delete", timeout, planned.Private, false)
	result, _, err := r.askToApply(ctx, sent, prior, planned, normalize.Null(), lent)
	if err == nil && result.Exists() {
		return errors.New("the provider returned an object after the delete")
	}
	return err
}

func (r *Resource) askToApply(
	ctx context.Context, sent encodings, prior, planned Object, config normalize.Value, lent lentTimeout,
) (result Object, legacy bool, err error) {
	if ctx.Err() != nil { // a provider may not look at the context
		return Object{}, false, errors.New("cancelled before the change began")
	}
	resp, err := r.server.ApplyResourceChange(ctx, &tfprotov6.ApplyResourceChangeRequest{
		TypeName:        r.typeName,
		PriorState:      sent.of(lent.into(prior.Value)),
		PlannedState:    sent.of(lent.into(planned.Value)),
		Config:          sent.of(lent.into(config)),
		PlannedPrivate:  planned.Private,
		PlannedIdentity: encodeIdentity(planned.Identity),
		ProviderMeta:    ask.NoProviderMeta,
	})
	if err != nil {
		return Object{}, false, err
	}
	result, err = r.decodeObject(resp.NewState, planned.Value, resp.Private, resp.NewIdentity)
	result.Value = lent.back(result.Value, planned.Value)
	return result, resp.UnsafeToUseLegacyTypeSystem, diag.Join(diag.Report(ctx, resp.Diagnostics), err)
}
