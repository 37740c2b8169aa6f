package secrecy

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/prop"
	"github.com/planbridge/planbridge/internal/shape"
	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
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

// Exposed returns the paths at which hidden has a secret whose very content is readable in open.
func Exposed(hidden, open *structpb.Value) []tfvalue.Path {
	var paths []tfvalue.Path
	var walk func(path tfvalue.Path, hidden, open *structpb.Value)
	walk = func(path tfvalue.Path, hidden, open *structpb.Value) {
		if _, secret := prop.Reveal(open); secret || prop.IsNull(open) {
			return
		}
		if content, secret := prop.Reveal(hidden); secret {
			if shows(open, content) {
				paths = append(paths, path)
			}
			return
		}
		for i, elem := range hidden.GetListValue().GetValues() {
			walk(path.Index(i), elem, prop.At(open, i))
		}
		for key, field := range hidden.GetStructValue().GetFields() {
			walk(path.Key(key), field, prop.Get(open, key))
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
