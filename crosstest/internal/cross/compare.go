package cross

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planbridge/planbridge/crosstest/internal/script"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// comparison is the state of comparing one case.
type comparison struct {
	Result
	terraformLens, pulumiLens lens
	step                      int
	openTofu                  bool
	address                   string
	// past answers what the filters ask about the program and the earlier steps.
	past history
	// fails is text that the step's errors should hold, or empty.
	fails string
	// diverged says that an intended difference has left the two sides with different objects.
	diverged bool
}

// compare ends at the first step that differs, since the later ones would only repeat it.
func compare(member *script.Member, terraform, pulumi *trace.Case, openTofu bool) Result {
	c := &comparison{
		openTofu:      openTofu,
		Result:        Result{member: member, Terraform: terraform, Pulumi: pulumi},
		terraformLens: lensFor(terraform, pulumi, member.Generated),
		pulumiLens:    lensFor(pulumi, terraform, member.Generated),
	}
	c.past = scripted{c}
	for ; c.step < len(member.Steps) && len(c.Differences) == 0 && c.Rejected == "" && !c.diverged; c.step++ {
		c.compareStep(terraform.Steps[c.step], pulumi.Steps[c.step])
	}
	if c.diverged {
		c.CutShort = c.step
	}
	return c.Result
}

func (c *comparison) add(where, path, terraform, pulumi string) {
	c.Differences = append(c.Differences, Difference{c.step + 1, c.address, where, path, terraform, pulumi})
}

func (c *comparison) texts(where, terraform, pulumi string) (same bool) {
	if terraform != pulumi {
		c.add(where, "", terraform, pulumi)
	}
	return terraform == pulumi
}

func (c *comparison) compareStep(tf, pu trace.Step) {
	c.address, c.fails = "", c.member.Steps[c.step].Fails
	c.noLeaks(pu.Plan, pu.Apply, pu.Replan)
	if c.repeatCountedOnce(tf.Plan, pu.Plan) || c.ignoredValueRefused(tf.Plan, pu.Plan) || !c.sameOutcome("preview", tf.Plan, pu.Plan) {
		return
	}
	if tf.Plan.Error() == "" {
		c.compareRuns(tf, pu)
	}
	c.address = ""
	switch {
	case len(c.Differences) > 0 || c.diverged:
	case c.fails == "":
		c.Rejected = tf.Error()
	case !c.failsAsExpected(tf.Plan, pu.Plan) && !c.failsAsExpected(tf.Apply, pu.Apply):
		c.add(fmt.Sprintf("error, which should hold %q", c.fails), "", cmp.Or(tf.Error(), noError), cmp.Or(pu.Error(), noError))
	}
}

func (c *comparison) noLeaks(phases ...*trace.Phase) {
	for _, phase := range phases {
		if phase != nil && len(phase.Leaks) > 0 {
			c.add("secrets", "", "(not compared)", fmt.Sprintf("%q can be read in the state or the output", phase.Leaks))
			return
		}
	}
}

func (c *comparison) compareRuns(tf, pu trace.Step) {
	c.Previews = c.step + 1
	if tf.Apply != nil && pu.Apply != nil && tf.Apply.Configure != nil && pu.Apply.Configure != nil {
		c.call("provider", tf.Apply.Configure, pu.Apply.Configure, nil)
	}
	refresh := c.member.Steps[c.step].Refresh
	if !refresh {
		for _, c.address = range c.member.Addresses {
			c.stored(false, slices.Concat(tf.Plan.Resource(c.address).Calls, tf.Apply.Resource(c.address).Calls),
				slices.Concat(pu.Plan.Resource(c.address).Calls, pu.Apply.Resource(c.address).Calls))
			if c.nothingToKeep(tf.Plan.Resource(c.address), pu.Plan.Resource(c.address)) || c.timeoutsAlone(tf, pu) {
				c.Previews = c.step
				return
			}
			c.preview(tf.Plan.Resource(c.address), pu.Plan.Resource(c.address))
			if c.failsWithKnownValue(tf, pu) {
				return
			}
			if !c.diverged && !c.sparedByKnownValue(tf, pu) {
				c.hiddenUntilKnown(tf, pu)
			}
		}
	}
	if c.previewNotBinding(tf, pu) || c.repeatCountedOnce(tf.Apply, pu.Apply) || c.ignoredValueRefused(tf.Apply, pu.Apply) {
		return
	}
	if !c.sameOutcome("apply", tf.Apply, pu.Apply) || c.diverged {
		return
	}
	for _, c.address = range c.member.Addresses {
		if refresh {
			c.refresh(tf.Apply.Resource(c.address), pu.Apply.Resource(c.address))
		} else {
			c.apply(tf, pu)
		}
	}
	if len(c.Differences) > 0 || !c.sameOutcome("second preview", tf.Replan, pu.Replan) || tf.Replan.Error() != "" {
		return
	}
	for _, c.address = range c.member.Addresses {
		c.secondPreview(tf.Replan.Resource(c.address), pu.Replan.Resource(c.address))
	}
}

