package translate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/pulumi/pulumi/pkg/v3/codegen"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// argument is a key and a value, both in PCL.
type argument struct{ name, text string }

func lines(arguments []argument) string {
	var text strings.Builder
	for _, a := range arguments {
		text.WriteString(a.name + " = " + a.text + "\n")
	}
	return text.String()
}

func object(arguments []argument) string {
	if len(arguments) == 0 {
		return "{}"
	}
	return "{\n" + lines(arguments) + "}"
}

// item is an attribute, or all the blocks of one name.
type item struct {
	name      string
	position  int
	attribute *hclsyntax.Attribute
	blocks    []*hclsyntax.Block
}

// itemsOf returns a body's items in the order that they are written in.
func itemsOf(body *hclsyntax.Body) []item {
	var items []item
	for name, attribute := range body.Attributes {
		items = append(items, item{name: name, position: attribute.SrcRange.Start.Byte, attribute: attribute})
	}
	for _, block := range body.Blocks {
		name := block.Type
		if name == "dynamic" && len(block.Labels) == 1 {
			name = block.Labels[0]
		}
		if i := slices.IndexFunc(items, func(other item) bool { return other.name == name && other.attribute == nil }); i >= 0 {
			items[i].blocks = append(items[i].blocks, block)
		} else {
			items = append(items, item{name: name, position: block.TypeRange.Start.Byte, blocks: []*hclsyntax.Block{block}})
		}
	}
	slices.SortFunc(items, func(a, b item) int { return cmp.Compare(a.position, b.position) })
	return items
}

// itemsIn returns the items of a body's blocks of one type.
func itemsIn(body *hclsyntax.Body, blockType string) (items []item) {
	for _, block := range body.Blocks {
		if block.Type == blockType {
			items = append(items, itemsOf(block.Body)...)
		}
	}
	return items
}

// expressionOf returns the value of an item that must be an attribute.
func (t *translator) expressionOf(item item) hclsyntax.Expression {
	if item.attribute == nil {
		t.fail("%s is a block, and must be an argument", item.name)
		return &hclsyntax.TupleConsExpr{}
	}
	return item.attribute.Expr
}

// plain returns a type without its optional and input wrappers.
func plain(typ schema.Type) schema.Type {
	if typ == nil {
		return nil
	}
	return codegen.UnwrapType(typ)
}

// elementOf returns nil for any type but a collection.
func elementOf(typ schema.Type) schema.Type {
	switch typ := plain(typ).(type) {
	case *schema.ArrayType:
		return plain(typ.ElementType)
	case *schema.MapType:
		return plain(typ.ElementType)
	}
	return nil
}

func holdsObjects(typ schema.Type) bool {
	_, isObject := plain(typ).(*schema.ObjectType)
	return isObject || elementOf(typ) != nil && holdsObjects(elementOf(typ))
}

// field returns an object's field and its type, or a nil type.
func (t *translator) field(o *schema.ObjectType, attribute string) (Field, schema.Type) {
	field, known := t.Fields[o.Token][attribute]
	if !known && attribute == "id" {
		field.Name = "id"
	}
	if property, ok := o.Property(field.Name); ok {
		return field, plain(property.Type)
	}
	return field, nil
}

func isOptional(o *schema.ObjectType, field Field) bool {
	property, ok := o.Property(field.Name)
	return ok && !property.IsRequired()
}

// arguments translates a body. owner names it in errors.
func (t *translator) arguments(body *hclsyntax.Body, o *schema.ObjectType, owner string, skipped []string) (arguments []argument) {
	for _, item := range itemsOf(body) {
		switch field, typ := t.field(o, item.name); {
		case slices.Contains(skipped, item.name):
		case typ == nil && (item.name == "provisioner" || item.name == "connection"):
			t.fail("%s has a provisioner, which Pulumi does not have", owner)
		case typ == nil:
			t.fail("%s has no argument %s", owner, item.name)
		case item.attribute != nil:
			arguments = t.withField(arguments, o, item.name, item.attribute.Expr)
		default:
			arguments = append(arguments, argument{field.Name, t.blocks(item, typ, owner+"."+item.name)})
		}
	}
	return arguments
}

