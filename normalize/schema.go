package normalize

import (
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Schema describes a resource type. The Schema method of prc.Resource gives one.
type Schema = tfschema.Sealed

// Path leads to a part of a value, by Terraform's names: Path{}.Key("rule").Index(0).Key("port").
type Path = tfvalue.Path

// Step is one step of a Path.
type Step = tfvalue.Step

// conformed gives a value its schema's type, which the rules count on. It copies nothing that has it already.
func conformed(root *tfschema.Node, v Value) (tfvalue.Value, error) {
	if tfvalue.Value(v).Fits(root) {
		return tfvalue.Value(v), nil
	}
	return tfvalue.Value(v).As(root)
}

// apply runs a rule on a value and its prior one, if both can be typed.
func apply(schema Schema, prior, v Value, rule func(root *tfschema.Node, prior, v tfvalue.Value) tfvalue.Value) Value {
	root := tfschema.Unseal(schema)
	before, priorErr := conformed(root, prior)
	value, err := conformed(root, v)
	if priorErr != nil || err != nil {
		return v
	}
	return Value(rule(root, before, value))
}
