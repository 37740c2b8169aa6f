// Package limit refuses inputs too deep or too large to work on, before anything else walks them.
package limit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

// The limits of one top-level property.
const (
	// Depth counts lists, maps and objects inside each other.
	Depth = 200
	// Values counts the property's value and all inside it.
	Values = 1_000_000
	// Bytes counts strings and keys.
	Bytes = 128 << 20
)

// Inputs returns inputs with each property that is past a limit unknown, so that the rest can still be
// validated, and a problem for each.
func Inputs(inputs prop.Fields) (prop.Fields, []convert.Problem) {
	problems := exceeded(inputs)
	if len(problems) > 0 {
		inputs = maps.Clone(inputs)
	}
	for _, problem := range problems {
		inputs[problem.Path[0].Key] = prop.Unknown()
	}
	return inputs, problems
}

func exceeded(fields prop.Fields) []convert.Problem {
	var problems []convert.Problem
	for name, v := range fields {
		var m meter
		if reason := m.measure(v, 0); reason != "" {
			problems = append(problems, convert.Problem{Path: prop.Path{{Key: name}}, Reason: reason})
		}
	}
	slices.SortFunc(problems, func(a, b convert.Problem) int { return strings.Compare(a.Error(), b.Error()) })
	return problems
}

type meter struct{ values, bytes int }

// measure stops at the first limit that v is past, and returns the reason.
func (m *meter) measure(v *structpb.Value, depth int) string {
	v = prop.Plain(v)
	m.values++
	m.bytes += len(v.GetStringValue())
	switch {
	case depth > Depth:
		return fmt.Sprintf("the value is nested more than %d levels deep", Depth)
	case m.values > Values:
		return fmt.Sprintf("the value holds more than %d elements", Values)
	case m.bytes > Bytes:
		return fmt.Sprintf("the value holds more than %d MiB of text", Bytes>>20)
	}
	for _, elem := range v.GetListValue().GetValues() {
		if reason := m.measure(elem, depth+1); reason != "" {
			return reason
		}
	}
	for key, field := range v.GetStructValue().GetFields() {
		m.bytes += len(key)
		if reason := m.measure(field, depth+1); reason != "" {
			return reason
		}
	}
	return ""
}
