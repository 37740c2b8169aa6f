package generated_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/crosstest/internal/cross"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	. "github.com/planbridge/planbridge/internal/fixture/casegen"
)

// checkDetailedDiffs holds each preview's detailed diff to Terraform's plan, by the rules of docs/operating.md.
func checkDetailedDiffs(c Case, result cross.Result) (found []cross.Difference) {
	for i, step := range result.Terraform.Steps[:result.Previews] {
		tf, pu := step.Plan.Resource(c.Address()), result.Pulumi.Steps[i].Plan.Resource(c.Address())
		if tf.Change != nil && pu.DiffResponse != nil && pu.Action == tf.Action {
			audit := audit{report: func(rule string, at position) {
				found = append(found, cross.Difference{
					Step: i + 1, Address: c.Address(), Where: "detailed diff: " + rule, Path: strings.Join(at.path, "/"),
					Terraform: fmt.Sprint(at.before, " => ", at.after),
					Pulumi:    fmt.Sprint(at.entries, " from ", at.stored, " to ", at.program),
				})
			}}
			audit.resource(spelled(c.RootAt(i), pu.Shape), tf, pu, strings.Contains(c.HCL(i), "ignore_changes"))
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

// entry is one entry of a detailed diff, with its path in Terraform's spelling.
type entry struct {
	path     []string
	kind     string // ADD, DELETE or UPDATE
	replaces bool
}

func entriesOf(root *Field, pu *trace.Resource) (entries []entry) {
	for text, change := range pu.DiffResponse.GetDetailedDiff() {
		var e entry
		e.kind, e.replaces = strings.CutSuffix(change.GetKind().String(), "_REPLACE")
		path, err := resource.ParsePropertyPath(text)
		if err != nil {
			path = resource.PropertyPath{text} // as the engine does
		}
		f := root
		for _, step := range path {
			for f != nil && f.Is.Any(Single) {
				e.path, f = append(e.path, "0"), f.Elem
			}
			key := fmt.Sprint(step)
			if f != nil {
				key = terraformKey(f, key)
				f = inside(f, key)
			}
			e.path = append(e.path, key)
		}
		entries = append(entries, e)
	}
	return entries
}

// position is one place in a resource: Terraform's two values, Pulumi's two, and the entries at or below it.
type position struct {
	field           *Field
	path            []string
	before, after   *tree
	stored, program *tree
	entries         []entry
}

func (p position) at(key string) position {
	path := append(slices.Clip(p.path), key)
	return position{
		inside(p.field, key), path, p.before.at(key), p.after.at(key), p.stored.at(key), p.program.at(key),
		slices.DeleteFunc(slices.Clone(p.entries), func(e entry) bool { return len(e.path) < len(path) || e.path[len(p.path)] != key }),
	}
}

// own returns the kind of the entry that names the position itself, or "".
func (p position) own() string {
	if len(p.entries) == 1 && len(p.entries[0].path) == len(p.path) {
		return p.entries[0].kind
	}
	return ""
}

type audit struct {
	report func(rule string, at position)
}

func (a audit) resource(root *Field, tf, pu *trace.Resource, ignores bool) {
	change := tf.Change.Change
	p := position{
		field: root, before: fromShown(change.Before, nil), after: fromShown(change.After, change.AfterUnknown),
		stored:  fromProperty(root, structpb.NewStructValue(pu.DiffRequest.GetOlds())),
		program: fromProperty(root, structpb.NewStructValue(pu.DiffRequest.GetNews())),
		entries: entriesOf(root, pu),
	}
	a.causes(p, change.ReplacePaths)
	switch {
	case tf.Action == trace.Update && p.before.String() == p.after.String():
		// Only secrecy changes, or a type that the JSON does not show.
	case tf.Action != trace.None && len(p.entries) == 0:
		a.report("a change has no entry", p)
	case !tf.Action.Replaces():
		a.value(p)
	case !ignores:
		// `show` has the new object. What a replacement is about is in Terraform's plan for the old one.
		p.after = fromCty(tf.Of(trace.Plan)[0].State.Value())
		a.value(p)
	}
}

func (a audit) causes(p position, replacePaths []any) {
	explained := map[int]bool{}
	for _, steps := range replacePaths {
		var cause []string
		for _, step := range steps.([]any) {
			cause = append(cause, fmt.Sprint(step))
		}
		marked := false
		for i, e := range p.entries {
			if n := min(len(cause), len(e.path)); e.replaces && slices.Equal(cause[:n], e.path[:n]) {
				explained[i], marked = true, true
			}
		}
		if !marked {
			a.report("a cause of the replacement is not marked", p.at(cause[0]))
		}
	}
	for i, e := range p.entries {
		if e.replaces && !explained[i] {
			a.report("what is marked does not force a replacement", p.at(e.path[0]))
		}
	}
}

func (a audit) value(p position) {
	// SDKv2 plans a set as unknown for one unknown element. The program says which the others are.
	if p.field != nil && p.field.Kind == Set && p.field.Elem.Kind != Object && p.after.String() == unknown && strings.Contains(p.program.String(), unknown) {
		p.after = &tree{leaf: p.program.leaf}
		for _, elem := range p.program.elems() {
			if strings.Contains(elem.String(), unknown) || !among(elem, p.after.elems()) {
				p.after.add(elem)
			}
		}
	}
	switch {
	case p.field == nil || p.field.Is.Any(WriteOnly):
	case len(p.entries) == 0:
		if programs := []*tree{p.program}; requested(p.field, p.before, programs) != requested(p.field, p.after, programs) {
			a.report("a change is missing", p)
		}
	case p.before.String() == p.after.String() && p.field.Kind != Dynamic && !mayHide(p.field):
		a.report("an entry names what does not change", p)
	case p.own() != "":
		a.whole(p)
	case p.field.Kind == Set && !p.field.Is.Any(Single):
		a.set(p)
	default:
		if p.field.Kind == Dynamic {
			p.before, p.after = withoutSharedEnd(p.before, p.after)
		}
		keys := slices.Concat(p.before.keys(), p.after.keys())
		for _, e := range p.entries {
			keys = append(keys, e.path[min(len(p.path), len(e.path)-1)])
		}
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			a.part(p, key)
		}
	}
}

// withoutSharedEnd drops the elements of two lists that have only shifted.
func withoutSharedEnd(before, after *tree) (_, _ *tree) {
	if before == nil || after == nil || before.leaf != "[" || after.leaf != "[" || len(before.parts) == len(after.parts) {
		return before, after
	}
	before, after = &tree{leaf: "[", parts: maps.Clone(before.parts)}, &tree{leaf: "[", parts: maps.Clone(after.parts)}
	start := 0
	for start < len(before.parts) && before.at(start).String() == after.at(start).String() {
		start++
	}
	for i, j := len(before.parts)-1, len(after.parts)-1; min(i, j) >= start && before.at(i).String() == after.at(j).String(); i, j = i-1, j-1 {
		delete(before.parts, fmt.Sprint(i))
		delete(after.parts, fmt.Sprint(j))
	}
	return before, after
}

// mayHide reports whether a field can change with no sign of it in the plan's JSON.
func mayHide(f *Field) bool {
	return f.Contains(func(f *Field) bool { return f.Kind == Dynamic || f.Is.Any(WriteOnly) })
}

func (a audit) part(p position, key string) {
	part, had, has := p.at(key), p.before.has(key), p.after.has(key)
	// What the program leaves to the provider is named only where it forces a replacement.
	if p.field.Is.Any(Computed) && p.program == nil && len(part.entries) == 0 {
		return
	}
	if had == has || p.field.Kind == Object {
		a.value(part)
	} else if want := map[bool]string{true: "ADD", false: "DELETE"}[has]; part.own() != want {
		a.report("an element that comes or goes is not named so", part)
	}
}

// whole checks an entry's kind, and that it does not stand for parts that could have been named.
func (a audit) whole(p position) {
	secret := p.stored != nil && p.stored.secret || p.program != nil && p.program.secret || p.field.Is.Any(Sensitive|Concealed)
	unspellable := slices.ContainsFunc(slices.Concat(p.before.keys(), p.after.keys()), func(key string) bool {
		return strings.HasSuffix(key, `\`) || key == ""
	})
	switch kind := p.own(); {
	case kind == "ADD" && p.before.isEmpty(), kind == "DELETE" && p.after.isEmpty():
	case p.field.Is.Any(Single) && len(p.before.keys()) == 1 && len(p.after.keys()) == 1 && !secret:
		only := p.at("0")
		only.path, only.entries = p.path, p.entries
		a.whole(only)
	case kind != "UPDATE" || (p.before == nil || p.after == nil) && !mayHide(p.field):
		a.report("an entry has the wrong kind", p)
	case len(p.before.keys()) == 0 || len(p.after.keys()) == 0 || p.before.leaf != p.after.leaf || p.field.Is.Any(Single):
	case secret || unspellable || p.before.String() == p.after.String():
	case p.field.Kind == Set && (!p.placeable() || requested(p.field, p.before, []*tree{p.program}) == requested(p.field, p.after, []*tree{p.program})):
	default:
		a.report("an entry is coarser than the change", p)
	}
}

// placeable reports whether a set's planned elements are the program's, and its prior ones those stored.
func (p position) placeable() bool {
	planned, program := p.after.elems(), p.program.elems()
	for _, v := range planned {
		if !among(v, p.before.elems()) && !slices.ContainsFunc(program, func(given *tree) bool { return agrees(p.field.Elem, given, v) }) {
			return false
		}
	}
	for _, given := range program {
		if !slices.ContainsFunc(planned, func(v *tree) bool { return agrees(p.field.Elem, given, v) }) {
			return false
		}
	}
	// Outputs from before an upgrade can have another shape.
	listed := p.stored == nil || p.stored.leaf == "["
	nested := p.field.Elem.Primitive() && slices.ContainsFunc(p.stored.elems(), func(v *tree) bool { return v != nil && v.leaf == "[" })
	return listed && !nested && len(p.stored.keys()) == len(p.before.keys()) && len(planned) <= len(program)
}

func among(v *tree, others []*tree) bool {
	return slices.ContainsFunc(others, func(other *tree) bool { return other.String() == v.String() })
}

// set checks that an element that goes has its position in the outputs, and one that comes its position
// in the program.
func (a audit) set(p position) {
	element, programs := p.field.Elem, p.program.elems()
	content := func(v *tree) string { return requested(element, v, programs) }
	lacks := func(set, v *tree) bool {
		return !slices.ContainsFunc(set.elems(), func(other *tree) bool { return content(other) == content(v) })
	}
	fresh := slices.DeleteFunc(p.after.elems(), func(v *tree) bool { return among(v, p.before.elems()) })
	// An upgrade of the state can put the elements in another order than the outputs have.
	inOrder, coming, going := sameContent(element, p.stored, p.before), 0, 0
	for i := range max(len(programs), len(p.stored.keys())) {
		at := p.at(fmt.Sprint(i))
		goes, comes := len(at.entries) > 0 && at.own() != "ADD", len(at.entries) > 0 && at.own() != "DELETE"
		matches := slices.DeleteFunc(slices.Clone(fresh), func(v *tree) bool { return !agrees(element, at.program, v) })
		switch {
		case goes && (!p.stored.has(fmt.Sprint(i)) || inOrder && among(at.before, p.after.elems())):
			a.report("an element that stays is shown as going", at)
		case !goes && inOrder && p.before.has(fmt.Sprint(i)) && lacks(p.after, at.before):
			a.report("an element that goes is missing", at)
		case comes && (i >= len(programs) || len(matches) == 0 && p.placeable()):
			a.report("an element is shown as coming from the wrong place", p)
		case goes && comes && inOrder && len(matches) == 1 && p.placeable() && !rewrites(element) && !at.before.isEmpty() && !matches[0].isEmpty():
			at.after = matches[0]
			a.value(at)
		}
		if comes {
			coming++
		}
		if goes {
			going++
		}
	}
	gone := slices.DeleteFunc(p.before.elems(), func(v *tree) bool { return !lacks(p.after, v) })
	if come := slices.DeleteFunc(slices.Clone(fresh), func(v *tree) bool { return !lacks(p.before, v) }); coming < len(come) || coming > len(fresh) || going < len(gone) {
		a.report("the number of elements that come or go is wrong", p)
	}
}

// rewrites reports whether a provider may plan another value than the program's, case aside.
func rewrites(f *Field) bool {
	return f.Contains(func(f *Field) bool { return f.Is.Any(Kept | Hashed) })
}

func sameContent(element *Field, stored, before *tree) bool {
	return slices.EqualFunc(stored.elems(), before.elems(), func(a, b *tree) bool {
		return requested(element, a, []*tree{nil}) == requested(element, b, []*tree{nil})
	})
}

// agrees reports whether a planned value has all that the program sets.
func agrees(f *Field, given, planned *tree) bool {
	if given.isEmpty() || given.leaf == `""` || given.leaf == unknown || planned.String() == unknown && strings.Contains(given.String(), unknown) {
		return true
	}
	if given.parts == nil {
		return given.String() == planned.String() || f.Is.Any(Lowered|Caseless) && strings.EqualFold(given.String(), planned.String())
	}
	return !slices.ContainsFunc(given.keys(), func(key string) bool {
		if f.Kind == Set {
			return !slices.ContainsFunc(planned.elems(), func(elem *tree) bool { return agrees(f.Elem, given.at(key), elem) })
		}
		return !agrees(inside(f, key), given.at(key), planned.at(key))
	})
}

// requested returns as text the part of a value that the program answers for: not what it leaves to the
// provider, and not whether nothing is spelled null or empty. In a set, any of its elements may be the one.
func requested(f *Field, v *tree, programs []*tree) string {
	if f == nil || v.isEmpty() || v.leaf == `""` || f.Is.Any(Computed) && (len(programs) == 0 || slices.ContainsFunc(programs, (*tree).isEmpty)) {
		return ""
	}
	var parts []string
	for _, key := range v.keys() {
		var below []*tree
		for _, program := range programs {
			if f.Kind == Set {
				below = append(below, program.elems()...)
			} else {
				below = append(below, program.at(key))
			}
		}
		switch part := requested(inside(f, key), v.at(key), below); {
		case f.Kind == Set:
			parts = append(parts, part)
		case part != "" || f.Kind != Object:
			parts = append(parts, key+": "+part)
		}
	}
	slices.Sort(parts)
	return fmt.Sprint(v.leaf, slices.Compact(parts))
}

func TestAWrongDetailedDiffIsCaught(t *testing.T) {
	c := Case{
		Name: "audited",
		Fields: []*Field{
			{Name: "name", Kind: String, Is: Optional | ForceNew},
			{Name: "port", Kind: Int, Is: Optional},
			{Name: "tag", Kind: Map, Is: Optional, Elem: &Field{Kind: String}},
			{Name: "zone", Kind: Set, Is: Optional, Elem: &Field{Kind: String}},
		},
		Steps: []Step{
			{Body: "name = 1\nport = 1\ntag = {a = 1, b = 1}\nzone = [\"a\", \"b\"]\n"},
			{Body: "name = 2\nport = 1\ntag = {a = 2, b = 1}\nzone = [\"c\", \"a\"]\n"},
		},
	}
	result := withSDK.run(t, []Case{c})[0]
	if len(result.Differences) > 0 {
		t.Fatal(result.Report())
	}
	response := result.Pulumi.Steps[1].Plan.Resource(c.Address()).DiffResponse
	right := response.GetDetailedDiff()
	for _, fault := range []struct {
		drop, add string
		kind      pulumirpc.PropertyDiff_Kind
		want      string
	}{
		{drop: "tag.a", want: "a change is missing"},
		{drop: "zones[1]", want: "an element that goes is missing"},
		{add: "port", kind: pulumirpc.PropertyDiff_UPDATE, want: "an entry names what does not change"},
		{add: "tag.a", kind: pulumirpc.PropertyDiff_ADD, want: "an entry has the wrong kind"},
		{add: "tag.a", kind: pulumirpc.PropertyDiff_UPDATE_REPLACE, want: "what is marked does not force a replacement"},
		{add: "name", kind: pulumirpc.PropertyDiff_UPDATE, want: "a cause of the replacement is not marked"},
		{drop: "tag.a", add: "tag", kind: pulumirpc.PropertyDiff_UPDATE, want: "an entry is coarser than the change"},
		{drop: "zones[0]", add: "zones[1]", kind: pulumirpc.PropertyDiff_UPDATE, want: "an element is shown as coming from the wrong place"},
	} {
		response.DetailedDiff = maps.Clone(right)
		if delete(response.DetailedDiff, fault.drop); fault.add != "" {
			response.DetailedDiff[fault.add] = &pulumirpc.PropertyDiff{Kind: fault.kind}
		}
		if found := checkDetailedDiffs(c, result); !strings.Contains(fmt.Sprint(found), fault.want) {
			t.Errorf("for %+v the check finds %v", fault, found)
		}
	}
}
