// Package surface lists what programs see of a package: its members, their properties, and the named
// object types of generated SDKs. The package schema and the lock file are two spellings of it.
package surface

import (
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// Package is the whole surface.
type Package struct {
	Name string
	// Provider and Config both describe the provider's settings. Their object types have other names.
	Provider, Config *Object
	// Members are in the order of their kinds, then of their Terraform names.
	Members []Member
	// Copies are the members again under each of their deprecated tokens.
	Copies []Member
	// Lists are the queries of the resources that have one, in the order of their Terraform names.
	Lists []Member
}

// Member is a resource or a function.
type Member struct {
	*shape.Type
	// Root holds the inputs and outputs. Result is nil except for a provider function and an action.
	Root, Result *Object
	// Arguments are the inputs of a positional function, in order.
	Arguments []string
	// Successor is the current token of a deprecated copy.
	Successor string
}

// Object is a member's root, or an object type.
type Object struct {
	// Token is empty for a root.
	Token string
	// Path is the attribute path of the shallowest field that has this type.
	Path       string
	Schema     *tfschema.Node
	Properties []Property
	// OutputOnly says that the object lies below a field that programs cannot set.
	OutputOnly bool

	module, name string
	rank         rank
	structure    digest
	// late marks an action's or a list's type whose name nothing holds. A release that had neither may have any name.
	late bool
}

// Held reports whether a type's name is an override's or the lock's.
func (root *Object) Held() bool { return root.rank != derived }

// Property is a field of an object.
type Property struct {
	Name     string
	Schema   *tfschema.Node
	Override *override.Field
	// Carried is the part of Override that comes from the lock, or nil.
	Carried *override.Field
	// Collections are the lists and maps around the innermost type, outermost first.
	Collections []tfschema.Kind
	// Innermost is the type below them, and Object describes it when it is an object.
	Innermost              *tfschema.Node
	Object                 *Object
	Input, Secret, Flatten bool
	// Held says that the name is an override's or the lock's.
	Held bool

	setting bool
}

// IsInteger reports whether the innermost type is a number that SDKs type as an integer.
func (p *Property) IsInteger() bool {
	return p.Innermost.Kind == tfschema.Number && shape.Chosen(p.Override.Integer, p.Innermost.Integer)
}

// RequiredInput reports whether every program must set the property.
func (p *Property) RequiredInput() bool {
	filled := p.Override.AutoName != nil || len(p.Override.Env) > 0 || p.Override.Default != "" || p.Schema.EnvDependent
	return p.Input && !filled && p.required()
}

// RequiredOutput reports whether the property always has a value in outputs.
func (p *Property) RequiredOutput() bool {
	s := p.Schema
	if p.Override.Present != override.Default {
		return p.Override.Present == override.Yes
	}
	if s.EnvDependent {
		return !s.WriteOnly && !p.setting // a default is stored in state, and not among the settings
	}
	return !s.WriteOnly && (p.required() || s.Computed || !s.Optional && !s.IsBlock())
}

func (p *Property) required() bool {
	return p.Schema.Required || p.Schema.IsBlock() && p.Schema.MinItems > 0
}

// Of resolves every type of a package, and keeps none of the shapes.
func Of(p *shape.Package) (*Package, error) {
	config, err := p.Config()
	if err != nil {
		return nil, err
	}
	b := builder{settings: true, byPath: p.Conventional()}
	s := &Package{Name: p.Rules.Name, Provider: b.root(config, "index", "Provider"), Config: b.root(config, configModule, "")}
	b.settings = false
	for kind := range shape.List + 1 {
		b.late = kind >= shape.Action
		for _, t := range p.Types(kind) {
			resolved, err := t.Resolve()
			if err != nil {
				return nil, err
			}
			if kind == shape.List {
				s.Lists = append(s.Lists, b.member(t, resolved))
				continue
			}
			s.Members = append(s.Members, b.member(t, resolved))
			for _, token := range t.Override.DeprecatedTokens {
				s.Copies = append(s.Copies, b.deprecatedCopy(token, resolved))
			}
		}
	}
	return s, assignTokens(p.Rules.Name, b.objects)
}

// Types returns the object types that root uses at any depth, each once, shallowest first.
func (root *Object) Types() []*Object {
	queue, seen := []*Object{root}, map[string]bool{}
	for i := 0; i < len(queue); i++ {
		for _, property := range queue[i].Properties {
			if o := property.Object; o != nil && !seen[o.Token] {
				queue, seen[o.Token] = append(queue, o), true
			}
		}
	}
	return queue[1:]
}
