package framework

import (
	"context"
	"maps"
	"math/big"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/planbridge/planbridge/internal/casegen"
)

func wireType(f *casegen.Field) tftypes.Type { return typeOf(f).TerraformType(context.Background()) }

// contents returns what a known value holds. The field that it belongs to has said what that is.
func contents[T any](v tftypes.Value) (held T) {
	if err := v.As(&held); err != nil {
		panic(err)
	}
	return held
}

// entries returns a copy of an object's fields or a map's entries.
func entries(v tftypes.Value) map[string]tftypes.Value {
	return maps.Clone(contents[map[string]tftypes.Value](v))
}

// rewrite edits a value from the leaves up.
func rewrite(f *casegen.Field, v tftypes.Value, edit func(*casegen.Field, tftypes.Value) tftypes.Value) tftypes.Value {
	switch {
	case v.IsNull() || !v.IsKnown():
	case f.Kind == casegen.Object || f.Kind == casegen.Map:
		edited := entries(v)
		for key, entry := range edited {
			if f.Elem != nil {
				edited[key] = rewrite(f.Elem, entry, edit)
			} else {
				edited[key] = rewrite(casegen.Named(f.Fields, key), entry, edit)
			}
		}
		v = tftypes.NewValue(wireType(f), edited)
	case f.Elem != nil:
		edited := []tftypes.Value{}
		for _, elem := range contents[[]tftypes.Value](v) {
			if elem = rewrite(f.Elem, elem, edit); f.Kind == casegen.List || !slices.ContainsFunc(edited, elem.Equal) {
				edited = append(edited, elem)
			}
		}
		v = tftypes.NewValue(v.Type(), edited)
	}
	return edit(f, v)
}

func fill(f *casegen.Field, v tftypes.Value) tftypes.Value {
	if !v.IsKnown() {
		return computed(f)
	}
	if f.Is.Any(casegen.Mixed) {
		return loosened(v)
	}
	return v
}

func computed(f *casegen.Field) tftypes.Value {
	var held any
	switch f.Kind {
	case casegen.List, casegen.Set:
		held = []tftypes.Value{computed(f.Elem)}
	case casegen.Map:
		held = map[string]tftypes.Value{"made_key": computed(f.Elem)}
	case casegen.Object:
		fields := map[string]tftypes.Value{}
		for _, field := range f.Fields {
			fields[field.Name] = computed(field)
		}
		held = fields
	case casegen.Tuple:
		var members []tftypes.Value
		for _, member := range f.Fields {
			members = append(members, computed(member))
		}
		held = members
	case casegen.Dynamic:
		if f.Is.Any(casegen.Mixed) {
			return mixed(f)
		}
		// No literal has this type, so the state has to remember it.
		return computed(&casegen.Field{Kind: casegen.Map, Elem: &casegen.Field{Kind: casegen.Set, Elem: &casegen.Field{Kind: casegen.Int}}})
	default:
		held = [...]any{casegen.String: "made", casegen.Int: casegen.ComputedInt, casegen.Float: 0.3, casegen.Bool: true}[f.Kind]
	}
	return tftypes.NewValue(wireType(f), held)
}

func drift(f *casegen.Field, v tftypes.Value) tftypes.Value {
	switch {
	case f.Name == "":
		return v
	case f.Is.Any(casegen.Cleared):
		return tftypes.NewValue(wireType(f), nil)
	case !f.Is.Any(casegen.Drifts):
		return fill(f, v)
	case v.IsNull():
		return computed(f)
	}
	switch f.Kind {
	case casegen.String:
		return tftypes.NewValue(v.Type(), contents[string](v)+"+")
	case casegen.Bool:
		return tftypes.NewValue(v.Type(), !contents[bool](v))
	case casegen.Int, casegen.Float:
		return tftypes.NewValue(v.Type(), big.NewFloat(2))
	case casegen.List, casegen.Set:
		if elems := contents[[]tftypes.Value](v); len(elems) > 0 {
			return tftypes.NewValue(v.Type(), elems[1:])
		}
	}
	return computed(f)
}
