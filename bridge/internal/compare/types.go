package compare

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/pulumi/published"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// outline words a type, and calls every named one the same.
func outline(t published.Type) string { return describe(t, func(string) string { return "object" }) }

func describe(t published.Type, named func(token string) string) string {
	token, isNamed := strings.CutPrefix(t.Ref, "#/types/")
	switch {
	case len(t.OneOf) > 0:
		var choices []string
		for _, choice := range t.OneOf {
			choices = append(choices, describe(choice, named))
		}
		return strings.Join(choices, " or ")
	case isNamed:
		token, _ = url.PathUnescape(token) // a damaged one names no type
		return named(token)
	case t.Ref != "":
		return strings.ToLower(t.Ref[strings.LastIndexByte(t.Ref, '/')+1:]) // any, asset or archive
	case t.Items != nil:
		return "list<" + describe(*t.Items, named) + ">"
	case t.AdditionalProperties != nil:
		return "map<" + describe(*t.AdditionalProperties, named) + ">"
	case t.Kind == "object":
		return "map<string>"
	}
	return t.Kind
}

func describeIn(s *published.Schema, t published.Type) string {
	return describe(t, func(token string) string {
		if s.Types[token].Enum != nil {
			return "the enum " + token
		}
		return "object"
	})
}

// types compares what a property holds, down to its fields.
func (c *comparison) types(at place, old, now published.Type, field *shape.Node) {
	if was, is := describeIn(c.old, old), describeIn(c.now, now); was != is {
		change := fmt.Sprintf("was %s and is now %s", was, is)
		if choice := integerChoice(old, now); choice != override.Default {
			c.tell(at, true, change, at.set("Integer = %s", choiceNames[choice])).carrying(func(o *override.Field) { o.Integer = choice })
		} else {
			c.tell(at, true, change, mendOfType(at, was, is, field))
		}
	}
	if missing := c.old.MissingType(old); missing != "" {
		c.tell(at, false, "has the type "+missing+", which the old schema lacks, so its fields are neither compared nor carried over",
			"use the whole schema, if this one was cut down")
	}
	oldToken, oldObject := c.old.ObjectOf(old)
	token, object := c.now.ObjectOf(now)
	if oldToken == "" || token == "" || field.Innermost().Schema.Kind != tfschema.Object {
		return
	}
	if oldToken != token {
		c.tell(at, true, fmt.Sprintf("had the type %s and now has %s", oldToken, token), mendOfTypeName(at, oldToken, token))
	}
	at.owner = oldToken
	c.fields(at, asMember(oldObject), asMember(object), field.Innermost())
}

// integerChoice returns the override that gives a number its old type, if that is what has changed.
func integerChoice(old, now published.Type) override.Choice {
	was, _ := old.Innermost()
	is, _ := now.Innermost()
	switch was.Kind + " " + is.Kind {
	case "integer number":
		return override.Yes
	case "number integer":
		return override.No
	}
	return override.Default
}

func mendOfTypeName(at place, oldToken, token string) string {
	_, was := shape.SplitToken(oldToken)
	if _, is := shape.SplitToken(token); was == is {
		return "none of its own: a type is in the module of its resource or function"
	}
	if at.role == ofConfig {
		return "none of its own: a type in the config module is named for its setting"
	}
	return at.set("TypeName = %q", was)
}

func mendOfType(at place, was, is string, field *shape.Node) string {
	isSequence := field.Schema.Kind == tfschema.List || field.Schema.Kind == tfschema.Set
	switch {
	case isSequence && is == "list<"+was+">":
		return at.set("Flatten = override.Yes")
	case isSequence && was == "list<"+is+">":
		return at.set("Flatten = override.No")
	case was == "asset" && is == "string" && at.isTop() && at.role == ofResource:
		return at.set("File = override.AssetPath, or whichever form the provider reads")
	case was == "archive" && is == "string" && at.isTop() && at.role == ofResource:
		return at.set("File = override.ArchivePath, or whichever form the provider reads")
	}
	return "none: if the upstream's type is the same as before, edit what the schema command prints, and generate the SDKs from that"
}
