package lock

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// Seed is a shape.Lock taken from the package schema of a provider built on pulumi-terraform-bridge.
// Such a schema has no Terraform names, so types and fields are matched by their spelling.
type Seed struct {
	// Unmatched lists the tokens and properties of that schema for which nothing was found.
	Unmatched []string
	// Former lists the tokens that it keeps only as aliases or as deprecated copies, which a lock cannot hold.
	Former []string
	// Exposed lists the properties that it has as secrets, and the package does not.
	Exposed []string

	types  map[string]peerObject
	tokens map[key]string
	fields map[key]map[string]*shape.Locked
	seen   map[string]bool
}

type peerSchema struct {
	Name      string
	Provider  peerObject
	Resources map[string]peerObject
	Functions map[string]struct {
		Inputs, Outputs    peerObject
		DeprecationMessage string
	}
	Types map[string]peerObject
}

type peerObject struct {
	Properties, InputProperties map[string]*peerType
	DeprecationMessage          string
	Aliases                     []struct{ Type string }
}

type peerType struct {
	Type                        string
	Ref                         string `json:"$ref"`
	Items, AdditionalProperties *peerType
	Secret                      bool
}

func (o peerObject) all() map[string]*peerType {
	all := map[string]*peerType{}
	maps.Copy(all, o.Properties)
	maps.Copy(all, o.InputProperties)
	maps.DeleteFunc(all, func(_ string, t *peerType) bool { return t == nil })
	return all
}

// NewSeed matches a peer's schema to a package.
func NewSeed(p *shape.Package, schemaJSON []byte) (*Seed, error) {
	var peer peerSchema
	// PowerShell saves a command's output as UTF-16.
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), schemaJSON)
	if err := cmp.Or(err, json.Unmarshal(decoded, &peer)); err != nil {
		return nil, fmt.Errorf("not a Pulumi package schema in JSON: %w", err)
	}
	if peer.Name == "" {
		return nil, errors.New("not a Pulumi package schema: it has no name")
	}
	if peer.Name != p.Rules.Name {
		return nil, fmt.Errorf("it is the schema of the package %s, not of %s", peer.Name, p.Rules.Name)
	}
	s := &Seed{types: peer.Types, tokens: map[key]string{}, fields: map[key]map[string]*shape.Locked{}, seen: map[string]bool{}}
	config, err := p.Config()
	if err != nil {
		return nil, err
	}
	s.fields[key{}] = s.matchFields(config, peer.Provider.all(), providerWord)

	functions := map[string]peerObject{}
	for token, function := range peer.Functions {
		// The peer gives every provider a method of this name, which is no data source.
		if !strings.HasSuffix(token, "/terraformConfig") {
			functions[token] = peerObject{
				Properties: function.Outputs.Properties, InputProperties: function.Inputs.Properties,
				DeprecationMessage: function.DeprecationMessage,
			}
		}
	}
	err = errors.Join(s.matchTypes(p, shape.Resource, peer.Resources), s.matchTypes(p, shape.DataSource, functions))
	slices.Sort(s.Unmatched)
	slices.Sort(s.Former)
	s.Exposed = slices.Compact(slices.Sorted(slices.Values(s.Exposed)))
	return s, err
}

// Token implements shape.Lock.
func (s *Seed) Token(kind shape.Kind, typeName string) string { return s.tokens[key{kind, typeName}] }

// Fields implements shape.Lock.
func (s *Seed) Fields(kind shape.Kind, typeName string) (map[string]*shape.Locked, error) {
	return s.fields[key{kind, typeName}], nil
}

// spellings are the names that an attribute may have had, the likeliest first.
var spellings = []func(*shape.Node) string{
	func(f *shape.Node) string { return f.Override.Name },
	func(f *shape.Node) string { return shape.Camel(f.Schema.Name) },
	func(f *shape.Node) string { return f.Name },
	func(f *shape.Node) string { return shape.Plural(f.Schema.Name) },
	func(f *shape.Node) string { return shape.Singular(f.Schema.Name) },
}

// pairFields returns the name that each attribute has among properties, and the names left over.
func pairFields(object *shape.Node, properties map[string]*peerType) (paired map[*shape.Node]string, left []string) {
	paired, left = map[*shape.Node]string{}, slices.Sorted(maps.Keys(properties))
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, sameLetters} {
		for _, spell := range spellings {
			for _, field := range object.Fields {
				if field.Hidden || paired[field] != "" {
					continue
				}
				spelled := spell(field)
				if i := slices.IndexFunc(left, func(name string) bool { return same(name, spelled) }); i >= 0 {
					paired[field] = left[i]
					left = slices.Delete(left, i, i+1)
				}
			}
		}
	}
	return paired, left
}

func sameLetters(a, b string) bool { return letters(a) == letters(b) }

func letters(name string) string { return strings.ToLower(shape.Pascal(name)) }

func (s *Seed) matchFields(object *shape.Node, properties map[string]*peerType, owner string) map[string]*shape.Locked {
	paired, left := pairFields(object, properties)
	for _, name := range left {
		// The peer gives every data source an id, whether or not the provider has one.
		if entry := owner + ": " + name; name != "id" && !s.seen[entry] {
			s.Unmatched, s.seen[entry] = append(s.Unmatched, entry), true
		}
	}
	locked := make(map[string]*shape.Locked, len(paired))
	for field, name := range paired {
		if properties[name].Secret && !field.HasSecret {
			s.Exposed = append(s.Exposed, owner+": "+name)
		}
		locked[field.Schema.Name] = s.matchField(field, name, properties[name])
	}
	return locked
}

func (s *Seed) matchField(field *shape.Node, name string, typ *peerType) *shape.Locked {
	levels := 0
	for n := field; n.Elem != nil; n = n.Elem {
		levels++
	}
	locked := &shape.Locked{Name: name, Flatten: override.No}
	for ; typ.Items != nil || typ.AdditionalProperties != nil; levels-- {
		typ = cmp.Or(typ.Items, typ.AdditionalProperties)
	}
	if strings.HasSuffix(typ.Ref, "#/Any") {
		locked.Flatten = override.Default
	} else if levels > 0 {
		locked.Flatten = override.Yes
	}
	token, err := url.PathUnescape(strings.TrimPrefix(typ.Ref, "#/types/"))
	if object, ok := s.types[token]; ok && err == nil && field.Innermost().Schema.Kind == tfschema.Object {
		_, locked.TypeName = shape.SplitToken(token)
		locked.Fields = s.matchFields(field.Innermost(), object.all(), token)
	}
	return locked
}
