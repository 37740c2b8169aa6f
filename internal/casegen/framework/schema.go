package framework

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/boolplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/dynamicdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/dynamicplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/float64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/float64planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/objectdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/objectplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/planbridge/planbridge/internal/casegen"
)

// modifiers are the framework's RequiresReplace, RequiresReplaceIfConfigured and UseStateForUnknown.
type modifiers[M any] struct{ replace, replaceIfSet, stable func() M }

func modifiersOf[M any](replace, replaceIfSet, stable func() M) modifiers[M] {
	return modifiers[M]{replace, replaceIfSet, stable}
}

func (m modifiers[M]) of(f *casegen.Field) (chosen []M) {
	if f.Is.Any(casegen.Stable) {
		chosen = append(chosen, m.stable())
	}
	if f.Is.Any(casegen.ForceNew) {
		chosen = append(chosen, m.replace())
	}
	if f.Is.Any(casegen.ForceNewIfSet) {
		chosen = append(chosen, m.replaceIfSet())
	}
	return chosen
}

var (
	forString  = modifiersOf(stringplanmodifier.RequiresReplace, stringplanmodifier.RequiresReplaceIfConfigured, stringplanmodifier.UseStateForUnknown)
	forInt     = modifiersOf(int64planmodifier.RequiresReplace, int64planmodifier.RequiresReplaceIfConfigured, int64planmodifier.UseStateForUnknown)
	forFloat   = modifiersOf(float64planmodifier.RequiresReplace, float64planmodifier.RequiresReplaceIfConfigured, float64planmodifier.UseStateForUnknown)
	forBool    = modifiersOf(boolplanmodifier.RequiresReplace, boolplanmodifier.RequiresReplaceIfConfigured, boolplanmodifier.UseStateForUnknown)
	forList    = modifiersOf(listplanmodifier.RequiresReplace, listplanmodifier.RequiresReplaceIfConfigured, listplanmodifier.UseStateForUnknown)
	forSet     = modifiersOf(setplanmodifier.RequiresReplace, setplanmodifier.RequiresReplaceIfConfigured, setplanmodifier.UseStateForUnknown)
	forMap     = modifiersOf(mapplanmodifier.RequiresReplace, mapplanmodifier.RequiresReplaceIfConfigured, mapplanmodifier.UseStateForUnknown)
	forObject  = modifiersOf(objectplanmodifier.RequiresReplace, objectplanmodifier.RequiresReplaceIfConfigured, objectplanmodifier.UseStateForUnknown)
	forDynamic = modifiersOf(dynamicplanmodifier.RequiresReplace, dynamicplanmodifier.RequiresReplaceIfConfigured, dynamicplanmodifier.UseStateForUnknown)
)

// defaultOf returns the field's default, made by one of the framework's Static functions, or nil.
func defaultOf[V, D any](f *casegen.Field, static func(V) D) (none D) {
	if !f.Is.Any(casegen.Default) {
		return none
	}
	if f.Primitive() {
		if n, isInt := f.Default().(int); isInt {
			return static(any(int64(n)).(V))
		}
		return static(f.Default().(V))
	}
	v, err := typeOf(f).ValueFromTerraform(context.Background(), computed(f))
	if err != nil {
		panic(err) // both come from the one field
	}
	return static(v.(V))
}

func members(object *casegen.Field) (map[string]schema.Attribute, map[string]schema.Block) {
	attributes, blocks := map[string]schema.Attribute{}, map[string]schema.Block{}
	for _, f := range object.Members() {
		switch {
		case f.Is.Any(casegen.Block):
			blocks[f.Name] = block(f)
		case f.Is.Any(casegen.Nested):
			attributes[f.Name] = nestedAttribute(f)
		default:
			attributes[f.Name] = attribute(f)
		}
	}
	return attributes, blocks
}

func block(f *casegen.Field) schema.Block {
	attributes, blocks := members(f)
	nested := schema.NestedBlockObject{Attributes: attributes, Blocks: blocks}
	switch f.Kind {
	case casegen.List:
		return schema.ListNestedBlock{NestedObject: nested, PlanModifiers: forList.of(f)}
	case casegen.Set:
		return schema.SetNestedBlock{NestedObject: nested, PlanModifiers: forSet.of(f)}
	}
	return schema.SingleNestedBlock{Attributes: attributes, Blocks: blocks, PlanModifiers: forObject.of(f)}
}

func flags(f *casegen.Field) (required, optional, computed, sensitive bool) {
	return f.Is.Any(casegen.Required), f.Is.Any(casegen.Optional), f.Is.Any(casegen.Computed), f.Is.Any(casegen.Sensitive)
}

