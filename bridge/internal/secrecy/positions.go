package secrecy

import (
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// positions says where some values are secret. Nil is nowhere.
type positions struct {
	whole bool
	parts map[tfvalue.Step]*positions
	// anyElement is the union of the parts, once a set has asked for it.
	anyElement *positions
}

func positionsOf(v tfvalue.Value) *positions {
	if v = v.Concrete(); v.IsSecret() {
		return &positions{whole: true}
	}
	var p *positions
	for i, elem := range v.Elems() {
		if part := positionsOf(elem); part != nil {
			if p == nil {
				p = &positions{parts: map[tfvalue.Step]*positions{}}
			}
			p.parts[v.StepTo(i)] = part
		}
	}
	return p
}

// with adds other's positions to p, which it may change. It never shares a part with other.
func (p *positions) with(other *positions) *positions {
	if p == nil {
		p = &positions{parts: map[tfvalue.Step]*positions{}}
	}
	p.whole = p.whole || other.whole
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
	case p.whole || v.IsUnknown():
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
