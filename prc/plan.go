package prc

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/tf/ask"
	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc/internal/check"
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
	Prior Object
	// Config is the configuration, which may hold unknowns unless the plan is to be applied.
	Config normalize.Value
	// Ignore lists the paths that keep their prior values. A step with the key "*" matches all.
	Ignore []normalize.Path
	// Adjust, unless nil, returns the planned state to use in place of the provider's.
	Adjust func(prior, config, planned normalize.Value) (normalize.Value, error)
}

// Plan is a provider's answer to a Change.
type Plan struct {
	Change
	Action Action
	// Planned is the object as it will be. For a replacement, that is the new object.
	Planned Object
	// InPlace is the state planned for the prior object, which shows what a replacement is about.
	InPlace normalize.Value
	// ReplacedBy lists the changes that force a replacement. It is empty when only a taint does.
	ReplacedBy []normalize.Path
	// Legacy says that the plan is SDKv2's. Terraform does not check those, and null in one may come back empty.
	Legacy bool

	sent encodings
}

// Plan decides what a change does. It plans the create of a replacement too, so that its errors come
// before anything is deleted.
func (r *Resource) Plan(ctx context.Context, change Change) (*Plan, error) {
	change, err := r.typedChange(change)
	if err != nil {
		return nil, err
	}
	var prior Object
	if !change.Prior.Tainted {
		change.Prior = r.identified(ctx, change.Prior)
		prior = change.Prior
	}
	config := normalize.IgnoreInConfig(r.Schema(), prior.Value, change.Config, change.Ignore)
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
	case !identical(plan.Planned.Value, prior.Value):
		plan.Action = Update
	}
	return plan, nil
}

func (r *Resource) typedChange(change Change) (_ Change, err error) {
	if change.Prior, err = r.typed(change.Prior); err == nil {
		change.Config, err = asConfig(r.Schema(), change.Config)
	}
	return change, err
}

// planOnce makes one PlanResourceChange call, and holds the answer to Terraform's rules.
func (r *Resource) planOnce(ctx context.Context, change Change, prior Object, config normalize.Value) (*Plan, error) {
	root := r.schema.Root
	proposed := normalize.ProposedNew(r.Schema(), prior.Value, config)
	var sent encodings
	resp, err := r.askForPlan(ctx, &sent, prior, config, proposed)
	if err != nil {
		return nil, err
	}
	var paths []normalize.Path
	for _, attribute := range resp.RequiresReplace {
		paths = append(paths, diag.PathOf(attribute))
	}
	planned, err := r.decodeObject(resp.PlannedState, proposed, resp.PlannedPrivate, resp.PlannedIdentity)
	switch {
	case err != nil:
	case !planned.Exists():
		err = errors.New("the provider planned no object")
	case resp.UnsafeToUseLegacyTypeSystem:
		err = r.refuseWriteOnly(planned.Value, "the provider produced an invalid plan")
		planned.Value = normalize.IgnoreInPlan(r.Schema(), prior.Value, planned.Value, change.Ignore)
	default:
		before, after := tfvalue.Value(prior.Value), tfvalue.Value(planned.Value)
		faults := slices.Concat(check.WriteOnly(root, after), check.Plan(root, before, tfvalue.Value(config), after), check.ReplacePaths(before, after, paths))
		err = faults.Blame("the provider produced an invalid plan")
	}
	if err == nil && change.Adjust != nil {
		if planned.Value, err = change.Adjust(prior.Value, config, planned.Value); err == nil {
			planned, err = r.typed(planned)
		}
	}
	if err != nil {
		return nil, err
	}
	if change.Adjust != nil || len(change.Ignore) > 0 { // the provider's own answer has been checked
		planned.Value = normalize.WithoutWriteOnly(r.Schema(), planned.Value)
	}
	plan := &Plan{Change: change, Planned: planned, InPlace: planned.Value, Legacy: resp.UnsafeToUseLegacyTypeSystem, sent: sent}
	for _, path := range paths {
		if prior.Exists() && check.ForcesReplacement(root, path, tfvalue.Value(prior.Value), tfvalue.Value(planned.Value)) {
			plan.ReplacedBy = append(plan.ReplacedBy, path)
		}
	}
	return plan, nil
}

func (r *Resource) askForPlan(
	ctx context.Context, sent *encodings, prior Object, config, proposed normalize.Value,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	resp, err := r.server.PlanResourceChange(ctx, &tfprotov6.PlanResourceChangeRequest{
		TypeName:           r.typeName,
		PriorState:         sent.of(prior.Value),
		ProposedNewState:   sent.of(proposed),
		Config:             sent.of(config),
		PriorPrivate:       prior.Private,
		PriorIdentity:      encodeIdentity(prior.Identity),
		ProviderMeta:       ask.NoProviderMeta,
		ClientCapabilities: &tfprotov6.PlanResourceChangeClientCapabilities{},
	})
	if err != nil {
		return nil, err
	}
	if resp.Deferred != nil {
		return nil, ask.ErrDeferred
	}
	return resp, diag.Report(ctx, resp.Diagnostics)
}
