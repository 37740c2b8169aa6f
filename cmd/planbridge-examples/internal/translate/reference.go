package translate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// here is the folder of the program, which is where Pulumi runs it.
const here = `"."`

// namesIn returns the names in a traversal, without its indices.
func namesIn(traversal hcl.Traversal) (names []string) {
	for _, step := range traversal {
		if name := nameOf(step); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func nameOf(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	}
	return ""
}

func (t *translator) reference(traversal hcl.Traversal, want schema.Type) value {
	address := ""
	for i, step := range traversal {
		address = strings.TrimPrefix(address+"."+nameOf(step), ".")
		rest := traversal[i+1:]
		if v, ok := t.scope[address]; ok {
			return t.traverse(v, rest)
		}
		d := t.declared[address]
		if d == nil && i == 1 && strings.HasPrefix(address, "var.") {
			d = &declaration{}
			t.add(d, input, address, nameOf(step), "Input")
		}
		switch {
		case d == nil:
		case d.kind != input:
			t.define(d)
			return t.traverse(d.value, rest)
		case len(rest) > 0:
			return t.traverse(t.use(d, schema.AnyType), rest)
		default:
			return t.use(d, want)
		}
	}
	return t.outside(traversal, address, want)
}

// outside returns what an example refers to and does not declare. Most of that becomes an input.
func (t *translator) outside(traversal hcl.Traversal, address string, want schema.Type) value {
	names := namesIn(traversal)
	if len(names) > 2 && (names[0] == "data" || names[0] == "ephemeral") {
		names = names[1:]
	}
	switch {
	case slices.Contains([]string{"path.module", "path.root", "path.cwd"}, address):
		return value{text: here, typ: schema.StringType}
	case address == "terraform.workspace":
		return value{text: "stack()", typ: schema.StringType}
	case slices.Contains([]string{"count", "each", "self"}, names[0]):
		return t.fail("it refers to %s, which has no meaning there", strings.Join(names, "."))
	case len(names) == 1:
		t.depart("with an input for %s, which it does not declare", names[0])
	default:
		names = names[1:]
	}
	for _, step := range traversal {
		if index, ok := step.(hcl.TraverseIndex); ok {
			address += " " + t.primitive(index.Key, nil).text
		}
	}
	return t.standIn(address, strings.Join(names, "_"), want)
}

func (t *translator) traverse(v value, steps hcl.Traversal) value {
	for _, step := range steps {
		name := nameOf(step)
		if index, ok := step.(hcl.TraverseIndex); ok {
			if _, isObject := v.typ.(*schema.ObjectType); !isObject || v.flattened || typeOf(index.Key.Type()) != schema.StringType {
				v = t.index(v, t.primitive(index.Key, nil).text)
				continue
			}
			name = index.Key.AsString()
		}
		v = t.attribute(v, name)
	}
	return v
}

func (t *translator) attribute(v value, name string) value {
	o, isObject := v.typ.(*schema.ObjectType)
	if _, isMap := v.typ.(*schema.MapType); isMap {
		return t.index(v, quote(name))
	}
	if !isObject {
		return value{text: v.operand() + "." + name}
	}
	field, typ := t.field(o, name)
	if typ == nil {
		return t.fail("it refers to the attribute %s, which %s does not have", name, o.Token)
	}
	return value{text: v.operand() + "." + field.Name, typ: typ, flattened: field.Flattened, optional: v.optional || isOptional(o, field)}
}

func (t *translator) index(collection value, key string) value {
	if collection.flattened {
		collection.flattened = false
		return collection
	}
	return value{text: collection.operand() + "[" + key + "]", typ: elementOf(collection.typ), optional: collection.optional}
}

func (t *translator) splat(e *hclsyntax.SplatExpr) value {
	source := t.expression(e.Source, &schema.ArrayType{ElementType: schema.AnyType})
	if _, isObject := source.typ.(*schema.ObjectType); isObject || source.flattened {
		// A splat of one value gives a list of one.
		t.items[e.Item] = value{text: source.text, typ: source.typ}
		each := t.expression(e.Each, nil).whole()
		each.flattened = true
		return each
	}
	t.items[e.Item] = value{text: source.operand() + "[*]", typ: elementOf(source.typ)}
	each := t.expression(e.Each, nil)
	return value{text: each.text, typ: &schema.ArrayType{ElementType: each.typ}, compound: true}
}
