package normalize

import (
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Value is a Terraform value, in Terraform's names. It is immutable, and the zero Value is null.
//
// No method panics: a part that is not there is null, and any part of an unknown value is unknown.
// Compare values with Equal, not with ==.
type Value tfvalue.Value

// Null returns the null value.
func Null() Value { return Value{} }

// Unknown returns a value that is not known until the apply.
func Unknown() Value { return Value(tfvalue.Unknown()) }

// String returns a string.
func String(s string) Value { return Value(tfvalue.String(s)) }

// Bool returns a boolean.
func Bool(b bool) Value { return Value(tfvalue.Bool(b)) }

// Number returns a number. Give one that a float64 would round as a String, which is converted.
func Number(f float64) Value { return Value(tfvalue.Float(f)) }

// List returns a list, which also stands for a set or a tuple.
func List(elems ...Value) Value {
	converted := make([]tfvalue.Value, len(elems))
	for i, elem := range elems {
		converted[i] = tfvalue.Value(elem)
	}
	return Value(tfvalue.List(converted...))
}

// Map returns a map, which also stands for an object or a block.
func Map(entries map[string]Value) Value {
	converted := make(map[string]tfvalue.Value, len(entries))
	for key, entry := range entries {
		converted[key] = tfvalue.Value(entry)
	}
	return Value(tfvalue.Map(converted))
}

// IsNull reports whether v is null.
func (v Value) IsNull() bool { return v.plain().IsNull() }

// IsUnknown reports whether v itself is unknown.
func (v Value) IsUnknown() bool { return v.plain().IsUnknown() }

// HasUnknown reports whether v or anything inside it is unknown.
func (v Value) HasUnknown() bool { return v.plain().HasUnknown() }

// IsList reports whether v is a list, a set or a tuple.
func (v Value) IsList() bool {
	kind := v.plain().Kind()
	return kind == tfschema.List || kind == tfschema.Set || kind == tfschema.Tuple
}

// IsMap reports whether v is a map or an object.
func (v Value) IsMap() bool {
	kind := v.plain().Kind()
	return kind == tfschema.Map || kind == tfschema.Object
}

// Text returns a string, or a number's exact decimal form. It is "" for any other value.
func (v Value) Text() string { return v.plain().Text() }

// True reports whether v is the boolean true.
func (v Value) True() bool { return v.plain().True() }

// Len returns the number of a list's elements, or of a map's entries.
func (v Value) Len() int { return v.plain().Len() }

// Keys returns a map's keys, sorted.
func (v Value) Keys() []string { return append([]string(nil), v.plain().Keys()...) }

// At returns the i-th element of a list, or the entry of a map's i-th key.
func (v Value) At(i int) Value { return v.part(v.plain().At(i)) }

// Get returns an entry of a map.
func (v Value) Get(key string) Value { return v.part(v.plain().Get(composed(key))) }

// With returns a map with one entry set. An unknown value stays as it is, and any other value that is
// no map counts as an empty one.
func (v Value) With(key string, entry Value) Value {
	switch {
	case v.IsUnknown():
		return v
	case !v.IsMap():
		v = Null()
	}
	return Value(v.replacedBy(v.plain().With(key, v.Get(key).replacedBy(tfvalue.Value(entry)))))
}

// Without returns a map that lacks one key.
func (v Value) Without(key string) Value {
	return Value(v.replacedBy(v.plain().Without(composed(key))))
}

// MapElems returns a list or a map with each part replaced by what change returns for it. The
// position is that of At.
func (v Value) MapElems(change func(i int, elem Value) Value) Value {
	return Value(v.replacedBy(v.plain().MapElems(func(i int, elem tfvalue.Value) tfvalue.Value {
		return Value(elem).replacedBy(tfvalue.Value(change(i, v.part(elem))))
	})))
}

// Equal reports whether two values hold the same. Two unknowns do, and a set equals a List of its
// elements in any order. A null entry is not a missing one.
func (v Value) Equal(other Value) bool {
	a, b := v.plain(), other.plain()
	switch {
	case v.IsList() && other.IsList():
		if a.Kind() == tfschema.Set || b.Kind() == tfschema.Set {
			return holdsAll(v, other) && holdsAll(other, v)
		}
	case !v.IsMap() || !other.IsMap():
		return a.Equal(b)
	}
	for i := range a.Len() {
		if a.StepTo(i) != b.StepTo(i) || !v.At(i).Equal(other.At(i)) {
			return false
		}
	}
	return a.Len() == b.Len()
}

func holdsAll(list, of Value) bool {
	for i := range of.Len() {
		found := false
		for j := 0; j < list.Len() && !found; j++ {
			found = list.At((i + j) % list.Len()).Equal(of.At(i)) // from the likeliest position on
		}
		if !found {
			return false
		}
	}
	return true
}
