package casegen

import (
	"fmt"
	"slices"
)

// Shrink returns a case that fails as c does, and from which no one part can be cut. A run of the CLIs
// costs much the same for one case as for dozens, so fails is asked about many candidates at once.
func Shrink(c Case, fails func([]Case) []bool) Case {
	for coarse := true; ; {
		cuts := c.cuts(coarse)
		var harmless []cut
		for i, failed := range fails(c.candidates(len(cuts), func(i int) []cut { return cuts[i : i+1] })) {
			if failed {
				harmless = append(harmless, cuts[i])
			}
		}
		if len(harmless) == 0 && !coarse {
			return c
		}
		// Cuts that are harmless alone may not be so together. Take as many of them as still fail.
		taken := min(1, len(harmless))
		if len(harmless) > 1 {
			for i, failed := range fails(c.candidates(len(harmless), func(i int) []cut { return harmless[:i+1] })) {
				if failed {
					taken = i + 1
				}
			}
		}
		c, coarse = c.without(harmless[:taken]), false
	}
}

func (c Case) candidates(count int, cuts func(i int) []cut) []Case {
	all := make([]Case, count)
	for i := range all {
		all[i] = c.without(cuts(i))
		all[i].Name = fmt.Sprint(c.Name, "v", i)
	}
	return all
}

// cut names one part of a case: a step, a field, an ignored path or a value, or else a trait of the
// field, or the marks of the value.
type cut struct {
	step    int // from 1
	field   *Field
	trait   Trait
	ignored *ignoredPath
	value   *value
	marks   bool
}

// structural traits decide how a field is written, so a case without them would be another case.
const structural = Optional | Block | Nested

// cuts lists the steps and fields and, unless coarse, all the smaller parts.
func (c Case) cuts(coarse bool) []cut {
	var cuts []cut
	add := func(fine bool, part cut) {
		if (!fine || !coarse) && !slices.Contains(cuts, part) {
			cuts = append(cuts, part)
		}
	}
	for i := range slices.Backward(c.Steps) {
		add(false, cut{step: i + 1})
	}
	addTraits := func(f *Field, is Trait) {
		for t := Trait(1); t < endOfTraits; t <<= 1 {
			if is.Any(t &^ structural) {
				add(true, cut{field: f, trait: t})
			}
		}
	}
	addTraits(nil, c.Is)
	var addFields func([]*Field)
	addFields = func(fields []*Field) {
		for _, f := range fields {
			if f.Name != "" && len(fields) > 1 {
				add(false, cut{field: f})
			}
			addTraits(f, f.Is)
			addFields(f.Members())
		}
	}
	addFields(c.Fields)
	var addValues func(*value)
	addValues = func(v *value) {
		for _, elem := range v.elems {
			if elem == nil {
				continue
			}
			if add(true, cut{value: elem}); elem.unknown || elem.secret {
				add(true, cut{value: elem, marks: true})
			}
			addValues(elem)
		}
	}
	for _, step := range c.Steps {
		for _, path := range step.ignored {
			add(true, cut{ignored: path})
		}
		if step.config != nil {
			addValues(step.config)
		}
	}
	whole := c.GoString()
	return slices.DeleteFunc(cuts, func(part cut) bool { return c.without([]cut{part}).GoString() == whole })
}

type cutter struct {
	cuts []cut
	// copies keeps values shared between the steps that shared them.
	copies map[*value]*value
}

func (c Case) without(cuts []cut) Case {
	k := cutter{cuts, map[*value]*value{}}
	smaller := Case{Name: c.Name, Is: k.traits(nil, c.Is), Fields: k.fields(c.Fields)}
	root := &Field{Kind: Object, Fields: c.Fields}
	for i, step := range c.Steps {
		// There is nothing to refresh or destroy at the start.
		if k.has(cut{step: i + 1}) || len(smaller.Steps) == 0 && step.config == nil {
			continue
		}
		step.config = k.value(root, step.config)
		step.ignored = slices.DeleteFunc(slices.Clone(step.ignored), func(p *ignoredPath) bool { return k.has(cut{ignored: p}) })
		smaller.Steps = append(smaller.Steps, step)
	}
	if len(smaller.Steps) == 0 {
		return c
	}
	return smaller.written()
}

func (k cutter) has(part cut) bool { return slices.Contains(k.cuts, part) }

func (k cutter) traits(f *Field, is Trait) Trait {
	for _, part := range k.cuts {
		if part.field == f && is.Any(part.trait) {
			is &^= part.trait
			if part.trait.Any(Required | Computed) {
				is = is&^(Recomputed|Planned|Stable|Default) | Optional
			}
		}
	}
	return is
}

func (k cutter) fields(fields []*Field) []*Field {
	var kept []*Field
	for i, f := range fields {
		if last := len(kept) == 0 && i == len(fields)-1; k.has(cut{field: f}) && !last {
			continue
		}
		copied := &Field{Name: f.Name, Kind: f.Kind, Is: k.traits(f, f.Is), Fields: k.fields(f.Fields)}
		if f.Elem != nil {
			copied.Elem = k.fields([]*Field{f.Elem})[0]
		}
		kept = append(kept, copied)
	}
	return kept
}

func (k cutter) value(f *Field, v *value) *value {
	if v == nil || f == nil || k.has(cut{value: v}) {
		return nil
	}
	if k.copies[v] != nil {
		return k.copies[v]
	}
	marked := !k.has(cut{value: v, marks: true})
	copied := &value{literal: v.literal, unknown: marked && v.unknown, secret: marked && v.secret}
	for i, elem := range v.elems {
		inner := f.Elem
		switch {
		case f.Kind == Tuple:
			inner = f.Fields[i]
		case f.Kind == Object:
			inner = Named(f.Fields, v.keys[i])
		case k.has(cut{value: elem}):
			continue
		}
		if copied.elems = append(copied.elems, k.value(inner, elem)); len(v.keys) > 0 {
			copied.keys = append(copied.keys, v.keys[i])
		}
	}
	k.copies[v] = copied
	return copied
}
