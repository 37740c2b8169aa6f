package shape

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// Carried is what a Lock has taken over for one type from another bridge's schema. Each part acts as the override
// of its name, unless the author gives that.
type Carried struct {
	CSharpName                string
	Aliases, DeprecatedTokens []string
	Positional                bool
}

// Language holds the settings of SDK generators, by language and by name.
type Language map[string]map[string]json.RawMessage

// Set adds a setting.
func (l Language) Set(language, setting string, value json.RawMessage) {
	if l[language] == nil {
		l[language] = map[string]json.RawMessage{}
	}
	l[language][setting] = value
}

// CarriedLanguage returns the settings that the lock has taken over.
func (r *Rules) CarriedLanguage() Language {
	if r.Lock == nil {
		return nil
	}
	return r.Lock.Language()
}

// takeOver adds to a type's overrides what the lock carries for it. Claim reports whether a former token can be its own.
func (t *Type) takeOver(lock Lock, claim func(token string) bool) {
	if lock == nil {
		return
	}
	if t.Carried = lock.Carried(t.Kind, t.Name); t.Carried == nil {
		return
	}
	with := func(given, carried []string) []string {
		for _, token := range carried {
			if !slices.Contains(given, token) && claim(token) {
				given = append(slices.Clip(given), token)
			}
		}
		return given
	}
	o, c := *t.Override, t.Carried
	o.CSharpName = cmp.Or(o.CSharpName, c.CSharpName)
	o.Aliases, o.DeprecatedTokens = with(o.Aliases, c.Aliases), with(o.DeprecatedTokens, c.DeprecatedTokens)
	t.Override, t.Positional = &o, t.Positional || c.Positional && t.Kind == Function
}

// over returns a field's overrides with what is carried beneath them, as far as it still fits the field. A generated
// name is left to applyAutoName.
func (l *Locked) over(schema *tfschema.Node, given *override.Field) *override.Field {
	if l.Carried == nil {
		return given
	}
	o, c := *given, l.Carried
	o.Secret, o.Present, o.CSharpName = cmp.Or(o.Secret, c.Secret), cmp.Or(o.Present, c.Present), cmp.Or(o.CSharpName, c.CSharpName)
	innermost := schema
	for innermost.Elem != nil {
		innermost = innermost.Elem
	}
	if innermost.Kind == tfschema.Number {
		o.Integer = cmp.Or(o.Integer, c.Integer)
	}
	if IsPrimitive(schema) && schema.Configurable() {
		if o.Default = cmp.Or(o.Default, c.Default); o.Env == nil {
			o.Env = c.Env
		}
	}
	return &o
}

// IsPrimitive reports whether a value is a string, a number or a boolean.
func IsPrimitive(schema *tfschema.Node) bool {
	return schema.Kind == tfschema.String || schema.Kind == tfschema.Number || schema.Kind == tfschema.Bool
}
