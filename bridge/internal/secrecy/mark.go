package secrecy

import (
	"slices"
	"sync"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Sources are what a provider's answer can have a secret from. Any of them may be left out.
type Sources struct {
	// Kind is what has answered. The zero Kind is a resource.
	Kind shape.Kind
	// Root is the shape of the answer and of Config. It says which fields are always secret.
	Root *shape.Node
	// Settings is the provider's configuration, which SettingsRoot describes.
	Settings     tfvalue.Value
	SettingsRoot *shape.Node
	// Config is the configuration that the provider was given.
	Config tfvalue.Value
	// Prior is the object as it was. It follows no shape, since it may be of an older schema.
	Prior tfvalue.Value
	// Applied says that the answer is what Config has made of Prior. Only then can a secret become readable.
	Applied bool
}

// Mark returns a provider's answer with its secrets marked. A part of it is secret if
//
//   - Config is secret at its position;
//   - Prior was secret there, unless an applied Config gives that very value in the clear;
//   - it holds a secret of Config, of Settings or of one of the answer's own secret fields;
//   - it is new, and holds a secret of Prior that an applied Config does not give in the clear;
//   - it is, or is a map that has, a key of such a secret map, which Config does not give in the clear.
//
// The fields that Root calls secret need no mark, and get none. All of an ephemeral resource is secret, and all of
// a function's result if any argument is.
func Mark(from Sources, answer tfvalue.Value) tfvalue.Value {
	switch {
	case from.Kind == shape.Ephemeral:
		return answer.MapElems(func(_ int, field tfvalue.Value) tfvalue.Value { return field.WithSecret(true) })
	case from.Kind == shape.Function:
		return answer.WithSecret(from.Config.HasSecret() || from.Root.HasSecret)
	case from.Applied:
		answer = inherit(from.Prior, from.Config, Unmarked(answer))
	default:
		answer = markLike(from.Prior, answer)
	}
	s := sought{current: from.current(answer)}
	if from.Prior.HasSecret() {
		s.former = sync.OnceValue(from.former)
	}
	answer = markLike(from.Config, answer)
	if s.current.isEmpty() && s.former == nil {
		return answer
	}
	return s.spread(from.Root, from.Prior, answer, false)
}

// Reveals reports whether a text that Pulumi cannot encrypt, such as an ID, holds a secret of an answer.
func Reveals(from Sources, answer tfvalue.Value, text string) bool {
	return from.current(answer).texts.in(text)
}

// secrets are texts to seek, and keys. A key is too often a common word to be sought inside other text.
type secrets struct {
	texts texts
	// keys has their hashes.
	keys table
}

func (s *secrets) isEmpty() bool { return s.texts.isEmpty() && s.keys.count == 0 }

func (s *secrets) addKey(key string) { s.keys.add(hashOf(key)) }

func (s *secrets) hasKey(key string) bool { return s.keys.count > 0 && s.keys.has(hashOf(key)) }

// inLeaf reports whether a string or a number shows one of the secrets.
func (s *secrets) inLeaf(v tfvalue.Value) bool {
	if v.Kind() == tfschema.Number {
		return s.texts.has(textOf(v))
	}
	return len(v.Text()) >= shortestSought && s.hasKey(v.Text()) || s.texts.in(v.Text())
}

func (s *secrets) inKey(key string) bool { return s.hasKey(key) || s.texts.in(key) }

// sought has the secrets of today, and those of the prior object. The latter count only in new values.
// Marks in stored state are wider than they need be, and would otherwise widen with every refresh.
type sought struct {
	current *secrets
	// former is nil if there are none. Most answers have no new value, and need not collect them.
	former func() *secrets
}

func (from Sources) current(answer tfvalue.Value) *secrets {
	s := &secrets{}
	isOpen := from.openTexts()
	own := finder{secret: s.texts.addSecret, key: func(key string) {
		if !isOpen(key) {
			s.addKey(key)
		}
	}}
	own.look(from.Root, from.Config)
	finder{secret: own.secret}.look(from.SettingsRoot, from.Settings)
	if from.Root != nil && from.Root.HasSecret {
		own.look(from.Root, Unmarked(answer))
	}
	return s
}

func (from Sources) former() *secrets {
	s := &secrets{}
	isOpen := from.openTexts()
	unlessReleased := func(add func(string)) func(string) {
		return func(text string) {
			if !from.Applied || !isOpen(text) {
				add(text)
			}
		}
	}
	finder{secret: unlessReleased(s.texts.addSecret), key: unlessReleased(s.addKey)}.look(nil, from.Prior)
	return s
}

// openTexts returns a test for what Config gives in the clear. It collects that when it is first asked.
func (from Sources) openTexts() func(text string) bool {
	var open map[string]bool
	return func(text string) bool {
		if open == nil {
			open = map[string]bool{}
			finder{open: func(text string) { open[text] = true }}.look(from.Root, from.Config)
		}
		return open[text]
	}
}

// shows reports whether a value itself, and not just a part of it, shows a secret.
func (s *sought) shows(before, v tfvalue.Value, dynamic bool) bool {
	if v.Kind() == tfschema.String || v.Kind() == tfschema.Number {
		return s.current.inLeaf(v) || s.former != nil && v.Text() != before.Text() && s.former().inLeaf(v)
	}
	return hasOwnKeys(v, dynamic) && slices.ContainsFunc(v.Keys(), func(key string) bool {
		return s.current.inKey(key) || s.former != nil && !hasKey(before, key) && s.former().inKey(key)
	})
}

func hasKey(v tfvalue.Value, key string) bool {
	_, found := v.Lookup(key)
	return found
}

// spread marks each part of v that holds a secret. Before is what the prior object had in its place.
func (s *sought) spread(node *shape.Node, before, v tfvalue.Value, dynamic bool) tfvalue.Value {
	if v.IsSecret() || node != nil && node.Secret {
		return v
	}
	if s.former == nil {
		before = tfvalue.Null() // spares looking up its parts
	}
	if before = before.Concrete(); s.shows(before, v, dynamic) {
		return v.WithSecret(true)
	}
	return v.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value {
		if v.Kind() == tfschema.Dynamic {
			return s.spread(nil, before, elem, true)
		}
		var child *shape.Node
		if node != nil {
			child = node.Child(i)
		}
		was, _ := before.Walk(tfvalue.Path{v.StepTo(i)})
		return s.spread(child, was, elem, dynamic)
	})
}

