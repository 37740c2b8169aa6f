package cross

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/tf/sdkprivate"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Intended is a difference that the comparison lets pass. Each is a heading of docs/differences.md,
// which gives the reason and says that cross-tests allow it. This file holds them all.
type Intended string

// The intended differences.
const (
	TimeoutsOption     Intended = "Timeouts are an option"
	IgnoredValue       Intended = "An ignored field's own value never arrives"
	ReplacedPrivate    Intended = "A replacement's delete gets the old private data"
	DeleteNotPreviewed Intended = "A delete is planned when it runs"
	UpdateAfterFailure Intended = "An update follows a failed one"
	DependentGuessed   Intended = "A dependent is planned with whole inputs unknown"
	NoIdentity         Intended = "OpenTofu 1.11 has no resource identity"
	ReadForIdentity    Intended = "An object with no identity is read before each plan"
	SavedOnlyOnChange  Intended = "Upgraded state is saved with the next change"
	SparedByKnownValue Intended = "A replacement is decided again once its values are known"
	SecrecyOnly        Intended = "A change of secrecy alone is an update by each tool's own rule"
	SuccessorSpared    Intended = "An old object with the new one's ID is not deleted"
	RepeatCountedOnce  Intended = "A repeated block of a set counts once"
	HarmlessDrift      Intended = "Drift that no update would undo is not reported"
	ForcedNotPlanned   Intended = "A forced replacement is not planned for the old object"
	MoveIsUpdate       Intended = "A move to another type is an update"
	RespelledIsUpdate  Intended = "A new name or flattening of an output is an update"
	PreviewNotBinding  Intended = "A preview does not bind the update"
)

// An allowance reports whether a difference at a path in a call's field is intended.
type allowance func(field string, path tfvalue.Path) bool

// excuse notes that a difference was let pass, if it applies.
func (c *comparison) excuse(which Intended, applies bool) bool {
	if applies && !slices.Contains(c.Intended, which) {
		c.Intended = append(c.Intended, which)
	}
	return applies
}

// cutShort is excuse for a difference that leaves the two sides with different objects.
func (c *comparison) cutShort(which Intended, applies bool) bool {
	if c.excuse(which, applies) {
		c.diverged, c.CutBy = true, which
	}
	return applies
}

// timeoutsOption allows the timeouts block, and the stored timeouts of operations other than the call's.
func (c *comparison) timeoutsOption(call *trace.Call, field string, path tfvalue.Path) bool {
	if !call.Timeouts || len(path) == 0 || !c.past.setsTimeouts() {
		return false
	}
	otherTimeout := strings.HasSuffix(field, "Private") && path[0].Key == sdkprivate.TimeoutsKey &&
		(call.Method == trace.Plan || len(path) > 1 && path[1].Key != call.Operation())
	return c.excuse(TimeoutsOption, otherTimeout || path[0].Key == "timeouts")
}

// timeoutsAlone reports whether a step changes the timeouts block, and the provider plans no change without it.
func (c *comparison) timeoutsAlone(tf, pu trace.Step) bool {
	theirs, previewed := tf.Plan.Resource(c.address).Of(trace.Plan), pu.Plan.Resource(c.address).Of(trace.Plan)
	final := last(pu.Apply.Resource(c.address).Of(trace.Plan))
	if len(theirs) == 0 || len(previewed) == 0 || len(final) == 0 || !theirs[0].Timeouts || theirs[0].Operation() != "update" {
		return false
	}
	timeouts := func(field string) string {
		block, _ := valueAt(theirs[0].Field(field).Value(), tfvalue.Path{}.Key("timeouts"))
		return lens{}.look(block, false).text
	}
	return c.cutShort(TimeoutsOption, timeouts(trace.Config) != timeouts(trace.PriorState) && pu.Apply.Error() == "" && isEmpty(final[0]) &&
		c.alike(theirs[0], previewed[0], trace.Config) && c.alike(theirs[0], previewed[0], trace.PriorState))
}

func isEmpty(plan *trace.Call) bool {
	return plan.State.Value().RawEquals(plan.Field(trace.PriorState).Value())
}

var tooManyBlocks = regexp.MustCompile(`^Too many (\w+) blocks: No more than (\d+) `)

// repeatCountedOnce reports whether Terraform alone refuses a step, for the number of blocks in a set that
// has few enough once its repeats are merged.
func (c *comparison) repeatCountedOnce(tf, pu *trace.Phase) bool {
	if tf.Error() == "" || pu == nil || pu.Error() != "" {
		return false
	}
	return c.cutShort(RepeatCountedOnce, !slices.ContainsFunc(tf.Errors, func(message string) bool {
		found := tooManyBlocks.FindStringSubmatch(message)
		if found == nil {
			return true
		}
		most, _ := strconv.Atoi(found[2]) // the pattern takes only digits
		return !hasSmallSet(pu, found[1], most)
	}))
}

