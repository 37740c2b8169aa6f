package translate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// define translates a declaration, when the program or a reference first comes to it.
func (t *translator) define(d *declaration) {
	if d.started {
		if !d.done {
			t.fail("%s refers to itself", d.address)
		}
		return
	}
	outer := t.scope
	d.started, t.scope = true, map[string]value{}
	switch d.kind {
	case resource:
		t.resource(d)
	case call:
		t.call(d)
	case provider:
		t.provider(d)
	case local:
		v := t.expression(d.expression, nil)
		d.text, d.value = d.name+" = "+v.text, v
		d.value.text, d.value.compound = d.name, false
	case output:
		t.output(d)
	}
	d.done, t.scope = true, outer
}

var metaArguments = []string{"count", "for_each", "provider", "depends_on", "lifecycle"}

func (t *translator) resource(d *declaration) {
	r, _ := t.pkg.GetResource(d.token)
	outputs := append(slices.Clip(r.Properties), &schema.Property{Name: "id", Type: schema.StringType})
	d.value = value{text: d.name, typ: &schema.ObjectType{Token: d.token, Properties: outputs}}
	inputs := &schema.ObjectType{Token: d.token, Properties: r.InputProperties}
	options := slices.Concat(t.repetition(d), t.providerOption(d), t.dependsOn(d), t.lifecycle(d, inputs))
	skipped := metaArguments
	if _, own := t.Fields[d.token]["timeouts"]; !own {
		options, skipped = append(options, t.timeouts(d)...), append(slices.Clip(skipped), "timeouts")
	}
	t.resourceBlock(d, t.completed(t.arguments(d.body, inputs, d.address, skipped), inputs, d.address), options)
}

func (t *translator) resourceBlock(d *declaration, arguments, options []argument) {
	if d.name != d.label && d.kind == resource {
		arguments = slices.Insert(arguments, 0, argument{"__logicalName", quote(d.label)})
	}
	text := lines(arguments)
	if len(options) > 0 {
		text += "options " + object(options) + "\n"
	}
	d.text, t.usesPackage = fmt.Sprintf("resource %q %q {\n%s}", d.name, d.token, text), true
}

// repetition turns count and for_each into a range, and brings their variables into scope.
func (t *translator) repetition(d *declaration) []argument {
	if count := d.body.Attributes["count"]; count != nil {
		times := t.fit(count.Expr, schema.IntType)
		t.scope["count.index"] = value{text: "range.value", typ: schema.IntType}
		d.value.typ = &schema.ArrayType{ElementType: d.value.typ}
		return []argument{{"range", times}}
	}
	forEach := d.body.Attributes["for_each"]
	if forEach == nil {
		return nil
	}
	collection := t.expression(forEach.Expr, &schema.MapType{ElementType: schema.StringType})
	if o, ok := elementOf(collection.typ).(*schema.ObjectType); ok && t.isResource(o.Token) {
		t.fail("%s has for_each over resources, which Pulumi's generators do not take", d.address)
	}
	t.scope["each.key"], t.scope["each.value"] = value{text: "range.key"}, value{text: "range.value", typ: elementOf(collection.typ)}
	d.value.typ = &schema.MapType{ElementType: d.value.typ}
	if collection.isSet {
		t.scope["each.key"] = t.scope["each.value"]
	}
	return []argument{{"range", collection.text}}
}

func (t *translator) isResource(token string) bool {
	_, ok := t.pkg.GetResource(token)
	return ok
}

func (t *translator) providerOption(d *declaration) []argument {
	alias := ""
	if chosen := d.body.Attributes["provider"]; chosen != nil {
		_, alias, _ = strings.Cut(t.address(chosen.Expr), ".")
	}
	p := t.declared[providerAddress(alias)]
	if p == nil {
		if alias != "" {
			t.depart("without the provider %s, which it does not declare", alias)
		}
		return nil
	}
	if t.define(p); p.text == "" {
		return nil
	}
	return []argument{{"provider", p.name}}
}

// address returns the names in a reference. Before Terraform 0.12 some were written as strings.
func (t *translator) address(e hclsyntax.Expression) string {
	if text, ok := constant(e); ok {
		return text
	}
	traversal, diagnostics := hcl.AbsTraversalForExpr(e)
	if diagnostics.HasErrors() {
		t.fail("its line %d has an expression where a name belongs", e.Range().Start.Line)
	}
	return strings.Join(namesIn(traversal), ".")
}

func elements(e hclsyntax.Expression) []hclsyntax.Expression {
	if tuple, ok := e.(*hclsyntax.TupleConsExpr); ok {
		return tuple.Exprs
	}
	return []hclsyntax.Expression{e}
}

