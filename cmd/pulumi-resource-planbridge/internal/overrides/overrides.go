// Package overrides reads a project's overrides of a package from YAML, and saves them as JSON with the same keys.
//
// A key is the name of a field of bridge.Package or of a type in the package override, with a small first letter. A
// Choice is true or false, and so may be an AutoName. A File is the name of its constant, such as assetPath.
package overrides

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/planbridge/planbridge/bridge/override"
)

// Values are the fields of bridge.Package that a project may set.
type Values struct {
	Prefix                             string
	Modules                            map[string]string
	Config                             map[string]override.Field
	Resources                          map[string]override.Resource
	DataSources, Ephemerals, Functions map[string]override.Function
	Actions, Lists                     map[string]override.Function
	AutoName                           *override.AutoName
	// CreateFirst is a Choice, as a package that was taken over has it by default.
	CreateFirst                                                   override.Choice
	CreateFirstUnlessNamed, RefreshBeforeUpdate, PlainDataSources bool
}

// Set is the content of one file. Its zero value overrides nothing.
type Set struct {
	Values

	file string
	// saved does not depend on the file's order, comments or style.
	saved json.RawMessage
	// places has each key, by its path in Go's spelling.
	places map[string]place
}

// place is where a key stands in the file.
type place struct {
	line int
	keys string
}

// Parse reads a file's text. The error lists every mistake that shows without the provider.
func Parse(file string, text []byte) (Set, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var document, next yaml.Node
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return Set{}, nil
	}
	if err == nil {
		if err = decoder.Decode(&next); errors.Is(err, io.EOF) || err == nil && isNull(next.Content[0]) {
			return read(file, document.Content[0])
		}
	}
	if err == nil {
		err = fmt.Errorf("line %d: a second document starts here; the file takes one", next.Line)
	}
	return Set{}, fmt.Errorf("%s: %s", file, strings.TrimPrefix(err.Error(), "yaml: "))
}

func read(file string, root *yaml.Node) (Set, error) {
	r := reader{Set: Set{file: file, places: map[string]place{}}}
	if saved := r.value(root, reflect.ValueOf(&r.Values).Elem(), position{place: place{line: root.Line}}); string(saved) != "{}" {
		r.saved = saved
	}
	if len(r.mistakes) > 0 {
		return Set{}, r.failure(r.mistakes)
	}
	return r.Set, nil
}

// IsZero reports whether the set overrides nothing.
func (s Set) IsZero() bool { return len(s.saved) == 0 }

// Equals reports whether two sets have the same keys and values.
func (s Set) Equals(other Set) bool { return bytes.Equal(s.saved, other.saved) }

// MarshalJSON is for a set that is not zero.
func (s Set) MarshalJSON() ([]byte, error) { return s.saved, nil }

// UnmarshalJSON refuses a key that it does not know, as Parse does.
func (s *Set) UnmarshalJSON(saved []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(saved))
	decoder.UseNumber()
	root, err := nodeFrom(decoder)
	if err == nil {
		*s, err = read("", root)
	}
	return err
}

// nodeFrom reads one JSON value. YAML's parser does not take all of JSON, and its encoder garbles some texts.
func nodeFrom(decoder *json.Decoder) (*yaml.Node, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(token)}
	switch token := token.(type) {
	case nil:
		node.Tag = "!!null"
	case string:
		node.Tag = "!!str"
	case json.Delim:
		node.Kind = map[json.Delim]yaml.Kind{'{': yaml.MappingNode, '[': yaml.SequenceNode}[token]
		for decoder.More() {
			part, err := nodeFrom(decoder)
			if err != nil {
				return nil, err
			}
			node.Content = append(node.Content, part)
		}
		_, err = decoder.Token()
	}
	return node, err
}

// SecretsBeyond returns the fields that this set makes secret and the other does not.
func (s Set) SecretsBeyond(other Set) []string {
	known := other.secrets()
	return slices.DeleteFunc(s.secrets(), func(field string) bool { return slices.Contains(known, field) })
}

func (s Set) secrets() (secrets []string) {
	add := func(owner string, fields map[string]override.Field) {
		for path, field := range fields {
			if field.Secret == override.Yes {
				secrets = append(secrets, owner+": "+path)
			}
		}
	}
	add("provider", s.Config)
	for name, resource := range s.Resources {
		add("resource "+name, resource.Fields)
	}
	for kind, functions := range map[string]map[string]override.Function{
		"data source": s.DataSources, "ephemeral resource": s.Ephemerals, "function": s.Functions,
		"action": s.Actions, "list": s.Lists,
	} {
		for name, function := range functions {
			add(kind+" "+name, function.Fields)
		}
	}
	slices.Sort(secrets)
	return secrets
}
