package secrecy

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// MarkInputs returns inputs with every property that the shape calls secret made so. Where the inputs
// do not have the shape, all that could hold a secret is one.
func MarkInputs(node *shape.Node, v *structpb.Value) *structpb.Value {
	if _, secret := prop.Reveal(v); secret || node == nil || !node.HasSecret || prop.IsNull(v) {
		return v
	}
	kind := node.Schema.Kind
	switch {
	case node.Secret:
	case node.Flatten:
		return MarkInputs(node.Elem, v)
	case prop.IsUnknown(v):
		return v
	case v.GetListValue() != nil && (kind == tfschema.List || kind == tfschema.Set):
		elems := make([]*structpb.Value, len(v.GetListValue().GetValues()))
		for i := range elems {
			elems[i] = MarkInputs(node.Elem, prop.At(v, i))
		}
		return prop.Array(elems...)
	case v.GetStructValue() != nil && (kind == tfschema.Map || kind == tfschema.Object):
		fields := make(prop.Fields, len(v.GetStructValue().GetFields()))
		for key, field := range v.GetStructValue().GetFields() {
			if kind == tfschema.Map {
				fields[key] = MarkInputs(node.Elem, field)
			} else {
				fields[key] = MarkInputs(node.Field(key), field)
			}
		}
		return prop.Object(fields)
	}
	return prop.Secret(v)
}

// MarkSettings is MarkInputs for a provider's settings. Complete has those that the program gives, and those from
// the environment. A credential from there is left out, so that each run reads it again.
func MarkSettings(root *shape.Node, given, complete prop.Fields) *structpb.Struct {
	marked := make(prop.Fields, len(complete))
	for key, v := range complete {
		switch field := root.Field(key); {
		case field != nil && field.Secret && given[key] == nil:
		case strings.Contains(v.GetStringValue(), prop.SignatureKey):
			marked[key] = prop.Secret(v) // an SDK wrote a secret into this JSON
		default:
			marked[key] = MarkInputs(field, v)
		}
	}
	return &structpb.Struct{Fields: marked}
}

// NeedRewriting returns the properties that must now be hidden or shown, though their values stay. Those
// are the inputs that the program no longer hides, and the stored outputs that Mark would hide.
func NeedRewriting(from Sources, object tfvalue.Value, oldInputs, inputs, outputs *structpb.Value) []string {
	paths := Exposed(oldInputs, inputs)
	// The stored marks do not count: some are the engine's, and loading widens those in a set.
	for i, wanted := range Mark(from, Unmarked(object)).Elems() {
		field := from.Root.Fields[i]
		if stored := prop.Get(outputs, field.Name); (field.HasSecret || wanted.HasSecret()) && hasReadablePart(stored) &&
			len(Exposed(convert.Outputs(field, wanted), stored)) > 0 {
			paths = append(paths, prop.Path{{Key: field.Name}})
		}
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = path[0].Key
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func hasReadablePart(v *structpb.Value) bool {
	if _, secret := prop.Reveal(v); secret || prop.IsNull(v) {
		return false
	}
	for _, field := range v.GetStructValue().GetFields() {
		if hasReadablePart(field) {
			return true
		}
	}
	return v.GetStructValue() == nil && (v.GetListValue() == nil || slices.ContainsFunc(v.GetListValue().GetValues(), hasReadablePart))
}

// Exposed returns the paths at which hidden has a secret whose very content is readable in open.
func Exposed(hidden, open *structpb.Value) []prop.Path {
	var paths []prop.Path
	var walk func(path prop.Path, hidden, open *structpb.Value)
	walk = func(path prop.Path, hidden, open *structpb.Value) {
		if hidden.GetListValue() == nil && hidden.GetStructValue() == nil {
			return
		}
		if _, secret := prop.Reveal(open); secret || prop.IsNull(open) {
			return
		}
		if content, secret := prop.Reveal(hidden); secret {
			if shows(open, content) {
				paths = append(paths, slices.Clone(path))
			}
			return
		}
		path = slices.Grow(path, 1) // for all of its parts to share
		for i, elem := range hidden.GetListValue().GetValues() {
			walk(append(path, tfvalue.Step{Index: i, IsIndex: true}), elem, prop.At(open, i))
		}
		for key, field := range hidden.GetStructValue().GetFields() {
			walk(append(path, tfvalue.Step{Key: key}), field, prop.Get(open, key))
		}
	}
	walk(nil, hidden, open)
	return paths
}

// shows reports whether open has any part of content in the clear.
func shows(open, content *structpb.Value) bool {
	content = prop.Plain(content)
	if _, secret := prop.Reveal(open); secret || prop.IsNull(open) {
		return false
	}
	for i, elem := range content.GetListValue().GetValues() {
		if shows(prop.At(open, i), elem) {
			return true
		}
	}
	for key, field := range content.GetStructValue().GetFields() {
		if shows(prop.Get(open, key), field) {
			return true
		}
	}
	return content.GetListValue() == nil && content.GetStructValue() == nil && proto.Equal(open, content)
}