// stored compares the state that this step or else an earlier one left, as the provider gets it for upgrading.
func (c *comparison) stored(byThisStep bool, tf, pu []*trace.Call) {
	tf, pu = trace.Only(trace.Upgrade, tf), trace.Only(trace.Upgrade, pu)
	if len(tf) > 0 && len(pu) > 0 {
		c.call("stored state", tf[0], pu[0], c.savedOnlyOnChange(byThisStep))
	}
}

func (c *comparison) preview(tf, pu *trace.Resource) {
	c.calls("import", tf.Of(trace.Import), pu.Of(trace.Import), nil)
	if !c.readForIdentity(tf, pu) {
		c.calls("import", tf.Of(trace.Read), pu.Of(trace.Read), nil)
	}
	if validations := tf.Of(trace.Validate); len(validations) > 0 {
		c.calls("preview", last(validations), last(pu.Of(trace.Validate)), c.ignoredValue)
	}
	sameAction := c.texts("preview: action", string(tf.Action), string(c.action(tf, pu)))
	if !sameAction || !c.dependentGuessed(pu) {
		// A taint forces a replacement by no attribute, and the engine needs one.
		if sameAction && len(tf.Forcing) > 0 {
			c.texts("preview: what forces the replacement", strings.Join(tf.Forcing, ", "), strings.Join(pu.Forcing, ", "))
		}
		c.decidingPlans("preview", tf, pu)
	}
	if plans := last(tf.Of(trace.Plan)); tf.Action == pu.Action && tf.Action != trace.None && len(plans) > 0 {
		var allow allowance
		if tf.Action == trace.Update {
			allow = c.ignoredOutput // both put the stored value back into the provider's answer
		}
		c.outputs("preview", plans[0], pu, allow)
	}
}

func (c *comparison) secondPreview(tf, pu *trace.Resource) {
	c.stored(true, tf.Calls, pu.Calls)
	// Only a saved plan tells the order of Terraform's replacement.
	if !tf.Action.Replaces() || !pu.Action.Replaces() {
		c.texts("second preview: action", string(tf.Action), string(c.action(tf, pu)))
	}
	c.decidingPlans("second preview", tf, pu)
}

// decidingPlans compares Terraform's plans with those of the engine's last Diff, or else of its Create.
func (c *comparison) decidingPlans(where string, tf, pu *trace.Resource) {
	if c.deleteNotPreviewed(tf) {
		return
	}
	var deciding []*trace.Call
	for _, plan := range pu.Of(trace.Plan) {
		switch {
		case len(deciding) == 0 || plan.RPC == deciding[0].RPC:
			deciding = append(deciding, plan)
		case plan.RPC.Name == "Diff":
			deciding = []*trace.Call{plan}
		}
	}
	plans := tf.Of(trace.Plan)
	c.texts(where+": number of deciding plans", fmt.Sprint(len(plans)), fmt.Sprint(len(deciding)))
	if len(plans) > 0 && len(deciding) > 0 {
		c.call(where, plans[0], deciding[0], nil)
	}
	if len(plans) > 1 && len(deciding) > 1 {
		c.call(where+" of the new object", plans[1], deciding[1], c.ignoredOutput)
	}
}

func (c *comparison) apply(tf, pu trace.Step) {
	theirs := slices.Concat(tf.Plan.Resource(c.address).Calls, tf.Apply.Resource(c.address).Calls)
	ours := pu.Apply.Resource(c.address)
	tfApplies, puApplies := trace.Only(trace.Apply, theirs), ours.Of(trace.Apply)
	if c.successorSpared(tfApplies, puApplies) {
		tfApplies = tfApplies[:1]
	}
	if !c.texts("apply: operations", operations(tfApplies), operations(puApplies)) {
		return
	}
	if len(tfApplies) == 0 {
		c.secrets("after the apply", ours)
	}
	for i, apply := range tfApplies {
		var allow allowance
		where := apply.Operation()
		if where == "update" {
			allow = c.ignoredValue
		}
		if where == "delete" && tf.Plan.Resource(c.address).Action != trace.Delete {
			c.keepsOwnPrivate(tf.Plan.Resource(c.address), puApplies[i], ours)
			allow = c.replacedPrivate(apply, puApplies[i])
		} else {
			c.calls("last plan before the "+where, planFor(apply, theirs), planFor(puApplies[i], ours.Calls), nil)
		}
		c.call(where, apply, puApplies[i], allow)
		if where != "delete" && tf.Apply.Error() == "" {
			c.outputs("after the "+where, apply, ours, nil)
		}
	}
}

