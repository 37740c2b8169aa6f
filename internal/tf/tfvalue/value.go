// Package tfvalue holds Terraform values as plain immutable trees, and reads and writes them in the
// provider protocol's encodings.
//
// It stands where Terraform uses cty, which sorts and hashes a set again on every walk. Here a set is
// ordered once, when it is built, in the order that cty gives it.
//
// A value is null, unknown or present. Null and unknown have no type of their own: the schema has it.
// Any value may also be marked secret. Sets are where the three ideas meet. With ? for an unknown and
// * for the mark:
//
//	Set("b", "a", "b")    {"a", "b"}     equal elements become one
//	Set(?, "a", ?)        {"a", ?, ?}    two unknowns may turn out to differ, so both stay
//	Set("a", *"a")        {*"a"}         a mark takes no part in equality, and survives a merge
//
// So a set that holds an unknown may shrink at apply, and an element's position may change whenever any
// element does. Pair the elements of two sets by content, and never by position.
package tfvalue

import (
	"encoding/binary"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// Value is a Terraform value. The zero Value is null.
type Value struct {
	kind    tfschema.Kind
	unknown bool
	secret  bool
	truth   bool
	text    string // a string, a number's decimal form, or a dynamic value's type
	parts   *parts
}

type parts struct {
	keys  []string // sorted; only for maps and objects
	elems []Value
}

// Null returns the null value.
func Null() Value { return Value{} }

// Unknown returns a value that is not known until apply.
func Unknown() Value { return Value{unknown: true} }

// String returns s in Unicode's composed form, as Terraform holds every string.
func String(s string) Value {
	if !isASCII(s) {
		s = norm.NFC.String(s)
	}
	return Value{kind: tfschema.String, text: s}
}

// isASCII takes eight bytes at a time, where the library takes one.
func isASCII(s string) bool {
	var bits uint64
	for ; len(s) >= 8; s = s[8:] {
		bits |= binary.LittleEndian.Uint64([]byte(s[:8]))
	}
	for i := range len(s) {
		bits |= uint64(s[i])
	}
	return bits&0x8080808080808080 == 0
}

// Bool returns a boolean.
func Bool(b bool) Value { return Value{kind: tfschema.Bool, truth: b} }

// List returns a list. Like the other constructors, it keeps the slice that it is given.
func List(elems ...Value) Value { return Value{kind: tfschema.List, parts: &parts{elems: elems}} }

// Tuple returns a tuple.
func Tuple(elems ...Value) Value { return Value{kind: tfschema.Tuple, parts: &parts{elems: elems}} }

// Sequence returns a List, Set or Tuple, as kind says.
func Sequence(kind tfschema.Kind, elems []Value) Value {
	if kind == tfschema.Set {
		return Set(elems...)
	}
	return Value{kind: kind, parts: &parts{elems: elems}}
}

// Map returns a map.
func Map(entries map[string]Value) Value { return keyed(tfschema.Map, entries) }

// Object returns an object with exactly the given fields.
func Object(fields map[string]Value) Value { return keyed(tfschema.Object, fields) }

func keyed(kind tfschema.Kind, entries map[string]Value) Value {
	p := &parts{keys: make([]string, 0, len(entries)), elems: make([]Value, 0, len(entries))}
	for key := range entries {
		p.keys = append(p.keys, key)
	}
	slices.Sort(p.keys)
	for _, key := range p.keys {
		if !isComposed(key) {
			return keyed(kind, composeKeys(p.keys, entries))
		}
		p.elems = append(p.elems, entries[key])
	}
	return Value{kind: kind, parts: p}
}

func isComposed(s string) bool {
	return isASCII(s) || norm.NFC.IsNormalString(s)
}

func composeKeys(sortedKeys []string, entries map[string]Value) map[string]Value {
	composed := make(map[string]Value, len(entries))
	for _, key := range sortedKeys {
		composed[norm.NFC.String(key)] = entries[key]
	}
	return composed
}

// ObjectOf returns an object of the given type. The values are in the order of its Fields.
func ObjectOf(object *tfschema.Node, values []Value) Value {
	return Value{kind: tfschema.Object, parts: &parts{keys: object.FieldNames(), elems: values}}
}

// Kind returns the value's kind, which is None for a null or unknown value.
func (v Value) Kind() tfschema.Kind { return v.kind }

// IsNull reports whether v is null.
func (v Value) IsNull() bool { return v.kind == tfschema.None && !v.unknown }

// IsUnknown reports whether v itself is unknown. See also HasUnknown.
func (v Value) IsUnknown() bool { return v.unknown }

// IsPresent reports whether v is neither null nor unknown.
func (v Value) IsPresent() bool { return v.kind != tfschema.None }

// HasUnknown reports whether v or anything inside it is unknown.
func (v Value) HasUnknown() bool {
	return v.unknown || slices.ContainsFunc(v.Elems(), Value.HasUnknown)
}

// IsSecret reports whether v itself is marked secret. The mark takes no part in comparisons, and
// never reaches the provider.
func (v Value) IsSecret() bool { return v.secret }

// HasSecret reports whether v or anything inside it is marked secret.
func (v Value) HasSecret() bool { return v.secret || slices.ContainsFunc(v.Elems(), Value.HasSecret) }

// WithSecret returns v with its own mark set or cleared.
func (v Value) WithSecret(secret bool) Value {
	v.secret = secret
	return v
}

// Text returns a string's content, a number's decimal form, or a dynamic value's type as JSON.
func (v Value) Text() string { return v.text }

// True reports whether v is the boolean true.
func (v Value) True() bool { return v.truth }

// Elems returns what v holds: elements, or values in the order of Keys. Do not change the slice.
func (v Value) Elems() []Value {
	if v.parts == nil {
		return nil
	}
	return v.parts.elems
}

// Keys returns the sorted keys of a map or an object. Do not change the slice.
func (v Value) Keys() []string {
	if v.parts == nil {
		return nil
	}
	return v.parts.keys
}

// Len returns the number of Elems.
func (v Value) Len() int { return len(v.Elems()) }

// At returns the i-th of Elems. Past the end it is null; inside an unknown value it is unknown.
func (v Value) At(i int) Value {
	if elems := v.Elems(); i >= 0 && i < len(elems) {
		return elems[i]
	}
	return Value{unknown: v.unknown}
}

// Lookup returns an entry of a map or a field of an object.
func (v Value) Lookup(key string) (Value, bool) {
	if i, ok := slices.BinarySearch(v.Keys(), key); ok {
		return v.parts.elems[i], true
	}
	return Value{unknown: v.unknown}, false
}

// Get is Lookup for callers to whom a missing key is null.
func (v Value) Get(key string) Value {
	found, _ := v.Lookup(key)
	return found
}

// Concrete returns the value inside a dynamic one, and any other value as it is.
func (v Value) Concrete() Value {
	if v.kind != tfschema.Dynamic {
		return v
	}
	inner := v.parts.elems[0]
	return inner.WithSecret(inner.secret || v.secret)
}

// Equal reports whether two values are the same. Two unknowns are.
func (v Value) Equal(other Value) bool {
	if v.kind != other.kind || v.unknown != other.unknown || v.truth != other.truth || v.text != other.text {
		return false
	}
	return v.parts == other.parts ||
		slices.Equal(v.Keys(), other.Keys()) && slices.EqualFunc(v.Elems(), other.Elems(), Value.Equal)
}
