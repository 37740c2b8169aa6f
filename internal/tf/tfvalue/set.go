package tfvalue

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// Set returns a set of the given elements, reordering the slice. Equal elements become one, unless
// they hold an unknown. The order is Terraform's, because its rules pair elements first come, first
// served.
func Set(elems ...Value) Value {
	if len(elems) > 1 {
		elems = orderAndMerge(elems)
	}
	return Value{kind: tfschema.Set, parts: &parts{elems: elems}}
}

type setEntry struct {
	key   string
	value Value
}

func orderAndMerge(elems []Value) []Value {
	entries := make([]setEntry, len(elems))
	var scratch []byte
	for i, elem := range elems {
		entries[i] = setEntry{elem.text, elem}
		if elem.parts != nil || elem.kind == tfschema.Bool {
			scratch = elem.appendKey(scratch[:0])
			entries[i].key = string(scratch)
		}
	}
	slices.SortFunc(entries, compareEntries)
	elems = elems[:0]
	for i, entry := range entries {
		if i > 0 && compareEntries(entries[i-1], entry) == 0 && !entry.value.HasUnknown() {
			elems[len(elems)-1] = mergeSecrets(elems[len(elems)-1], entry.value)
		} else {
			elems = append(elems, entry.value)
		}
	}
	return elems
}

func compareEntries(a, b setEntry) int {
	if order := cmp.Compare(a.value.rank(), b.value.rank()); order != 0 {
		return order
	}
	if a.value.kind != tfschema.Number {
		return strings.Compare(a.key, b.key)
	}
	x, _ := strconv.ParseFloat(a.key, 64)
	y, _ := strconv.ParseFloat(b.key, 64)
	if x != y {
		return cmp.Compare(x, y)
	}
	return a.value.bigFloat().Cmp(b.value.bigFloat())
}

// rank puts known values first, then unknown ones, then null.
func (v Value) rank() int {
	switch {
	case v.unknown:
		return 1
	case v.IsNull():
		return 2
	}
	return 0
}

func mergeSecrets(a, b Value) Value {
	if !b.HasSecret() {
		return a
	}
	return a.WithSecret(a.secret || b.secret).MapElems(func(i int, elem Value) Value {
		return mergeSecrets(elem, b.At(i))
	})
}

// Key returns text that two values of one type share exactly when they are Equal. It holds their
// content, secrets included.
func (v Value) Key() string { return string(v.appendKey(nil)) }

// appendKey uses the punctuation that gives cty's order of composite elements.
func (v Value) appendKey(b []byte) []byte {
	brackets := "<>"
	switch v.kind {
	case tfschema.None:
		if v.unknown {
			return append(b, '?')
		}
		return append(b, '~')
	case tfschema.Bool:
		if v.truth {
			return append(b, 'T')
		}
		return append(b, 'F')
	case tfschema.String:
		return strconv.AppendQuote(b, v.text)
	case tfschema.Number:
		return appendNumberKey(b, v.text)
	case tfschema.Dynamic:
		return append(v.At(0).appendKey(b), v.text...)
	case tfschema.Map:
		brackets = "{}"
	case tfschema.List, tfschema.Set:
		brackets = "[]"
	}
	b = append(b, brackets[0])
	for i, elem := range v.parts.elems {
		if v.kind == tfschema.Map {
			b = append(strconv.AppendQuote(b, v.parts.keys[i]), ':')
		}
		b = append(elem.appendKey(b), ';')
	}
	return append(b, brackets[1])
}

// appendNumberKey starts with the ten significant digits that cty orders by.
func appendNumberKey(b []byte, text string) []byte {
	const digits = 10
	if len(text) > digits || strings.Contains(text, "0.0000") {
		f, _ := strconv.ParseFloat(text, 64) // an infinity orders well enough
		b = append(strconv.AppendFloat(b, f, 'g', digits, 64), ";="...)
	}
	return append(b, text...)
}
