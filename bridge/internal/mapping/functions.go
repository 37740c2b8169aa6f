package mapping

import (
	"encoding/json"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

type function struct {
	Token string `json:"tok"`
}

// signature spells its types as Terraform's protocol does.
type signature struct {
	Parameters  []parameter     `json:"parameters,omitempty"`
	Variadic    *parameter      `json:"variadicParameter,omitempty"`
	Return      json.RawMessage `json:"return"`
	Description string          `json:"description,omitempty"`
	Deprecated  string          `json:"deprecationMessage,omitempty"`
}

type parameter struct {
	Name        string          `json:"name,omitempty"`
	Type        json.RawMessage `json:"type"`
	AllowsNull  bool            `json:"allowNullValue,omitempty"`
	Description string          `json:"description,omitempty"`
}

func functions(p *shape.Package) (map[string]function, map[string]signature, error) {
	declared, err := p.Catalog.Functions()
	if err != nil {
		return nil, nil, err
	}
	all, signatures := map[string]function{}, map[string]signature{}
	for _, t := range p.Types(shape.Function) {
		all[t.Name], signatures[t.Name] = function{t.Token}, signatureOf(declared[t.Name])
	}
	return all, signatures, nil
}

func signatureOf(f *tfschema.Function) signature {
	s := signature{Return: []byte(f.Return.TypeJSON()), Description: f.Description, Deprecated: f.Deprecated}
	for _, node := range f.Parameters {
		s.Parameters = append(s.Parameters, parameterOf(node))
	}
	if f.Variadic != nil {
		s.Variadic = new(parameterOf(f.Variadic))
	}
	return s
}

func parameterOf(node *tfschema.Node) parameter {
	return parameter{Name: node.Name, Type: []byte(node.TypeJSON()), AllowsNull: node.Optional, Description: node.Description}
}
