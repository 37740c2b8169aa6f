package pulumiside

import (
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/crosstest/internal/hclstep"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// reader reads outputs back under Terraform's names.
type reader struct {
	// readable collects the values that are not secret, and exposed those of them that an override hides.
	readable, exposed []trace.Place
	// forComparison marks sets as unordered.
	forComparison bool
}

func (r *reader) read(node *shape.Node, v *structpb.Value, path trace.Place, inSecret bool) cty.Value {
	v, secret := prop.Reveal(v)
	switch {
	case prop.IsUnknown(v):
		return cty.DynamicVal
	case prop.IsNull(v):
		return cty.NullVal(cty.DynamicPseudoType)
	}
	switch inSecret = inSecret || secret; {
	case inSecret || node == nil || node.Override.Secret == override.No:
	case node.Override.Secret == override.Yes:
		r.exposed = append(r.exposed, path)
	default:
		r.readable = append(r.readable, path)
	}
	if node != nil && node.Flatten {
		return cty.TupleVal([]cty.Value{r.read(node.Elem, v, path.Elem(), inSecret)})
	}
	switch kind := v.GetKind().(type) {
	case *structpb.Value_StringValue:
		return cty.StringVal(kind.StringValue)
	case *structpb.Value_BoolValue:
		return cty.BoolVal(kind.BoolValue)
	case *structpb.Value_NumberValue:
		return cty.NumberFloatVal(kind.NumberValue)
	case *structpb.Value_StructValue:
		return cty.ObjectVal(r.fields(node, kind.StructValue.GetFields(), path, inSecret))
	}
	var elems []cty.Value
	for i, elem := range v.GetListValue().GetValues() {
		elems = append(elems, r.read(hclstep.Element(node, i), elem, path.Elem(), inSecret))
	}
	if r.forComparison && node != nil && node.Schema.Kind == tfschema.Set {
		return cty.TupleVal(elems).Mark(trace.Unordered)
	}
	return cty.TupleVal(elems)
}

func (r *reader) fields(node *shape.Node, from prop.Fields, path trace.Place, inSecret bool) map[string]cty.Value {
	fields := map[string]cty.Value{}
	if node == nil || node.Schema.Kind != tfschema.Object {
		for key, elem := range from {
			fields[key] = r.read(hclstep.Element(node, -1), elem, path.Elem(), inSecret)
		}
		return fields
	}
	for _, field := range node.Fields {
		// A resource's ID does not travel with its outputs.
		if name := field.Schema.Name; !field.Hidden && (path != "" || field.Name != "id") {
			fields[name] = r.read(field, from[field.Name], path.Field(name), inSecret)
		}
	}
	return fields
}

// NoteOutputs records what the program was given for a resource.
func NoteOutputs(into *trace.Resource, root *shape.Node, outputs *structpb.Struct) {
	r := reader{forComparison: true}
	into.Shape, into.Outputs = root, outputs
	into.Shown = r.read(root, prop.Object(outputs.GetFields()), "", false)
	into.Readable, into.Exposed = r.readable, r.exposed
	into.Show = func(state cty.Value) cty.Value {
		return (&reader{forComparison: true}).read(root, hclstep.Spell(root, flattenable(root, state)), "", true)
	}
}

// flattenable returns a state with what outputs can show of each flattened list: its first element, or
// null. SDKv2 can leave more than MaxItems.
func flattenable(node *shape.Node, v cty.Value) cty.Value {
	if node == nil || v.IsNull() || !v.IsKnown() || !v.CanIterateElements() {
		return v
	}
	v = hclstep.MapParts(node, v, flattenable)
	switch {
	case !node.Flatten || !v.Type().IsTupleType():
		return v
	case v.LengthInt() == 0:
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return cty.TupleVal(v.AsValueSlice()[:1])
}

// Forcing returns the top-level attributes that a diff marks as replacing.
func Forcing(root *shape.Node, diff *pulumirpc.DiffResponse) []string {
	names := slices.Clone(diff.GetReplaces())
	for path, change := range diff.GetDetailedDiff() {
		if strings.HasSuffix(change.GetKind().String(), "_REPLACE") {
			names = append(names, path)
		}
	}
	for i, name := range names {
		if path, err := prop.ParsePath(name); err == nil && len(path) > 0 && root.Field(path[0].Key) != nil {
			names[i] = root.Field(path[0].Key).Schema.Name
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// NoteNames records how a failed phase's errors may spell the properties of a type.
func NoteNames(into *trace.Phase, root *shape.Node) {
	if into.Names == nil {
		into.Names = map[string]string{}
	}
	root.Each(func(_ string, field *shape.Node) {
		if field.Name != shape.Camel(field.Schema.Name) {
			into.Names[field.Name] = field.Schema.Name
		}
	})
}
