package tfvalue

import (
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// With returns a copy of a map or object with one entry set. A null value becomes a map.
func (v Value) With(key string, elem Value) Value {
	key = norm.NFC.String(key)
	keys, elems := v.Keys(), slices.Clone(v.Elems())
	if i, ok := slices.BinarySearch(keys, key); ok {
		elems[i] = elem
	} else {
		keys, elems = slices.Insert(slices.Clone(keys), i, key), slices.Insert(elems, i, elem)
	}
	kind := v.kind
	if kind != tfschema.Object {
		kind = tfschema.Map
	}
	return Value{kind: kind, secret: v.secret, parts: &parts{keys, elems}}
}

// Without returns a copy of a map or object that lacks one key.
func (v Value) Without(key string) Value {
	if i, ok := slices.BinarySearch(v.Keys(), key); ok {
		v.parts = &parts{slices.Delete(slices.Clone(v.Keys()), i, i+1), slices.Delete(slices.Clone(v.Elems()), i, i+1)}
	}
	return v
}

// MapElems returns v with each of its Elems replaced by what change returns for it. When nothing
// changes, nothing is copied.
func (v Value) MapElems(change func(i int, elem Value) Value) Value {
	var changed []Value
	for i, elem := range v.Elems() {
		next := change(i, elem)
		if next == elem {
			continue
		}
		if changed == nil {
			changed = slices.Clone(v.parts.elems)
		}
		changed[i] = next
	}
	switch {
	case changed == nil:
	case v.kind == tfschema.Set:
		v.parts = Set(changed...).parts
	default:
		v.parts = &parts{v.parts.keys, changed}
	}
	return v
}