// hasSmallSet reports whether a configuration has a set of a name, with some elements but no more than most.
// Unknown ones may yet merge.
func hasSmallSet(phase *trace.Phase, name string, most int) bool {
	for _, r := range phase.Resources {
		for _, validation := range r.Of(trace.Validate) {
			for path, v := range cty.DeepValues(validation.Field(trace.Config).Value()) {
				if len(path) > 0 && path[len(path)-1] == (cty.GetAttrStep{Name: name}) &&
					v.Type().IsSetType() && v.IsKnown() && !v.IsNull() && v.LengthInt() > 0 && (v.LengthInt() <= most || !v.IsWhollyKnown()) {
					return true
				}
			}
		}
	}
	return false
}

// ignoredValue allows what is at or below an ignored path, in a call for which Terraform uses
// the configuration as written.
func (c *comparison) ignoredValue(field string, path tfvalue.Path) bool {
	asWritten := strings.HasSuffix(field, trace.Config)
	return asWritten && c.ignoredOutput(field, path)
}

// ignoredOutput is ignoredValue for every field of a call.
func (c *comparison) ignoredOutput(_ string, path tfvalue.Path) bool {
	return c.excuse(IgnoredValue, slices.ContainsFunc(c.past.ignored(), func(ignored tfvalue.Path) bool {
		return len(path) >= len(ignored) && slices.Equal(path[:len(ignored)], ignored)
	}))
}

// ignoredValueRefused reports whether Terraform alone fails, with errors that each name an ignored attribute or a
// part of one, in a configuration that it did not go on to plan.
func (c *comparison) ignoredValueRefused(tf, pu *trace.Phase) bool {
	if tf.Error() == "" || pu == nil || pu.Error() != "" {
		return false
	}
	var names []string
	for address, ours := range pu.Resources {
		theirs, validations := tf.Resource(address), last(ours.Of(trace.Validate))
		if c.address = address; len(validations) == 0 || len(theirs.Of(trace.Plan)) > 0 {
			continue
		}
		if refused := last(theirs.Of(trace.Validate)); len(refused) > 0 && !c.alike(refused[0], validations[0], trace.Config) {
			return false
		}
		for _, path := range c.past.ignored() {
			v, _ := valueAt(validations[0].Field(trace.Config).Value(), path[:min(1, len(path))])
			names = append(names, attributesOf(v.Type())...)
			if len(path) > 0 {
				names = append(names, path[0].Key)
			}
		}
	}
	return c.cutShort(IgnoredValue, !slices.ContainsFunc(tf.Errors, func(message string) bool {
		return !slices.ContainsFunc(word.FindAllString(message, -1), func(w string) bool { return slices.Contains(names, w) })
	}))
}

// attributesOf returns the names in a type, at any depth.
func attributesOf(t cty.Type) (names []string) {
	if t.IsCollectionType() {
		return attributesOf(t.ElementType())
	}
	if t.IsObjectType() {
		for name, below := range t.AttributeTypes() {
			names = append(append(names, name), attributesOf(below)...)
		}
	}
	return names
}

// nothingToKeep reports whether Terraform plans with the program's value at an ignored path, because
// the state lacks the path or the value is an unknown map, and Pulumi therefore plans with another.
func (c *comparison) nothingToKeep(tf, pu *trace.Resource) bool {
	ignored, theirs, ours := c.past.ignored(), tf.Of(trace.Plan), pu.Of(trace.Plan)
	if len(ignored) == 0 || len(theirs) == 0 || len(ours) == 0 || theirs[0].Operation() == "create" {
		return false
	}
	return c.cutShort(IgnoredValue, slices.ContainsFunc(ignored, func(path tfvalue.Path) bool {
		_, stored := valueAt(theirs[0].Field(trace.PriorState).Value(), path)
		written, _ := valueAt(theirs[0].Field(trace.Config).Value(), path)
		arrived, _ := valueAt(ours[0].Field(trace.Config).Value(), path)
		return (!stored || !written.IsKnown()) && !written.RawEquals(arrived)
	}))
}

