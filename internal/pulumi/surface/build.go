package surface

import (
	"crypto/sha256"
	"slices"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

const configModule = "config"

// digest identifies an object's structure. Descriptions are no part of it, so that rewording one
// renames no type.
type digest [sha256.Size]byte

// builder gathers the object types of one member after another.
type builder struct {
	objects []*Object
	// byPath keeps blocks at different paths from sharing a type.
	byPath bool

	// These hold for the current member only.
	settings bool
	late     bool
	digests  map[*shape.Node]digest
	shared   map[sharingKey]*Object
	queue    []pending
}

// sharingKey is what two blocks of one member must have in common to share a type.
type sharingKey struct {
	label      string
	rank       rank
	structure  digest
	outputOnly bool
}

type pending struct {
	object *Object
	node   *shape.Node
}

// root works breadth first, so that a shared type is named for its shallowest use.
func (b *builder) root(node *shape.Node, module, name string) *Object {
	b.digests, b.shared = map[*shape.Node]digest{}, map[sharingKey]*Object{}
	root := &Object{Schema: node.Schema, module: module, name: name}
	for b.queue = []pending{{root, node}}; len(b.queue) > 0; b.queue = b.queue[1:] {
		next := b.queue[0]
		next.object.Properties = make([]Property, 0, len(next.node.Fields))
		for _, field := range next.node.Fields {
			if field.Hidden {
				continue
			}
			property := b.describe(field)
			if property.Innermost.Kind == tfschema.Object {
				property.Object = b.objectOf(next.object, field)
			}
			next.object.Properties = append(next.object.Properties, property)
		}
	}
	return root
}

func (b *builder) describe(field *shape.Node) Property {
	p := Property{Name: field.Name, Schema: field.Schema, Override: field.Override, Input: field.Input, Flatten: field.Flatten}
	p.Carried, p.setting = field.Locked.Carried, b.settings
	p.Held = field.Override.Name != "" || field.Locked.Name != ""
	for n := field; n != nil; n = n.Elem {
		p.Secret, p.Innermost = p.Secret || n.Secret, n.Schema
		switch {
		case n.Schema.Kind == tfschema.Map:
			p.Collections = append(p.Collections, tfschema.Map)
		case n.Schema.Kind == tfschema.Tuple, n.Elem != nil && !n.Flatten:
			p.Collections = append(p.Collections, tfschema.List)
		}
	}
	return p
}

func (b *builder) objectOf(parent *Object, field *shape.Node) *Object {
	node := field.Innermost()
	key := sharingKey{field.Schema.Name, derived, b.digest(node), parent.OutputOnly || !field.Input}
	if name, rank := givenName(field); name != "" && parent.module != configModule {
		key.label, key.rank = name, rank
	} else if b.byPath {
		key.label = derivedName(parent.name, field)
	}
	if object := b.shared[key]; object != nil {
		return object
	}
	object := &Object{
		Path: shape.JoinPath(parent.Path, field.Schema.Name), Schema: node.Schema, OutputOnly: key.outputOnly,
		module: parent.module, name: key.label, rank: key.rank, structure: key.structure,
	}
	if key.rank == derived {
		object.name, object.late = derivedName(parent.name, field), b.late
	}
	b.shared[key], b.objects, b.queue = object, append(b.objects, object), append(b.queue, pending{object, node})
	return object
}

func (b *builder) digest(object *shape.Node) digest {
	if d, ok := b.digests[object]; ok {
		return d
	}
	text := make([]byte, 0, 64*len(object.Fields))
	for _, field := range object.Fields {
		p := b.describe(field)
		typeName, _ := givenName(field)
		for _, word := range [...]string{p.Schema.Name, p.Name, p.Override.CSharpName, typeName} {
			text = append(append(text, word...), 0)
		}
		for _, kind := range slices.Concat(p.Collections, []tfschema.Kind{p.Innermost.Kind, p.Schema.Kind}) {
			text = append(text, byte(kind))
		}
		flags := byte(0)
		for i, flag := range [...]bool{
			p.Input, p.Secret, p.Flatten, p.RequiredInput(), p.RequiredOutput(), p.IsInteger(), p.Schema.Deprecated != "",
		} {
			if flag {
				flags |= 1 << i
			}
		}
		text = append(text, 0, flags, byte(p.Override.Present))
		if p.Innermost.Kind == tfschema.Object {
			d := b.digest(field.Innermost())
			text = append(text, d[:]...)
		}
	}
	b.digests[object] = sha256.Sum256(text)
	return b.digests[object]
}
