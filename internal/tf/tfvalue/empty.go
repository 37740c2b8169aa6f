package tfvalue

import "github.com/planbridge/planbridge/internal/tf/tfschema"

// IsVacant reports whether v is null, or a list, set or map with nothing in it.
func (v Value) IsVacant() bool {
	return v.IsNull() || v.Len() == 0 && (v.kind == tfschema.List || v.kind == tfschema.Set || v.kind == tfschema.Map)
}

// IsEmpty reports whether v is vacant or the empty string. SDKv2 turns these into each other as it pleases.
func (v Value) IsEmpty() bool { return v.IsVacant() || v.kind == tfschema.String && v.text == "" }

// Drifted reports whether two values differ in more than how they spell what is empty.
func Drifted(before, after Value) bool {
	return !before.Equal(after) && !emptyAsNull(before).Equal(emptyAsNull(after))
}

func emptyAsNull(v Value) Value {
	if v.IsEmpty() {
		return Null()
	}
	return v.MapElems(func(_ int, elem Value) Value { return emptyAsNull(elem) })
}

// FilledFrom returns an object with each of its empty fields taken from another of the same type.
func (v Value) FilledFrom(other Value) Value {
	return v.MapElems(func(i int, own Value) Value {
		if given := other.At(i); own.IsEmpty() && !given.IsNull() {
			return given
		}
		return own
	})
}

// WithoutUnknowns returns v with null for every unknown, so that it can be stored.
func (v Value) WithoutUnknowns() Value {
	if v.unknown {
		return Null()
	}
	return v.MapElems(func(_ int, elem Value) Value { return elem.WithoutUnknowns() })
}

// UnknownBlock stands for one block that is unknown as a whole. HCL cannot write that, so providers
// expect a known block with unknown content.
func UnknownBlock(object *tfschema.Node) Value {
	values := make([]Value, len(object.Fields))
	for i, field := range object.Fields {
		if field.Configurable() {
			values[i] = Unknown()
		}
	}
	return ObjectOf(object, values)
}
