package diff

import (
	"bytes"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/prc"
)

const (
	kindAdd    = pulumirpc.PropertyDiff_ADD
	kindDelete = pulumirpc.PropertyDiff_DELETE
	kindUpdate = pulumirpc.PropertyDiff_UPDATE
)

// Entry is one changed property. Its path indexes the old outputs and the new inputs.
type Entry struct {
	Path prop.Path
	// Kind is ADD, DELETE or UPDATE.
	Kind     pulumirpc.PropertyDiff_Kind
	Replaces bool

	// source is the Terraform path, up to the first set.
	source tfvalue.Path
	// incidental marks a change that the program did not ask for: a computed value, or null for empty.
	incidental bool
	// unprinted marks a change that the CLI cannot print, as it takes new values from the program.
	unprinted bool
	insideSet bool
	// These are the two values, in Terraform's form and as the engine has them.
	before, after tfvalue.Value
	olds, news    *structpb.Value
}

// OldText returns the string that an update exchanges for another, or "".
func (e Entry) OldText() string {
	if e.Kind != kindUpdate || e.before.Kind() != tfschema.String {
		return ""
	}
	return e.before.Text()
}

// Changes are what a plan does to a resource.
type Changes struct {
	// Entries make the detailed diff.
	Entries []Entry
	// aside are the known changes of computed values that Entries leaves out.
	aside []Entry

	root *shape.Node
	plan *prc.Plan
	olds *structpb.Value
}

// Of returns what a plan changes. Incidental changes are left out, unless they force a replacement or
// are all that there is: the engine shows new values from the inputs, which do not have them.
func Of(root *shape.Node, plan *prc.Plan, olds, news *structpb.Value) Changes {
	var d differ
	d.value(site{
		node: root, olds: olds, news: news,
		before: tfvalue.Value(plan.Prior.Value), after: tfvalue.Value(plan.InPlace), config: tfvalue.Value(plan.Config),
	})
	d.markReplacements(root, plan.ReplacedBy)
	changes := Changes{Entries: d.entries, root: root, plan: plan, olds: olds}
	if plan.Action == prc.Update && !d.foundRequested() {
		return changes
	}
	for _, e := range d.entries {
		if plan.Action == prc.Update && e.incidental && e.unprinted && !e.after.HasUnknown() && !e.insideSet {
			changes.aside = append(changes.aside, e)
		}
	}
	changes.Entries = slices.DeleteFunc(d.entries, func(e Entry) bool { return e.incidental && !e.Replaces })
	return changes
}

// between returns how two states differ, with paths that index their outputs.
func between(root *shape.Node, before, after tfvalue.Value, olds, news *structpb.Value) []Entry {
	var d differ
	d.value(site{node: root, before: before, after: after, config: after, olds: olds, news: news, ofStates: true})
	return slices.DeleteFunc(d.entries, func(e Entry) bool { return e.incidental })
}

// site is one position, in every form that it has.
type site struct {
	node                  *shape.Node
	before, after, config tfvalue.Value
	olds, news            *structpb.Value
	// Siblings share the memory of these two, so an entry takes copies.
	path                prop.Path
	source              tfvalue.Path
	insideSet, computed bool
	// absent says that the program lacks a value that holds this one.
	absent bool
	// ofStates says that news are outputs too, so that every value is in them.
	ofStates bool
}

func (s site) entry(kind pulumirpc.PropertyDiff_Kind, incidental bool) Entry {
	return Entry{
		Path: slices.Clone(s.path), Kind: kind, source: slices.Clone(s.source), incidental: incidental,
		unprinted: !s.ofStates && (s.absent || s.computed), insideSet: s.insideSet,
		before: s.before, after: s.after, olds: s.olds, news: s.news,
	}
}

type differ struct{ entries []Entry }

func (d *differ) foundRequested() bool {
	return slices.ContainsFunc(d.entries, func(e Entry) bool { return !e.incidental })
}

func (d *differ) add(s site, kind pulumirpc.PropertyDiff_Kind) {
	incidental := s.computed || !tfvalue.Drifted(s.before, s.after)
	d.entries = append(d.entries, s.entry(kind, incidental))
}

func (d *differ) value(s site) {
	// SDKv2 plans a whole set as unknown for one unknown element, and the engine would then compare the
	// known ones by position.
	if s.after.IsUnknown() && s.config.Kind() == tfschema.Set && s.config.HasUnknown() && s.node != nil && len(s.node.Elem.Fields) == 0 {
		s.after = s.config
	}
	if s.before.Equal(s.after) {
		return
	}
	switch before, after := s.before.Concrete(), s.after.Concrete(); {
	case before.IsVacant() && (before.IsNull() || !after.IsVacant()):
		d.add(s, kindAdd)
	case after.IsVacant():
		d.add(s, kindDelete)
	case s.opaque():
		d.whole(s)
	default:
		d.inside(s)
	}
}

// opaque reports whether the change has no parts, or has some that no path may name.
func (s site) opaque() bool {
	before, after := s.before.Concrete(), s.after.Concrete()
	_, wasSecret := prop.Reveal(s.olds)
	_, isSecret := prop.Reveal(s.news)
	unspellable := func(key string) bool { return !prop.Spellable(key) }
	return wasSecret || isSecret || s.node != nil && s.node.Secret || before.Len() == 0 || kindShown(before) != kindShown(after) ||
		slices.ContainsFunc(before.Keys(), unspellable) || slices.ContainsFunc(after.Keys(), unspellable)
}

