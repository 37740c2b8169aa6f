package state

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// respells reports whether today's field, which may be nil, has another name or flattening than a stored output.
func respells(today *shape.Node, key string, l *layout, v *structpb.Value) bool {
	switch v = prop.Plain(v); {
	case today == nil || today.Hidden:
		return false
	case today.Name != key:
		return true
	case l.Nesting != "" && l.Nesting[0] == inFlattened:
		return !today.Flatten && !prop.IsNull(v) && (today.Schema.Kind == tfschema.List || today.Schema.Kind == tfschema.Set)
	}
	return today.Flatten && v.GetListValue() != nil
}

// lacksOutput is for pulumi-terraform-bridge's state, which has no layout. It reports whether a value is stored, at any
// depth, but not under today's name. The id attribute need not be an output there.
func lacksOutput(today *shape.Node, stored tfvalue.Value, output *structpb.Value) bool {
	output = prop.Plain(output)
	for i, part := range stored.Elems() {
		node, shown := today.Elem, output
		switch step := stored.StepTo(i); {
		case today.Schema.Kind == tfschema.Object:
			if node = today.Attribute(step.Key); node == nil || node.Hidden || step.Key == "id" || !holdsPrimitive(part) {
				continue
			}
			if shown = prop.Get(output, node.Name); shown == nil {
				return true
			}
		case node == nil || today.Flatten && i > 0:
			return false
		case today.Schema.Kind == tfschema.Map:
			shown = prop.Get(output, step.Key)
		case !today.Flatten:
			shown = prop.At(output, i)
		}
		if lacksOutput(node, part, shown) {
			return true
		}
	}
	return false
}

func holdsPrimitive(v tfvalue.Value) bool {
	text, isPrimitive := v.AsPrimitive(tfschema.String)
	return isPrimitive && text.Text() != "" || slices.ContainsFunc(v.Elems(), holdsPrimitive)
}