// inherit returns next with the marks of prior, but for the values that config gives. So a value that
// the program no longer sets stays secret, and one that it now gives in the clear does not.
func inherit(prior, config, next tfvalue.Value) tfvalue.Value {
	switch {
	case !prior.HasSecret():
		return next
	case config.IsNull():
		return markLike(prior, next)
	case next.Kind() != tfschema.Object && next.Kind() != tfschema.List && next.Kind() != tfschema.Map:
		return inheritByContent(prior, config, next)
	}
	return next.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value {
		step := tfvalue.Path{next.StepTo(i)}
		before, _ := prior.Walk(step)
		configured, _ := config.Walk(step)
		return inherit(before.WithSecret(before.IsSecret() || prior.IsSecret()), configured, elem)
	})
}

// inheritByContent is for what has no parts to pair. The program's value need not be the one that is
// stored: a provider can suppress a change, or compute part of a set's element.
func inheritByContent(prior, config, next tfvalue.Value) tfvalue.Value {
	if next.Equal(config) {
		return next // all of it is given
	}
	kept := map[string]bool{}
	finder{secret: func(text string) { kept[text] = true }}.look(nil, prior)
	finder{secret: func(text string) { delete(kept, text) }}.look(nil, config.WithSecret(true))
	var mark func(int, tfvalue.Value) tfvalue.Value
	mark = func(_ int, v tfvalue.Value) tfvalue.Value {
		return v.WithSecret(v.IsSecret() || kept[v.Text()]).MapElems(mark)
	}
	return mark(0, next)
}
