package generated_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"google.golang.org/protobuf/types/known/structpb"

	. "github.com/planbridge/planbridge/internal/fixture/casegen"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

// tree is a value in Terraform's spelling. It owes nothing to the bridge's own values. Nil is null.
type tree struct {
	// leaf is a primitive as JSON, or unknown. A collection has "[" or "{".
	leaf string
	// parts are keyed by name, map key or position.
	parts  map[string]*tree
	secret bool
}

const unknown = "?"

func (v *tree) at(key any) *tree {
	if v == nil {
		return nil
	}
	return v.parts[fmt.Sprint(key)]
}

func (v *tree) add(elem *tree) {
	if v.parts == nil {
		v.parts = map[string]*tree{}
	}
	v.parts[fmt.Sprint(len(v.parts))] = elem
}

func (v *tree) has(key string) bool { return slices.Contains(v.keys(), key) }

func (v *tree) keys() []string {
	if v == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(v.parts))
}

func (v *tree) elems() (elems []*tree) {
	for _, key := range v.keys() {
		elems = append(elems, v.parts[key])
	}
	return elems
}

func (v *tree) isEmpty() bool {
	return v == nil || v.leaf == "[" && len(v.parts) == 0 || v.String() == "{}"
}

func (v *tree) String() string {
	if v == nil {
		return "null"
	}
	if v.parts == nil {
		return v.leaf
	}
	var parts []string
	for _, key := range v.keys() {
		parts = append(parts, fmt.Sprintf("%q: %s", key, v.parts[key]))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func leaf(v any) *tree {
	if number, ok := v.(float64); ok {
		v = json.Number(strconv.FormatFloat(number, 'f', -1, 64))
	}
	text, _ := json.Marshal(v)
	return &tree{leaf: string(text)}
}

// fromShown reads a value of `terraform show -json`, with the parallel one that says what is unknown.
func fromShown(v, unknowns any) *tree {
	if unknowns == true {
		return &tree{leaf: unknown}
	}
	switch v := v.(type) {
	case nil:
		return nil
	case []any:
		list, marks := &tree{leaf: "[", parts: map[string]*tree{}}, make([]any, len(v))
		given, _ := unknowns.([]any)
		copy(marks, given)
		for i, elem := range v {
			list.parts[fmt.Sprint(i)] = fromShown(elem, marks[i])
		}
		return list
	case map[string]any:
		object := &tree{leaf: "{", parts: map[string]*tree{}}
		marks, _ := unknowns.(map[string]any)
		for _, key := range slices.Concat(slices.Collect(maps.Keys(v)), slices.Collect(maps.Keys(marks))) {
			object.parts[key] = fromShown(v[key], marks[key])
		}
		return object
	}
	return leaf(v)
}

func fromCty(v cty.Value) *tree {
	switch t := v.Type(); {
	case !v.IsKnown():
		return &tree{leaf: unknown}
	case v.IsNull():
		return nil
	case t == cty.String:
		return leaf(v.AsString())
	case t == cty.Bool:
		return leaf(v.True())
	case t == cty.Number:
		return leaf(json.Number(v.AsBigFloat().Text('f', -1)))
	case t.IsObjectType() || t.IsMapType():
		object := &tree{leaf: "{", parts: map[string]*tree{}}
		for key, elem := range v.AsValueMap() {
			object.parts[key] = fromCty(elem)
		}
		return object
	}
	list := &tree{leaf: "[", parts: map[string]*tree{}}
	for i, elem := range v.AsValueSlice() {
		list.parts[fmt.Sprint(i)] = fromCty(elem)
	}
	return list
}

var anyValue = &Field{Kind: Dynamic}

// inside returns the field of a value's part. It is nil for what the SDK adds, such as the ID.
func inside(f *Field, key string) *Field {
	switch {
	case f.Elem != nil:
		return f.Elem
	case f.Kind == Object:
		return Named(f.Fields, key)
	}
	return anyValue
}

// spelled returns a copy of a field with the bridge's names, which is Single where the bridge flattens.
func spelled(f *Field, node *shape.Node) *Field {
	if f == nil || node == nil {
		return f
	}
	copied := &Field{Name: f.Name, Property: node.Name, Kind: f.Kind, Is: f.Is &^ Single, Elem: spelled(f.Elem, node.Elem)}
	if node.Flatten {
		copied.Is |= Single
	}
	for _, field := range f.Fields {
		copied.Fields = append(copied.Fields, spelled(field, node.Attribute(field.Name)))
	}
	return copied
}

// terraformKey respells a key of a Pulumi value.
func terraformKey(f *Field, key string) string {
	for _, field := range f.Fields {
		if f.Kind == Object && field.Property == key {
			return field.Name
		}
	}
	return key
}

// fromProperty reads Pulumi's inputs or outputs, and keeps the order of their sets.
func fromProperty(f *Field, v *structpb.Value) *tree {
	v, secret := prop.Reveal(v)
	read := &tree{leaf: "[", parts: map[string]*tree{}}
	switch {
	case f == nil || prop.IsNull(v):
		return nil
	case prop.IsUnknown(v):
		read = &tree{leaf: unknown}
	case f.Is.Any(Single) && f.Elem.Kind != List && f.Elem.Kind != Set && v.GetListValue() != nil && len(v.GetListValue().GetValues()) == 0:
		// This is how a program makes a flattened list empty.
	case f.Is.Any(Single):
		read.parts["0"] = fromProperty(f.Elem, v)
	case v.GetStructValue() != nil:
		read.leaf = "{"
		for key, elem := range v.GetStructValue().GetFields() {
			key = terraformKey(f, key)
			read.parts[key] = fromProperty(inside(f, key), elem)
		}
	case v.GetListValue() != nil:
		for i, elem := range v.GetListValue().GetValues() {
			read.parts[fmt.Sprint(i)] = fromProperty(inside(f, ""), elem)
		}
	default:
		read = leaf(v.AsInterface())
	}
	read.secret = secret
	return read
}