// dependsOn keeps only resources. A call is over before the program goes on.
func (t *translator) dependsOn(d *declaration) []argument {
	attribute := d.body.Attributes["depends_on"]
	if attribute == nil {
		return nil
	}
	var names []string
	listed := elements(attribute.Expr)
	for _, e := range listed {
		switch other := t.declared[t.address(e)]; {
		case other != nil && other.kind != resource:
		case other != nil && !other.isRepeated():
			names = append(names, other.name)
		case other != nil && len(listed) == 1:
			return []argument{{"dependsOn", other.name}} // a list already
		default:
			t.depart("without its dependency on %s", t.address(e))
		}
	}
	if len(names) == 0 {
		return nil
	}
	return []argument{{"dependsOn", "[" + strings.Join(names, ", ") + "]"}}
}

func (t *translator) lifecycle(d *declaration, inputs *schema.ObjectType) (options []argument) {
	for _, item := range itemsIn(d.body, "lifecycle") {
		switch item.name {
		case "prevent_destroy":
			options = append(options, argument{"protect", t.fit(t.expressionOf(item), schema.BoolType)})
		case "ignore_changes":
			options = append(options, argument{"ignoreChanges", t.ignored(t.expressionOf(item), inputs)})
		default:
			t.depart("without the %s of %s", item.name, d.address)
		}
	}
	return options
}

func (t *translator) ignored(list hclsyntax.Expression, inputs *schema.ObjectType) string {
	var paths []string
	if hcl.ExprAsKeyword(list) == "all" {
		for _, property := range inputs.Properties {
			paths = append(paths, property.Name)
		}
		return "[" + strings.Join(paths, ", ") + "]"
	}
	for _, e := range elements(list) {
		path, diagnostics := hcl.AbsTraversalForExpr(e)
		if text, ok := constant(e); ok {
			path, diagnostics = hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
		}
		if diagnostics.HasErrors() {
			return t.fail("ignore_changes holds something that is no attribute").text
		}
		paths = append(paths, strings.TrimPrefix(t.traverse(value{typ: inputs}, path).text, "."))
	}
	return "[" + strings.Join(paths, ", ") + "]"
}

func (t *translator) timeouts(d *declaration) []argument {
	var limits []argument
	for _, item := range itemsIn(d.body, "timeouts") {
		if item.name == "create" || item.name == "update" || item.name == "delete" {
			limits = append(limits, argument{item.name, t.fit(t.expressionOf(item), schema.StringType)})
		} else {
			t.depart("without the %s timeout of %s", item.name, d.address)
		}
	}
	if len(limits) == 0 {
		return nil
	}
	return []argument{{"customTimeouts", object(limits)}}
}

func (t *translator) call(d *declaration) {
	if d.isRepeated() {
		t.fail("%s has count or for_each, which a call cannot have", d.address)
		return
	}
	inputs, outputs := t.signature(d.token)
	options := slices.Concat(t.providerOption(d), t.dependsOn(d))
	if len(options) > 0 && len(inputs.Properties) == 0 {
		t.depart("without the options of %s, which Pulumi's generators pass wrongly to a function with no arguments", d.address)
		options = nil
	}
	arguments := t.completed(t.arguments(d.body, inputs, d.address, metaArguments), inputs, d.address)
	d.text = d.name + " = " + t.invoke(d.token, arguments, options)
	d.value = value{text: d.name, typ: outputs}
}

func (t *translator) signature(token string) (inputs, outputs *schema.ObjectType) {
	f, _ := t.pkg.GetFunction(token)
	inputs, outputs = &schema.ObjectType{Token: token}, &schema.ObjectType{Token: token}
	if f.Inputs != nil {
		inputs.Properties = f.Inputs.Properties
	}
	if result, ok := f.ReturnType.(*schema.ObjectType); ok {
		outputs.Properties = result.Properties
	}
	return inputs, outputs
}

func (t *translator) invoke(token string, arguments, options []argument) string {
	t.usesPackage = true
	if len(options) > 0 {
		return fmt.Sprintf("invoke(%q, %s, %s)", token, object(arguments), object(options))
	}
	return fmt.Sprintf("invoke(%q, %s)", token, object(arguments))
}

func (t *translator) output(d *declaration) {
	attribute := d.body.Attributes["value"]
	if attribute == nil {
		t.fail("the output %s has no value", d.label)
		return
	}
	text := t.fit(attribute.Expr, nil)
	if t.literal(d.body.Attributes["sensitive"]) == "true" {
		text = "secret(" + text + ")"
	}
	d.text = fmt.Sprintf("output %q {\n__logicalName = %s\nvalue = %s\n}", t.freeName(d.label, "Output"), quote(camel(d.label)), text)
}
