package cross

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

const generatedText = "(generated)"

// A shorter generated string could be part of another by chance.
const shortestGenerated = 6

// lensFor returns the lens that hides what is particular to one side's backend: its variables, and the
// generated strings wherever they turn up again, as an ID does in a reference.
func lensFor(side, other *trace.Case, generated []string) lens {
	spellings := generatedStrings(side, generated)
	// One that both sides have, such as an ID that is a name, must still be compared where it recurs.
	for text := range generatedStrings(other, generated) {
		delete(spellings, text)
	}
	for name, text := range side.Vars {
		if text != "" && text != other.Vars[name] {
			spellings[text] = "${var." + name + "}"
		}
	}
	l := lens{generated: generated}
	if len(spellings) > 0 {
		var pairs []string
		longestFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) }
		for _, text := range slices.SortedFunc(maps.Keys(spellings), longestFirst) {
			pairs = append(pairs, text, spellings[text])
		}
		l.respell = strings.NewReplacer(pairs...)
	}
	return l
}

func generatedStrings(side *trace.Case, generated []string) map[string]string {
	found := map[string]string{}
	if len(generated) > 0 {
		for _, step := range side.Steps {
			for _, phase := range []*trace.Phase{step.Plan, step.Apply} {
				collectGenerated(phase, generated, found)
			}
		}
	}
	return found
}

func collectGenerated(phase *trace.Phase, generated []string, into map[string]string) {
	if phase == nil {
		return
	}
	for _, r := range phase.Resources {
		for _, call := range slices.Concat(r.Of(trace.Apply), r.Of(trace.Read)) {
			for path, v := range cty.DeepValues(call.State.Value()) {
				if len(path) == 0 || !v.IsKnown() || v.IsNull() || v.Type() != cty.String {
					continue
				}
				last, _ := path[len(path)-1].(cty.GetAttrStep)
				if slices.Contains(generated, last.Name) && len(v.AsString()) >= shortestGenerated {
					into[v.AsString()] = generatedText
				}
			}
		}
	}
}