func nestedAttribute(f *casegen.Field) schema.Attribute {
	r, o, c, s := flags(f)
	attributes, _ := members(f)
	nested := schema.NestedAttributeObject{Attributes: attributes}
	switch f.Kind {
	case casegen.List:
		return schema.ListNestedAttribute{Required: r, Optional: o, Computed: c, Sensitive: s,
			NestedObject: nested, PlanModifiers: forList.of(f), Default: defaultOf(f, listdefault.StaticValue)}
	case casegen.Set:
		return schema.SetNestedAttribute{Required: r, Optional: o, Computed: c, Sensitive: s,
			NestedObject: nested, PlanModifiers: forSet.of(f), Default: defaultOf(f, setdefault.StaticValue)}
	case casegen.Map:
		return schema.MapNestedAttribute{Required: r, Optional: o, Computed: c, Sensitive: s,
			NestedObject: nested, PlanModifiers: forMap.of(f), Default: defaultOf(f, mapdefault.StaticValue)}
	}
	return schema.SingleNestedAttribute{Required: r, Optional: o, Computed: c, Sensitive: s,
		Attributes: attributes, PlanModifiers: forObject.of(f), Default: defaultOf(f, objectdefault.StaticValue)}
}

func attribute(f *casegen.Field) schema.Attribute {
	r, o, c, s := flags(f)
	w := f.Is.Any(casegen.WriteOnly)
	switch f.Kind {
	case casegen.String:
		return schema.StringAttribute{Required: r, Optional: o, Computed: c, Sensitive: s,
			WriteOnly: w, PlanModifiers: forString.of(f), Default: defaultOf(f, stringdefault.StaticString)}
	case casegen.Int:
		return schema.Int64Attribute{Required: r, Optional: o, Computed: c, Sensitive: s,
			WriteOnly: w, PlanModifiers: forInt.of(f), Default: defaultOf(f, int64default.StaticInt64)}
	case casegen.Float:
		return schema.Float64Attribute{Required: r, Optional: o, Computed: c, Sensitive: s,
			WriteOnly: w, PlanModifiers: forFloat.of(f), Default: defaultOf(f, float64default.StaticFloat64)}
	case casegen.Bool:
		return schema.BoolAttribute{Required: r, Optional: o, Computed: c, Sensitive: s,
			WriteOnly: w, PlanModifiers: forBool.of(f), Default: defaultOf(f, booldefault.StaticBool)}
	case casegen.List:
		return schema.ListAttribute{Required: r, Optional: o, Computed: c, Sensitive: s,
			ElementType: typeOf(f.Elem), PlanModifiers: forList.of(f), Default: defaultOf(f, listdefault.StaticValue)}
	case casegen.Set:
		return schema.SetAttribute{Required: r, Optional: o, Computed: c, Sensitive: s,
			ElementType: typeOf(f.Elem), PlanModifiers: forSet.of(f), Default: defaultOf(f, setdefault.StaticValue)}
	case casegen.Map:
		return schema.MapAttribute{Required: r, Optional: o, Computed: c, Sensitive: s,
			ElementType: typeOf(f.Elem), PlanModifiers: forMap.of(f), Default: defaultOf(f, mapdefault.StaticValue)}
	case casegen.Object:
		return schema.ObjectAttribute{Required: r, Optional: o, Computed: c, Sensitive: s,
			AttributeTypes: fieldTypes(f), PlanModifiers: forObject.of(f), Default: defaultOf(f, objectdefault.StaticValue)}
	}
	return schema.DynamicAttribute{Required: r, Optional: o, Computed: c, Sensitive: s,
		PlanModifiers: forDynamic.of(f), Default: defaultOf(f, dynamicdefault.StaticValue)}
}

func typeOf(f *casegen.Field) attr.Type {
	switch f.Kind {
	case casegen.List:
		return types.ListType{ElemType: typeOf(f.Elem)}
	case casegen.Set:
		return types.SetType{ElemType: typeOf(f.Elem)}
	case casegen.Map:
		return types.MapType{ElemType: typeOf(f.Elem)}
	case casegen.Object:
		return types.ObjectType{AttrTypes: fieldTypes(f)}
	case casegen.Tuple:
		var tuple types.TupleType
		for _, member := range f.Fields {
			tuple.ElemTypes = append(tuple.ElemTypes, typeOf(member))
		}
		return tuple
	}
	return [...]attr.Type{
		casegen.String: types.StringType, casegen.Int: types.Int64Type, casegen.Float: types.Float64Type,
		casegen.Bool: types.BoolType, casegen.Dynamic: types.DynamicType,
	}[f.Kind]
}

func fieldTypes(object *casegen.Field) map[string]attr.Type {
	fields := map[string]attr.Type{}
	for _, f := range object.Fields {
		fields[f.Name] = typeOf(f)
	}
	return fields
}
