// Package tfschema is the schema model: one tree of nodes that says both what type a Terraform value
// has and how each part of it may be set.
package tfschema

import (
	"slices"
	"strings"
)

// Kind is the sort of value that a node describes.
type Kind uint8

// The kinds of Terraform's type system. None is the kind of a null or unknown value, never of a node.
const (
	None Kind = iota
	String
	Number
	Bool
	List
	Set
	Map
	Object
	Tuple
	Dynamic
)

var kindNames = [...]string{"none", "string", "number", "bool", "list", "set", "map", "object", "tuple", "dynamic"}

// String returns Terraform's name for the kind.
func (k Kind) String() string { return kindNames[k] }

// Form says how a field is declared, which decides the rules that Terraform applies inside it.
type Form uint8

const (
	// Attribute is a plain value. Terraform ignores any flags on the nodes below it.
	Attribute Form = iota
	// NestedAttribute is an object, or a collection of objects, whose fields have flags of their own.
	NestedAttribute
	// Block is a nested block: a single one (kind Object) or a collection of them.
	Block
	// GroupBlock is a single nested block that is never null.
	GroupBlock
)

// Node describes one position in a value: a resource's root object, a field, or the elements of a
// collection. Nodes are shared, so nothing may change one once it is built.
type Node struct {
	// Name is the field's name. It is empty for a root, an element and a tuple's member.
	Name string
	Kind Kind
	// Form is set on fields. The element of a block collection is a plain Object node.
	Form Form
	// Elem describes the elements of a List, Set or Map.
	Elem *Node
	// Fields are an Object's fields, sorted by name, or a Tuple's members in order.
	Fields []*Node

	// Required, Optional and Computed say who sets an attribute. On a block, and below a plain
	// attribute, they are hints that only an embedded SDKv2 provider supplies.
	Required, Optional, Computed bool
	Sensitive, WriteOnly         bool
	// MinItems and MaxItems bound a list or set; zero is no bound. Terraform enforces them on blocks.
	MinItems, MaxItems int

	// Integer marks a Number that takes no fraction. The protocol does not carry it.
	Integer bool
	// ForceNew marks a field whose change always replaces. The protocol does not carry it.
	ForceNew bool
	// EnvDependent marks an attribute that may be Required in one environment and Optional in another, as SDKv2
	// makes one with a DefaultFunc.
	EnvDependent bool
	// Timeouts marks the block that SDKv2 adds to a resource, which Pulumi has an option for.
	Timeouts bool
	// Implicit marks the id attribute that SDKv2 adds to a resource that declares none.
	Implicit bool
	// FromSDK marks a root that was read from an embedded SDKv2 provider's own values. No other shows ForceNew or Default.
	FromSDK bool
	// Default is the text of a fixed default, in quotes if it is a string, or empty.
	Default string

	Description string
	// Deprecated is the reason not to use the field, or empty.
	Deprecated string

	names []string // of Fields, for every value of this type to share
}

// NewObject returns an Object node with the given fields, which it sorts in place.
func NewObject(fields ...*Node) *Node {
	slices.SortFunc(fields, func(a, b *Node) int { return strings.Compare(a.Name, b.Name) })
	object := &Node{Kind: Object, Fields: fields}
	object.names = object.FieldNames()
	return object
}

// FieldNames returns the names of an Object's fields. Do not change the slice.
func (n *Node) FieldNames() []string {
	if len(n.names) == len(n.Fields) {
		return n.names
	}
	names := make([]string, len(n.Fields))
	for i, f := range n.Fields {
		names[i] = f.Name
	}
	return names
}

// Child returns the node that describes the i-th part of a value: a field, a member or any element.
func (n *Node) Child(i int) *Node {
	if n.Elem != nil {
		return n.Elem
	}
	return n.Fields[i]
}

// FieldIndex returns the position of an Object's field in Fields.
func (n *Node) FieldIndex(name string) (int, bool) {
	return slices.BinarySearchFunc(n.Fields, name, func(f *Node, name string) int {
		return strings.Compare(f.Name, name)
	})
}

// Field returns an Object's field, or nil.
func (n *Node) Field(name string) *Node {
	if i, ok := n.FieldIndex(name); ok {
		return n.Fields[i]
	}
	return nil
}

// IsBlock reports whether the field is a nested block of any nesting.
func (n *Node) IsBlock() bool { return n.Form == Block || n.Form == GroupBlock }

// Configurable reports whether a configuration may set the field.
func (n *Node) Configurable() bool { return n.IsBlock() || n.Required || n.Optional || !n.Computed }

// Contains reports whether match holds for the node or any node below it.
func (n *Node) Contains(match func(*Node) bool) bool {
	if match(n) || n.Elem != nil && n.Elem.Contains(match) {
		return true
	}
	return slices.ContainsFunc(n.Fields, func(f *Node) bool { return f.Contains(match) })
}
