package course

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planbridge/planbridge/crosstest/internal/recording"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

func (t *tracker) changes() []*recording.Change {
	if plan := t.step.Planning().Plan; plan != nil {
		return plan.Changes
	}
	return nil
}

func (t *tracker) changeOf(stored *recording.Object) *recording.Change {
	for _, c := range t.changes() {
		if cmp.Or(c.Previous, c.Address) == stored.Address && c.Deposed == stored.Deposed {
			return c
		}
	}
	return nil
}

// at returns the current object that has an address, or nil.
func (t *tracker) at(address string) *Object {
	for _, o := range t.Objects {
		if o.Address == address && o.deposed() == "" || o.Address == "" && o.Stored != nil && o.Stored.Address == address && o.deposed() == "" {
			return o
		}
	}
	return nil
}

func (o *Object) deposed() string {
	if o.Stored == nil {
		return ""
	}
	return o.Stored.Deposed
}

// name gives a new object its address, and returns it. One that takes the place of a tainted or a vanished
// object becomes part of that.
func (t *tracker) name(o *Object, address string) *Object {
	old := t.at(address)
	if old == nil || old == o || old.Config(Planning) != nil {
		o.Address = address
		return o
	}
	old.Address, old.Calls[Planning] = address, append(old.Calls[Planning], o.Calls[Planning]...)
	t.Objects = slices.DeleteFunc(t.Objects, func(other *Object) bool { return other == o })
	return old
}

// nameByPlan names the objects that are not in the state.
func (t *tracker) nameByPlan() {
	free := slices.DeleteFunc(slices.Clone(t.changes()), func(c *recording.Change) bool {
		known := t.at(c.Address)
		return !c.Importing && !c.Does("create") || known != nil && known.Config(Planning) != nil
	})
	for _, o := range slices.Clone(t.Objects) {
		plan, imported := o.Last(Planning, trace.Plan), o.Last(Planning, trace.Import) != nil
		if imported && t.step.Imported != "" {
			o.Address = t.step.Imported
		}
		if o.Stored != nil || plan == nil {
			continue
		}
		change := closest(free, func(c *recording.Change) int {
			if c.Type != o.Type || c.Importing != imported {
				return unlike
			}
			return t.faces.json(c.After, cty.NilType).distance(t.faces.field(plan.State))
		})
		if change != nil {
			t.name(o, change.Address).Change = change
			free = slices.DeleteFunc(free, func(c *recording.Change) bool { return c == change })
		}
	}
}

// resultLike returns the object in the state afterwards, among those that are free, that is most like a value.
func (t *tracker) resultLike(typeName string, like face, free func(*recording.Object) bool) *recording.Object {
	return closest(t.step.After.Objects, func(after *recording.Object) int {
		if after.Type != typeName || after.Deposed != "" || !free(after) {
			return unlike
		}
		return t.faces.json(after.Attributes, t.schemas[typeName].StateType(typeName)).distance(like)
	})
}

// createdBy returns the object of a create in the second walk. The state afterwards has its address; if the
// create has failed, only its configuration tells.
func (t *tracker) createdBy(e *trace.Exchange) *Object {
	awaits := func(o *Object) bool {
		return o.Makes(Planning, trace.Plan, "create") != nil && o.Makes(Applying, trace.Plan, "create") == nil
	}
	if e.Method != trace.Apply || e.State.Value().IsNull() {
		return t.configuredLike(e, awaits)
	}
	result := t.resultLike(e.Type, t.faces.field(e.State), func(after *recording.Object) bool {
		o := t.at(after.Address)
		return o != nil && awaits(o) || !t.wasThere(after) && (o == nil || o.Makes(Applying, trace.Plan, "create") == nil)
	})
	if result == nil {
		return t.configuredLike(e, awaits)
	}
	o := t.at(result.Address)
	if o != nil && awaits(o) {
		return o
	}
	// With no saved plan, the first walk has not told whose create was planned, among those with one configuration.
	replaced := o != nil && o.Config(Planning) != nil
	isReplaced := func(other *Object) bool { return other.Makes(Planning, trace.Plan, "update") != nil }
	free := func(other *Object) bool {
		return awaits(other) && other.Change == nil && (isReplaced(other) || other.Address == "")
	}
	planned := cmp.Or(t.configuredLike(e, func(other *Object) bool { return free(other) && isReplaced(other) == replaced }), t.configuredLike(e, free))
	switch {
	case planned == nil:
		return t.configuredLike(e, awaits)
	case !replaced && !isReplaced(planned):
		return t.name(planned, result.Address)
	case !replaced:
		o = t.name(t.add(e.Type), result.Address)
	}
	last := len(planned.Calls[Planning]) - 1
	o.Calls[Planning], planned.Calls[Planning] = append(o.Calls[Planning], planned.Calls[Planning][last]), planned.Calls[Planning][:last]
	t.Objects = slices.DeleteFunc(t.Objects, func(other *Object) bool { return other == planned && !isReplaced(other) })
	return o
}

