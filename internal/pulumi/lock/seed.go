package lock

import (
	"encoding/json"
	"strings"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/pulumi/published"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// Seed is a shape.Lock taken from the package schema of a provider built on pulumi-terraform-bridge. It starts
// with that schema's tokens, names and flattening, and takes whatever else is to be carried over.
type Seed struct {
	schema   *published.Schema
	tokens   map[key]string
	fields   map[key]map[string]*shape.Locked
	types    map[key]*shape.Carried
	language shape.Language
}

// NewSeed matches a published schema to a package.
func NewSeed(p *shape.Package, schema *published.Schema) (*Seed, error) {
	s := &Seed{
		schema: schema, tokens: map[key]string{}, fields: map[key]map[string]*shape.Locked{},
		types: map[key]*shape.Carried{}, language: shape.Language{},
	}
	config, err := p.Config()
	if err != nil {
		return nil, err
	}
	s.fields[key{}] = s.matchFields(published.ProviderToken, schema.Provider.All(), config)
	pairs, err := schema.Pair(p)
	for token, t := range pairs.Types {
		k := key{t.Kind, t.Name}
		s.tokens[k], s.types[k] = token, &shape.Carried{}
		switch t.Kind {
		case shape.Resource:
			s.fields[k] = s.matchFields(token, schema.Resources[token].All(), t.Root)
		case shape.Function:
			s.fields[k] = s.matchFunction(token, t)
		case shape.Action:
			s.fields[k] = s.matchFields(token, schema.Functions[token].Inputs.Properties, t.Root)
		default:
			s.fields[k] = s.matchFields(token, schema.Functions[token].All(), t.Root)
		}
	}
	return s, err
}

// Token implements shape.Lock.
func (s *Seed) Token(kind shape.Kind, typeName string) string { return s.tokens[key{kind, typeName}] }

// Fields implements shape.Lock.
func (s *Seed) Fields(kind shape.Kind, typeName string) (map[string]*shape.Locked, error) {
	return s.fields[key{kind, typeName}], nil
}

// Carried implements shape.Lock. Changing the result changes the seed.
func (s *Seed) Carried(kind shape.Kind, typeName string) *shape.Carried {
	return s.types[key{kind, typeName}]
}

// Language implements shape.Lock.
func (s *Seed) Language() shape.Language { return s.language }

// CarryLanguage takes over one setting of an SDK generator.
func (s *Seed) CarryLanguage(language, setting string, value json.RawMessage) {
	s.language.Set(language, setting, value)
}

// CarriedField returns what is carried over for the field at an attribute path, to be changed. It is nil for a field
// that the schema does not have.
func (s *Seed) CarriedField(kind shape.Kind, typeName string, path []string) *override.Field {
	locked := &shape.Locked{Fields: s.fields[key{kind, typeName}]}
	for _, attribute := range path {
		if locked = locked.Fields[attribute]; locked == nil {
			return nil
		}
	}
	if locked.Carried == nil {
		locked.Carried = &override.Field{}
	}
	return locked.Carried
}

func (s *Seed) matchFunction(token string, t *shape.Shape) map[string]*shape.Locked {
	function, result := s.schema.Functions[token], t.Result.Fields[0]
	locked := s.matchFields(token, function.Inputs.Properties, t.Root)
	switch wrapped, isWrapped := function.WrappedResult(t); {
	case isWrapped:
		locked[shape.ResultAttribute] = s.matchField(result, result.Name, wrapped.Type)
	case function.ReturnsValue():
		locked[shape.ResultAttribute] = s.matchField(result, result.Name, function.Outputs.Type)
	case result.Schema.Kind == tfschema.Object:
		locked[shape.ResultAttribute] = &shape.Locked{Name: result.Name, Fields: s.matchFields(token, function.Outputs.Properties, result)}
	}
	return locked
}

func (s *Seed) matchFields(token string, properties map[string]published.Property, object *shape.Node) map[string]*shape.Locked {
	locked := make(map[string]*shape.Locked, len(properties))
	for name, field := range s.schema.PairFields(token, properties, object) {
		locked[field.Schema.Name] = s.matchField(field, name, properties[name].Type)
	}
	return locked
}

func (s *Seed) matchField(field *shape.Node, name string, typ published.Type) *shape.Locked {
	innermost, levels := typ.Innermost()
	for n := field; n.Elem != nil; n = n.Elem {
		levels--
	}
	locked := &shape.Locked{Name: name, Flatten: override.No}
	if strings.HasSuffix(innermost.Ref, "#/Any") {
		locked.Flatten = override.Default
	} else if levels < 0 {
		locked.Flatten = override.Yes
	}
	if token, object := s.schema.ObjectOf(typ); token != "" && field.Innermost().Schema.Kind == tfschema.Object {
		_, locked.TypeName = shape.SplitToken(token)
		locked.Fields = s.matchFields(token, object.Properties, field.Innermost())
	}
	return locked
}
