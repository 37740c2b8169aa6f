// Package secrecy carries secrecy from inputs to outputs, and keeps secrets out of messages.
package secrecy

import (
	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// marks records where a value is secret.
type marks struct {
	whole bool
	parts map[tfvalue.Step]*marks
	// anyElement is the union over a sequence's elements. A set's elements have no position to pair
	// them by, so what is secret in one is secret in all.
	anyElement *marks
}

func (m *marks) add(v tfvalue.Value) *marks {
	if !v.HasSecret() {
		return m
	}
	if m == nil {
		m = &marks{parts: map[tfvalue.Step]*marks{}}
	}
	v = v.Concrete()
	if m.whole = m.whole || v.IsSecret(); m.whole {
		return m
	}
	for i, elem := range v.Elems() {
		step := v.StepTo(i)
		m.parts[step] = m.parts[step].add(elem)
		if step.IsIndex {
			m.anyElement = m.anyElement.add(elem)
		}
	}
	return m
}

func (m *marks) apply(v tfvalue.Value) tfvalue.Value {
	switch {
	case m == nil:
		return v
	case m.whole || v.IsUnknown():
		return v.WithSecret(true)
	}
	return v.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value {
		switch v.Kind() {
		case tfschema.Dynamic:
			return m.apply(elem)
		case tfschema.Set:
			return m.anyElement.apply(elem)
		default:
			return m.parts[v.StepTo(i)].apply(elem)
		}
	})
}

// Copy returns to, marked secret wherever from is. The two need not have one schema.
func Copy(from, to tfvalue.Value) tfvalue.Value { return (*marks)(nil).add(from).apply(to) }

// Inherit returns next with the marks of prior, but for the values that config gives. One that outlives
// its place in the program stays secret; one that the program now gives in the clear does not.
func Inherit(prior, config, next tfvalue.Value) tfvalue.Value {
	switch {
	case !prior.HasSecret():
		return next
	case config.IsNull():
		return Copy(prior, next)
	case next.Kind() != tfschema.Object && next.Kind() != tfschema.List && next.Kind() != tfschema.Map:
		return inheritByContent(prior, config, next)
	}
	return next.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value {
		step := tfvalue.Path{next.StepTo(i)}
		before, _ := prior.Walk(step)
		configured, _ := config.Walk(step)
		return Inherit(before.WithSecret(before.IsSecret() || prior.IsSecret()), configured, elem)
	})
}

// inheritByContent is for what has no parts to pair. The program's value need not be the one that is
// stored: a provider can suppress a change, or compute part of a set's element.
func inheritByContent(prior, config, next tfvalue.Value) tfvalue.Value {
	kept := map[string]bool{}
	Each(nil, prior, func(text string) { kept[text] = true })
	Each(nil, config.WithSecret(true), func(text string) { delete(kept, text) })
	var mark func(int, tfvalue.Value) tfvalue.Value
	mark = func(_ int, v tfvalue.Value) tfvalue.Value {
		return v.WithSecret(v.IsSecret() || kept[v.Text()]).MapElems(mark)
	}
	return mark(0, next)
}

// Follow returns to, marked secret wherever it holds the text of a secret of from.
func Follow(from, to tfvalue.Value) tfvalue.Value {
	var texts Texts
	Each(nil, from, texts.AddEncodings)
	return texts.Spread(to)
}

// Unmarked returns v with no marks at any depth.
func Unmarked(v tfvalue.Value) tfvalue.Value {
	return v.WithSecret(false).MapElems(func(_ int, elem tfvalue.Value) tfvalue.Value { return Unmarked(elem) })
}