// wasThere reports whether the state had just the same object before.
func (t *tracker) wasThere(after *recording.Object) bool {
	return slices.ContainsFunc(t.step.Before.Objects, func(before *recording.Object) bool {
		return before.Address == after.Address && bytes.Equal(before.Attributes, after.Attributes)
	})
}

// finish gives every object its address, its result and its action.
func (t *tracker) finish() {
	results := map[string]*recording.Object{}
	for _, after := range t.step.After.Objects {
		results[after.Address+after.Deposed] = after
	}
	for _, o := range t.Objects {
		if o.Address == "" && o.Stored != nil && (results[o.Stored.Address+o.deposed()] != nil || o.Config(Planning) == nil || t.step.Failed) {
			o.Address = o.Stored.Address
		}
	}
	for _, o := range t.Objects {
		if o.Address == "" {
			o.Address = t.guessAddress(o)
		}
		o.Result, o.Action = results[o.Address+o.deposed()], t.actionOf(o)
		delete(results, o.Address+o.deposed())
		if o.deposed() != "" {
			o.Address += " (deposed " + o.deposed() + ")"
		}
	}
	t.findUnrecorded(results)
}

// findUnrecorded notes a gap for each object that Terraform has dealt with unseen. Unclaimed has those of the state
// afterwards that no chain has led to.
func (t *tracker) findUnrecorded(unclaimed map[string]*recording.Object) {
	const unseen = "no call about %s was recorded"
	for _, after := range t.step.After.Objects {
		if unclaimed[after.Address+after.Deposed] != nil && after.Deposed == "" && !t.wasThere(after) {
			t.gap(unseen, after.Address)
		}
	}
	for _, before := range t.step.Before.Objects {
		if t.step.Verb != "plan" && t.changeOf(before) == nil && unclaimed[before.Address+before.Deposed] == nil &&
			!slices.ContainsFunc(t.Objects, func(o *Object) bool { return o.Stored == before }) {
			t.gap(unseen, before.Address)
		}
	}
	for _, c := range t.changes() {
		if (t.step.Mode == recording.Normal || !c.Does("no-op")) && !c.Does("forget") && !slices.ContainsFunc(t.Objects, func(o *Object) bool { return o.Change == c }) {
			t.gap(unseen, c.Address)
		}
	}
}

// guessAddress is for an object that has moved or been imported with no saved plan, or has never reached the state.
func (t *tracker) guessAddress(o *Object) string {
	like := o.face
	if applied := o.Last(Applying, trace.Apply); applied != nil {
		like = t.faces.field(applied.State)
	}
	if !o.value.IsNull() {
		if result := t.resultLike(o.Type, like, func(after *recording.Object) bool { return t.at(after.Address) == nil }); result != nil {
			return result.Address
		}
	}
	if o.Stored != nil {
		return o.Stored.Address
	}
	var blocks []string
	for address, block := range t.step.Planning().Outline {
		if block.Type == o.Type {
			blocks = append(blocks, address)
		}
	}
	address := o.Type + ".(new)"
	if len(blocks) == 1 {
		address = blocks[0]
	}
	return unique(address, func(address string) bool { return t.at(address) != nil })
}

func unique(name string, taken func(string) bool) string {
	for n, base := 2, name; taken(name); n++ {
		name = fmt.Sprintf("%s (%d)", base, n)
	}
	return name
}

var actions = map[string]trace.Action{
	"": trace.None, "no-op": trace.None, "forget": trace.None, "create": trace.Create, "update": trace.Update, "delete": trace.Delete,
	"delete create": trace.ReplaceDeleteFirst, "create delete": trace.ReplaceCreateFirst,
}

// actionOf takes the plan's word, and without a saved plan goes by what Terraform went on to do.
func (t *tracker) actionOf(o *Object) trace.Action {
	if o.Change != nil {
		return actions[strings.Join(o.Change.Actions, " ")]
	}
	var done []string
	for _, e := range o.Calls[Applying] {
		if e.Method == trace.Apply || e.Method == trace.Plan {
			done = append(done, e.Operation())
		}
	}
	done = slices.Compact(done)
	replaces := !o.value.IsNull() && o.Makes(Planning, trace.Plan, "create") != nil
	switch {
	case len(done) == 0 && t.step.Failed:
		return ""
	case replaces && len(done) == 1:
		return actions[map[string]string{"create": "create delete", "delete": "delete create"}[done[0]]]
	}
	return actions[strings.Join(done, " ")]
}
