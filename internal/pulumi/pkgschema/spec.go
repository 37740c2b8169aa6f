package pkgschema

import "encoding/json"

// These types spell the parts of Pulumi's package schema that we use. Pulumi's own are in pulumi/pkg,
// which a provider must not link.

type typeSpec struct {
	Type                 string    `json:"type,omitempty"`
	Ref                  string    `json:"$ref,omitempty"`
	Items                *typeSpec `json:"items,omitempty"`
	AdditionalProperties *typeSpec `json:"additionalProperties,omitempty"`
}

type propertySpec struct {
	typeSpec
	Description          string `json:"description,omitempty"`
	DeprecationMessage   string `json:"deprecationMessage,omitempty"`
	Secret               bool   `json:"secret,omitempty"`
	WillReplaceOnChanges bool   `json:"willReplaceOnChanges,omitempty"`

	Default     json.RawMessage `json:"default,omitempty"`
	DefaultInfo *defaultSpec    `json:"defaultInfo,omitempty"`

	Language *csharpName `json:"language,omitempty"`
}

// csharpName is the language section of a property or a resource.
type csharpName struct {
	CSharp struct {
		Name string `json:"name"`
	} `json:"csharp"`
}

// inCSharp returns nil for no name.
func inCSharp(name string) *csharpName {
	if name == "" {
		return nil
	}
	var section csharpName
	section.CSharp.Name = name
	return &section
}

type defaultSpec struct {
	Environment []string `json:"environment"`
}

type properties = map[string]*propertySpec

type objectSpec struct {
	Type       string          `json:"type,omitempty"`
	Properties properties      `json:"properties,omitempty"`
	Required   []string        `json:"required,omitempty"`
	Language   *objectLanguage `json:"language,omitempty"`

	// These are for the outputs of a function that returns one value.
	Ref                  string    `json:"$ref,omitempty"`
	Items                *typeSpec `json:"items,omitempty"`
	AdditionalProperties *typeSpec `json:"additionalProperties,omitempty"`
}

type objectLanguage struct {
	NodeJS struct {
		RequiredInputs  []string `json:"requiredInputs,omitzero"`
		RequiredOutputs []string `json:"requiredOutputs"`
	} `json:"nodejs"`
}

type resourceSpec struct {
	objectSpec
	Description        string      `json:"description,omitempty"`
	DeprecationMessage string      `json:"deprecationMessage,omitempty"`
	InputProperties    properties  `json:"inputProperties,omitempty"`
	RequiredInputs     []string    `json:"requiredInputs,omitempty"`
	StateInputs        *objectSpec `json:"stateInputs,omitempty"`
	ListInputs         *objectSpec `json:"listInputs,omitempty"`
	Aliases            []aliasSpec `json:"aliases,omitempty"`

	Methods  map[string]string `json:"methods,omitempty"`
	Language *csharpName       `json:"language,omitempty"`
}

type aliasSpec struct {
	Type string `json:"type"`
}

type functionSpec struct {
	Description        string      `json:"description,omitempty"`
	DeprecationMessage string      `json:"deprecationMessage,omitempty"`
	Inputs             *objectSpec `json:"inputs,omitempty"`
	Outputs            *objectSpec `json:"outputs,omitempty"`

	Arguments []string `json:"multiArgumentInputs,omitempty"`
}

type configSpec struct {
	Variables properties `json:"variables,omitempty"`
	// Pulumi's name for the required variables.
	Required []string `json:"defaults,omitempty"`
}
