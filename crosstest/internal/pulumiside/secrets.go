package pulumiside

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/crosstest/internal/hclstep"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// NoteExposed records where a resource's Outputs are readable though an earlier value is secret: the program's
// inputs, or the outputs before a refresh. It passes over the properties that ignoreChanges reaches into.
func NoteExposed(into *trace.Resource, root *shape.Node, earlier *structpb.Struct, ignoreChanges []string) {
	for _, field := range root.Fields {
		if !slices.ContainsFunc(ignoreChanges, func(text string) bool {
			path, _ := prop.ParsePath(text)
			return len(path) == 0 || path[0].Key == field.Name || path[0].Key == "*"
		}) && exposes(field, earlier.GetFields()[field.Name], into.Outputs.GetFields()[field.Name]) {
			into.Exposed = append(into.Exposed, trace.Place("").Field(field.Schema.Name))
		}
	}
}

// exposes reports whether output has a readable part at a position where earlier is secret. A set has no positions.
func exposes(node *shape.Node, earlier, output *structpb.Value) bool {
	earlier, wasSecret := prop.Reveal(earlier)
	if _, secret := prop.Reveal(output); secret || prop.IsNull(earlier) || prop.IsNull(output) || prop.IsUnknown(output) {
		return false
	}
	if wasSecret {
		return isReadable(output)
	}
	if node != nil && node.Flatten {
		return exposes(node.Elem, earlier, output)
	}
	for key, part := range earlier.GetStructValue().GetFields() {
		below := node.Field(key)
		if below == nil {
			below = hclstep.Element(node, -1)
		}
		if exposes(below, part, output.GetStructValue().GetFields()[key]) {
			return true
		}
	}
	unordered := node != nil && node.Schema.Kind == tfschema.Set
	for i, part := range earlier.GetListValue().GetValues() {
		for j, elem := range output.GetListValue().GetValues() {
			if (unordered || i == j) && exposes(hclstep.Element(node, i), part, elem) {
				return true
			}
		}
	}
	return false
}

// isReadable reports whether a value shows a string, a number or a boolean.
func isReadable(v *structpb.Value) bool {
	if _, secret := prop.Reveal(v); secret || prop.IsNull(v) || prop.IsUnknown(v) {
		return false
	}
	for _, field := range v.GetStructValue().GetFields() {
		if isReadable(field) {
			return true
		}
	}
	return v.GetStructValue() == nil && v.GetListValue() == nil || slices.ContainsFunc(v.GetListValue().GetValues(), isReadable)
}
