package casegen

import (
	"fmt"
	"slices"
	"strings"
)

// written returns the case with each step's Body written from its values. The schema directs the
// writing, and takes from the values only what fits it, so that either can be cut without the other.
func (c Case) written() Case {
	c.Steps = slices.Clone(c.Steps)
	for i, step := range c.Steps {
		if step.config == nil {
			continue
		}
		root := c.Root(step.Upgraded)
		c.Steps[i].Body = body(root, step.config, "  ") + lifecycle(root, step.ignored)
	}
	return c
}

// lifecycle leaves out a field with a part that the upgrade drops or respells: the engine would put the
// first version's input in its place.
func lifecycle(root *Field, ignored []*ignoredPath) string {
	var paths []string
	for _, f := range root.Fields {
		for _, path := range ignored {
			if path.field.Name == f.FormerName() && !path.field.Contains(func(part *Field) bool { return part.Is.Any(Removed | Resized) }) {
				paths = append(paths, f.Name+path.rest)
			}
		}
	}
	if len(paths) == 0 {
		return ""
	}
	return fmt.Sprintf("  lifecycle {\n    ignore_changes = [%s]\n  }\n", strings.Join(paths, ", "))
}

func body(object *Field, v *value, indent string) string {
	var out strings.Builder
	for _, f := range object.Fields {
		switch member := fitted(f, v.get(f.FormerName())); {
		case member == nil:
		case f.Is.Any(Block):
			out.WriteString(blocks(f, member, indent))
		default:
			fmt.Fprintf(&out, "%s%s = %s\n", indent, f.Name, expression(f, member))
		}
	}
	return out.String()
}

// fitted returns as much of v as the field allows, and at least what it requires.
func fitted(f *Field, v *value) *value {
	switch {
	case !f.Configurable():
		return nil
	case f.Is.Any(Required) && (v == nil || v.literal == "null" || f.Is.Any(Block) && f.Elem != nil && len(v.elems) == 0):
		return least(f)
	case v != nil && v.literal == "" && f.Is.Any(Single):
		return single(f, v)
	}
	return v
}

// single keeps to what a Pulumi program can say of a list that it writes as its only element. An unknown
// is the list's, and in a list of lists an empty one is the element.
func single(f *Field, v *value) *value {
	fitted := &value{unknown: v.unknown, secret: v.secret}
	if len(v.elems) > 0 {
		only := *v.elems[0]
		only.unknown, fitted.elems = false, []*value{&only}
	} else if f.Elem.Kind == List || f.Elem.Kind == Set {
		fitted.elems = []*value{{}}
	}
	return fitted
}

func least(f *Field) *value {
	switch {
	case literals[f.Kind] != nil:
		return &value{literal: literals[f.Kind][0]}
	case f.Is.Any(Block) && f.Elem != nil:
		return &value{elems: []*value{{}}}
	}
	return &value{}
}

// blocks writes an unknown collection as a dynamic block, the only way that HCL has.
func blocks(f *Field, v *value, indent string) string {
	object, elems, over := f, []*value{v}, "[0]"
	if f.Elem != nil {
		object, elems = f.Elem, v.elems
	}
	if v.literal == "null" {
		elems = nil
	}
	if v.unknown && len(elems) == 0 {
		elems, over = []*value{{}}, "[]"
	}
	var out strings.Builder
	for i, elem := range elems {
		if i == 0 && v.unknown {
			fmt.Fprintf(&out, "%[1]sdynamic %[2]q {\n%[1]s  for_each = unknown(%[3]s)\n%[1]s  content {\n%[4]s%[1]s  }\n%[1]s}\n",
				indent, f.Name, over, body(object, elem, indent+"    "))
		} else {
			fmt.Fprintf(&out, "%[1]s%[2]s {\n%[3]s%[1]s}\n", indent, f.Name, body(object, elem, indent+"  "))
		}
	}
	return out.String()
}

func expression(f *Field, v *value) string {
	switch {
	case v == nil:
		return "null"
	case v.unknown:
		return "unknown(" + expression(f, v.plain()) + ")"
	case v.secret:
		return "sensitive(" + expression(f, &value{literal: v.literal, keys: v.keys, elems: v.elems}) + ")"
	case v.literal != "":
		return v.literal
	}
	var parts []string
	for i, field := range f.Fields {
		if f.Kind == Tuple {
			parts = append(parts, expression(field, v.elems[i]))
		} else {
			parts = append(parts, field.Name+" = "+expression(field, fitted(field, v.get(field.FormerName()))))
		}
	}
	for i, elem := range v.elems {
		if f.Kind == Map {
			parts = append(parts, v.keys[i]+" = "+expression(f.Elem, elem))
		} else if f.Elem != nil {
			parts = append(parts, expression(f.Elem, elem))
		}
	}
	if f.Kind == Map || f.Kind == Object {
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// plain returns v with nothing unknown or secret at any depth.
func (v *value) plain() *value {
	if v == nil {
		return nil
	}
	plain := &value{literal: v.literal, keys: v.keys}
	for _, elem := range v.elems {
		plain.elems = append(plain.elems, elem.plain())
	}
	return plain
}
