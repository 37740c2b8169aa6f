package diff

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

const (
	mostLines    = 20
	longestValue = 160
)

// Unprinted words the changes whose new values are not in the program, one on each line. The outputs are those
// of the plan, with their secrets marked, and are seldom needed. Mask gets every string, number and key.
func (c Changes) Unprinted(outputs func() *structpb.Value, mask func(string) string) []string {
	unprinted := withoutEchoes(c.aside, c.Entries)
	for _, e := range c.Entries {
		if e.unprinted {
			unprinted = append(unprinted, e)
		}
	}
	if len(unprinted) == 0 {
		return nil
	}
	// Beside the planned outputs, a set's elements have positions, and a new secret hides its keys.
	tree := bySource(unprinted)
	exact := between(c.root, tfvalue.Value(c.plan.Prior.Value), tfvalue.Value(c.plan.InPlace), c.olds, outputs())
	exact = slices.DeleteFunc(exact, func(e Entry) bool {
		// Only a stored value shows whether additionalSecretOutputs names a property.
		return !tree.hasOn(e.source) || len(e.Path) == 1 && prop.IsNull(e.olds)
	})
	var lines []string
	for _, e := range exact[:min(len(exact), mostLines)] {
		lines = append(lines, e.line(mask))
	}
	if len(exact) > mostLines {
		lines = append(lines, fmt.Sprintf("and %d more", len(exact)-mostLines))
	}
	return lines
}

// withoutEchoes drops the computed changes that only repeat a requested one, as a copy of all tags does.
func withoutEchoes(computed, requested []Entry) (left []Entry) {
	if len(computed) == 0 {
		return nil
	}
	gone, come := leaves{}, leaves{}
	for _, e := range requested {
		gone.add(e.before)
		come.add(e.after)
	}
	for _, e := range computed {
		if tfvalue.Drifted(e.before, e.after) && (!gone.explain(e.before) || !come.explain(e.after)) {
			left = append(left, e)
		}
	}
	return left
}

// leaves is a set of primitives, as text: a provider may turn a number into a string.
type leaves map[string]bool

func (l leaves) add(v tfvalue.Value) {
	if text, _ := v.AsPrimitive(tfschema.String); text.Kind() == tfschema.String {
		l[text.Text()] = true
	}
	for _, elem := range v.Elems() {
		l.add(elem)
	}
}

// explain reports whether a value is empty or holds one of the leaves. The provider may have added others.
func (l leaves) explain(v tfvalue.Value) bool {
	own := leaves{}
	if !v.IsEmpty() {
		own.add(v)
	}
	return len(own) == 0 || slices.ContainsFunc(slices.Collect(maps.Keys(own)), func(text string) bool { return l[text] })
}

func (e Entry) line(mask func(string) string) string {
	before, after := convert.Untyped(e.olds), convert.Untyped(e.news)
	show := func(v tfvalue.Value) string {
		// The engine makes some outputs secret by itself, which shows only in the old value.
		if before.HasSecret() || after.HasSecret() {
			return "[secret]"
		}
		text := []rune(worded(v, mask))
		if len(text) > longestValue {
			return string(text[:longestValue]) + "..."
		}
		return string(text)
	}
	switch e.Kind {
	case kindAdd:
		return fmt.Sprintf("+ %s: %s", e.Path, show(after))
	case kindDelete:
		return fmt.Sprintf("- %s: %s", e.Path, show(before))
	}
	return fmt.Sprintf("~ %s: %s => %s", e.Path, show(before), show(after))
}

// worded writes a value on one line, and leaves out an object's null fields.
func worded(v tfvalue.Value, mask func(string) string) string {
	var parts []string
	switch kind := v.Kind(); {
	case v.IsUnknown():
		return "[unknown]"
	case kind == tfschema.String:
		return strconv.Quote(mask(v.Text()))
	case kind == tfschema.Map || kind == tfschema.Object:
		for i, key := range v.Keys() {
			if !v.At(i).IsNull() {
				quoted := strconv.Quote(mask(key))
				parts = append(parts, quoted[1:len(quoted)-1]+": "+worded(v.At(i), mask))
			}
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case kind == tfschema.Tuple || kind == tfschema.List:
		for _, elem := range v.Elems() {
			parts = append(parts, worded(elem, mask))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case kind == tfschema.Number:
		return mask(v.Text())
	}
	return string(v.JSON())
}
