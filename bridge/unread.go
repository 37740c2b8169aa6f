package bridge

import (
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/importinputs"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/tf/ask"
	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
)

// An imported object's inputs lack what its provider cannot read, such as a password. Under
// ignoreChanges the engine puts that gap in place of the program's value, and does not tell Check. So
// Check leaves the faults that such a gap explains to the plan, which is told what is ignored.

// uncheckedKey marks checked inputs that are valid only if ignoreChanges covers their faults.
const uncheckedKey = "__unchecked"

// excuseUnread sorts the faults of some inputs. It excuses those that the old inputs have
// too, and those that a secret would mend that both lack.
func (c *resourceCall) excuseUnread(req *pulumirpc.CheckRequest, in inputs, faults []convert.Problem) (kept, excused []convert.Problem) {
	// A create has neither. Older engines send no outputs.
	if len(faults) == 0 || len(req.GetOlds().GetFields()) == 0 && len(req.GetOldOutputs().GetFields()) == 0 {
		return faults, nil
	}
	var inherited []convert.Problem
	old, _, err := c.readInputs(convert.StoredInputs, req.GetOlds().GetFields())
	if err == nil {
		inherited = c.faultsOf(old, old.config)
	}
	remaining := faults
	if assumed := importinputs.AssumeSecrets(c.root, in.config, old.config); !assumed.Equal(in.config) {
		remaining = c.faultsOf(in, assumed)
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

// faultsOf validates a configuration that was made from some inputs, and that no user wrote.
func (c *resourceCall) faultsOf(in inputs, config tfvalue.Value) []convert.Problem {
	return c.problems(in.locate(c.resource.Validate(c.quiet(), normalize.Value(config))))
}

// warnOfUnread names what the code that `pulumi import` generates cannot have right. That command
// checks the imported inputs against themselves, with no outputs.
func (c *resourceCall) warnOfUnread(req *pulumirpc.CheckRequest, found findings) {
	if len(req.GetOldOutputs().GetFields()) > 0 || len(req.GetOlds().GetFields()) == 0 {
		return
	}
	in, excused := found.in, found.excused
	for _, path := range importinputs.EmptySecrets(c.root, in.config) {
		excused = append(excused, convert.Problem{Path: convert.Locate(c.root, in.properties, in.config, path), Reason: "this required secret is empty"})
	}
	if len(excused) == 0 || !proto.Equal(req.GetOlds(), req.GetNews()) { // last, as it is the costly test
		return
	}
	for _, problem := range excused {
		c.warn(problem.Error() + "; if the provider cannot read a value, put the real one in the program, " +
			"and name it in ignoreChanges to keep the object as it is")
	}
}

// planUnchecked finishes the validation that Check left open, and plans the change.
func (c *resourceCall) planUnchecked(change prc.Change, in inputs, ignoreChanges []string) (*prc.Plan, error) {
	sets := c.partlyIgnoredSets(ignoreChanges)
	if !change.Prior.Exists() {
		change.Ignore, sets = nil, nil // a create ignores nothing
	}
	unignored := importinputs.UnknownWhereIgnored(c.root.Schema, in.config, slices.Concat(change.Ignore, sets))
	if err := c.resource.Validate(c.quiet(), normalize.Value(unignored)); err != nil {
		return nil, err
	}
	// A replacement will be created with the program's values, which are unknown here.
	sound, missing := ask.CheckConfig(c.root.Schema, in.config)
	change.Config = normalize.IgnoreInPlan(c.resource.Schema(), normalize.Value(sound), change.Config, change.Ignore)
	plan, err := c.resource.Plan(c.warningAbout(c.ctx, in), change)
	if err != nil {
		return nil, err
	}
	if plan.Config = normalize.Value(in.config); plan.Action != prc.Update {
		return plan, nil
	}
	return plan, asError(c.needsUnread(plan, in, missing, sets))
}

// needsUnread returns why an update cannot do without the values that the engine took out.
func (c *resourceCall) needsUnread(plan *prc.Plan, in inputs, missing diag.Diagnostics, sets []tfvalue.Path) []convert.Problem {
	prior, planned := valueOf(plan.Prior), tfvalue.Value(plan.InPlace)
	var problems []convert.Problem
	refuse := func(path tfvalue.Path, reason string) {
		problems = append(problems, convert.Problem{
			Path:   convert.Locate(c.root, in.properties, in.config, path),
			Reason: reason + ", and ignoreChanges hides the program's value; take it out of ignoreChanges for one update",
		})
	}
	isWriteOnly := func(path tfvalue.Path) bool { return tfvalue.WriteOnlyAt(c.root.Schema, path) }
	for _, gap := range missing {
		_, had := prior.Walk(gap.Path)
		switch _, has := planned.Walk(gap.Path); {
		case has && !had:
			refuse(gap.Path, "the update adds a block that requires this property")
		case has && isWriteOnly(gap.Path):
			refuse(gap.Path, "the update requires this write-only property")
		}
	}
	// An optional one can be required by a rule about several fields.
	if i := slices.IndexFunc(plan.Ignore, isWriteOnly); i >= 0 && len(problems) == 0 {
		others := slices.DeleteFunc(slices.Concat(plan.Ignore, sets), isWriteOnly)
		if len(c.faultsOf(in, importinputs.UnknownWhereIgnored(c.root.Schema, in.config, others))) > 0 {
			refuse(plan.Ignore[i], "the update requires this write-only property")
		}
	}
	for _, path := range sets {
		before, _ := prior.Walk(path)
		if after, _ := planned.Walk(path); tfvalue.Drifted(before, after) {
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
