package translate

import (
	"maps"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// value is an expression in PCL.
type value struct {
	text string
	// typ is nil where no schema tells.
	typ schema.Type
	// flattened says that Terraform has a list with this as its only element.
	flattened bool
	// isSet says that Terraform has a set, whose elements are their own keys. PCL has a list.
	isSet bool
	// optional says that the schema lets it be null.
	optional bool
	// compound says that the text needs parentheses as an operand.
	compound bool
}

func (v value) operand() string {
	if v.compound {
		return "(" + v.text + ")"
	}
	return v.text
}

// whole returns the value as Terraform has it.
func (v value) whole() value {
	if !v.flattened {
		return v
	}
	return value{text: "[" + v.text + "]", typ: &schema.ArrayType{ElementType: v.typ}}
}

func quote(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }

// constant returns a string, a number or a boolean that needs no program, as text.
func constant(e hclsyntax.Expression) (string, bool) {
	v, diagnostics := e.Value(nil)
	if diagnostics.HasErrors() || v.IsNull() || !v.IsKnown() {
		return "", false
	}
	if v, err := convert.Convert(v, cty.String); err == nil {
		return v.AsString(), true
	}
	return "", false
}

// literal returns the constant value of an attribute, or "" if there is no attribute.
func (t *translator) literal(attribute *hclsyntax.Attribute) string {
	if attribute == nil {
		return ""
	}
	text, ok := constant(attribute.Expr)
	if !ok {
		t.fail("%s is not a constant", attribute.Name)
	}
	return text
}

func unwrapped(e hclsyntax.Expression) hclsyntax.Expression {
	switch e := e.(type) {
	case *hclsyntax.TemplateWrapExpr:
		return unwrapped(e.Wrapped)
	case *hclsyntax.ParenthesesExpr:
		return unwrapped(e.Expression)
	}
	return e
}

// fit returns an expression for a place that wants a type. Any type will do for nil.
func (t *translator) fit(e hclsyntax.Expression, want schema.Type) string {
	return t.present(t.checked(e, want), want).whole().text
}

// Nothing is text that must be removed from generated code. It keeps a template of one value a template, which the
// parser would unwrap.
const Nothing = "PLANBRIDGENOTHING"

func (v value) asString() value {
	return value{text: `"${` + v.text + `}` + Nothing + `"`, typ: schema.StringType}
}

// present returns a value for a place that takes no null.
func (t *translator) present(v value, want schema.Type) value {
	if t.nullSafe && v.optional && !v.flattened && want == schema.StringType && v.typ == want {
		return v.asString()
	}
	return v
}

// checked refuses an object whose keys cannot be given Pulumi's names, which the binder would let pass.
func (t *translator) checked(e hclsyntax.Expression, want schema.Type) value {
	v := t.expression(e, want)
	if holdsObjects(want) && !holdsObjects(v.typ) && v.text != "null" {
		return t.fail("its line %d gives a block a value whose keys are not written there", e.Range().Start.Line)
	}
	if _, isObject := v.typ.(*schema.ObjectType); isObject && want == schema.StringType {
		return t.fail("its line %d gives a whole object where a string belongs", e.Range().Start.Line)
	}
	if want == schema.StringType && !v.flattened && (v.typ == schema.IntType || v.typ == schema.NumberType || v.typ == schema.BoolType) {
		return v.asString()
	}
	return v
}

var operators = map[*hclsyntax.Operation]string{
	hclsyntax.OpLogicalOr: "||", hclsyntax.OpLogicalAnd: "&&", hclsyntax.OpLogicalNot: "!",
	hclsyntax.OpEqual: "==", hclsyntax.OpNotEqual: "!=", hclsyntax.OpGreaterThan: ">", hclsyntax.OpGreaterThanOrEqual: ">=",
	hclsyntax.OpLessThan: "<", hclsyntax.OpLessThanOrEqual: "<=", hclsyntax.OpAdd: "+", hclsyntax.OpSubtract: "-",
	hclsyntax.OpMultiply: "*", hclsyntax.OpDivide: "/", hclsyntax.OpModulo: "%", hclsyntax.OpNegate: "-",
}

func (t *translator) expression(e hclsyntax.Expression, want schema.Type) value {
	switch e := unwrapped(e).(type) {
	case *hclsyntax.LiteralValueExpr:
		return t.primitive(e.Val, want)
	case *hclsyntax.TemplateExpr:
		if text, ok := constant(e); ok {
			return t.primitive(cty.StringVal(text), want)
		}
		return t.template(e.Parts)
	case *hclsyntax.TupleConsExpr:
		return t.list(e, want)
	case *hclsyntax.ObjectConsExpr:
		return t.object(e, want)
	case *hclsyntax.ScopeTraversalExpr:
		return t.reference(e.Traversal, want)
	case *hclsyntax.RelativeTraversalExpr:
		return t.traverse(t.expression(e.Source, schema.AnyType), e.Traversal)
	case *hclsyntax.IndexExpr:
		return t.index(t.expression(e.Collection, &schema.ArrayType{ElementType: anyIfNil(want)}), t.fit(e.Key, nil))
	case *hclsyntax.SplatExpr:
		return t.splat(e)
	case *hclsyntax.AnonSymbolExpr:
		return t.items[e]
	case *hclsyntax.FunctionCallExpr:
		return t.function(e, want)
	case *hclsyntax.ForExpr:
		return t.comprehension(e, want)
	case *hclsyntax.ConditionalExpr:
		yes, no := t.checked(e.TrueResult, want).whole(), t.checked(e.FalseResult, want).whole()
		return value{text: t.operand(e.Condition, schema.BoolType) + " ? " + yes.operand() + " : " + no.operand(), typ: want, compound: true}
	case *hclsyntax.BinaryOpExpr:
		operands := typeOf(e.Op.Impl.Params()[0].Type)
		return value{text: t.operand(e.LHS, operands) + " " + operators[e.Op] + " " + t.operand(e.RHS, operands), typ: typeOf(e.Op.Type), compound: true}
	case *hclsyntax.UnaryOpExpr:
		if v, diagnostics := e.Value(nil); !diagnostics.HasErrors() {
			return t.primitive(v, want)
		}
		return value{text: operators[e.Op] + t.operand(e.Val, typeOf(e.Op.Type)), typ: typeOf(e.Op.Type), compound: true}
	}
	return t.fail("its line %d has a loop inside a string, which Pulumi's generators do not take", e.Range().Start.Line)
}

func anyIfNil(typ schema.Type) schema.Type {
	if typ == nil {
		return schema.AnyType
	}
	return typ
}

func (t *translator) operand(e hclsyntax.Expression, want schema.Type) string {
	return t.expression(e, want).whole().operand()
}

// primitive converts a literal as Terraform would, since examples quote many a number and boolean.
func (t *translator) primitive(v cty.Value, want schema.Type) value {
	if target, ok := map[schema.Type]cty.Type{
		schema.StringType: cty.String, schema.NumberType: cty.Number, schema.IntType: cty.Number, schema.BoolType: cty.Bool,
	}[want]; ok && !v.IsNull() {
		converted, err := convert.Convert(v, target)
		if err != nil {
			return t.fail("%s is given where a %s belongs", hclwrite.TokensForValue(v).Bytes(), target.FriendlyName())
		}
		v = converted
	}
	return value{text: string(hclwrite.TokensForValue(v).Bytes()), typ: typeOf(v.Type())}
}

func (t *translator) template(parts []hclsyntax.Expression) value {
	var text, pending strings.Builder
	flush := func() {
		quoted := quote(pending.String())
		text.WriteString(quoted[1 : len(quoted)-1])
		pending.Reset()
	}
	for _, part := range parts {
		if literal, ok := constant(part); ok {
			pending.WriteString(literal)
			continue
		}
		inner := t.fit(part, nil)
		if inner == here {
			pending.WriteString(".")
			continue
		}
		if before, ok := strings.CutSuffix(pending.String(), "$"); ok {
			// A dollar sign would escape the one after it.
			kept := strings.TrimRight(before, "$")
			inner = quote(pending.String()[len(kept):]) + "}${" + inner
			pending.Reset()
			pending.WriteString(kept)
		}
		flush()
		text.WriteString("${" + inner + "}")
	}
	flush()
	return value{text: `"` + text.String() + `"`, typ: schema.StringType}
}

func (t *translator) list(e *hclsyntax.TupleConsExpr, want schema.Type) value {
	texts, element := make([]string, len(e.Exprs)), elementOf(want)
	for i, inner := range e.Exprs {
		v := t.present(t.checked(inner, element), element).whole()
		if _, isList := v.typ.(*schema.ArrayType); isList && len(e.Exprs) == 1 && element != nil && elementOf(element) == nil && element != schema.AnyType {
			return v // before Terraform 0.12, a reference to a list stood in brackets too
		}
		texts[i] = v.text
	}
	return value{text: "[" + strings.Join(texts, ", ") + "]", typ: &schema.ArrayType{ElementType: element}}
}

func (t *translator) object(e *hclsyntax.ObjectConsExpr, want schema.Type) value {
	if list, ok := want.(*schema.ArrayType); ok && holdsObjects(list) {
		return value{text: "[" + t.object(e, elementOf(list)).text + "]", typ: list}
	}
	o, isObject := want.(*schema.ObjectType)
	var arguments []argument
	for _, pair := range e.Items {
		key, isConstant := constant(pair.KeyExpr)
		switch {
		case isObject:
			if _, typ := t.field(o, key); typ == nil {
				return t.fail("its line %d has the key %q, which is no argument there", pair.KeyExpr.Range().Start.Line, key)
			}
			arguments = t.withField(arguments, o, key, pair.ValueExpr)
		case isConstant:
			arguments = append(arguments, argument{quote(key), t.fit(pair.ValueExpr, elementOf(want))})
		default:
			computed := t.fit(pair.KeyExpr.(*hclsyntax.ObjectConsKeyExpr).Wrapped, schema.StringType) // the parser wraps each key
			arguments = append(arguments, argument{"(" + computed + ")", t.fit(pair.ValueExpr, elementOf(want))})
		}
	}
	if !isObject {
		want = &schema.MapType{ElementType: elementOf(want)}
	}
	return value{text: object(arguments), typ: want}
}

func (t *translator) comprehension(e *hclsyntax.ForExpr, want schema.Type) value {
	if e.Group {
		return t.fail("its line %d groups the results of a loop, which Pulumi's generators do not take", e.Range().Start.Line)
	}
	var result value
	head, body := t.loop(e.CollExpr, e.KeyVar, e.ValVar, func() string {
		result = t.checked(e.ValExpr, elementOf(want)).whole()
		text := result.text
		if e.KeyExpr != nil {
			text = t.fit(e.KeyExpr, schema.StringType) + " => " + text
		}
		if e.CondExpr != nil {
			text += " if " + t.fit(e.CondExpr, schema.BoolType)
		}
		return text
	})
	if e.KeyExpr != nil {
		return value{text: "{" + head + body + "}", typ: &schema.MapType{ElementType: result.typ}}
	}
	return value{text: "[" + head + body + "]", typ: &schema.ArrayType{ElementType: result.typ}}
}

// loop returns the head of a for expression, and what inside gives with the loop's variables in scope.
func (t *translator) loop(over hclsyntax.Expression, keyName, valueName string, inside func() string) (head, body string) {
	collection := t.expression(over, &schema.ArrayType{ElementType: schema.AnyType}).whole()
	element := value{text: t.freeName(strings.TrimSuffix(valueName, ".value"), "Entry"), typ: elementOf(collection.typ)}
	key := element
	if !collection.isSet && keyName != "" {
		key = value{text: t.freeName(keyName, "Key")}
	}
	outer := t.scope
	t.scope = maps.Clone(outer)
	t.scope[keyName], t.scope[valueName] = key, element
	body, t.scope = inside(), outer
	variables := element.text
	if key.text != element.text && strings.Contains(body, key.text) {
		variables = key.text + ", " + variables
	}
	return "for " + variables + " in " + collection.text + " : ", body
}
