// Package convert turns Pulumi property values into Terraform values and back, as a shape directs.
package convert

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/suggest"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// DefaultsKey lists, in an object of inputs, the properties that a bridge filled in for the user.
const DefaultsKey = "__defaults"

// Problem is an input that does not fit its schema. It never quotes the value.
type Problem struct {
	Path   prop.Path
	Reason string
}

func (p Problem) Error() string {
	if len(p.Path) == 0 {
		return p.Reason
	}
	return p.Path.String() + ": " + p.Reason
}

// Inputs converts a program's inputs. What is absent becomes null. A value that does not fit becomes
// unknown, so that the rest can still be validated and no later check reports it again.
func Inputs(node *shape.Node, v *structpb.Value) (tfvalue.Value, []Problem) {
	var r reader
	converted := r.value(node, v)
	return converted, r.sorted()
}

// StoredInputs is Inputs for values that an older schema or pulumi-terraform-bridge accepted. It reads
// a list for its only element and the reverse, under either name, and skips properties that are gone.
func StoredInputs(node *shape.Node, v *structpb.Value) (tfvalue.Value, []Problem) {
	r := reader{lenient: true}
	converted := r.value(node, v)
	return converted, r.sorted()
}

// Lookup is Inputs for the values that a `get` looks an object up by, which may be computed ones.
func Lookup(node *shape.Node, v *structpb.Value) (tfvalue.Value, []Problem) {
	r := reader{outputs: true}
	converted := r.value(node, v)
	return converted, r.sorted()
}

type reader struct {
	lenient  bool
	outputs  bool // computed properties are read too
	path     prop.Path
	secrets  int // how many values around the current one are secret
	visible  int // the length of the path to the outermost of them
	problems []Problem
}

func (r *reader) sorted() []Problem {
	slices.SortStableFunc(r.problems, func(a, b Problem) int { return strings.Compare(a.Error(), b.Error()) })
	return slices.CompactFunc(r.problems, func(a, b Problem) bool { return a.Error() == b.Error() })
}

func (r *reader) refuse(format string, args ...any) tfvalue.Value {
	path := r.path
	if r.secrets > 0 {
		path = path[:r.visible] // the keys inside a secret are secret too
	}
	r.problems = append(r.problems, Problem{slices.Clone(path), fmt.Sprintf(format, args...)})
	return tfvalue.Unknown()
}

func (r *reader) mismatch(node *shape.Node, v *structpb.Value) tfvalue.Value {
	fix := ""
	if kind := node.Schema.Kind; kind == tfschema.List || kind == tfschema.Set {
		fix = "; put the value in a list"
	} else if v.GetListValue() != nil {
		fix = "; give one value, not a list"
	}
	return r.refuse("expected %s, got %s%s", node.Describe(), prop.Describe(v), fix)
}

func (r *reader) below(step tfvalue.Step, node *shape.Node, v *structpb.Value) tfvalue.Value {
	r.path = append(r.path, step)
	converted := r.value(node, v)
	r.path = r.path[:len(r.path)-1]
	return converted
}

func (r *reader) value(node *shape.Node, v *structpb.Value) tfvalue.Value {
	v, secret := prop.Reveal(v)
	switch {
	case prop.IsNull(v):
		return tfvalue.Null()
	case prop.IsUnknown(v):
		return tfvalue.Unknown().WithSecret(secret)
	case !secret && (!node.Secret || node.Schema.Kind != tfschema.Map):
		return r.known(node, v)
	}
	if r.secrets++; r.secrets == 1 {
		r.visible = len(r.path)
	}
	converted := r.known(node, v)
	r.secrets--
	return converted.WithSecret(secret)
}

func (r *reader) known(node *shape.Node, v *structpb.Value) tfvalue.Value {
	switch kind := node.Schema.Kind; {
	case node.Flatten:
		return r.flattened(node, v)
	case prop.Signature(v) != "":
		return r.mismatch(node, v)
	case kind == tfschema.Dynamic:
		untyped := Untyped(v)
		return tfvalue.Dynamic(untyped.ImpliedType(), untyped)
	case kind == tfschema.Object || kind == tfschema.Map:
		if r.lenient && len(v.GetListValue().GetValues()) == 1 {
			return r.value(node, prop.At(v, 0))
		}
		if v.GetStructValue() == nil {
			return r.mismatch(node, v)
		}
		if kind == tfschema.Map {
			return r.entries(node, v)
		}
		return r.object(node, v)
	case node.Elem != nil || kind == tfschema.Tuple:
		return r.sequence(node, v)
	}
	return r.primitive(node, v)
}

// flattened also takes an empty list, the only way to tell an attribute's empty from its absent.
func (r *reader) flattened(node *shape.Node, v *structpb.Value) tfvalue.Value {
	elemIsList := node.Elem.Elem != nil && node.Elem.Schema.Kind != tfschema.Map && !node.Elem.Flatten
	if list := v.GetListValue(); list != nil && !elemIsList && (r.lenient || len(list.GetValues()) == 0) {
		return r.sequence(node, v)
	}
	return tfvalue.Sequence(node.Schema.Kind, []tfvalue.Value{r.known(node.Elem, v)})
}

