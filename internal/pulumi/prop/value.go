// Package prop reads and writes Pulumi property values and paths in their wire form. Using the wire
// form directly saves a conversion in each direction, and most of pulumi/sdk's dependencies.
package prop

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
)

// The engine's markers for values that JSON has no type for.
const (
	SignatureKey     = "4dabf18193072939515e22adb298388d"
	AssetSignature   = "c44067f5952c0a294b673a41bacd8c17"
	ArchiveSignature = "0def7320c3a5731c473e5ecbe6d01bc7"
	secretSignature  = "1b47061264138c4ac30d75fd1eb44270"
	unknownString    = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"
)

var unknownMarkers = []string{
	unknownString,
	"1c4a061d-8072-4f0a-a4cb-0ff528b18fe7", // bool
	"3eeb2bf0-c639-47a8-9e75-3b44932eb421", // number
	"6a19a0b0-7e62-4c92-b797-7f8e31da9cc2", // array
	"030794c1-ac77-496b-92df-f27374a8bd58", // asset
	"e48ece36-62e2-4504-bad9-02848725956a", // archive
	"dd056dcd-154b-4c76-9bd3-c8f88648b5ff", // object
}

// Fields are the entries of an object or a map.
type Fields = map[string]*structpb.Value

// Object returns an object or a map.
func Object(fields Fields) *structpb.Value {
	return structpb.NewStructValue(&structpb.Struct{Fields: fields})
}

// Array returns an array.
func Array(elems ...*structpb.Value) *structpb.Value {
	return structpb.NewListValue(&structpb.ListValue{Values: elems})
}

// Unknown returns a value that is not known during a preview.
func Unknown() *structpb.Value { return structpb.NewStringValue(unknownString) }

// IsUnknown reports whether v is the marker of an unknown value.
func IsUnknown(v *structpb.Value) bool { return IsUnknownMarker(v.GetStringValue()) }

// IsUnknownMarker reports whether the engine takes a string for an unknown value.
func IsUnknownMarker(s string) bool {
	return len(s) == len(unknownString) && slices.Contains(unknownMarkers, s)
}

// IsNull reports whether v is null or missing.
func IsNull(v *structpb.Value) bool {
	_, null := v.GetKind().(*structpb.Value_NullValue)
	return null || v.GetKind() == nil
}

// Signature returns the marker of a secret, an asset or the like, and "" for any other value.
func Signature(v *structpb.Value) string { return Get(v, SignatureKey).GetStringValue() }

// Secret returns v as a secret.
func Secret(v *structpb.Value) *structpb.Value {
	if Signature(v) == secretSignature {
		return v
	}
	return Object(Fields{SignatureKey: secretMarker, "value": v})
}

// secretMarker is shared by all secrets.
var secretMarker = structpb.NewStringValue(secretSignature)

// Reveal returns what a secret holds, and any other value as it is.
func Reveal(v *structpb.Value) (plain *structpb.Value, secret bool) {
	for Signature(v) == secretSignature {
		v, secret = Get(v, "value"), true
	}
	return v, secret
}

// Plain is Reveal for callers that do not care whether v was secret.
func Plain(v *structpb.Value) *structpb.Value {
	v, _ = Reveal(v)
	return v
}

// Get returns an entry of an object, or nil.
func Get(v *structpb.Value, key string) *structpb.Value { return v.GetStructValue().GetFields()[key] }

// At returns an element of an array, or nil.
func At(v *structpb.Value, i int) *structpb.Value {
	if elems := v.GetListValue().GetValues(); i >= 0 && i < len(elems) {
		return elems[i]
	}
	return nil
}

// Describe names the type of v, and never its content.
func Describe(v *structpb.Value) string {
	switch Signature(v) {
	case AssetSignature:
		return "an asset"
	case ArchiveSignature:
		return "an archive"
	}
	switch v.GetKind().(type) {
	case *structpb.Value_StringValue:
		return "a string"
	case *structpb.Value_NumberValue:
		return "a number"
	case *structpb.Value_BoolValue:
		return "a boolean"
	case *structpb.Value_ListValue:
		return "a list"
	case *structpb.Value_StructValue:
		return "an object"
	}
	return "null"
}
