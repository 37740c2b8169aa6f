package secrecy

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// finder is told of the texts in a value.
type finder struct {
	// secret gets each secret string and number: one that is marked, or that the shape calls secret.
	secret func(text string)
	// key gets each key of a secret map.
	key func(text string)
	// open, unless nil, gets all other strings, numbers and keys.
	open func(text string)
}

// look visits a value. The node is nil where the value follows no shape.
func (f finder) look(node *shape.Node, v tfvalue.Value) {
	if f.open != nil || node != nil && node.HasSecret || v.HasSecret() {
		f.walk(node, v, false, false)
	}
}

func (f finder) walk(node *shape.Node, v tfvalue.Value, secret, dynamic bool) {
	secret = secret || v.IsSecret() || node != nil && node.Secret
	found, foundKey := f.open, f.open
	if secret {
		found, foundKey = f.secret, f.key
	}
	if text := textOf(v); text != "" && found != nil {
		if found(text); text != v.Text() {
			found(v.Text())
		}
	}
	if hasOwnKeys(v, dynamic) && foundKey != nil {
		for _, key := range v.Keys() {
			foundKey(key)
		}
	}
	for i, elem := range v.Elems() {
		var child *shape.Node
		if node != nil && v.Kind() != tfschema.Dynamic {
			child = node.Child(i)
		}
		f.walk(child, elem, secret, dynamic || v.Kind() == tfschema.Dynamic)
	}
}

// hasOwnKeys reports whether a value's keys are data. An object's are the schema's, outside a dynamic value.
func hasOwnKeys(v tfvalue.Value, dynamic bool) bool { return dynamic || v.Kind() == tfschema.Map }

// textOf returns a string, or a number as an output shows it, which is rounded to a float.
func textOf(v tfvalue.Value) string {
	switch v.Kind() {
	case tfschema.String:
		return v.Text()
	case tfschema.Number:
		if f, exact := v.Float(); !exact {
			return tfvalue.Float(f).Text()
		}
		return v.Text()
	}
	return ""
}

// addSecret adds a secret with what a provider may make of it: it trims it, or decodes it from base64.
func (t *texts) addSecret(text string) {
	t.add(text)
	if trimmed := strings.TrimSpace(text); trimmed != text {
		t.add(trimmed)
	}
	// A look at the start spares decoding a large text that is no base64, or that holds binary data.
	const sample = 32
	start, err := base64.StdEncoding.DecodeString(text[:min(len(text), sample)])
	if err != nil || textLength(string(start)) <= len(start)-utf8.UTFMax {
		return
	}
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && utf8.Valid(decoded) {
		t.add(strings.TrimSpace(string(decoded)))
	}
}
