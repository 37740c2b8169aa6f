package tfvalue

import (
	"slices"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// Dynamic wraps v, with its type, for a position whose schema allows any type.
//
// That type may itself allow any type at depth, as the Kubernetes provider's do. Terraform keeps only
// the type of what is really there, so the result has that type and no dynamic value inside it. What
// stays "dynamic" in it is the type of a null, an unknown or the elements of an empty collection.
func Dynamic(declared *tfschema.Node, v Value) Value {
	concrete := declared
	if declared.Contains(isDynamic) {
		concrete, v = unwrap(declared, v)
	}
	if isDynamic(concrete) {
		return v
	}
	return Value{kind: tfschema.Dynamic, text: concrete.TypeJSON(), parts: &parts{elems: []Value{v}}}
}

func isDynamic(node *tfschema.Node) bool { return node.Kind == tfschema.Dynamic }

// unwrap returns v without the dynamic wrappers inside it, and the type that it then has.
func unwrap(declared *tfschema.Node, v Value) (*tfschema.Node, Value) {
	switch {
	case v.kind == tfschema.Dynamic:
		concrete, _ := tfschema.ParseType([]byte(v.text)) // Dynamic wrote it
		return concrete, v.Concrete()
	case isDynamic(declared):
		return v.ImpliedType(), v
	case v.Len() == 0:
		return declared, v
	}
	types, elems := make([]*tfschema.Node, v.Len()), make([]Value, v.Len())
	for i, elem := range v.Elems() {
		types[i], elems[i] = unwrap(declared.Child(i), elem)
	}
	concrete := &tfschema.Node{Kind: declared.Kind}
	if declared.Elem != nil {
		concrete.Elem = sharedType(types)
	}
	if concrete.Elem == nil {
		// Also for a collection whose elements differ in type, which Terraform cannot hold at all.
		concrete = structureOf(v, types)
	}
	if concrete.Kind == tfschema.Set {
		return concrete, Set(elems...).WithSecret(v.secret)
	}
	return concrete, Value{kind: concrete.Kind, secret: v.secret, parts: &parts{v.Keys(), elems}}
}

// sharedType returns the one type that all the given ones can be, or nil.
func sharedType(types []*tfschema.Node) *tfschema.Node {
	shared := types[0]
	for _, next := range types[1:] {
		if shared = merged(shared, next); shared == nil {
			break
		}
	}
	return shared
}

// merged fills in what one type leaves open from the other. It returns nil where they disagree.
func merged(a, b *tfschema.Node) *tfschema.Node {
	switch {
	case a == b || isDynamic(b):
		return a
	case isDynamic(a):
		return b
	case a.Kind != b.Kind || !slices.Equal(a.FieldNames(), b.FieldNames()):
		return nil
	}
	both := &tfschema.Node{Name: a.Name, Kind: a.Kind, Fields: make([]*tfschema.Node, len(a.Fields))}
	if a.Elem != nil {
		if both.Elem = merged(a.Elem, b.Elem); both.Elem == nil {
			return nil
		}
	}
	for i := range a.Fields {
		if both.Fields[i] = merged(a.Fields[i], b.Fields[i]); both.Fields[i] == nil {
			return nil
		}
	}
	return both
}

// structureOf returns the object or tuple type whose members are those of v, with the given types.
func structureOf(v Value, types []*tfschema.Node) *tfschema.Node {
	node := &tfschema.Node{Kind: tfschema.Tuple, Fields: make([]*tfschema.Node, len(types))}
	if v.kind == tfschema.Map || v.kind == tfschema.Object {
		node.Kind = tfschema.Object
	}
	for i, member := range types {
		node.Fields[i] = &tfschema.Node{Name: v.StepTo(i).Key, Kind: member.Kind, Elem: member.Elem, Fields: member.Fields}
	}
	return node
}
