package hclstep

import (
	"cmp"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// This file takes names and flattening from the bridge's shapes, and nothing from its conversion.

var primitives = map[tfschema.Kind]cty.Type{tfschema.String: cty.String, tfschema.Number: cty.Number, tfschema.Bool: cty.Bool}

// Verbatim is the cty mark of a value that Spell must not convert to its node's type. Any other marks a secret.
const Verbatim = "verbatim"

// Spell writes a Terraform value as a Pulumi program would. What does not fit the node stays as it is,
// for the bridge to refuse. A nil node renames nothing.
func Spell(node *shape.Node, v cty.Value) *structpb.Value {
	if plain, marks := v.Unmark(); marks.Has(Verbatim) {
		return Spell(nil, plain)
	} else if len(marks) > 0 {
		return prop.Secret(Spell(node, plain))
	}
	if node != nil && primitives[node.Schema.Kind] != cty.NilType {
		if converted, err := convert.Convert(v, primitives[node.Schema.Kind]); err == nil {
			v = converted // a typed SDK has no "80" for a number
		}
	}
	switch t := v.Type(); {
	case !v.IsKnown():
		return prop.Unknown()
	case v.IsNull():
		return structpb.NewNullValue()
	case t == cty.String:
		return structpb.NewStringValue(v.AsString())
	case t == cty.Bool:
		return structpb.NewBoolValue(v.True())
	case t == cty.Number:
		number, _ := v.AsBigFloat().Float64()
		return structpb.NewNumberValue(number)
	case t.IsObjectType() || t.IsMapType():
		return prop.Object(spellFields(node, v))
	}
	var elems []*structpb.Value
	for i, elem := range v.AsValueSlice() {
		elems = append(elems, Spell(Element(node, i), elem))
	}
	// An empty list is how a program tells a flattened attribute's empty from its absent.
	if node != nil && node.Flatten && (len(elems) == 1 || len(elems) == 0 && node.Schema.IsBlock()) {
		return append(elems, structpb.NewNullValue())[0]
	}
	return prop.Array(elems...)
}

func spellFields(node *shape.Node, v cty.Value) prop.Fields {
	fields := prop.Fields{}
	for key, elem := range v.AsValueMap() {
		switch field := node.Attribute(key); {
		case field == nil:
			fields[key] = Spell(Element(node, -1), elem)
		case !field.Hidden:
			if spelled := Spell(field, elem); !prop.IsNull(spelled) {
				fields[field.Name] = spelled
			}
		}
	}
	return fields
}

// MapParts returns a known collection as an object or a tuple, with each part replaced by what edit makes of it.
func MapParts(node *shape.Node, v cty.Value, edit func(*shape.Node, cty.Value) cty.Value) cty.Value {
	if t := v.Type(); t.IsObjectType() || t.IsMapType() {
		fields := v.AsValueMap()
		for key, field := range fields {
			fields[key] = edit(cmp.Or(node.Attribute(key), node.Elem), field)
		}
		return cty.ObjectVal(fields)
	}
	elems := v.AsValueSlice()
	for i, elem := range elems {
		elems[i] = edit(Element(node, i), elem)
	}
	return cty.TupleVal(elems)
}

// Element returns the node of a collection's i-th element, or nil.
func Element(node *shape.Node, i int) *shape.Node {
	switch {
	case node == nil:
		return nil
	case node.Schema.Kind == tfschema.Tuple && 0 <= i && i < len(node.Fields):
		return node.Fields[i]
	}
	return node.Elem
}

// IgnoreChanges spells the paths of an ignore_changes, of which the empty one stands for all.
func IgnoreChanges(root *shape.Node, ignored []tfvalue.Path) (paths []string) {
	for _, path := range ignored {
		if len(path) == 0 {
			return root.InputNames()
		}
		paths = append(paths, propertyPath(root, path))
	}
	return paths
}

func propertyPath(node *shape.Node, from tfvalue.Path) string {
	var path tfvalue.Path
	for _, step := range from {
		if field := node.Attribute(step.Key); field != nil {
			path, node = path.Key(field.Name), field
			continue
		}
		if node == nil || !node.Flatten {
			path = append(path, step)
		}
		node = Element(node, -1)
	}
	return prop.Path(path).String()
}
