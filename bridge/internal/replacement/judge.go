package replacement

import (
	"math"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Forecast is what becomes of one input that refers to a replaced object.
type Forecast struct {
	// Readings are the least that can happen: the input changes at least as one of them has it. There is
	// always one, which is the old input if that may stay as it is.
	Readings []tfvalue.Value
	// Feared is the most that can happen.
	Feared tfvalue.Value
	// Explained is false if nothing in the input shows why it refers to the objects. The program then
	// derives it from one of their values, as a hash would be, or from an object that is not in evidence.
	Explained bool
}

// Each reading costs a plan.
const mostReadings = 16

// Judge forecasts an input from its old value. The engine says that the input refers to a replaced object,
// but not where in the input, or to which value. So a match may be chance, unless nothing else explains it.
//
// Say that a grant's user changes from "ann" to "bob", its vhost stays "shop", and its ID is "g-17":
//
//	"queue-shop"              stays
//	"home/ann"                becomes "home/bob"
//	{in: "shop", by: "ann"}   may stay: the vhost explains the reference, so "ann" may be the program's own
//	{of: "ann", by: "ann"}    has two readings, with "bob" in one field or the other
//	{in: "shop", by: "g-17"}  changes, since no program spells out such an ID
//	"5f4dcc3b"                is not explained
func (e *Evidence) Judge(input tfvalue.Value) Forecast {
	texts := appendTexts(nil, input, false)
	var places []int
	strong := len(texts) == 1
	feared := e.rewrite(input, func(place int, text string) bool {
		places, strong = append(places, place), strong || !isWeak(text)
		return true
	})
	places = slices.Compact(places)
	holdsKept, disguised := e.otherExplanations(texts)
	if disguised || !holdsKept && len(places) == 0 {
		feared = tfvalue.Unknown().WithSecret(input.HasSecret())
	}
	f := Forecast{Feared: feared, Explained: holdsKept || disguised || len(places) > 0}

	byID := e.rewrite(input, func(_ int, text string) bool {
		return !e.kept[text] && (e.ids[text] == generated || e.ids[text] == composed && len(texts) == 1)
	})
	if holdsKept || disguised || !strong || len(places) == 0 || len(places) > mostReadings {
		f.Readings = []tfvalue.Value{byID}
		return f
	}
	for _, only := range places {
		f.Readings = append(f.Readings, e.rewrite(input, func(place int, text string) bool {
			return place == only || e.ids[text] == generated
		}))
	}
	return f
}

// isWeak reports whether a text is so common that two blocks share it by chance.
func isWeak(text string) bool { return len(text) == 1 || text == "true" || text == "false" }

// otherExplanations looks for a kept value, and for a changed one that rewrite does not see. It looks
// loosely, as finding either keeps the object: in any letter case, and inside words.
func (e *Evidence) otherExplanations(texts []string) (holdsKept, disguised bool) {
	var rest strings.Builder
	for _, text := range texts {
		rest.WriteString(e.texts.replace(text, func(string) string { return "\x00" }))
		rest.WriteByte(0)
	}
	const shortestInsideWord = 3
	folded := strings.ToLower(rest.String())
	holdsKept = e.kept[""] || e.keptTexts.in(strings.Join(texts, "\x00"), math.MaxInt) || e.keptFolded.in(folded, shortestInsideWord)
	return holdsKept, e.changedFolded.in(folded, shortestInsideWord)
}

// rewrite gives the changed texts that count their new values. A provider may find that a new value means
// the same, or needs no replacement, which it could not tell of an unknown one. A place is the number of a
// primitive in the input.
func (e *Evidence) rewrite(input tfvalue.Value, counts func(place int, text string) bool) tfvalue.Value {
	place := 0
	var visit func(int, tfvalue.Value) tfvalue.Value
	visit = func(_ int, v tfvalue.Value) tfvalue.Value {
		if textOf(v) == "" {
			return v.MapElems(visit)
		}
		place++
		return e.rewritePrimitive(v, func(text string) bool { return counts(place, text) })
	}
	return visit(0, input)
}

func (e *Evidence) rewritePrimitive(v tfvalue.Value, counts func(text string) bool) tfvalue.Value {
	known, secret := true, v.IsSecret()
	text := e.texts.replace(textOf(v), func(phrase string) string {
		next, changes := e.changed[phrase]
		if !changes || !counts(phrase) {
			return phrase
		}
		known, secret = known && !next.IsUnknown(), secret || next.IsSecret()
		return textOf(next)
	})
	next, fits := tfvalue.String(text).AsPrimitive(v.Kind())
	switch {
	case known && text == textOf(v):
		return v
	case !known || !fits:
		next = tfvalue.Unknown()
	}
	return next.WithSecret(secret)
}
