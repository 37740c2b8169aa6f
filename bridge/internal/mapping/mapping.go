// Package mapping tells `pulumi convert --from terraform` how Terraform's names are spelled in Pulumi.
// The converter reads the JSON format of pulumi-terraform-bridge.
package mapping

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

type provider struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Schemas struct {
		Config      schemas              `json:"schema"`
		Resources   map[string]schemas   `json:"resources"`
		DataSources map[string]schemas   `json:"dataSources"`
		Functions   map[string]signature `json:"functions,omitempty"`
	} `json:"provider"`
	Config      spellings           `json:"config"`
	Resources   map[string]member   `json:"resources"`
	DataSources map[string]member   `json:"dataSources"`
	Functions   map[string]function `json:"functions,omitempty"`
	// Every name is given, so the reader must not rename any by its own rules.
	SkipDefaultFixups bool `json:"skipDefaultFixups"`
}

type member struct {
	Token  string    `json:"tok"`
	Fields spellings `json:"fields"`
}

// Generate returns the mapping of a package.
func Generate(p *shape.Package, version string) ([]byte, error) {
	config, err := p.Config()
	if err != nil {
		return nil, err
	}
	m := provider{Name: ProviderName(p), Version: version, Config: byAttribute(config, spellingOf), SkipDefaultFixups: true}
	m.Schemas.Config = byAttribute(config, schemaOf)
	if m.Resources, m.Schemas.Resources, err = members(p, shape.Resource); err != nil {
		return nil, err
	}
	if m.DataSources, m.Schemas.DataSources, err = members(p, shape.DataSource); err != nil {
		return nil, err
	}
	if m.Functions, m.Schemas.Functions, err = functions(p); err != nil {
		return nil, err
	}
	return json.Marshal(m)
}

// ProviderName returns the name by which Terraform configurations know the provider: the first word
// of its types.
func ProviderName(p *shape.Package) string {
	for _, kind := range []shape.Kind{shape.Resource, shape.DataSource} {
		if types := p.Types(kind); len(types) > 0 {
			name, _, _ := strings.Cut(types[0].Name, "_")
			return cmp.Or(strings.TrimSuffix(p.Rules.Prefix, "_"), name)
		}
	}
	return p.Rules.Name
}

func members(p *shape.Package, kind shape.Kind) (map[string]member, map[string]schemas, error) {
	all, described := map[string]member{}, map[string]schemas{}
	for _, t := range p.Types(kind) {
		resolved, err := t.Resolve()
		if err != nil {
			return nil, nil, err
		}
		all[t.Name], described[t.Name] = member{t.Token, byAttribute(resolved.Root, spellingOf)}, byAttribute(resolved.Root, schemaOf)
	}
	return all, described, nil
}

type schemas map[string]*schema

type schema struct {
	Type       int      `json:"type"`
	Optional   bool     `json:"optional,omitempty"`
	Required   bool     `json:"required,omitempty"`
	Computed   bool     `json:"computed,omitempty"`
	ForceNew   bool     `json:"forceNew,omitempty"`
	Sensitive  bool     `json:"sensitive,omitempty"`
	MinItems   int      `json:"minItems,omitempty"`
	MaxItems   int      `json:"maxItems,omitempty"`
	Deprecated string   `json:"deprecated,omitempty"`
	Element    *element `json:"element,omitempty"`
}

type element struct {
	Schema *schema `json:"schema,omitempty"`
	Object schemas `json:"resource,omitzero"`
}

// The format's type numbers. It writes a single object as a map whose element is an object.
const (
	typeBool = iota + 1
	typeInt
	typeFloat
	typeString
	typeList
	typeMap
	typeSet
	typeDynamic
)

var typeNumbers = [...]int{
	tfschema.Bool: typeBool, tfschema.Number: typeFloat, tfschema.String: typeString,
	tfschema.List: typeList, tfschema.Set: typeSet, tfschema.Map: typeMap, tfschema.Object: typeMap,
	tfschema.Tuple: typeDynamic, tfschema.Dynamic: typeDynamic,
}

// byAttribute describes each field that a Terraform configuration can name.
func byAttribute[Description any](object *shape.Node, describe func(*shape.Node) Description) map[string]Description {
	all := make(map[string]Description, len(object.Fields))
	for _, field := range object.Fields {
		if !field.Hidden && !field.Schema.Implicit {
			all[field.Schema.Name] = describe(field)
		}
	}
	return all
}

func schemaOf(n *shape.Node) *schema {
	s := n.Schema
	described := &schema{
		Type: typeNumbers[s.Kind], Optional: s.Optional, Required: s.Required, Computed: s.Computed,
		ForceNew: s.ForceNew, Sensitive: s.Sensitive, MinItems: s.MinItems, MaxItems: s.MaxItems, Deprecated: s.Deprecated,
	}
	if s.IsBlock() && !s.Optional && !s.Required {
		described.Required, described.Optional = s.MinItems > 0, s.MinItems == 0
	}
	switch {
	case s.Integer:
		described.Type = typeInt
	case s.Kind == tfschema.Object:
		described.Element = &element{Object: byAttribute(n, schemaOf)}
	case holdsObjects(n):
		described.Element = &element{Object: byAttribute(n.Elem, schemaOf)}
	case n.Elem != nil:
		described.Element = &element{Schema: schemaOf(n.Elem)}
	}
	return described
}

func holdsObjects(n *shape.Node) bool {
	return n.Elem != nil && n.Schema.Kind != tfschema.Map && n.Elem.Schema.Kind == tfschema.Object
}

type spellings map[string]*spelling

type spelling struct {
	Name        string    `json:"name,omitempty"`
	MaxItemsOne *bool     `json:"maxItemsOne,omitempty"`
	Element     *spelling `json:"element,omitempty"`
	Fields      spellings `json:"fields,omitempty"`
	Asset       *asset    `json:"asset,omitempty"`
}

type asset struct{ Kind int }

var assetKinds = map[override.File]int{
	override.AssetPath: 0, override.AssetText: 1, override.AssetBase64: 1, override.ArchivePath: 2, override.ArchiveBase64: 3,
}

func spellingOf(n *shape.Node) *spelling {
	s := &spelling{Name: n.Name}
	if kind, ok := assetKinds[n.Override.File]; ok {
		s.Asset = &asset{kind}
	}
	switch kind := n.Schema.Kind; kind {
	case tfschema.Object:
		s.Element = &spelling{Fields: byAttribute(n, spellingOf)}
	case tfschema.List, tfschema.Set, tfschema.Map:
		if kind != tfschema.Map {
			s.MaxItemsOne = new(n.Flatten)
		}
		if holdsObjects(n) {
			s.Element = &spelling{Fields: byAttribute(n.Elem, spellingOf)}
		} else if n.Elem.Elem != nil || n.Elem.Schema.Kind == tfschema.Object {
			s.Element = spellingOf(n.Elem)
		}
	}
	return s
}
