package lifecycle

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/tfrules"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// Action is what a plan does to an object.
type Action uint8

// The actions.
const (
	NoOp Action = iota
	Create
	Update
	Replace
)

// Change is what to plan.
type Change struct {
	// Prior is the zero Object for a create.
	Prior  Object
	Config tfvalue.Value
	// Ignore lists the paths that keep their prior values. A step with the key "*" matches all.
	Ignore []tfvalue.Path
	// Adjust, unless nil, returns the planned state to use in place of the provider's.
	Adjust func(prior, config, planned tfvalue.Value) (tfvalue.Value, error)
}

// Plan is a provider's answer to a Change.
type Plan struct {
	Change
	Action Action
	// Planned is the object as it will be. For a replacement, that is the new object.
	Planned Object
	// InPlace is the state planned for the prior object, which shows what a replacement is about.
	InPlace tfvalue.Value
	// ReplacedBy lists the changes that force a replacement. It is empty when only a taint does.
	ReplacedBy []tfvalue.Path

	legacy bool
	sent   encodings
}

// Plan decides what a change does. It plans the create of a replacement too, so that its errors come
// before anything is deleted.
func (r *Resource) Plan(ctx context.Context, change Change) (*Plan, error) {
	var prior Object
	if !change.Prior.Tainted {
		change.Prior = r.identified(ctx, change.Prior)
		prior = change.Prior
	}
	config := tfrules.IgnoreInConfig(r.Schema.Root, prior.Value, change.Config, change.Ignore)
	plan, err := r.planOnce(ctx, change, prior, config)
	if err != nil {
		return nil, err
	}
	switch {
	case change.Prior.Tainted:
		plan.Action = Replace
	case !prior.Exists():
		plan.Action = Create
	case len(plan.ReplacedBy) > 0:
		plan.Action = Replace
		// The new object starts from the first plan's private data and identity, and ignores nothing.
		seed := Object{Private: plan.Planned.Private, Identity: plan.Planned.Identity}
		create, err := r.planOnce(ctx, change, seed, change.Config)
		if err != nil {
			return nil, err
		}
		plan.Planned = create.Planned
	case !plan.Planned.Value.Equal(prior.Value):
		plan.Action = Update
	}
	return plan, nil
}

// planOnce makes one PlanResourceChange call, and holds the answer to Terraform's rules.
func (r *Resource) planOnce(ctx context.Context, change Change, prior Object, config tfvalue.Value) (*Plan, error) {
	root := r.Schema.Root
	proposed := tfrules.ProposedNew(root, prior.Value, config)
	var sent encodings
	resp, err := r.askForPlan(ctx, &sent, prior, config, proposed)
	if err != nil {
		return nil, err
	}
	var paths []tfvalue.Path
	for _, attribute := range resp.RequiresReplace {
		paths = append(paths, pathOf(attribute))
	}
	planned, err := r.decodeObject(resp.PlannedState, proposed, resp.PlannedPrivate, resp.PlannedIdentity)
	switch {
	case err != nil:
	case !planned.Exists():
		err = errors.New("the provider planned no object")
	case resp.UnsafeToUseLegacyTypeSystem:
		planned.Value = tfrules.IgnoreInPlan(root, prior.Value, planned.Value, change.Ignore)
	default:
		err = violated("the provider produced an invalid plan", append(
			tfrules.CheckPlan(root, prior.Value, config, planned.Value), tfrules.CheckReplacePaths(prior.Value, planned.Value, paths)...))
	}
	if err == nil && change.Adjust != nil {
		planned.Value, err = change.Adjust(prior.Value, config, planned.Value)
	}
	if err != nil {
		return nil, err
	}
	planned.Value = tfrules.WithoutWriteOnly(root, planned.Value)
	plan := &Plan{Change: change, Planned: planned, InPlace: planned.Value, legacy: resp.UnsafeToUseLegacyTypeSystem, sent: sent}
	for _, path := range paths {
		if prior.Exists() && tfrules.ForcesReplacement(root, path, prior.Value, planned.Value) {
			plan.ReplacedBy = append(plan.ReplacedBy, path)
		}
	}
	return plan, nil
}

func (r *Resource) askForPlan(
	ctx context.Context, sent *encodings, prior Object, config, proposed tfvalue.Value,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	resp, err := r.session.server.PlanResourceChange(ctx, &tfprotov6.PlanResourceChangeRequest{
		TypeName:           r.Type,
		PriorState:         sent.of(prior.Value),
		ProposedNewState:   sent.of(proposed),
		Config:             sent.of(config),
		PriorPrivate:       prior.Private,
		PriorIdentity:      encodeIdentity(prior.Identity),
		ProviderMeta:       noProviderMeta,
		ClientCapabilities: &tfprotov6.PlanResourceChangeClientCapabilities{},
	})
	if err != nil {
		return nil, err
	}
	if resp.Deferred != nil {
		return nil, errDeferred
	}
	return resp, report(ctx, resp.Diagnostics)
}
