package cross

import (
	"cmp"
	"slices"

	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Replayed is a recorded Terraform command beside Pulumi's run of it.
type Replayed struct {
	// Step counts from 1.
	Step int
	// NoIdentity says that the CLI has asked for no resource identities, as the older ones do not.
	NoIdentity bool
	// Fails is text that both sides' errors must hold, or empty.
	Fails             string
	Terraform, Pulumi Runs
	// Previewed is Pulumi's preview ahead of its Apply. It is nil if an earlier step made the plan.
	Previewed *trace.Phase
	Objects   []Subject
	// Others has the addresses of providers, data sources, ephemeral resources and functions.
	Others []string
}

// Runs has the parts of a command. Pulumi's are nil where there is nothing to compare.
type Runs struct {
	// Import is that of `terraform import`. An import block's calls are in Plan.
	Import, Refresh, Plan, Apply *trace.Phase
}

// Subject is a managed object, with what the filters must know of it.
type Subject struct {
	Address string
	Ignored []tfvalue.Path
	// SetsTimeouts and MarksSecrets also hold for what the object's earlier configuration did.
	SetsTimeouts, MarksSecrets bool
	// FailedBefore says that Pulumi's state holds an error, and Written that it holds the provider's last answer.
	FailedBefore, Written bool
	// Forced says that the user or a trigger asks for a replacement.
	Forced bool
}

// replayed is the history of the objects in a recorded command.
type replayed struct {
	*comparison
	subjects map[string]Subject
	failed   bool
}

func (r replayed) ignored() []tfvalue.Path { return r.subjects[r.address].Ignored }
func (r replayed) setsTimeouts() bool      { return r.subjects[r.address].SetsTimeouts }
func (r replayed) marksSecrets() bool      { return r.subjects[r.address].MarksSecrets }
func (r replayed) stepFailed() bool        { return r.failed }
func (r replayed) anApplyFailed() bool     { return r.subjects[r.address].FailedBefore }
func (r replayed) wrote(bool) bool         { return r.subjects[r.address].Written }

// part is one of the Runs, on both sides.
type part struct {
	where   string
	tf, pu  *trace.Phase
	compare func(Subject)
}

// CompareReplayed compares each part of a command, and ends at the first that differs.
func CompareReplayed(r Replayed) Result {
	c := &comparison{step: r.Step - 1, openTofu: r.NoIdentity, fails: r.Fails}
	tf, pu := r.Terraform, r.Pulumi
	for _, p := range []part{
		{"import", tf.Import, pu.Import, func(s Subject) { c.imported(tf.Import.Resource(s.Address), pu.Import.Resource(s.Address)) }},
		{"refresh", tf.Refresh, pu.Refresh, func(s Subject) { c.refresh(tf.Refresh.Resource(s.Address), pu.Refresh.Resource(s.Address)) }},
		{"preview", tf.Plan, pu.Plan, func(s Subject) { c.replayedPreview(s, tf.Plan, pu.Plan) }},
		{"apply", tf.Apply, pu.Apply, func(Subject) { c.apply(tf.step(), pu.step()) }},
	} {
		if p.pu != nil && len(c.Differences) == 0 && !c.diverged {
			c.comparePart(r, p)
		}
	}
	if c.diverged {
		c.CutShort = r.Step
	}
	return c.Result
}

func (c *comparison) comparePart(r Replayed, p part) {
	past := replayed{c, map[string]Subject{}, p.tf.Error() != ""}
	for _, s := range r.Objects {
		past.subjects[s.Address] = s
	}
	c.past = past
	c.noLeaks(p.pu)
	if c.partWays(r, p) {
		return
	}
	sameOutcome := c.sameOutcome(p.where, p.tf, p.pu)
	if sameOutcome && c.fails != "" && slices.ContainsFunc(p.tf.Errors, c.holdsExpected) && !c.failsAsExpected(p.tf, p.pu) {
		c.add("error, which should hold "+c.fails, "", p.tf.Error(), p.pu.Error())
	}
	// The values that a provider got say more of a failure on one side than the error does.
	for _, c.address = range r.Others {
		c.other(p.where, p.tf.Resource(c.address), p.pu.Resource(c.address))
	}
	for _, s := range r.Objects {
		if c.address = s.Address; sameOutcome && !c.diverged {
			p.compare(s)
		}
	}
}

func (r Runs) step() trace.Step { return trace.Step{Plan: r.Plan, Apply: r.Apply} }

// partWays reports whether an intended difference leaves the sides with different objects.
func (c *comparison) partWays(r Replayed, p part) bool {
	tf := r.Terraform.step()
	// The step that saved a plan has found the previews alike.
	pu := trace.Step{Plan: cmp.Or(r.Pulumi.Plan, r.Previewed, tf.Plan), Apply: r.Pulumi.Apply}
	for _, s := range r.Objects {
		c.address = s.Address
		if c.timeoutsAlone(tf, trace.Step{Plan: p.pu, Apply: p.pu}) ||
			pu.Apply != nil && (c.failsWithKnownValue(tf, pu) || c.sparedByKnownValue(tf, pu) || c.hiddenUntilKnown(tf, pu)) {
			return true
		}
	}
	return c.previewNotBinding(tf, pu) || c.ignoredValueRefused(p.tf, p.pu)
}

func (c *comparison) imported(tf, pu *trace.Resource) {
	reads := tf.Of(trace.Read)
	c.calls("import", tf.Of(trace.Import), pu.Of(trace.Import), nil)
	c.calls("import", reads, pu.Of(trace.Read), nil)
	if len(reads) > 0 {
		c.outputs("import", reads[0], pu, nil)
	}
}

func (c *comparison) replayedPreview(s Subject, planned, previewed *trace.Phase) {
	tf, pu := planned.Resource(s.Address), previewed.Resource(s.Address)
	c.stored(false, tf.Calls, pu.Calls)
	c.calls("move", tf.Of(trace.Move), first(pu.Of(trace.Move)), nil)
	if c.nothingToKeep(tf, pu) {
		return
	}
	if tf.Action == "" || planned.Error() != "" {
		// Terraform has stopped part of the way, so only the first call of each kind is sure to have its like.
		for _, method := range []trace.Method{trace.Import, trace.Validate, trace.Plan} {
			if calls := first(tf.Of(method)); len(calls) > 0 {
				c.calls("preview", calls, first(pu.Of(method)), c.ignoredValue)
			}
		}
		return
	}
	if plans := tf.Of(trace.Plan); c.excuse(ForcedNotPlanned, s.Forced && len(plans) == 2 && len(pu.Of(trace.Plan)) == 1) {
		tf = withOnlyTheCreate(tf, plans[0], plans[1])
	}
	c.preview(tf, pu)
}

// withOnlyTheCreate takes the plan for the old object out of a replacement, with what it hands on to the create's.
func withOnlyTheCreate(tf *trace.Resource, old, create *trace.Call) *trace.Resource {
	alone := *create
	alone.Fields = slices.Clone(create.Fields)
	for i, field := range alone.Fields {
		if field.Name == trace.PriorPrivate || field.Name == "PriorIdentity" {
			alone.Fields[i] = trace.Field{Name: field.Name}
		}
	}
	tf = new(*tf)
	tf.Calls = append(slices.DeleteFunc(slices.Clone(tf.Calls), func(call *trace.Call) bool { return call == old || call == create }), &alone)
	return tf
}

// other compares a provider's settings, or one use of a data source, an ephemeral resource or a function.
func (c *comparison) other(where string, tf, pu *trace.Resource) {
	for _, method := range []trace.Method{
		trace.ValidateSettings, trace.Configure, trace.ValidateData, trace.ReadData, trace.ValidateEphemeral, trace.Open, trace.Close, trace.Function,
	} {
		theirs, ours := last(tf.Of(method)), last(pu.Of(method))
		// The engine leaves alone a provider that it has no use for, and a replay is over before any renewal.
		unused := (method == trace.ValidateSettings || method == trace.Configure) && (len(ours) == 0 || len(tf.Of(trace.Configure)) == 0)
		if len(theirs) == 0 || unused || method == trace.Close && len(tf.Of(trace.Renew)) > 0 {
			continue
		}
		c.calls(where, theirs, ours, nil)
		if theirs[0].State.Name != "" {
			c.outputs(where, theirs[0], pu, nil)
		}
	}
}

func first(calls []*trace.Call) []*trace.Call { return calls[:min(1, len(calls))] }