// valueAt follows a path. A map has every key, as null, and below an unknown value all is unknown.
func valueAt(v cty.Value, path tfvalue.Path) (_ cty.Value, found bool) {
	for _, step := range path {
		key := cty.StringVal(step.Key)
		if step.IsIndex {
			key = cty.NumberIntVal(int64(step.Index))
		}
		next, diags := hcl.Index(v, key, nil)
		if diags.HasErrors() {
			return cty.NullVal(cty.DynamicPseudoType), v.Type().IsMapType()
		}
		v = next
	}
	return v, true
}

// replacedPrivate allows the data that Terraform takes from the new object's plan for the old one's
// delete, and what the SDK reads from it.
func (c *comparison) replacedPrivate(tf, pu *trace.Call) allowance {
	differs := !bytes.Equal(tf.Field(trace.PlannedPrivate).Raw, pu.Field(trace.PlannedPrivate).Raw)
	return func(field string, _ tfvalue.Path) bool {
		return c.excuse(ReplacedPrivate, field == "PlannedIdentity" || differs && slices.Contains([]string{trace.PlannedPrivate, "Delete.Get", "Delete.Timeout"}, field))
	}
}

// keepsOwnPrivate checks the other half of that: the delete, or its plan, gets what the old object was planned with.
func (c *comparison) keepsOwnPrivate(planned *trace.Resource, deleted *trace.Call, applied *trace.Resource) {
	plans := planned.Of(trace.Plan)
	if len(plans) == 0 || plans[0].Operation() != "update" {
		return // a tainted object is not planned
	}
	ours := deleted.Field(trace.PlannedPrivate)
	if own := planFor(deleted, applied.Calls); len(own) > 0 {
		ours = own[0].Field(trace.PriorPrivate)
	}
	c.values("delete: the old object's private data", plans[0].Field(trace.PriorPrivate).Value(), ours.Value(), func(path tfvalue.Path) bool {
		return c.timeoutsOption(plans[0], trace.PriorPrivate, path)
	})
}

// successorSpared reports whether Terraform ends a replacement by deleting the ID that it has just made,
// and Pulumi stops short of that. A type with no ID has its whole state for one.
func (c *comparison) successorSpared(tf, pu []*trace.Call) bool {
	if operations(tf) != "create, delete" || operations(pu) != "create" {
		return false
	}
	made, deleted := tf[0].State.Value(), tf[1].Field(trace.PriorState).Value()
	if made.Type().HasAttribute("id") {
		made, deleted = made.GetAttr("id"), deleted.GetAttr("id")
	}
	return c.excuse(SuccessorSpared, made.RawEquals(deleted))
}

// action returns Pulumi's action, but none for the update that the engine adds by itself after a failure.
func (c *comparison) action(tf, pu *trace.Resource) trace.Action {
	if c.excuse(UpdateAfterFailure, c.past.anApplyFailed() && tf.Action == trace.None && pu.Action == trace.Update &&
		pu.DiffResponse.GetChanges() == pulumirpc.DiffResponse_DIFF_NONE) {
		return trace.None
	}
	moved := len(tf.Of(trace.Move)) > 0 && tf.Action == trace.None && pu.Action == trace.Update && len(pu.DiffResponse.GetDetailedDiff()) == 0
	if c.excuse(MoveIsUpdate, moved) || c.secrecyOnly(tf, pu) || c.respelledOnly(tf, pu) {
		return tf.Action
	}
	return pu.Action
}

// respelledOnly reports whether Pulumi alone updates, naming no property, and no longer gives a stored output as it was.
func (c *comparison) respelledOnly(tf, pu *trace.Resource) bool {
	if tf.Action != trace.None || pu.Action != trace.Update || len(pu.DiffResponse.GetDetailedDiff()) > 0 || pu.Outputs == nil {
		return false
	}
	for name, stored := range pu.DiffRequest.GetOlds().GetFields() {
		if !strings.HasPrefix(name, "__") && !proto.Equal(prop.Plain(stored), prop.Plain(pu.Outputs.GetFields()[name])) {
			return c.excuse(RespelledIsUpdate, true)
		}
	}
	return false
}

// deleteNotPreviewed reports whether Terraform's plan is a delete's, which is compared with the apply.
func (c *comparison) deleteNotPreviewed(tf *trace.Resource) bool {
	return c.excuse(DeleteNotPreviewed, tf.Action == trace.Delete && len(tf.Of(trace.Plan)) > 0)
}

// dependentGuessed reports whether the engine settled on a replacement before it had checked the inputs.
func (c *comparison) dependentGuessed(pu *trace.Resource) bool {
	checked := slices.IndexFunc(pu.Calls, func(call *trace.Call) bool { return call.Method == trace.Validate })
	return c.excuse(DependentGuessed, pu.Action == trace.ReplaceDeleteFirst && checked > 0 &&
		!slices.ContainsFunc(pu.Calls[checked:], func(call *trace.Call) bool { return call.RPC.Name == "Diff" }))
}

