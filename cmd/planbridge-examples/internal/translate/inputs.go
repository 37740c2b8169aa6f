package translate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/zclconf/go-cty/cty"
)

// use returns an input's value. Its first use decides its type, where the example does not.
func (t *translator) use(d *declaration, want schema.Type) value {
	declared := declaredType(d)
	if !d.used {
		if d.used, d.wanted = true, typeOf(declared); d.wanted == nil || d.wanted == schema.NumberType && want == schema.IntType {
			d.wanted = want
		}
	}
	v := value{text: d.name, typ: d.wanted, isSet: declared.IsSetType()}
	if holdsObjects(v.typ) {
		v.typ = nil // its keys are the user's, and not the schema's
	}
	return v
}

// standIn returns an input in place of a value that the example does not have.
func (t *translator) standIn(address, label string, want schema.Type) value {
	address = "outside " + address
	if t.declared[address] == nil {
		t.add(&declaration{}, input, address, label, "Input")
	}
	return t.use(t.declared[address], want)
}

// completed adds the required arguments that an example skips, as many do with "# ...".
func (t *translator) completed(arguments []argument, o *schema.ObjectType, owner string) []argument {
	for _, property := range o.Properties {
		switch given := slices.ContainsFunc(arguments, func(a argument) bool { return a.name == property.Name }); {
		case given || !property.IsRequired():
		case holdsObjects(property.Type):
			t.fail("%s lacks %s, which is required", owner, property.Name)
		default:
			t.depart("with an input for the required %s of %s", property.Name, owner)
			arguments = append(arguments, argument{property.Name, t.standIn(owner+" "+property.Name, property.Name, plain(property.Type)).text})
		}
	}
	return arguments
}

func declaredType(d *declaration) cty.Type {
	if d.body == nil {
		return cty.DynamicPseudoType
	}
	if attribute := d.body.Attributes["type"]; attribute != nil {
		if declared, _, diagnostics := typeexpr.TypeConstraintWithDefaults(attribute.Expr); !diagnostics.HasErrors() {
			return declared
		}
	}
	if attribute := d.body.Attributes["default"]; attribute != nil {
		if fallback, diagnostics := attribute.Expr.Value(nil); !diagnostics.HasErrors() {
			return fallback.Type()
		}
	}
	return cty.DynamicPseudoType
}

// typeOf returns nil for a type that says nothing.
func typeOf(declared cty.Type) schema.Type {
	element := func(inner cty.Type) schema.Type {
		if known := typeOf(inner); known != nil {
			return known
		}
		return schema.AnyType
	}
	switch {
	case declared == cty.String:
		return schema.StringType
	case declared == cty.Number:
		return schema.NumberType
	case declared == cty.Bool:
		return schema.BoolType
	case declared.IsListType() || declared.IsSetType():
		return &schema.ArrayType{ElementType: element(declared.ElementType())}
	case declared.IsMapType():
		return &schema.MapType{ElementType: element(declared.ElementType())}
	case declared.IsTupleType() && declared.Length() > 0:
		return &schema.ArrayType{ElementType: element(declared.TupleElementType(0))}
	case declared.IsObjectType():
		return schema.AnyType
	}
	return nil
}

func typeName(typ schema.Type) string {
	switch typ := plain(typ).(type) {
	case nil:
		return "string"
	case *schema.ArrayType:
		return "list(" + typeName(typ.ElementType) + ")"
	case *schema.MapType:
		return "map(" + typeName(typ.ElementType) + ")"
	}
	if name, ok := map[schema.Type]string{
		schema.StringType: "string", schema.NumberType: "number", schema.IntType: "int", schema.BoolType: "bool",
	}[plain(typ)]; ok {
		return name
	}
	return "any"
}

// input returns the PCL that reads an input from the stack's configuration.
func (t *translator) input(d *declaration) string {
	var arguments []argument
	if d.body != nil {
		if fallback := d.body.Attributes["default"]; fallback != nil {
			arguments = append(arguments, argument{"default", t.fit(fallback.Expr, d.wanted)})
		}
		if description := t.literal(d.body.Attributes["description"]); description != "" {
			arguments = append(arguments, argument{"description", quote(strings.Join(strings.Fields(description), " "))})
		}
		if t.literal(d.body.Attributes["sensitive"]) == "true" {
			arguments = append(arguments, argument{"secret", "true"})
		}
	}
	return fmt.Sprintf("config %q %q %s", d.name, typeName(d.wanted), object(arguments))
}
