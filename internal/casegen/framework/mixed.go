package framework

import (
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/planbridge/planbridge/internal/casegen"
)

// loosened declares every second part of a dynamic value as dynamic itself, at every depth. The Kubernetes provider
// returns such values: it has the types that an API's schema gives, and "dynamic" where that leaves them open.
func loosened(v tftypes.Value) tftypes.Value {
	if v.IsNull() || !v.IsKnown() {
		return v
	}
	declare := func(i int, part tftypes.Value) tftypes.Type {
		if i%2 == 0 {
			return tftypes.DynamicPseudoType
		}
		return part.Type()
	}
	switch v.Type().(type) {
	case tftypes.Object:
		fields, types := entries(v), map[string]tftypes.Type{}
		for name, field := range fields {
			fields[name] = loosened(field)
			types[name] = declare(len(name)-1, fields[name])
		}
		return tftypes.NewValue(tftypes.Object{AttributeTypes: types}, fields)
	case tftypes.Tuple:
		members, types := []tftypes.Value{}, []tftypes.Type{}
		for i, member := range contents[[]tftypes.Value](v) {
			members = append(members, loosened(member))
			types = append(types, declare(i, members[i]))
		}
		return tftypes.NewValue(tftypes.Tuple{ElementTypes: types}, members)
	}
	return v
}

// mixed returns the value that the provider computes for a Mixed field. Its name picks the shape.
func mixed(f *casegen.Field) tftypes.Value {
	words := computed(&casegen.Field{Kind: casegen.Set, Elem: &casegen.Field{Kind: casegen.String}})
	open := loosened(holding("a", words))
	parts := []tftypes.Value{
		tftypes.NewValue(tftypes.List{ElementType: open.Type()}, []tftypes.Value{open}),
		tftypes.NewValue(tftypes.Map{ElementType: open.Type()}, map[string]tftypes.Value{"made_key": open}),
		loosened(holding("z", tftypes.NewValue(words.Type(), nil))),
		loosened(holding("n", computed(&casegen.Field{Kind: casegen.Int}))),
		tftypes.NewValue(open.Type(), nil),
	}
	first, second := parts[len(f.Name)%len(parts)], parts[(len(f.Name)+2)%len(parts)]
	pair := tftypes.Tuple{ElementTypes: []tftypes.Type{tftypes.DynamicPseudoType, second.Type()}}
	return holding("spec", tftypes.NewValue(pair, []tftypes.Value{first, second}))
}

// holding returns an object with one field.
func holding(name string, v tftypes.Value) tftypes.Value {
	return tftypes.NewValue(tftypes.Object{AttributeTypes: map[string]tftypes.Type{name: v.Type()}}, map[string]tftypes.Value{name: v})
}
