package cross

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// value is a recorded value as it is compared. Two are the same if their texts are.
type value struct {
	// text is the whole value on one line, much as HCL would have it.
	text string
	// parts has the elements of a list, a map or an object. A set's are in its text only.
	parts map[tfvalue.Step]value
}

// lens says how to look at one side's values.
type lens struct {
	// generated names the attributes whose known values are not compared.
	generated []string
	// respell, unless nil, rewrites the strings that differ from one backend to the next.
	respell *strings.Replacer
	// emptyIsNull takes an empty collection or string for none.
	emptyIsNull bool
}

// texts returns a copy of some messages, respelled.
func (l lens) texts(messages []string) []string {
	messages = slices.Clone(messages)
	for i, message := range messages {
		if l.respell != nil {
			messages[i] = l.respell.Replace(message)
		}
	}
	return messages
}

func (l lens) look(v cty.Value, generated bool) value {
	v, marks := v.Unmark()
	switch t := v.Type(); {
	case !v.IsKnown():
		return value{text: "(unknown)"}
	case v.IsNull() || l.emptyIsNull && (v.RawEquals(cty.StringVal("")) || v.CanIterateElements() && v.LengthInt() == 0):
		return value{text: "null"}
	case generated:
		return value{text: generatedText}
	case t == cty.String && l.respell != nil:
		return value{text: strconv.Quote(l.respell.Replace(v.AsString()))}
	case t == cty.String:
		return value{text: strconv.Quote(v.AsString())}
	case t == cty.Number:
		return value{text: v.AsBigFloat().Text('f', -1)}
	case t == cty.Bool:
		return value{text: strconv.FormatBool(v.True())}
	}
	return l.lookInside(v, v.Type().IsSetType() || marks.Has(trace.Unordered))
}

func (l lens) lookInside(v cty.Value, unordered bool) value {
	keyed := v.Type().IsObjectType() || v.Type().IsMapType()
	var texts []string
	parts := map[tfvalue.Step]value{}
	for key, elem := range v.Elements() {
		step, label := tfvalue.Path{}.Index(len(texts)), ""
		if keyed {
			step = tfvalue.Path{}.Key(key.AsString())
			label = prop.Path(step).String() + " = "
		}
		part := l.look(elem, keyed && slices.Contains(l.generated, step[0].Key))
		parts[step[0]], texts = part, append(texts, label+part.text)
	}
	if keyed {
		return value{"{" + strings.Join(texts, ", ") + "}", parts}
	}
	if unordered {
		slices.Sort(texts)
		parts = nil
	}
	return value{"[" + strings.Join(texts, ", ") + "]", parts}
}

// differences calls report for each smallest part in which two values differ.
func differences(path tfvalue.Path, a, b value, report func(path tfvalue.Path, a, b value)) {
	switch {
	case a.text == b.text:
	case len(a.parts) == 0 || len(b.parts) == 0 || a.text[0] != b.text[0]:
		report(path, a, b)
	default:
		for step, part := range a.parts {
			differences(append(slices.Clip(path), step), part, b.part(step), report)
		}
		for step, part := range b.parts {
			if _, inBoth := a.parts[step]; !inBoth {
				differences(append(slices.Clip(path), step), a.part(step), part, report)
			}
		}
	}
}

// holdsOnly reports whether other is nothing, and v is no more than a way to parts that are allowed.
func holdsOnly(path tfvalue.Path, v, other value, allowed func(tfvalue.Path) bool) bool {
	if len(v.parts) == 0 || !slices.Contains([]string{"null", "{}", "(absent)"}, other.text) {
		return false
	}
	leads := false
	for step, part := range v.parts {
		below := append(slices.Clip(path), step)
		if allowed(below) || holdsOnly(below, part, other, allowed) {
			leads = true
		} else if part.text != "null" && part.text != "[]" {
			return false
		}
	}
	return leads
}

func (v value) part(step tfvalue.Step) value {
	if part, ok := v.parts[step]; ok {
		return part
	}
	return value{text: "(absent)"}
}
