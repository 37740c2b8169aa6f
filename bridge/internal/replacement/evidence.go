// Package replacement holds two judgements that Terraform never has to make, because it sees the
// program: which inputs a replacement changes, and whether an old object is also the new one.
//
// Both are pure functions of values, and both lean one way. Keeping an object wrongly fails loudly,
// and deleting it wrongly loses data.
package replacement

import (
	"maps"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Replaced is an object that is being replaced. Its values are spelled as a program sees them.
type Replaced struct {
	// ID, Inputs and Before are the old object's. They are empty if the engine never showed it.
	ID             string
	Inputs, Before tfvalue.Value
	// After is the plan for the new object, and NewID its ID if the plan knows it.
	After tfvalue.Value
	NewID string
}

// Evidence says which values of some replaced objects change and which stay. One text can do both: a
// name that stays is often also the ID, which is unknown until the new object exists.
//
// The zero Evidence is empty. It holds secrets, and is not safe for concurrent use.
type Evidence struct {
	kept map[string]bool
	// changed has the new value of each text that changes, which may be unknown.
	changed map[string]tfvalue.Value
	ids     map[string]idKind
	// texts has all of them, to search by. The folded ones are in lower case.
	texts, keptTexts, keptFolded, changedFolded phrases
}

// idKind says how likely a program is to spell out an ID for itself, rather than refer to it.
type idKind uint8

const (
	// ordinary IDs can be put together from what stays: "shop", "arn:aws:s3:::shop", "443".
	ordinary idKind = iota
	// composed IDs hold an input that changes: "ann@shop".
	composed
	// generated IDs begin or end with something that the provider made up: "vpc-0a1b".
	generated
)

// Add takes in one more object.
func (e *Evidence) Add(r Replaced) {
	if e.kept == nil {
		e.kept, e.changed, e.ids = map[string]bool{}, map[string]tfvalue.Value{}, map[string]idKind{}
	}
	before, after := setOf(r.Before), setOf(r.After)
	for text := range after {
		if before[text] || r.Before.IsNull() {
			e.keep(text)
		}
	}
	e.compare(r.Before, r.After)
	switch r.ID {
	case "":
	case r.NewID:
		e.keep(r.ID)
	default:
		if _, isOutput := e.changed[r.ID]; !isOutput {
			e.change(r.ID, tfvalue.Unknown())
		}
		e.ids[r.ID] = e.kindOfID(r.ID, slices.Collect(maps.Keys(setOf(r.Inputs))))
	}
}

func (e *Evidence) keep(text string) {
	e.kept[text] = true
	e.texts.add(text)
	e.keptTexts.add(text)
	e.keptFolded.add(strings.ToLower(text))
}

func (e *Evidence) change(text string, next tfvalue.Value) {
	if earlier, twice := e.changed[text]; twice && !earlier.Equal(next) || textOf(next) == "" {
		next = tfvalue.Unknown()
	}
	e.changed[text] = next
	e.texts.add(text)
	e.changedFolded.add(strings.ToLower(text))
}

func (e *Evidence) compare(before, after tfvalue.Value) {
	if text := textOf(before); text != "" && text != textOf(after) {
		e.change(text, after)
	}
	for i, elem := range before.Elems() {
		next, _ := after.Walk(tfvalue.Path{before.StepTo(i)})
		e.compare(elem, next)
	}
}

func (e *Evidence) kindOfID(id string, configured []string) idKind {
	const digits, longestPort = "0123456789", 5
	words := strings.FieldsFunc(id, func(r rune) bool { return !isWordPart(r) })
	madeUp := func(word string) bool {
		return strings.ContainsAny(word, digits) && !slices.ContainsFunc(configured, func(text string) bool { return HoldsWords(text, word) })
	}
	changesInside := func(text string) bool {
		_, changes := e.changed[text]
		return changes && !e.kept[text] && !isWeak(text) && HoldsWords(id, text)
	}
	switch {
	case len(words) == 0 || slices.Contains(configured, id) || len(id) <= longestPort && strings.Trim(id, digits) == "":
		return ordinary
	case madeUp(words[0]) || madeUp(words[len(words)-1]):
		return generated
	case slices.ContainsFunc(configured, changesInside):
		return composed
	}
	return ordinary
}

// textOf returns a primitive as it reads inside a text, and "" for any other value.
func textOf(v tfvalue.Value) string {
	if text, ok := v.AsPrimitive(tfschema.String); ok {
		return text.Text()
	}
	return ""
}

func setOf(v tfvalue.Value) map[string]bool {
	set := map[string]bool{}
	for _, text := range appendTexts(nil, v, false) {
		set[text] = true
	}
	return set
}

// appendTexts adds v's primitives, and the keys that a program chose. Those of an object are the schema's,
// unless the object is inside a dynamic value.
func appendTexts(texts []string, v tfvalue.Value, dynamic bool) []string {
	if text := textOf(v); text != "" {
		return append(texts, text)
	}
	if dynamic || v.Kind() == tfschema.Map {
		texts = append(texts, v.Keys()...)
	}
	for _, elem := range v.Elems() {
		texts = appendTexts(texts, elem, dynamic || v.Kind() == tfschema.Dynamic)
	}
	return texts
}
