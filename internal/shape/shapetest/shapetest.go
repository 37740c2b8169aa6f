// Package shapetest builds packages from schemas that are written in a few words.
package shapetest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/shape"
	"github.com/planbridge/planbridge/internal/tfschema"
)

// Fields are an object's fields.
type Fields = []*tfschema.Node

// Types holds the fields of each type.
type Types = map[string]Fields

// Catalog is a provider that has only schemas.
type Catalog struct {
	Settings                           Fields
	Resources, DataSources, Ephemerals Types
	Signatures                         map[string]*tfschema.Function
	// Read lists the types whose schemas were asked for.
	Read []string
}

// Package names the catalog's types. The package's name defaults to pet.
func (c *Catalog) Package(t testing.TB, rules shape.Rules) *shape.Package {
	t.Helper()
	rules.Name = cmp.Or(rules.Name, "pet")
	p, err := shape.NewPackage(c, rules)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func (c *Catalog) types(mode seam.Mode) Types {
	return []Types{c.Resources, c.DataSources, c.Ephemerals}[mode]
}

func (c *Catalog) Names(mode seam.Mode) []string { return slices.Sorted(maps.Keys(c.types(mode))) }

func (c *Catalog) Schema(mode seam.Mode, typeName string) (*tfschema.Resource, error) {
	fields, ok := c.types(mode)[typeName]
	if !ok {
		return nil, fmt.Errorf("no type %s", typeName)
	}
	c.Read = append(c.Read, typeName)
	return &tfschema.Resource{Root: tfschema.NewObject(fields...)}, nil
}

func (c *Catalog) Config() (*tfschema.Node, error) { return tfschema.NewObject(c.Settings...), nil }

func (c *Catalog) Functions() (map[string]*tfschema.Function, error) { return c.Signatures, nil }

func (c *Catalog) Capabilities() tfprotov6.ServerCapabilities { return tfprotov6.ServerCapabilities{} }

// Dog returns a catalog whose one resource is pet_dog.
func Dog(fields ...*tfschema.Node) *Catalog { return &Catalog{Resources: Types{"pet_dog": fields}} }

// String returns an optional string.
func String(name string) *tfschema.Node { return Of(name, tfschema.String) }

// Of returns an optional attribute. A collection holds strings.
func Of(name string, kind tfschema.Kind) *tfschema.Node {
	n := &tfschema.Node{Name: name, Kind: kind, Optional: true}
	if kind == tfschema.List || kind == tfschema.Set || kind == tfschema.Map {
		n.Elem = &tfschema.Node{Kind: tfschema.String}
	}
	return n
}

// Blocks returns a list of blocks.
func Blocks(name string, fields ...*tfschema.Node) *tfschema.Node {
	return &tfschema.Node{Name: name, Kind: tfschema.List, Form: tfschema.Block, Elem: tfschema.NewObject(fields...)}
}

// Object returns an optional attribute that is a single object.
func Object(name string, fields ...*tfschema.Node) *tfschema.Node {
	n := tfschema.NewObject(fields...)
	n.Name, n.Optional, n.Form = name, true, tfschema.NestedAttribute
	return n
}

// One limits a list or set to one element.
func One(n *tfschema.Node) *tfschema.Node { n.MaxItems = 1; return n }

// Required makes an attribute required.
func Required(n *tfschema.Node) *tfschema.Node { n.Required, n.Optional = true, false; return n }

// Output makes a field an attribute that only the provider sets.
func Output(n *tfschema.Node) *tfschema.Node {
	n.Computed, n.Optional, n.Form = true, false, tfschema.Attribute
	return n
}

// Sensitive makes an attribute sensitive.
func Sensitive(n *tfschema.Node) *tfschema.Node { n.Sensitive = true; return n }

// With changes a node in any other way.
func With(n *tfschema.Node, change func(*tfschema.Node)) *tfschema.Node { change(n); return n }

// Computed lets the provider set an attribute that a program leaves unset.
func Computed(n *tfschema.Node) *tfschema.Node { n.Computed = true; return n }

// WriteOnly makes an attribute write-only.
func WriteOnly(n *tfschema.Node) *tfschema.Node { n.WriteOnly = true; return n }

// As changes the kind of a collection.
func As(kind tfschema.Kind, n *tfschema.Node) *tfschema.Node { n.Kind = kind; return n }

// Nested turns blocks into a nested attribute.
func Nested(n *tfschema.Node) *tfschema.Node {
	n.Form, n.Optional = tfschema.NestedAttribute, true
	return n
}

// Block returns a single block.
func Block(name string, fields ...*tfschema.Node) *tfschema.Node {
	n := tfschema.NewObject(fields...)
	n.Name, n.Form = name, tfschema.Block
	return n
}
