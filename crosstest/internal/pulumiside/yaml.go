package pulumiside

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	"gopkg.in/yaml.v3"

	"github.com/planbridge/planbridge/crosstest/internal/hclstep"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

// yamlResource is a resource in Pulumi YAML.
type yamlResource struct {
	Type       string         `yaml:"type"`
	Properties map[string]any `yaml:"properties,omitempty"`
	Options    struct {
		Provider        string   `yaml:"provider,omitempty"`
		DependsOn       []string `yaml:"dependsOn,omitempty"`
		hclstep.Options `yaml:",inline"`
	} `yaml:"options,omitempty"`
}

// readByHand reads a hand-given resource.
func readByHand(text string, hideUnknowns bool) (token string, _ hclstep.Registration, _ error) {
	var given yamlResource
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	decodeErr := decoder.Decode(&given)
	properties, err := structpb.NewStruct(given.Properties)
	if err := cmp.Or(decodeErr, err); err != nil {
		return "", hclstep.Registration{}, fmt.Errorf("reading the step's Pulumi program: %w", err)
	}
	inputs := evaluate(structpb.NewStructValue(properties), hideUnknowns).GetStructValue()
	return given.Type, hclstep.Registration{Inputs: inputs, Options: given.Options.Options}, nil
}

// evaluate applies fn::secret and fn::unknown, in place.
func evaluate(v *structpb.Value, hideUnknowns bool) *structpb.Value {
	fields := v.GetStructValue().GetFields()
	for key, field := range fields {
		fields[key] = evaluate(field, hideUnknowns)
	}
	elems := v.GetListValue().GetValues()
	for i, elem := range elems {
		elems[i] = evaluate(elem, hideUnknowns)
	}
	switch late := fields["fn::unknown"]; {
	case late != nil && hideUnknowns:
		return prop.Unknown()
	case late != nil:
		return late
	case fields["fn::secret"] != nil:
		return prop.Secret(fields["fn::secret"])
	}
	return v
}

// Program is a step's registrations as a Pulumi YAML program, for a person to run.
type Program map[string]yamlResource

// Add adds a resource. For a provider's own, provider is empty.
func (p Program) Add(name, token, provider string, given hclstep.Registration, needs []string) {
	r := yamlResource{Type: token}
	r.Properties, _ = toYAML(prop.Object(given.Inputs.GetFields())).(map[string]any)
	r.Options.Options = given.Options
	if provider != "" {
		r.Options.Provider = "${" + yamlName(provider) + "}"
	}
	for _, need := range needs {
		r.Options.DependsOn = append(r.Options.DependsOn, "${"+yamlName(need)+"}")
	}
	p[yamlName(name)] = r
}

var punctuation = regexp.MustCompile(`[^\pL\pN_-]+`)

func yamlName(address string) string { return punctuation.ReplaceAllString(address, "_") }

func (p Program) String() string {
	text, err := yaml.Marshal(map[string]any{"name": "crosstest", "runtime": "yaml", "resources": p})
	if err != nil {
		return "# " + err.Error()
	}
	return string(text)
}

func toYAML(v *structpb.Value) any {
	if plain, secret := prop.Reveal(v); secret {
		return map[string]any{"fn::secret": toYAML(plain)}
	}
	switch kind := v.GetKind().(type) {
	case *structpb.Value_StringValue:
		if prop.IsUnknown(v) {
			return "(unknown)"
		}
		return strings.ReplaceAll(kind.StringValue, "$", "$$")
	case *structpb.Value_StructValue:
		fields := map[string]any{}
		for key, field := range kind.StructValue.GetFields() {
			fields[strings.ReplaceAll(key, "$", "$$")] = toYAML(field)
		}
		return fields
	case *structpb.Value_ListValue:
		elems := []any{}
		for _, elem := range kind.ListValue.GetValues() {
			elems = append(elems, toYAML(elem))
		}
		return elems
	}
	return v.AsInterface()
}
