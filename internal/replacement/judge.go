package replacement

import (
	"strings"

	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// Forecast is what becomes of one input that refers to a replaced object.
type Forecast struct {
	// Sure is the input with the changes that are beyond doubt. Feared also has the doubtful ones.
	Sure, Feared tfvalue.Value
	// Explained is false if nothing in the input shows why it refers to the objects. The program then
	// derives it from one of their values, as a hash would be, or from an object that is not in evidence.
	Explained bool
}

// Judge forecasts an input from its old value. The engine says that the input refers to a replaced object,
// but not to which of its values.
//
// Say that a grant's user changes from "ann" to "bob", its vhost stays "shop", and its ID is "g-17":
//
//	"queue-shop"              stays
//	"home/ann"                surely becomes "home/bob"
//	{in: "shop", by: "ann"}   is doubtful: the vhost explains the reference, so "ann" may be the program's own
//	{in: "shop", by: "g-17"}  surely changes, since no program spells out such an ID
//	"5f4dcc3b"                is not explained
func (e *Evidence) Judge(input tfvalue.Value) Forecast {
	texts := appendTexts(nil, input, false)
	holdsKept := e.holdsKept(texts)
	sure := e.rewrite(input, func(text string) bool {
		return !e.kept[text] && (e.unique[text] || !holdsKept && (len(texts) == 1 || !isWeak(text)))
	})
	if !holdsKept && sure.Equal(input) {
		return Forecast{Sure: input, Feared: tfvalue.Unknown().WithSecret(input.HasSecret())}
	}
	return Forecast{Sure: sure, Feared: e.rewrite(input, func(string) bool { return true }), Explained: true}
}

// isWeak reports whether a text is so common that two blocks share it by chance.
func isWeak(text string) bool { return len(text) == 1 || text == "true" || text == "false" }

// holdsKept looks for kept values more loosely than rewrite does for changed ones, since finding one
// keeps the object. One that is long enough may be part of a word, and in another letter case.
func (e *Evidence) holdsKept(texts []string) bool {
	const shortestInsideWord = 3
	var unchanged strings.Builder
	for _, text := range texts {
		unchanged.WriteString(e.texts.replace(text, func(phrase string) string {
			if e.kept[phrase] {
				return phrase
			}
			return "\x00"
		}))
		unchanged.WriteByte(0)
	}
	all, folded := strings.Join(texts, "\x00"), strings.ToLower(unchanged.String())
	for kept := range e.kept {
		lower := strings.ToLower(kept)
		if holdsWords(all, kept) || holdsWords(folded, lower) || len(kept) >= shortestInsideWord && strings.Contains(folded, lower) {
			return true
		}
	}
	return false
}

// rewrite gives the changed texts that count their new values. A provider may find that the new value
// means the same, or needs no replacement, which it could not tell of an unknown one.
func (e *Evidence) rewrite(v tfvalue.Value, counts func(text string) bool) tfvalue.Value {
	old := textOf(v)
	if old == "" {
		return v.MapElems(func(_ int, elem tfvalue.Value) tfvalue.Value { return e.rewrite(elem, counts) })
	}
	known, secret := true, v.IsSecret()
	text := e.texts.replace(old, func(phrase string) string {
		next, changes := e.changed[phrase]
		if !changes || !counts(phrase) {
			return phrase
		}
		known, secret = known && !next.IsUnknown(), secret || next.IsSecret()
		return textOf(next)
	})
	next, fits := tfvalue.String(text).AsPrimitive(v.Kind())
	switch {
	case known && text == old:
		return v
	case !known || !fits || v.Kind() != tfschema.String && textOf(next) != text:
		next = tfvalue.Unknown()
	}
	return next.WithSecret(secret)
}