func (r *reader) sequence(node *shape.Node, v *structpb.Value) tfvalue.Value {
	if v.GetListValue() == nil {
		if !r.lenient {
			return r.mismatch(node, v)
		}
		v = prop.Array(v)
	}
	values := v.GetListValue().GetValues()
	if node.Elem == nil && len(values) != len(node.Fields) {
		return r.refuse("expected a list of %d values, got %d", len(node.Fields), len(values))
	}
	elems := make([]tfvalue.Value, len(values))
	for i, value := range values {
		elems[i] = r.below(tfvalue.Step{Index: i, IsIndex: true}, node.Child(i), value)
	}
	return tfvalue.Sequence(node.Schema.Kind, elems)
}

func (r *reader) entries(node *shape.Node, v *structpb.Value) tfvalue.Value {
	fields := v.GetStructValue().GetFields()
	entries := make(map[string]tfvalue.Value, len(fields))
	for key, value := range fields {
		if key != DefaultsKey || value.GetListValue() == nil {
			entries[key] = r.below(tfvalue.Step{Key: key}, node.Elem, value)
		}
	}
	return tfvalue.Map(entries)
}

func (r *reader) object(node *shape.Node, v *structpb.Value) tfvalue.Value {
	fields := withoutFilledDefaults(node, v.GetStructValue().GetFields())
	values := make([]tfvalue.Value, len(node.Fields))
	found := 0
	for i, field := range node.Fields {
		if value, ok := fields[field.Name]; ok && (field.Input || r.outputs) {
			values[i] = r.below(tfvalue.Step{Key: field.Name}, field, value)
			found++
		}
	}
	if found < len(fields) {
		for name, value := range fields {
			if field := node.Field(name); field == nil || !field.Input && !r.outputs {
				r.stray(node, name, value, values)
			}
		}
	}
	return tfvalue.ObjectOf(node.Schema, values)
}

// stray deals with a property that is no input of the object.
func (r *reader) stray(object *shape.Node, name string, v *structpb.Value, values []tfvalue.Value) {
	if prop.IsNull(v) || strings.HasPrefix(name, "__") {
		return
	}
	if r.lenient {
		if field := FormerField(object, name); field != nil && field.Input {
			i, _ := object.Schema.FieldIndex(field.Schema.Name)
			values[i] = r.below(tfvalue.Step{Key: name}, field, v)
		}
		return
	}
	r.path = append(r.path, tfvalue.Step{Key: name})
	switch field := object.Attribute(name); {
	case object.Field(name) != nil:
		r.refuse("the provider computes this property, so it cannot be set")
	case field != nil && field.Hidden && object.OfFunction:
		r.refuse("unknown property; the function takes no arguments, unless its author gives the field timeouts an override")
	case field != nil && field.Hidden:
		r.refuse("unknown property; use the customTimeouts resource option")
	default:
		r.refuse("unknown property%s", suggest.DidYouMean(name, object.InputNames()))
	}
	r.path = r.path[:len(r.path)-1]
}

// FormerField returns the field that had a name before it was flattened, unflattened or renamed.
func FormerField(object *shape.Node, name string) *shape.Node {
	for _, field := range object.Fields {
		attribute := field.Schema.Name
		if name == shape.Camel(attribute) || field.Elem != nil && name == shape.Camel(shape.Plural(attribute)) {
			return field
		}
	}
	return nil
}

// withoutFilledDefaults drops what pulumi-terraform-bridge copied from the SDK's defaults into inputs.
// Generated names stay.
func withoutFilledDefaults(object *shape.Node, fields prop.Fields) prop.Fields {
	filled := prop.Plain(fields[DefaultsKey]).GetListValue().GetValues()
	if len(filled) == 0 {
		return fields
	}
	fields = maps.Clone(fields)
	for _, name := range filled {
		if field := object.Field(name.GetStringValue()); field != nil && field.Override.AutoName == nil {
			delete(fields, field.Name)
		}
	}
	return fields
}

// primitive converts between strings, numbers and booleans where HCL does.
func (r *reader) primitive(node *shape.Node, v *structpb.Value) tfvalue.Value {
	if n := v.GetNumberValue(); math.IsNaN(n) || math.IsInf(n, 0) {
		return r.refuse("expected %s, got a number that is not finite", node.Describe())
	}
	converted, ok := Untyped(v).AsPrimitive(node.Schema.Kind)
	switch {
	case !ok:
		return r.mismatch(node, v)
	case node.Schema.Integer && !r.lenient && strings.Contains(converted.Text(), "."):
		return r.refuse("expected an integer, got a fraction; round the value")
	}
	return converted
}

// Untyped converts a value with no schema, as HCL reads a literal: to tuples and objects.
func Untyped(v *structpb.Value) tfvalue.Value {
	v, secret := prop.Reveal(v)
	var converted tfvalue.Value
	switch kind := v.GetKind().(type) {
	case *structpb.Value_StringValue:
		if converted = tfvalue.String(kind.StringValue); prop.IsUnknown(v) {
			converted = tfvalue.Unknown()
		}
	case *structpb.Value_NumberValue:
		converted = tfvalue.Float(kind.NumberValue)
	case *structpb.Value_BoolValue:
		converted = tfvalue.Bool(kind.BoolValue)
	case *structpb.Value_ListValue:
		elems := make([]tfvalue.Value, len(kind.ListValue.GetValues()))
		for i, elem := range kind.ListValue.GetValues() {
			elems[i] = Untyped(elem)
		}
		converted = tfvalue.Tuple(elems...)
	case *structpb.Value_StructValue:
		fields := make(map[string]tfvalue.Value, len(kind.StructValue.GetFields()))
		for key, field := range kind.StructValue.GetFields() {
			fields[key] = Untyped(field)
		}
		converted = tfvalue.Object(fields)
	}
	return converted.WithSecret(secret)
}
