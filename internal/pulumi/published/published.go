// Package published reads a Pulumi package schema, such as one that pulumi-terraform-bridge wrote, and finds which
// of a provider's types and attributes its tokens and properties stand for.
package published

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Schema holds the parts of a package schema that programs depend on.
type Schema struct {
	Name, Namespace, PluginDownloadURL string
	// Language holds the settings of each SDK generator.
	Language map[string]map[string]json.RawMessage
	Config   struct{ Variables map[string]Property }
	Provider Member
	// Functions holds methods too.
	Resources, Functions map[string]Member
	Types                map[string]Object

	hints hints
}

// Member is a resource, a function or the provider.
type Member struct {
	Inputs, Outputs Object
	Aliases         []string
	// Methods maps a name to a function's token.
	Methods map[string]string
	// Arguments are a function's inputs in order, if it takes them by position.
	Arguments          []string
	Description        string
	DeprecationMessage string
	CSharpName         string
}

// Type is the type of a value.
type Type struct {
	Kind                        string `json:"type"`
	Ref                         string `json:"$ref"`
	Items, AdditionalProperties *Type
	OneOf                       []Type
}

// Object is an object type, an enum, or a member's inputs or outputs. A function may return any other type instead.
type Object struct {
	Type
	Properties map[string]Property
	Required   []string
	Enum       []json.RawMessage
	Language   language
}

// Property is a field of an object.
type Property struct {
	Type
	Secret, WillReplaceOnChanges bool
	Default                      json.RawMessage
	DefaultInfo                  struct{ Environment []string }
	Language                     language
}

type language struct {
	CSharp struct{ Name string }
	NodeJS struct{ RequiredInputs, RequiredOutputs []string }
}

// UnmarshalJSON reads a resource or a function, which spell their inputs and outputs differently.
func (m *Member) UnmarshalJSON(data []byte) error {
	var spec struct {
		Object
		InputProperties                     map[string]Property
		RequiredInputs, MultiArgumentInputs []string
		Inputs, Outputs                     *Object
		Aliases                             []alias
		Methods                             map[string]string
		Description, DeprecationMessage     string
	}
	err := json.Unmarshal(data, &spec)
	*m = Member{
		Inputs:  *cmp.Or(spec.Inputs, &Object{Properties: spec.InputProperties, Required: spec.RequiredInputs}),
		Outputs: *cmp.Or(spec.Outputs, &spec.Object),
		Methods: spec.Methods, Arguments: spec.MultiArgumentInputs,
		Description: spec.Description, DeprecationMessage: spec.DeprecationMessage, CSharpName: spec.Language.CSharp.Name,
	}
	for _, a := range spec.Aliases {
		if a.Type != "" {
			m.Aliases = append(m.Aliases, a.Type)
		}
	}
	return err
}

type alias struct{ Type string }

// UnmarshalJSON also takes the short form, which is the token alone.
func (a *alias) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &a.Type) == nil {
		return nil
	}
	return json.Unmarshal(data, (*struct{ Type string })(a))
}

var tokenForm = regexp.MustCompile(`^[\w-]+:[\w./-]*:[\w./-]+$`)

// Read reads the schema of a package.
func Read(pkg string, schemaJSON []byte) (*Schema, error) {
	s := &Schema{}
	switch err := decode(schemaJSON, s); {
	case err != nil:
		return nil, fmt.Errorf("not a Pulumi package schema in JSON: %w", err)
	case s.Name == "":
		return nil, errors.New("not a Pulumi package schema: it has no name")
	case s.Name != pkg:
		return nil, fmt.Errorf("it is the schema of the package %s, not of %s", s.Name, pkg)
	}
	for _, members := range []map[string]Member{s.Resources, s.Functions} {
		for token, member := range members {
			for _, token := range append([]string{token}, member.Aliases...) {
				if !tokenForm.MatchString(token) {
					return nil, fmt.Errorf("not a Pulumi package schema: %q is no token", token)
				}
			}
		}
	}
	return s, nil
}

// decode takes UTF-16 too, in which PowerShell saves a command's output.
func decode[T any](text []byte, into *T) error {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), text)
	return cmp.Or(err, json.Unmarshal(decoded, into))
}

// All returns a member's inputs and outputs together.
func (m Member) All() map[string]Property {
	all := map[string]Property{}
	maps.Copy(all, m.Outputs.Properties)
	maps.Copy(all, m.Inputs.Properties)
	return all
}

// IsMethod reports whether a function belongs to a resource or to the provider.
func (m Member) IsMethod() bool {
	_, ok := m.Inputs.Properties["__self__"]
	return ok
}

// ReturnsValue reports whether a function returns one value, and not an object of outputs.
func (m Member) ReturnsValue() bool {
	t := m.Outputs.Type
	return t.Ref != "" || t.AdditionalProperties != nil || t.Kind != "" && t.Kind != "object"
}

// Innermost returns the type below all of t's lists and maps, and how many those are.
func (t Type) Innermost() (innermost Type, levels int) {
	for ; t.Items != nil || t.AdditionalProperties != nil; levels++ {
		t = *cmp.Or(t.Items, t.AdditionalProperties)
	}
	return t, levels
}

// ObjectOf returns the object type below all of t's lists and maps. The token is empty if there is none.
func (s *Schema) ObjectOf(t Type) (token string, object Object) {
	t, _ = t.Innermost()
	token, err := url.PathUnescape(strings.TrimPrefix(t.Ref, "#/types/"))
	if object, ok := s.Types[token]; ok && err == nil && object.Enum == nil {
		return token, object
	}
	return "", Object{}
}

// MissingType returns the token below all of t's lists and maps, if the schema has no such type. Some published ones
// have such references.
func (s *Schema) MissingType(t Type) string {
	t, _ = t.Innermost()
	escaped, isNamed := strings.CutPrefix(t.Ref, "#/types/")
	token, _ := url.PathUnescape(escaped) // a damaged one names no type
	if _, ok := s.Types[token]; ok || !isNamed {
		return ""
	}
	return cmp.Or(token, escaped)
}
