package secrecy

import (
	"github.com/planbridge/planbridge/internal/shape"
	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// Each calls found with the text of every secret string and number in v: those that are marked, and
// those that the shape, which may be nil, calls secret.
func Each(node *shape.Node, v tfvalue.Value, found func(text string)) {
	EachWithKeys(node, v, found, func(string) {})
}

// EachWithKeys also calls foundKey with every key of a secret map. Messages hide those too, but they are
// too often common words to make what holds them secret.
func EachWithKeys(node *shape.Node, v tfvalue.Value, found, foundKey func(text string)) {
	if (node == nil || !node.HasSecret) && !v.HasSecret() {
		return
	}
	walk(node, v, false, func(part tfvalue.Value) {
		if kind := part.Kind(); (kind == tfschema.String || kind == tfschema.Number) && part.Text() != "" {
			found(part.Text())
		}
		if shown := asOutput(part); shown != part.Text() {
			found(shown)
		}
		if part.Kind() == tfschema.Map {
			for _, key := range part.Keys() {
				foundKey(key)
			}
		}
	})
}

// asOutput returns a value's text as an output shows it, which rounds a number to a float.
func asOutput(v tfvalue.Value) string {
	if v.Kind() != tfschema.Number {
		return v.Text()
	}
	f, _ := v.Float()
	return tfvalue.Float(f).Text()
}

func walk(node *shape.Node, v tfvalue.Value, secret bool, found func(tfvalue.Value)) {
	if secret = secret || v.IsSecret() || node != nil && node.Secret; secret {
		found(v)
	}
	for i, elem := range v.Elems() {
		var child *shape.Node
		if node != nil && v.Kind() != tfschema.Dynamic {
			child = node.Child(i)
		}
		walk(child, elem, secret, found)
	}
}
