package bridge

import (
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/convert"
	"github.com/planbridge/planbridge/internal/infer"
	"github.com/planbridge/planbridge/internal/lifecycle"
	"github.com/planbridge/planbridge/internal/prop"
	"github.com/planbridge/planbridge/internal/tfrules"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// An imported object's inputs lack what its provider cannot read, such as a password. Under
// ignoreChanges the engine puts that gap in place of the program's value, and does not tell Check. So
// Check leaves the faults that such a gap explains to the plan, which is told what is ignored.

// uncheckedKey marks checked inputs that are valid only if ignoreChanges covers their faults.
const uncheckedKey = "__unchecked"

// excuseUnread sorts the faults of the call's configuration. It excuses those that the old inputs have
// too, and those that a secret would mend that both lack.
func (c *resourceCall) excuseUnread(req *pulumirpc.CheckRequest, faults []convert.Problem) (kept, excused []convert.Problem) {
	// A create has neither. Older engines send no outputs.
	if len(faults) == 0 || len(req.GetOlds().GetFields()) == 0 && len(req.GetOldOutputs().GetFields()) == 0 {
		return faults, nil
	}
	inputs, config := c.inputs, c.config
	var inherited []convert.Problem
	if _, err := c.readInputs(convert.StoredInputs, req.GetOlds().GetFields()); err == nil {
		inherited = c.faultsOf(c.config)
	}
	assumed := infer.AssumeSecrets(c.root, config, c.config)
	c.inputs, c.config = inputs, config
	remaining := faults
	if !assumed.Equal(config) {
		remaining = c.faultsOf(assumed)
	}
	for _, fault := range faults {
		same := func(other convert.Problem) bool { return other.Error() == fault.Error() }
		if slices.ContainsFunc(inherited, same) || !slices.ContainsFunc(remaining, same) {
			excused = append(excused, fault)
		} else {
			kept = append(kept, fault)
		}
	}
	return kept, excused
}

// faultsOf validates a configuration that no user wrote.
func (c *resourceCall) faultsOf(config tfvalue.Value) []convert.Problem {
	return c.explainer().Problems(c.resource.Validate(c.quiet(), config))
}

// warnOfUnread names what the code that `pulumi import` generates cannot have right. That command
// checks the imported inputs against themselves, with no outputs.
func (c *resourceCall) warnOfUnread(req *pulumirpc.CheckRequest, excused []convert.Problem) {
	if len(req.GetOldOutputs().GetFields()) > 0 || len(req.GetOlds().GetFields()) == 0 || !proto.Equal(req.GetOlds(), req.GetNews()) {
		return
	}
	for _, path := range infer.EmptySecrets(c.root, c.config) {
		excused = append(excused, convert.Problem{Path: convert.Locate(c.root, c.inputs, c.config, path), Reason: "this required secret is empty"})
	}
	for _, problem := range excused {
		c.warn(problem.Error() + "; if the provider cannot read a value, put the real one in the program, " +
			"and name it in ignoreChanges to keep the object as it is")
	}
}

// planChange plans a change, and finishes the validation that Check left open.
func (c *resourceCall) planChange(change lifecycle.Change, ignoreChanges []string) (*lifecycle.Plan, error) {
	if prop.Get(c.inputs, uncheckedKey) == nil {
		return c.resource.Plan(c.ctx, change)
	}
	root, config, sets := c.root.Schema, change.Config, c.partlyIgnoredSets(ignoreChanges)
	if !change.Prior.Exists() {
		change.Ignore, sets = nil, nil // a create ignores nothing
	}
	if err := c.resource.Validate(c.quiet(), tfrules.UnknownWhereIgnored(root, config, slices.Concat(change.Ignore, sets))); err != nil {
		return nil, err
	}
	// A replacement will be created with the program's values, which are unknown here.
	sound, missing := tfrules.CheckConfig(root, config)
	change.Config = tfrules.IgnoreInPlan(root, sound, config, change.Ignore)
	plan, err := c.resource.Plan(c.ctx, change)
	if err != nil {
		return nil, err
	}
	plan.Config = config
	if plan.Action != lifecycle.Update {
		return plan, nil
	}
	return plan, asError(c.needsUnread(plan, missing, sets))
}

// needsUnread returns why an update cannot do without the values that the engine took out.
func (c *resourceCall) needsUnread(plan *lifecycle.Plan, missing []tfrules.Violation, sets []tfvalue.Path) []convert.Problem {
	var problems []convert.Problem
	refuse := func(path tfvalue.Path, reason string) {
		problems = append(problems, convert.Problem{
			Path:   convert.Locate(c.root, c.inputs, c.config, path),
			Reason: reason + ", and ignoreChanges hides the program's value; take it out of ignoreChanges for one update",
		})
	}
	isWriteOnly := func(path tfvalue.Path) bool { return tfrules.IsWriteOnly(c.root.Schema, path) }
	for _, gap := range missing {
		_, had := plan.Prior.Value.Walk(gap.Path)
		switch _, has := plan.InPlace.Walk(gap.Path); {
		case has && !had:
			refuse(gap.Path, "the update adds a block that requires this property")
		case has && isWriteOnly(gap.Path):
			refuse(gap.Path, "the update requires this write-only property")
		}
	}
	// An optional one can be required by a rule about several fields.
	if i := slices.IndexFunc(plan.Ignore, isWriteOnly); i >= 0 && len(problems) == 0 {
		others := slices.DeleteFunc(slices.Concat(plan.Ignore, sets), isWriteOnly)
		if len(c.faultsOf(tfrules.UnknownWhereIgnored(c.root.Schema, plan.Config, others))) > 0 {
			refuse(plan.Ignore[i], "the update requires this write-only property")
		}
	}
	for _, path := range sets {
		before, _ := plan.Prior.Value.Walk(path)
		if after, _ := plan.InPlace.Walk(path); tfrules.Drifted(before, after) {
			refuse(path, "the update changes a set whose elements lack a value")
		}
	}
	return problems
}

// partlyIgnoredSets returns the sets that ignoreChanges reaches into. Terraform has no such paths, but
// the engine follows them all the same.
func (c *resourceCall) partlyIgnoredSets(ignoreChanges []string) []tfvalue.Path {
	var sets []tfvalue.Path
	for _, text := range ignoreChanges {
		whole, _ := prop.ParsePath(text) // ignoredPaths has warned of a bad one
		for length := len(whole); length > 0; length-- {
			path, err := c.root.TerraformPath(whole[:length])
			if path != nil && length < len(whole) {
				sets = append(sets, path)
			}
			if path != nil || err != nil {
				break
			}
		}
	}
	return sets
}

// withUnchecked sets or clears the mark, which ignoring "*" copies from the old inputs.
func withUnchecked(inputs prop.Fields, unchecked bool) prop.Fields {
	if unchecked == (inputs[uncheckedKey] != nil) {
		return inputs
	}
	inputs = editable(inputs)
	if delete(inputs, uncheckedKey); unchecked {
		inputs[uncheckedKey] = structpb.NewBoolValue(true)
	}
	return inputs
}
