// Package handover has the calls by which the state converter asks a plugin about Terraform's state. Only the plugin
// knows its package's names and overrides, so it does the converting.
//
// Each call is an Invoke of a token that no schema lists. A converter meets plugins of other releases, so these
// tokens and types only ever gain fields.
package handover

import (
	"encoding/json"
	"errors"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/tf/statefile"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// The tokens of the calls.
const (
	// Describe takes nothing, and returns a Description.
	Describe = "planbridge:handover:describe"
	// ToPulumi takes an Object, and returns a Resource with its inputs and outputs.
	ToPulumi = "planbridge:handover:toPulumi"
	// ToTerraform takes a Resource with its inputs and outputs, and returns an Object.
	ToTerraform = "planbridge:handover:toTerraform"
	// Settings takes a ProviderBlock, and returns a Resource with its inputs.
	Settings = "planbridge:handover:settings"
)

const (
	// KeptKey is the hidden input that has the value of each placeholder in the other inputs.
	KeptKey = "__planbridgeKept"
	// KeptPrefix starts each placeholder for a text.
	KeptPrefix = "planbridge-kept:"
)

// Description says which Terraform provider a package serves.
type Description struct {
	// Address is the package's own, or empty.
	Address string   `json:"address,omitempty"`
	Types   []string `json:"types"`
}

// Object is one object of Terraform's.
type Object struct {
	Type     string             `json:"type"`
	Instance statefile.Instance `json:"instance"`
	// Arguments are those of its block, or nil if that was not found.
	Arguments Arguments `json:"arguments"`
	// Ignored are the paths in its ignore_changes.
	Ignored []tfvalue.Path `json:"ignored,omitempty"`
	// CheckOnly asks only whether the object can be converted.
	CheckOnly bool `json:"checkOnly,omitempty"`
	// Provider is the source address that the type's name implies.
	Provider string `json:"provider,omitempty"`
}

// Arguments are the names that a block sets. Each has those inside it, or nil if they are not known.
type Arguments map[string]Arguments

// ProviderBlock is a provider's settings, as far as its block shows them.
type ProviderBlock struct {
	// Values is a JSON object by Terraform's names, with a list for each nested block.
	Values json.RawMessage `json:"values"`
	// Unknown names the settings that are computed from something else.
	Unknown []string `json:"unknown,omitempty"`
	// ForConfig asks for the real values, which go into a stack's configuration and not into a program. Only the
	// unknown ones then have placeholders.
	ForConfig bool `json:"forConfig,omitempty"`
}

// Resource is one resource of Pulumi's.
type Resource struct {
	Token string `json:"token,omitempty"`
	ID    string `json:"id,omitempty"`
	// Kept names the inputs that have a placeholder for a value that the stack keeps.
	Kept []string `json:"kept,omitempty"`
	// Missing names the inputs whose values Terraform's files do not show.
	Missing []string `json:"missing,omitempty"`
	// Ignored is what its ignoreChanges option should have.
	Ignored []string `json:"ignored,omitempty"`
	// Arguments has Terraform's name for each of its inputs.
	Arguments map[string]string `json:"arguments,omitempty"`
	// Notes are for the user.
	Notes []string `json:"notes,omitempty"`
}

// Message is a request or an answer.
type Message[Body any] struct {
	Body            Body
	Inputs, Outputs *structpb.Struct
}

// Encode returns the message as an Invoke carries it.
func (m Message[Body]) Encode() (*structpb.Struct, error) {
	body, err := json.Marshal(m.Body)
	fields := prop.Fields{"body": structpb.NewStringValue(string(body))}
	for name, properties := range map[string]*structpb.Struct{"inputs": m.Inputs, "outputs": m.Outputs} {
		if properties != nil {
			fields[name] = structpb.NewStructValue(properties)
		}
	}
	return &structpb.Struct{Fields: fields}, err
}

// Decode undoes Encode.
func Decode[Body any](encoded *structpb.Struct) (m Message[Body], _ error) {
	fields := encoded.GetFields()
	if json.Unmarshal([]byte(fields["body"].GetStringValue()), &m.Body) != nil {
		return m, errors.New("the state converter and the plugin do not understand each other; use the newest of both")
	}
	m.Inputs, m.Outputs = fields["inputs"].GetStructValue(), fields["outputs"].GetStructValue()
	return m, nil
}