// noIdentity allows an identity where OpenTofu sends none.
func (c *comparison) noIdentity(theirs trace.Field) bool {
	return c.excuse(NoIdentity, c.openTofu && strings.HasSuffix(theirs.Name, "Identity") && theirs.Raw == nil)
}

// readForIdentity reports whether Pulumi alone read the object, and only while it lacked its type's identity.
func (c *comparison) readForIdentity(tf, pu *trace.Resource) bool {
	reads := pu.Of(trace.Read)
	return c.excuse(ReadForIdentity, len(tf.Of(trace.Read)) == 0 && len(reads) > 0 &&
		!slices.ContainsFunc(reads, func(read *trace.Call) bool { return !read.LacksIdentity }))
}

// savedOnlyOnChange allows another stored form of the same upgraded state, unless Pulumi has just written it.
func (c *comparison) savedOnlyOnChange(byThisStep bool) allowance {
	return func(field string, _ tfvalue.Path) bool {
		return c.excuse(SavedOnlyOnChange, !c.past.wrote(byThisStep) && field != "UpgradedState")
	}
}

// sparedByKnownValue reports whether an unknown value forced a replacement, and the provider asks for none
// once it is known.
func (c *comparison) sparedByKnownValue(tf, pu trace.Step) bool {
	again, applied := c.plannedAgain(tf, pu), pu.Apply.Resource(c.address)
	return c.cutShort(SparedByKnownValue, again != nil && applied.DiffResponse != nil && len(applied.DiffResponse.GetReplaces()) == 0 &&
		!slices.ContainsFunc(again.Replaces, func(path tfvalue.Path) bool {
			before, _ := valueAt(again.Field(trace.PriorState).Value(), path)
			after, _ := valueAt(again.State.Value(), path)
			return !before.RawEquals(after) && !c.ignoredOutput("", path)
		}))
}

// failsWithKnownValue reports whether Pulumi stopped before the delete of a replacement, once its values were known:
// the provider failed the plan for the old object, which Terraform does not make, or Terraform failed alike after
// its delete.
func (c *comparison) failsWithKnownValue(tf, pu trace.Step) bool {
	previewed, applied := pu.Plan.Resource(c.address), pu.Apply.Resource(c.address)
	if !previewed.Unknowns || !previewed.Action.Replaces() || pu.Apply.Error() == "" || len(applied.Of(trace.Apply)) > 0 {
		return false
	}
	var reasons []string
	if operations(tf.Apply.Resource(c.address).Of(trace.Apply)) == "delete" {
		reasons = c.terraformLens.texts(tf.Apply.Errors)
	}
	if again := c.plannedAgain(tf, pu); again != nil && len(applied.Of(trace.Plan)) == 1 {
		reasons = slices.Concat(reasons, c.pulumiLens.texts(again.Errors), []string{"Provider produced invalid plan"})
	}
	return c.cutShort(SparedByKnownValue, c.pulumiFailure(pu.Apply).unexplainedBy(reasons) == "")
}

// plannedAgain returns the update's plan for an old object that both previews replace with unknown values, or nil.
// It must have that object, and the values that Terraform gives the new one.
func (c *comparison) plannedAgain(tf, pu trace.Step) *trace.Call {
	previewed, theirs := pu.Plan.Resource(c.address), tf.Plan.Resource(c.address).Of(trace.Plan)
	ours := slices.DeleteFunc(pu.Apply.Resource(c.address).Of(trace.Plan), func(plan *trace.Call) bool { return plan.Operation() != "update" })
	if !previewed.Unknowns || !previewed.Action.Replaces() || len(theirs) == 0 || len(ours) == 0 {
		return nil
	}
	again := ours[len(ours)-1]
	if !c.alike(theirs[0], again, trace.PriorState) {
		return nil
	}
	// Another resource that is spared keeps values that Terraform makes anew.
	for address, other := range pu.Plan.Resources {
		if address != c.address && other.Unknowns && other.Action.Replaces() {
			return again
		}
	}
	for _, created := range tf.Apply.Resource(c.address).Of(trace.Plan) {
		if created.Operation() == "create" && !c.alike(created, again, trace.Config) {
			return nil
		}
	}
	return again
}

// alike reports whether two calls have one value in a field, but for timeouts and ignored paths.
func (c *comparison) alike(tf, pu *trace.Call, field string) bool {
	trial := *c
	trial.Differences, trial.Intended = nil, nil
	trial.values("", tf.Field(field).Value(), pu.Field(field).Value(), func(path tfvalue.Path) bool {
		return trial.timeoutsOption(tf, field, path) || trial.ignoredValue(field, path)
	})
	return len(trial.Differences) == 0
}

