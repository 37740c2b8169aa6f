package compare

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/pulumi/lock"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// defaults compares what an unset input gets, and reports whether that is lost. Our schema does not show it on inputs,
// so the overrides stand for the new side.
func (c *comparison) defaults(at place, old, now side, field *shape.Node) (lost bool) {
	o, takesOverride := field.Override, at.isTop() && shape.IsPrimitive(field.Schema)
	tell := func(change, mend string, carry func(*override.Field)) {
		lost = true
		if !takesOverride {
			c.tell(at, true, change, "none below the top level; a resource's OnConfig hook can fill it in")
			return
		}
		c.tell(at, true, change, mend).carrying(carry)
	}
	if env := old.DefaultInfo.Environment; len(env) > 0 && !slices.Equal(env, o.Env) {
		tell("was read from "+strings.Join(env, ", ")+" when unset", at.set("Env = %s", goStrings(env)), func(o *override.Field) { o.Env = env })
	}
	if value := defaultText(old.Default); value != "" && !sameValue(value, o.Default) {
		shown, mend := string(old.Default), at.set("Default = %q", value)
		if old.Secret || now.Secret {
			shown, mend = "that the old schema shows", at.set("Default")
		}
		tell("had the default "+shown, mend, func(o *override.Field) { o.Default = value })
	}
	if at.role != ofResource || !at.isTop() || o.AutoName != nil || len(o.Env) > 0 || o.Default != "" {
		return lost
	}
	filled, tells := wasFilled(old, field)
	switch {
	case !isName(field) && filled && !field.Schema.Required: // a required one is reported as such
		c.tell(at, true, "was filled in when unset, by a rule that the schema does not show", mendOfRequired(at, field))
	case isName(field) && (filled || !tells && c.generatesNames):
		change := "was generated when unset"
		if !tells {
			change += ", to judge by the package's other names"
		}
		tell(change, at.set("AutoName = &override.AutoName{MaxLength: %d}, or the package's AutoName", lock.GeneratedName().MaxLength),
			func(o *override.Field) { o.AutoName = lock.GeneratedName() })
	}
	return lost
}

func defaultText(value json.RawMessage) string {
	var text string
	if len(value) == 0 || json.Unmarshal(value, &text) == nil {
		return text
	}
	return string(value)
}

func sameValue(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return a == b || errX == nil && errY == nil && x == y
}

func isName(field *shape.Node) bool {
	return field.Schema.Name == "name" && field.Schema.Kind == tfschema.String && field.Input
}

// wasFilled reports whether the old bridge gave an unset input a value that its schema does not show. Such an input is
// optional there, and its output always present. A Computed attribute is like that anyway, and so tells nothing.
func wasFilled(old side, field *shape.Node) (filled, tells bool) {
	s := field.Schema
	switch {
	case len(old.Default) > 0 || len(old.DefaultInfo.Environment) > 0 || !old.isInput || old.isRequired:
		return false, true
	case s.Computed || s.EnvDependent || s.WriteOnly || !shape.IsPrimitive(s):
		return false, false
	}
	return old.isPresent, true
}

// mostNamesWereGenerated finds a package-wide rule by the names that tell.
func (c *comparison) mostNamesWereGenerated() bool {
	votes := 0
	for token, t := range c.pairs.Types {
		if t.Kind != shape.Resource {
			continue
		}
		old := c.old.Resources[token]
		for name, field := range c.old.PairFields(token, old.Inputs.Properties, t.Root) {
			switch filled, tells := wasFilled(sideOf(old, name), field); {
			case !isName(field) || !tells:
			case filled:
				votes++
			default:
				votes--
			}
		}
	}
	return votes > 0
}