func operations(applies []*trace.Call) string {
	var names []string
	for _, apply := range applies {
		names = append(names, apply.Operation())
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

// planFor returns the last plan before an apply, if there is one. Only a delete's own counts for it.
func planFor(apply *trace.Call, calls []*trace.Call) []*trace.Call {
	return last(slices.DeleteFunc(trace.Only(trace.Plan, calls[:slices.Index(calls, apply)]), func(plan *trace.Call) bool {
		return (plan.Operation() == "delete") != (apply.Operation() == "delete")
	}))
}

func last(calls []*trace.Call) []*trace.Call { return calls[max(0, len(calls)-1):] }

func (c *comparison) refresh(tf, pu *trace.Resource) {
	c.stored(false, tf.Calls, pu.Calls)
	reads := tf.Of(trace.Read)
	c.calls("refresh", reads, pu.Of(trace.Read), nil)
	if len(reads) == 0 || reads[0].State.Name == "" || c.past.stepFailed() {
		return
	}
	want := trace.Update
	switch before, after := reads[0].Field("CurrentState").Value(), reads[0].State.Value(); {
	case after.IsNull():
		c.texts("refresh: finding", string(trace.Delete), string(pu.Action))
		return
	case shown(before).text == shown(after).text || c.harmlessDrift(pu):
		want = trace.None
	}
	c.texts("refresh: finding", string(want), string(pu.Action))
	c.outputs("refresh", reads[0], pu, nil)
}

// shown returns a value as drift is judged, where null that turns empty is no change.
func shown(v cty.Value) value { return lens{emptyIsNull: true}.look(v, false) }

// outputs compares what the Pulumi program was given with the provider's answer to Terraform.
func (c *comparison) outputs(where string, answered *trace.Call, pu *trace.Resource, allow allowance) {
	if pu.Show == nil {
		return
	}
	c.values(where+": outputs", pu.Show(answered.State.Value()), pu.Shown, func(path tfvalue.Path) bool {
		return allow != nil && allow("outputs", path)
	})
	c.secrets(where, pu)
}

// secrets holds outputs to the provider's own flags, and not to what the bridge has made of those.
func (c *comparison) secrets(where string, pu *trace.Resource) {
	exposed := slices.Clone(pu.Exposed)
	for _, call := range last(pu.Calls) {
		exposed = append(exposed, slices.DeleteFunc(slices.Clone(pu.Readable), func(at trace.Place) bool { return !slices.Contains(call.Sensitive, at) })...)
	}
	slices.Sort(exposed)
	for _, at := range slices.Compact(exposed) {
		c.add(where+": outputs", string(at[1:]), "sensitive", "not secret")
	}
}

func (c *comparison) calls(where string, tf, pu []*trace.Call, allow allowance) {
	if len(tf) != len(pu) {
		c.add(fmt.Sprintf("%s: number of %s calls", where, slices.Concat(tf, pu)[0].Method), "", fmt.Sprint(len(tf)), fmt.Sprint(len(pu)))
		return
	}
	for i := range tf {
		c.call(where, tf[i], pu[i], allow)
	}
}

func (c *comparison) call(where string, tf, pu *trace.Call, allow allowance) {
	where += ": " + string(tf.Method)
	c.texts(where+": the provider's functions that ran", strings.Join(tf.Ran, ", "), strings.Join(pu.Ran, ", "))
	for _, theirs := range append(slices.Clip(tf.Fields), tf.State) {
		ours := pu.Field(theirs.Name)
		if ours.Name == "" || theirs.Raw != nil && bytes.Equal(theirs.Raw, ours.Raw) {
			continue
		}
		c.values(where+" "+theirs.Name, theirs.Value(), ours.Value(), func(path tfvalue.Path) bool {
			return c.noIdentity(theirs) || c.timeoutsOption(tf, theirs.Name, path) || allow != nil && allow(theirs.Name, path)
		})
	}
}

func (c *comparison) values(where string, tf, pu cty.Value, intended func(tfvalue.Path) bool) {
	first := len(c.Differences)
	differences(nil, c.terraformLens.look(tf, false), c.pulumiLens.look(pu, false), func(path tfvalue.Path, theirs, ours value) {
		if !intended(path) && !holdsOnly(path, theirs, ours, intended) && !holdsOnly(path, ours, theirs, intended) {
			c.add(where, prop.Path(path).String(), theirs.text, ours.text)
		}
	})
	slices.SortFunc(c.Differences[first:], func(a, b Difference) int { return strings.Compare(a.Path, b.Path) })
}