// withField adds a field to arguments, unless its value is null.
func (t *translator) withField(arguments []argument, o *schema.ObjectType, attribute string, e hclsyntax.Expression) []argument {
	field, typ := t.field(o, attribute)
	var text string
	switch {
	case typ == schema.AssetType || typ == schema.ArchiveType:
		text = t.file(field, e, typ)
	case field.Flattened:
		text = t.only(e, typ)
	case isOptional(o, field):
		text = t.checked(e, typ).whole().text
	default:
		text = t.fit(e, typ)
	}
	if text == "null" {
		return arguments
	}
	return append(arguments, argument{field.Name, text})
}

// only returns the one element of a list that Pulumi has flattened.
func (t *translator) only(e hclsyntax.Expression, typ schema.Type) string {
	switch e := e.(type) {
	case *hclsyntax.ObjectConsExpr:
		return t.fit(e, typ)
	case *hclsyntax.TupleConsExpr:
		if len(e.Exprs) > 1 {
			return t.fail("its line %d has %d elements where one is allowed", e.Range().Start.Line, len(e.Exprs)).text
		}
		if len(e.Exprs) == 0 {
			return "null"
		}
		return t.fit(e.Exprs[0], typ)
	}
	list := t.checked(e, &schema.ArrayType{ElementType: typ})
	if list.flattened || list.text == "null" {
		return list.text
	}
	return list.operand() + "[0]"
}

func (t *translator) file(field Field, e hclsyntax.Expression, typ schema.Type) string {
	function := "fileAsset"
	if typ == schema.ArchiveType {
		function = "fileArchive"
	}
	if read, ok := unwrapped(e).(*hclsyntax.FunctionCallExpr); ok && len(read.Args) == 1 && (read.Name == "file" || read.Name == "filebase64") {
		e = read.Args[0]
	} else if !field.IsPath {
		function = "stringAsset"
	}
	return function + "(" + t.fit(e, schema.StringType) + ")"
}

func (t *translator) blocks(item item, typ schema.Type, owner string) string {
	_, isList := typ.(*schema.ArrayType)
	if isList {
		typ = elementOf(typ)
	}
	var texts []string
	for _, block := range item.blocks {
		switch {
		case block.Type != "dynamic":
			texts = append(texts, t.block(block.Body, typ, owner))
		case len(item.blocks) > 1:
			return t.fail("%s mixes a dynamic block with others", owner).text
		case isList:
			return t.dynamic(block, typ, owner)
		default:
			return "singleOrNone(" + t.dynamic(block, typ, owner) + ")"
		}
	}
	switch {
	case isList:
		return "[" + strings.Join(texts, ", ") + "]"
	case len(texts) > 1:
		return t.fail("%s is given %d times, and may be given once", owner, len(texts)).text
	}
	return texts[0]
}

// block also takes a map, which Terraform once allowed to be written as a block.
func (t *translator) block(body *hclsyntax.Body, typ schema.Type, owner string) string {
	if o, ok := typ.(*schema.ObjectType); ok {
		return object(t.completed(t.arguments(body, o, owner, nil), o, owner))
	}
	var arguments []argument
	for _, item := range itemsOf(body) {
		arguments = append(arguments, argument{quote(item.name), t.fit(t.expressionOf(item), elementOf(typ))})
	}
	return object(arguments)
}

func (t *translator) dynamic(block *hclsyntax.Block, typ schema.Type, owner string) string {
	forEach, iterator := block.Body.Attributes["for_each"], block.Labels[0]
	if forEach == nil || len(block.Body.Blocks) != 1 {
		return t.fail("the dynamic block of %s needs for_each and content", owner).text
	}
	if named := block.Body.Attributes["iterator"]; named != nil {
		iterator = hcl.ExprAsKeyword(named.Expr)
	}
	head, body := t.loop(forEach.Expr, iterator+".key", iterator+".value", func() string {
		return t.block(block.Body.Blocks[0].Body, typ, owner)
	})
	return "[" + head + body + "]"
}
