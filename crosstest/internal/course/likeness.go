package course

import (
	"encoding/json"
	"math"
	"strconv"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

// A face is what a value is recognised by: how often each known leaf occurs in it. A leaf counts once by its place
// and once by its names alone, since unknown values move the elements of a set. Nulls and types do not count, as
// they differ between a call, a state and a plan.
type face map[string]int

func faceOf(v cty.Value) face {
	f := face{}
	f.add("", "", v)
	return f
}

func (f face) add(names, place string, v cty.Value) {
	var leaf string
	switch t := v.Type(); {
	case t == cty.NilType || !v.IsKnown() || v.IsNull():
		return
	case t == cty.String:
		leaf = v.AsString()
	case t == cty.Number:
		leaf = v.AsBigFloat().Text('f', -1)
	case t == cty.Bool:
		leaf = strconv.FormatBool(v.True())
	case v.LengthInt() == 0:
		leaf = "[]"
	case t.IsObjectType() || t.IsMapType():
		for key, elem := range v.AsValueMap() {
			f.add(names+"."+key, place+"."+key, elem)
		}
		return
	default:
		for i, elem := range v.AsValueSlice() {
			f.add(names, place+"."+strconv.Itoa(i), elem)
		}
		return
	}
	f[names+"="+leaf]++
	f[place+"="+leaf]++
}

// distance counts the leaves that only one of two faces has.
func (f face) distance(other face) int {
	apart := 0
	for leaf, n := range f {
		apart += max(n-other[leaf], 0)
	}
	for leaf, n := range other {
		apart += max(n-f[leaf], 0)
	}
	return apart
}

// faces remembers them by the first byte of their encodings, as each is held against many.
type faces map[*byte]face

func (fs *faces) remember(encoded []byte, decode func() cty.Value) face {
	if len(encoded) == 0 {
		return nil
	}
	if *fs == nil {
		*fs = faces{}
	}
	if (*fs)[&encoded[0]] == nil {
		(*fs)[&encoded[0]] = faceOf(decode())
	}
	return (*fs)[&encoded[0]]
}

func (fs *faces) field(f trace.Field) face { return fs.remember(f.Raw, f.Value) }

// json reads a state's attributes by their type, and a plan's, which have none, as they are.
func (fs *faces) json(text json.RawMessage, of cty.Type) face {
	return fs.remember(text, func() cty.Value {
		if of != cty.NilType {
			if typed, err := ctyjson.Unmarshal(text, of); err == nil {
				return typed
			}
		}
		var plain ctyjson.SimpleJSONValue
		_ = plain.UnmarshalJSON(text) // what is damaged is like nothing
		return plain.Value
	})
}

// unlike is the distance of a candidate that cannot be the one.
const unlike = math.MaxInt

// closest returns the first of the candidates that are least far away, or nil.
func closest[T any](candidates []*T, distance func(*T) int) (best *T) {
	least := unlike
	for _, candidate := range candidates {
		if d := distance(candidate); d < least {
			if best, least = candidate, d; d == 0 {
				break
			}
		}
	}
	return best
}