// kindShown is a value's kind as far as Pulumi shows it. A dynamic value can change its own.
func kindShown(v tfvalue.Value) tfschema.Kind {
	switch v.Kind() {
	case tfschema.Object:
		return tfschema.Map
	case tfschema.Tuple:
		return tfschema.List
	}
	return v.Kind()
}

// whole reports an opaque change as one update, which is incidental if all its parts are.
func (d *differ) whole(s site) {
	if before := s.before.Concrete(); before.Len() > 0 && kindShown(before) == kindShown(s.after.Concrete()) {
		var parts differ
		parts.inside(s)
		s.computed = s.computed || len(parts.entries) > 0 && !parts.foundRequested()
	}
	d.add(s, kindUpdate)
}

func (d *differ) inside(s site) {
	s.olds, s.news = prop.Plain(s.olds), prop.Plain(s.news)
	s.absent = s.absent || len(s.path) > 0 && prop.IsNull(s.news)
	if s.before.Kind() == tfschema.Dynamic {
		s.node, s.before, s.after, s.config = nil, s.before.Concrete(), s.after.Concrete(), s.config.Concrete()
	}
	s.path, s.source = slices.Grow(s.path, 1), slices.Grow(s.source, 1)
	count := len(d.entries)
	switch kind := s.before.Kind(); {
	case s.node != nil && s.node.Flatten:
		d.flattened(s)
	case kind == tfschema.Set:
		d.set(s)
	case kind == tfschema.Map || kind == tfschema.Object:
		d.keyed(s)
	default:
		d.list(s)
	}
	switch {
	case len(d.entries) > count || len(s.path) == 0:
	case s.node == nil && !s.after.HasUnknown() && bytes.Equal(s.before.JSON(), s.after.JSON()):
		d.entries = append(d.entries, s.entry(kindUpdate, true)) // only the type differs, which no program sees
	default:
		d.add(s, kindUpdate) // in a part that has no path
	}
}

// list compares by position, as a provider does. Inside a dynamic value no provider's paths are at stake, so
// there an element that comes or goes does not shift those after it.
func (d *differ) list(s site) {
	had, has := s.before.Len(), s.after.Len()
	if s.node == nil && had != has {
		same := tfvalue.Value.Equal
		if s.computed || s.ofStates {
			same = mayBecome // a provider plans a shifted element with unknown defaults
		}
		start := 0
		for start < min(had, has) && same(s.before.At(start), s.after.At(start)) {
			start++
		}
		for start < min(had, has) && same(s.before.At(had-1), s.after.At(has-1)) {
			had, has = had-1, has-1
		}
	}
	for i := range max(had, has) {
		d.element(s.at(i), i < had, i < has)
	}
}

// mayBecome reports whether a value differs from a planned one only where that is unknown.
func mayBecome(before, after tfvalue.Value) bool {
	before, after = before.Concrete(), after.Concrete()
	if after.IsUnknown() || !after.HasUnknown() {
		return after.IsUnknown() || before.Equal(after)
	}
	for i, part := range after.Elems() {
		if old, _ := before.Walk(tfvalue.Path{after.StepTo(i)}); !mayBecome(old, part) {
			return false
		}
	}
	return before.Len() <= after.Len()
}

func (d *differ) flattened(s site) {
	if s.before.Len() > 1 || s.after.Len() > 1 {
		return
	}
	only := s.at(0)
	only.path, only.olds, only.news = s.path, s.olds, s.news
	d.value(only)
}

func (d *differ) keyed(s site) {
	for i, key := range s.before.Keys() {
		if after, kept := s.after.Lookup(key); !kept || !after.Equal(s.before.At(i)) {
			d.element(s.under(key), true, kept)
		}
	}
	for _, key := range s.after.Keys() {
		if _, had := s.before.Lookup(key); !had {
			d.element(s.under(key), false, true)
		}
	}
}

// element compares what may be missing on one side. Coming or going is a change even for an empty one.
func (d *differ) element(s site, had, has bool) {
	switch {
	case s.node != nil && s.node.Hidden:
	case had && has:
		d.value(s)
	case has:
		s.before, s.olds = tfvalue.Null(), nil
		d.entries = append(d.entries, s.entry(kindAdd, s.computed))
	default:
		s.after, s.news = tfvalue.Null(), nil
		d.entries = append(d.entries, s.entry(kindDelete, s.computed))
	}
}

func (s site) at(i int) site {
	step := tfvalue.Step{Index: i, IsIndex: true}
	s.insideSet = s.insideSet || s.before.Kind() == tfschema.Set
	if s.node != nil {
		s.node = s.node.Child(i)
	}
	if !s.insideSet {
		s.source = append(s.source, step)
	}
	s.path, s.olds, s.news = append(s.path, step), prop.At(s.olds, i), prop.At(s.news, i)
	s.before, s.after, s.config = s.before.At(i), s.after.At(i), s.config.At(i)
	return s
}

func (s site) under(key string) site {
	name := key
	s.before, s.after, s.config = s.before.Get(key), s.after.Get(key), s.config.Get(key)
	if field := s.node.Attribute(key); field != nil {
		s.node, name = field, field.Name
		unset := s.config.IsNull() || field.Schema.IsBlock() && s.config.IsVacant()
		s.computed = s.computed || !s.ofStates && (!field.Input || field.Schema.Computed && unset)
	} else if s.node != nil {
		s.node = s.node.Elem
	}
	if !s.insideSet {
		s.source = append(s.source, tfvalue.Step{Key: key})
	}
	s.path, s.olds, s.news = append(s.path, tfvalue.Step{Key: name}), prop.Get(s.olds, name), prop.Get(s.news, name)
	return s
}
