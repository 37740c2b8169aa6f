package pkgschema

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
)

// This file spells what programs that were written for pulumi-terraform-bridge count on.

// deprecationOf words a copy's message as that bridge does, by which the compare command knows its successor.
func deprecationOf(m surface.Member) string {
	if m.Successor == "" {
		return line(m.Root.Schema.Deprecated)
	}
	return strings.ReplaceAll(m.Token+" has been deprecated in favor of "+m.Successor, ":", ".")
}

// resultOf returns a provider function's outputs, or nil. A positional one that returns an object has its fields.
func resultOf(m surface.Member) *surface.Object {
	if m.Positional && m.Result != nil {
		if result := m.Result.Properties[0]; result.Object != nil && len(result.Collections) == 0 && !result.Flatten {
			return result.Object
		}
	}
	return m.Result
}

func makePositional(spec *functionSpec, m surface.Member) {
	if spec.Arguments = m.Arguments; spec.Inputs != nil {
		// No language has an optional argument before a required one.
		for i, name := range slices.Backward(m.Arguments) {
			if slices.Contains(spec.Inputs.Required, name) {
				spec.Inputs.Required = m.Arguments[:i+1]
				break
			}
		}
	}
	if m.Result != nil && resultOf(m) == m.Result {
		t := spec.Outputs.Properties[shape.ResultName].typeSpec
		spec.Outputs = &objectSpec{Type: t.Type, Ref: t.Ref, Items: t.Items, AdditionalProperties: t.AdditionalProperties}
	}
}

// showDefaults is for the config module, whose getters then return what the provider gets. On an input it would have
// the SDK fill the value in, and so store a secret one.
func showDefaults(variable *propertySpec, o *override.Field) {
	if len(o.Env) > 0 {
		variable.DefaultInfo = &defaultSpec{o.Env}
	}
	switch {
	case o.Default == "" || variable.Secret:
	case variable.Type == "string":
		variable.Default, _ = json.Marshal(o.Default) // strings always encode
	case variable.Type == "boolean":
		variable.Default = []byte(strconv.FormatBool(o.Default == "true" || o.Default == "1"))
	default:
		if number, err := strconv.ParseFloat(o.Default, 64); err == nil {
			variable.Default, _ = json.Marshal(number) // the provider refuses one that is not finite
		}
	}
}
