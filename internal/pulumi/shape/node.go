package shape

import (
	"cmp"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// Node is a schema node with its Pulumi spelling. Elem and Fields mirror the schema's.
type Node struct {
	Schema *tfschema.Node
	// TypeName is Terraform's name of the type whose root this is, and empty for any other node.
	TypeName string
	// OfFunction marks the root of a type that is no resource.
	OfFunction bool
	// Name is the Pulumi name of a field.
	Name   string
	Elem   *Node
	Fields []*Node
	// Flatten presents a list or set as its only element.
	Flatten bool
	Secret  bool
	// Input says that a program may set the field.
	Input bool
	// Hidden says that the field is no property at all.
	Hidden bool
	// HasSecret says that the node or one below it is Secret.
	HasSecret bool
	// Override and Locked are never nil.
	Override *override.Field
	Locked   *Locked

	byName map[string]int
}

// Field returns the field with a Pulumi name, or nil.
func (n *Node) Field(name string) *Node {
	if n == nil {
		return nil
	}
	if i, ok := n.byName[name]; ok {
		return n.Fields[i]
	}
	return nil
}

// Attribute returns the field with a Terraform name, or nil.
func (n *Node) Attribute(name string) *Node {
	if n == nil || n.Schema.Kind != tfschema.Object {
		return nil
	}
	if i, ok := n.Schema.FieldIndex(name); ok {
		return n.Fields[i]
	}
	return nil
}

// Child returns the node of a value's i-th part: a field, a tuple's member or any element.
func (n *Node) Child(i int) *Node {
	if n.Elem != nil {
		return n.Elem
	}
	return n.Fields[i]
}

// Innermost returns the node below all of n's collections.
func (n *Node) Innermost() *Node {
	for n.Elem != nil {
		n = n.Elem
	}
	return n
}

// InputNames returns the Pulumi names of the fields that a program may set.
func (n *Node) InputNames() []string {
	var names []string
	for _, field := range n.Fields {
		if field.Input {
			names = append(names, field.Name)
		}
	}
	return names
}

var noOverride override.Field

// resolver builds the nodes of one type.
type resolver struct {
	overrides map[string]override.Field
	// rename gives the names to try for a top-level attribute whose own name Pulumi has taken.
	rename func(attribute *tfschema.Node) []string
	// settingsBlock is the object that is being resolved, if that is the provider's configuration or a part of it.
	settingsBlock *tfschema.Node
	showsTimeouts bool
	// takesID makes an input of the id that SDKv2 adds.
	takesID bool
}

// Of returns the default shape of a schema that is no resource's root.
func Of(schema *tfschema.Node) *Node { return resolver{}.root(schema, &unlocked) }

func (r resolver) root(schema *tfschema.Node, locked *Locked) *Node {
	return r.node(schema, "", &noOverride, locked)
}

func (r resolver) node(schema *tfschema.Node, path string, o *override.Field, locked *Locked) *Node {
	sequence := schema.Kind == tfschema.List || schema.Kind == tfschema.Set
	o = locked.over(schema, o)
	hidden := schema.Timeouts && !r.showsTimeouts
	n := &Node{
		Schema:   schema,
		Override: o,
		Locked:   locked,
		Flatten:  sequence && Chosen(o.Flatten, Chosen(locked.Flatten, schema.MaxItems == 1)),
		Secret:   Chosen(o.Secret, schema.Sensitive || r.settingsBlock != nil && looksLikeCredential(r.settingsBlock, schema)) || schema.WriteOnly,
		Hidden:   hidden,
		Input:    schema.Configurable() && !hidden && (!schema.Implicit || r.takesID),
	}
	n.HasSecret = n.Secret
	if schema.Elem != nil {
		below := &unlocked
		if locked.Fields != nil {
			below = &Locked{Fields: locked.Fields}
		}
		n.Elem = r.node(schema.Elem, path, &noOverride, below)
		n.HasSecret = n.HasSecret || n.Elem.HasSecret
	}
	if r.settingsBlock != nil {
		r.settingsBlock = schema
	}
	n.Fields = make([]*Node, len(schema.Fields))
	for i, field := range schema.Fields {
		n.Fields[i] = r.field(field, path, cmp.Or(locked.Fields[field.Name], &unlocked))
		n.HasSecret = n.HasSecret || n.Fields[i].HasSecret
	}
	if schema.Kind == tfschema.Object {
		if path != "" {
			r.rename = nil
		}
		nameFields(n, r.rename)
	}
	return n
}

func (r resolver) field(schema *tfschema.Node, parent string, locked *Locked) *Node {
	if len(r.overrides) == 0 {
		return resolver{settingsBlock: r.settingsBlock, showsTimeouts: r.showsTimeouts, takesID: r.takesID}.
			node(schema, "", &noOverride, locked)
	}
	path := JoinPath(parent, schema.Name)
	if o, ok := r.overrides[path]; ok {
		return r.node(schema, path, &o, locked)
	}
	return r.node(schema, path, &noOverride, locked)
}

// JoinPath extends the attribute path by which overrides name a field.
func JoinPath(parent, attribute string) string {
	if parent == "" {
		return attribute
	}
	return parent + "." + attribute
}

// Each calls visit for every field below n, parents first, with the path by which overrides name it.
func (n *Node) Each(visit func(path string, field *Node)) { n.each("", visit) }

func (n *Node) each(parent string, visit func(string, *Node)) {
	if object := n.Innermost(); object.Schema.Kind == tfschema.Object {
		for _, field := range object.Fields {
			path := JoinPath(parent, field.Schema.Name)
			visit(path, field)
			field.each(path, visit)
		}
	}
}
