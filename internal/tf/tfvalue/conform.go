package tfvalue

import (
	"strconv"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// As returns v with the given type, by the rules for reading state: primitives convert where they
// can, a missing field is null, and a field that the type lacks is dropped. Where any type is allowed,
// a value keeps its own. The error is a *TypeError.
func (v Value) As(node *tfschema.Node) (Value, error) { return v.conform(node, asLiteral) }

// Fits reports whether v has the given type already, so that As would change nothing.
func (v Value) Fits(node *tfschema.Node) bool {
	switch {
	case !v.IsPresent():
		return true
	case v.kind != node.Kind:
		return false
	case v.kind == tfschema.Dynamic:
		return true
	case node.Elem == nil && v.Len() != len(node.Fields):
		return false
	}
	for i, elem := range v.Elems() {
		if child := node.Child(i); v.kind == tfschema.Object && v.Keys()[i] != child.Name || !elem.Fits(child) {
			return false
		}
	}
	return true
}

// wrapper makes a dynamic value of one that is not.
type wrapper func(Value) (Value, error)

func (v Value) conform(node *tfschema.Node, wrap wrapper) (Value, error) {
	if node.Kind != tfschema.Dynamic {
		v = v.Concrete()
	}
	if !v.IsPresent() || v.kind == tfschema.Dynamic {
		return v, nil
	}
	converted, ok, err := v.as(node, wrap)
	if err == nil && !ok {
		err = &TypeError{Want: node.Kind}
	}
	return converted.WithSecret(v.secret), err
}

func (v Value) as(node *tfschema.Node, wrap wrapper) (converted Value, ok bool, err error) {
	keyed := v.kind == tfschema.Map || v.kind == tfschema.Object
	switch node.Kind {
	case tfschema.String, tfschema.Number, tfschema.Bool:
		converted, ok = v.AsPrimitive(node.Kind)
		return converted, ok, nil
	case tfschema.Dynamic:
		converted, err = wrap(v)
		return converted, true, err
	case tfschema.Object:
		if !keyed {
			return v, false, nil
		}
		values := make([]Value, len(node.Fields))
		for i, field := range node.Fields {
			if values[i], err = v.Get(field.Name).conform(field, wrap); err != nil {
				return v, false, under(Step{Key: field.Name}, err)
			}
		}
		return ObjectOf(node, values), true, nil
	}
	if v.parts == nil || keyed != (node.Kind == tfschema.Map) ||
		node.Kind == tfschema.Tuple && v.Len() != len(node.Fields) {
		return v, false, nil
	}
	elems := make([]Value, v.Len())
	for i, elem := range v.Elems() {
		if elems[i], err = elem.conform(node.Child(i), wrap); err != nil {
			return v, false, under(v.StepTo(i), err)
		}
	}
	if keyed {
		return Value{kind: tfschema.Map, parts: &parts{v.Keys(), elems}}, true, nil
	}
	return Sequence(node.Kind, elems), true, nil
}

func asLiteral(v Value) (Value, error) {
	concrete := v.ImpliedType()
	inner, err := v.As(concrete)
	return Dynamic(concrete, inner), err
}

// fromPair reads the value and type that JSON writes for a dynamic value.
func fromPair(pair Value) (Value, error) {
	concrete, err := tfschema.ParseType(pair.Get("type").JSON())
	if err != nil {
		return pair, &TypeError{Want: tfschema.Dynamic}
	}
	inner, err := pair.Get("value").conform(concrete, fromPair)
	return Dynamic(concrete, inner), err
}

// AsPrimitive converts between strings and the other primitives as HCL does, so "1" is a number and
// true is a string.
func (v Value) AsPrimitive(kind tfschema.Kind) (Value, bool) {
	switch {
	case v.kind == kind:
		return v, true
	case kind == tfschema.String && v.kind == tfschema.Number:
		return String(v.text), true
	case kind == tfschema.String && v.kind == tfschema.Bool:
		return String(strconv.FormatBool(v.truth)), true
	case kind == tfschema.Number && v.kind == tfschema.String:
		return ParseNumber(v.text)
	case kind == tfschema.Bool && v.kind == tfschema.String:
		truth := v.text == "true" || v.text == "1"
		return Bool(truth), truth || v.text == "false" || v.text == "0"
	}
	return v, false
}

// ImpliedType returns the type that v has as an HCL literal.
func (v Value) ImpliedType() *tfschema.Node {
	switch v.kind {
	case tfschema.None, tfschema.Dynamic:
		return &tfschema.Node{Kind: tfschema.Dynamic}
	case tfschema.String, tfschema.Number, tfschema.Bool:
		return &tfschema.Node{Kind: v.kind}
	}
	node := &tfschema.Node{Kind: tfschema.Tuple}
	if v.kind == tfschema.Map || v.kind == tfschema.Object {
		node.Kind = tfschema.Object
	}
	for i, elem := range v.Elems() {
		field := elem.ImpliedType()
		field.Name = v.StepTo(i).Key
		node.Fields = append(node.Fields, field)
	}
	return node
}