// previewNotBinding reports whether Terraform refused an apply because it was planned otherwise before, and
// Pulumi went on with that second plan, or was held to its saved one.
func (c *comparison) previewNotBinding(tf, pu trace.Step) bool {
	const refusal = "Provider produced inconsistent final plan"
	if !strings.Contains(tf.Apply.Error(), refusal) || pu.Apply == nil {
		return false
	}
	reasons := append(c.terraformLens.texts(tf.Apply.Errors), "not allowed by the plan", "violates plan", "expected resource operations")
	for address, applied := range tf.Apply.Resources {
		ours := pu.Apply.Resource(address)
		for _, call := range ours.Calls {
			reasons = append(reasons, c.pulumiLens.texts(call.Errors)...)
		}
		refused := last(applied.Calls)
		if c.address = address; c.diverged || len(refused) == 0 || refused[0].Method != trace.Plan {
			continue
		}
		if !slices.ContainsFunc(ours.Of(trace.Plan), func(plan *trace.Call) bool { return c.alike(refused[0], plan, trace.PlannedState) }) {
			return false
		}
	}
	return c.cutShort(PreviewNotBinding, c.pulumiFailure(pu.Apply).unexplainedBy(reasons) == "")
}

// hiddenUntilKnown reports whether the provider's plan with unknown values was empty, and the one with them
// known is not.
func (c *comparison) hiddenUntilKnown(tf, pu trace.Step) bool {
	planned, applied := tf.Plan.Resource(c.address), pu.Apply.Resource(c.address)
	empty, plans := planned.Action == trace.None || onlyMarksMove(planned), applied.Of(trace.Plan)
	return c.cutShort(PreviewNotBinding, pu.Plan.Resource(c.address).Unknowns && empty && len(applied.Of(trace.Apply)) > 0 &&
		len(plans) > 0 && !isEmpty(plans[0]))
}

// harmlessDrift reports whether a refresh shows nothing after the provider has planned no change for what it read.
func (c *comparison) harmlessDrift(pu *trace.Resource) bool {
	plans := last(pu.Of(trace.Plan))
	if pu.Action != trace.None || len(plans) == 0 || len(plans[0].Errors) > 0 {
		return false
	}
	undone := false
	differences(nil, lens{}.look(plans[0].Field(trace.PriorState).Value(), false), lens{}.look(plans[0].State.Value(), false), func(path tfvalue.Path, _, _ value) {
		undone = undone || !c.ignoredOutput("", path)
	})
	return c.excuse(HarmlessDrift, !undone)
}

// secrecyOnly reports whether one side alone updates, though the provider plans no change: Terraform when
// its marks move, or Pulumi, naming no property, when the program's sensitive calls change its secrets.
func (c *comparison) secrecyOnly(tf, pu *trace.Resource) bool {
	moved := pu.Action == trace.None && onlyMarksMove(tf)
	if tf.Action == trace.None && pu.Action == trace.Update {
		moved = c.past.marksSecrets() && len(pu.DiffResponse.GetDetailedDiff()) == 0 && !proto.Equal(
			secretsOf(structpb.NewStructValue(pu.DiffRequest.GetOldInputs())), secretsOf(structpb.NewStructValue(pu.DiffRequest.GetNews())))
	}
	return c.excuse(SecrecyOnly, moved)
}

// secretsOf returns a value's secrets under their keys and positions, or nil if it has none.
func secretsOf(v *structpb.Value) *structpb.Value {
	if _, secret := prop.Reveal(v); secret {
		return v
	}
	found := prop.Fields{}
	for i, elem := range v.GetListValue().GetValues() {
		found[strconv.Itoa(i)] = secretsOf(elem)
	}
	for key, field := range v.GetStructValue().GetFields() {
		found[key] = secretsOf(field)
	}
	if maps.DeleteFunc(found, func(_ string, v *structpb.Value) bool { return v == nil }); len(found) == 0 {
		return nil
	}
	return prop.Object(found)
}

func onlyMarksMove(tf *trace.Resource) bool {
	return tf.MarksOnly || tf.Action == trace.Update && tf.Change != nil &&
		reflect.DeepEqual(tf.Change.Change.Before, tf.Change.Change.After) && !hasTrue(tf.Change.Change.AfterUnknown)
}

func hasTrue(marks any) bool {
	text, _ := json.Marshal(marks)
	return bytes.Contains(text, []byte("true"))
}
