package tfrules

import (
	"slices"

	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// Drifted reports whether a refresh found a real change. SDKv2 turns null into an empty collection or
// string as it pleases, so that alone is none.
func Drifted(before, after tfvalue.Value) bool {
	return !before.Equal(after) && !emptyAsNull(before).Equal(emptyAsNull(after))
}

func emptyAsNull(v tfvalue.Value) tfvalue.Value {
	collection := slices.Contains([]tfschema.Kind{tfschema.List, tfschema.Set, tfschema.Map}, v.Kind())
	if collection && v.Len() == 0 || v.Kind() == tfschema.String && v.Text() == "" {
		return tfvalue.Null()
	}
	return v.MapElems(func(_ int, elem tfvalue.Value) tfvalue.Value { return emptyAsNull(elem) })
}
