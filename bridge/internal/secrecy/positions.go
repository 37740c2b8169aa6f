package secrecy

import (
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// markLike returns v, marked at each position where model is. The two need not have one schema.
func markLike(model, v tfvalue.Value) tfvalue.Value {
	if !model.HasSecret() {
		return v
	}
	return copyMarks(model, v)
}

func copyMarks(model, v tfvalue.Value) tfvalue.Value {
	switch model = model.Concrete(); {
	case model.IsSecret() || v.IsUnknown() && model.HasSecret():
		return v.WithSecret(true)
	case model.Len() == 0:
		return v
	case v.Kind() == tfschema.Set:
		var inAny *positions
		for _, elem := range model.Elems() {
			inAny = inAny.withThoseOf(elem)
		}
		return v.MapElems(func(_ int, elem tfvalue.Value) tfvalue.Value { return inAny.mark(elem) })
	}
	return v.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value {
		switch step := v.StepTo(i); {
		case v.Kind() == tfschema.Dynamic:
			return copyMarks(model, elem)
		case model.StepTo(i) == step:
			return copyMarks(model.At(i), elem)
		case step.IsIndex:
			return elem
		default:
			return copyMarks(model.Get(step.Key), elem)
		}
	})
}

// positions says where any of some values is secret. Nil is nowhere.
type positions struct {
	parts map[tfvalue.Step]*positions
	// anyElement is the union of the parts, once a set has asked for it.
	anyElement *positions
}

// everywhere is the whole of a value.
var everywhere = &positions{}

// withThoseOf adds the positions of a value's secrets to p, which it may change.
func (p *positions) withThoseOf(v tfvalue.Value) *positions {
	switch v = v.Concrete(); {
	case p == everywhere || !v.HasSecret():
		return p
	case v.IsSecret():
		return everywhere
	case p == nil:
		p = &positions{parts: map[tfvalue.Step]*positions{}}
	}
	for i := range v.Len() {
		if part := p.parts[v.StepTo(i)].withThoseOf(v.At(i)); part != nil {
			p.parts[v.StepTo(i)] = part
		}
	}
	return p
}

// with adds other's positions to p, which it may change. It never shares a part with other.
func (p *positions) with(other *positions) *positions {
	switch {
	case p == everywhere || other == everywhere:
		return everywhere
	case p == nil:
		p = &positions{parts: map[tfvalue.Step]*positions{}}
	}
	for step, part := range other.parts {
		p.parts[step] = p.parts[step].with(part)
	}
	return p
}

// inAnyElement is for a set. Its elements have no positions to pair them by, so what is secret in one is
// secret in all.
func (p *positions) inAnyElement() *positions {
	if p.anyElement == nil {
		for _, part := range p.parts {
			p.anyElement = p.anyElement.with(part)
		}
	}
	return p.anyElement
}

// mark returns v, marked at these positions. It need not have the schema of the value that they came from.
func (p *positions) mark(v tfvalue.Value) tfvalue.Value {
	switch {
	case p == nil:
		return v
	case p == everywhere || v.IsUnknown():
		return v.WithSecret(true)
	}
	return v.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value {
		switch v.Kind() {
		case tfschema.Dynamic:
			return p.mark(elem)
		case tfschema.Set:
			return p.inAnyElement().mark(elem)
		}
		return p.parts[v.StepTo(i)].mark(elem)
	})
}

// Unmarked returns v with no marks at any depth.
func Unmarked(v tfvalue.Value) tfvalue.Value {
	return v.WithSecret(false).MapElems(func(_ int, elem tfvalue.Value) tfvalue.Value { return Unmarked(elem) })
}
