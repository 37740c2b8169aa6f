// Package replacement holds two judgements that Terraform never has to make, because it sees the
// program: which inputs a replacement changes, and whether an old object is also the new one.
//
// Both are pure functions of values, and both lean one way. Keeping an object wrongly fails loudly,
// and deleting it wrongly loses data.
package replacement

import (
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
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
	// unique are the IDs that no program would spell out for itself.
	unique map[string]bool
	texts  phrases
}

// Add takes in one more object.
func (e *Evidence) Add(r Replaced) {
	if e.kept == nil {
		e.kept, e.changed, e.unique = map[string]bool{}, map[string]tfvalue.Value{}, map[string]bool{}
	}
	before, after := setOf(r.Before), setOf(r.After)
	for text := range after {
		if before[text] || r.Before.IsNull() {
			e.keep(text)
		}
	}
	e.compare(r.Before, r.After)
	switch {
	case r.ID == "":
	case r.ID == r.NewID:
		e.keep(r.ID)
	default:
		if _, isOutput := e.changed[r.ID]; !isOutput {
			e.change(r.ID, tfvalue.Unknown())
		}
		e.unique[r.ID] = e.isUnique(r.ID, setOf(r.Inputs))
	}
}

func (e *Evidence) keep(text string) {
	e.kept[text] = true
	e.texts.add(text)
}

func (e *Evidence) change(text string, next tfvalue.Value) {
	if earlier, twice := e.changed[text]; twice && !earlier.Equal(next) || textOf(next) == "" {
		next = tfvalue.Unknown()
	}
	e.changed[text] = next
	e.texts.add(text)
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

// isUnique tells an ID such as "vpc-0a1b" or "ann@shop", where ann changes, from one that a program could
// have put together from what stays: "shop", "arn:aws:s3:::shop" or "443".
func (e *Evidence) isUnique(id string, configured map[string]bool) bool {
	const longestPort = 5
	if configured[id] || len(id) <= longestPort && strings.Trim(id, digits) == "" {
		return false
	}
	for text := range configured {
		if _, changes := e.changed[text]; changes && !e.kept[text] && !isWeak(text) && holdsWords(id, text) {
			return true
		}
	}
	words := strings.FieldsFunc(id, func(r rune) bool { return !isWordPart(r) })
	return len(words) > 0 && slices.ContainsFunc([]string{words[0], words[len(words)-1]}, func(word string) bool {
		for text := range configured {
			if holdsWords(text, word) {
				return false
			}
		}
		return strings.ContainsAny(word, digits)
	})
}

const digits = "0123456789"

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
