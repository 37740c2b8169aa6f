package convert

import (
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// FoldDepth is how many levels of a dynamic value become properties. What lies below is written as JSON
// text, because protobuf refuses a whole message for one value of about 3,300 levels.
const FoldDepth = 1000

func folded(v tfvalue.Value) *structpb.Value {
	if v.HasUnknown() {
		return prop.Unknown()
	}
	return structpb.NewStringValue(string(v.JSON()))
}

// Folds reports whether Outputs writes any part of a dynamic value's content as JSON text.
func Folds(content tfvalue.Value) bool { return reaches(content, FoldDepth) }

func reaches(v tfvalue.Value, depth int) bool {
	if depth == 0 {
		return !v.IsNull()
	}
	for _, elem := range v.Elems() {
		if reaches(elem, depth-1) {
			return true
		}
	}
	return false
}

// Unfolded reads back the JSON texts in a dynamic value's content. One that was edited into something else
// stays as it is.
func Unfolded(content tfvalue.Value) tfvalue.Value { return unfold(content, FoldDepth) }

func unfold(v tfvalue.Value, depth int) tfvalue.Value {
	if depth > 0 {
		return v.MapElems(func(_ int, elem tfvalue.Value) tfvalue.Value { return unfold(elem, depth-1) })
	}
	if read, err := tfvalue.FromJSON([]byte(v.Text()), nil); err == nil && v.Kind() == tfschema.String {
		return read.WithSecret(v.IsSecret())
	}
	return v
}
