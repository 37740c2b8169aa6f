// Package kept keeps secrets out of the program that `pulumi import` generates for a Terraform state.
//
// The engine writes every input into that program, and prints it. So the inputs get a placeholder for each secret,
// and for each number that a program would round. The real values are in one more input, Key, which the engine
// stores, encrypts and never shows. Check puts them back for as long as the program has the placeholders.
//
// Key holds an object from each placeholder, as text, to its value. A write-only value, which no state has, is false, and
// a null is true. For each input whose secrecy comes from Terraform's configuration, "secrecy:NAME" has the JSON of its
// sensitive paths.
package kept

import (
	"math"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/handover"
)

// Key is the hidden input.
const Key = handover.KeptKey

// A text placeholder starts with one of these, and goes on with the property's name.
const (
	keptPrefix    = handover.KeptPrefix
	missingPrefix = "planbridge-missing:"
)

// Number placeholders count down from firstNumber. They fit the 32-bit integers of C# and Java. Only those down to
// lastReserved are refused where nothing is kept for them, as any program may have the others by chance.
const (
	firstNumber  = -2_099_900_001
	lastReserved = -2_099_900_064
	lastNumber   = -2_099_999_999
)

func isPlaceholder(text string) bool {
	return strings.HasPrefix(text, keptPrefix) || strings.HasPrefix(text, missingPrefix)
}

// placeholderIn returns the placeholder that a string or a number is, or "".
func placeholderIn(v *structpb.Value) string {
	if text := v.GetStringValue(); isPlaceholder(text) {
		return text
	}
	if n := v.GetNumberValue(); n <= firstNumber && n >= lastNumber && n == math.Trunc(n) {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return ""
}

func isMissing(entry *structpb.Value) bool {
	_, is := entry.GetKind().(*structpb.Value_BoolValue)
	return is && !entry.GetBoolValue()
}
