package replay

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/crosstest/internal/course"
	"github.com/planbridge/planbridge/crosstest/internal/hclstep"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// inputsOf writes a configuration as a program would.
func inputsOf(root *shape.Node, config cty.Value) *structpb.Struct {
	return &structpb.Struct{Fields: hclstep.Spell(root, asWritten(root, config)).GetStructValue().GetFields()}
}

// asWritten takes back what Terraform adds to a configuration: an empty collection for each kind of block that is
// absent. A number with more digits than a float has is written as text.
func asWritten(node *shape.Node, v cty.Value) cty.Value {
	switch t := v.Type(); {
	case node == nil || v.IsNull() || !v.IsKnown():
		return v
	case t == cty.Number && node.Schema.Kind == tfschema.Number:
		float, _ := v.AsBigFloat().Float64()
		if digits := v.AsBigFloat().Text('f', -1); digits != strconv.FormatFloat(float, 'f', -1, 64) {
			return cty.StringVal(digits).Mark(hclstep.Verbatim)
		}
		return v
	case !v.CanIterateElements():
		return v
	case v.LengthInt() == 0 && node.Schema.IsBlock() && node.Schema.Kind != tfschema.Object:
		return cty.NullVal(t)
	}
	return hclstep.MapParts(node, v, asWritten)
}

// settings returns a provider's inputs. One that Terraform never configures gets those that are known.
func (of *provider) settings(walk course.Walk) (*structpb.Struct, error) {
	root, err := of.kit.shapes.Config()
	call := cmp.Or(of.Settings(walk), of.Settings(course.Applying))
	if err != nil || call == nil {
		return &structpb.Struct{}, err
	}
	config := call.Field(trace.Config).Value()
	if call.Method != trace.Configure {
		config = cty.UnknownAsNull(config)
	}
	return inputsOf(root, config), nil
}

// isKnown reports whether the engine will configure a provider, and so pass requests on to it.
func (of *provider) isKnown(walk course.Walk) bool {
	call := of.Settings(walk)
	return call == nil || call.Method != trace.Configure || call.Field(trace.Config).Value().IsWhollyKnown()
}

// registration returns what a program says of an object.
func (o *object) registration(walk course.Walk) hclstep.Registration {
	root, config := o.shape.Root, cmp.Or(o.Config(walk), o.Config(course.Planning)).Field(trace.Config).Value()
	given := hclstep.Registration{Inputs: inputsOf(root, config)}
	for _, name := range o.secretInputs() {
		if input := given.Inputs.GetFields()[name]; input != nil {
			given.Inputs.Fields[name] = prop.Secret(input)
		}
	}
	given.IgnoreChanges, given.Timeouts, given.Import = hclstep.IgnoreChanges(root, o.block.Ignored), timeoutsIn(root, config), o.importID()
	// The bridge's own order is left to show itself where it is meant to be Terraform's.
	if o.Action == trace.ReplaceCreateFirst || o.Action.Replaces() && (o.Forced() || o.provider.kit.own != nil) {
		given.DeleteBeforeReplace = new(o.Action == trace.ReplaceDeleteFirst)
	}
	return given
}

// secretInputs names those that hold something sensitive. It leaves to the bridge the ones that the schema flags.
func (o *object) secretInputs() (names []string) {
	for _, attribute := range o.Sensitive() {
		if field := o.shape.Root.Attribute(attribute); field != nil && !field.Secret {
			names = append(names, field.Name)
		}
	}
	return names
}

// timeoutsIn returns the customTimeouts that stand for SDKv2's block, or nil.
func timeoutsIn(root *shape.Node, config cty.Value) map[string]string {
	if field := root.Attribute("timeouts"); field == nil || !field.Schema.Timeouts || !config.Type().IsObjectType() {
		return nil
	}
	block := cty.UnknownAsNull(config.GetAttr("timeouts"))
	if block.IsNull() {
		return nil
	}
	timeouts := map[string]string{}
	for name, text := range block.AsValueMap() {
		if !text.IsNull() {
			timeouts[name] = text.AsString()
		}
	}
	if fallback, given := timeouts["default"]; given {
		for _, operation := range []string{"create", "read", "update", "delete"} {
			timeouts[operation] = cmp.Or(timeouts[operation], fallback)
		}
	}
	delete(timeouts, "default")
	return timeouts
}

// importID returns the ID that Terraform imports by, or its identity as Pulumi takes one, or "".
func (o *object) importID() string {
	call := o.Last(course.Planning, trace.Import)
	if call == nil {
		return ""
	}
	if identity := call.Field("Identity").Value(); !identity.IsNull() && o.shape.Schema.Identity != nil {
		text, _ := json.Marshal(inputsOf(shape.Of(o.shape.Schema.Identity), identity)) // it holds only JSON's own types
		return string(text)
	}
	return call.Field("ID").Value().AsString()
}

// arguments returns those of a lookup's Invoke.
func (l *lookup) arguments() *structpb.Struct {
	if l.Kind != shape.Function {
		return inputsOf(l.shape.Root, l.Calls[0].Field(trace.Config).Value())
	}
	var values []cty.Value
	for _, field := range l.Calls[0].Fields {
		values = append(values, field.Value())
	}
	named := map[string]cty.Value{}
	for i, parameter := range l.shape.Signature.Parameters {
		if i < len(values) {
			named[parameter.Name] = values[i]
		}
	}
	if variadic := l.shape.Signature.Variadic; variadic != nil {
		named[variadic.Name] = cty.TupleVal(slices.Clone(values[len(named):]))
	}
	return inputsOf(l.shape.Root, cty.ObjectVal(named))
}
