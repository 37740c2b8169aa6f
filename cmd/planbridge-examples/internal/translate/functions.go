package translate

import (
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/zclconf/go-cty/cty"
)

// builtin is a function that Pulumi's generators write in every language.
type builtin struct {
	name       string
	parameters []schema.Type
	result     schema.Type
}

var (
	oneString = []schema.Type{schema.StringType}
	anyList   = &schema.ArrayType{ElementType: schema.AnyType}
	texts     = &schema.ArrayType{ElementType: schema.StringType}

	builtins = map[string]builtin{
		"file":             {"readFile", oneString, schema.StringType},
		"filebase64":       {"filebase64", oneString, schema.StringType},
		"filebase64sha256": {"filebase64sha256", oneString, schema.StringType},
		"sha1":             {"sha1", oneString, schema.StringType},
		"base64encode":     {"toBase64", oneString, schema.StringType},
		"base64decode":     {"fromBase64", oneString, schema.StringType},
		"jsonencode":       {"toJSON", nil, schema.StringType},
		"join":             {"join", []schema.Type{schema.StringType, texts}, schema.StringType},
		"split":            {"split", []schema.Type{schema.StringType, schema.StringType}, texts},
		"length":           {"length", []schema.Type{anyList}, schema.IntType},
		"lookup":           {"lookup", []schema.Type{&schema.MapType{ElementType: schema.StringType}, schema.StringType}, nil},
		"min":              {"min", nil, schema.NumberType},
		"max":              {"max", nil, schema.NumberType},
		"sensitive":        {"secret", nil, nil},
		"nonsensitive":     {"unsecret", nil, nil},
	}
)

func (t *translator) function(e *hclsyntax.FunctionCallExpr, want schema.Type) value {
	if e.ExpandFinal {
		return t.fail("it spreads the arguments of %s, which Pulumi's generators do not take", e.Name)
	}
	if name, ok := strings.CutPrefix(e.Name, "provider::"+t.Provider+"::"); ok {
		return t.providerFunction(name, e.Args)
	}
	if f, ok := builtins[e.Name]; ok {
		arguments := make([]string, len(e.Args))
		for i, argument := range e.Args {
			var parameter schema.Type
			if i < len(f.parameters) {
				parameter = f.parameters[i]
			}
			arguments[i] = t.fit(argument, parameter)
		}
		return value{text: f.name + "(" + strings.Join(arguments, ", ") + ")", typ: f.result}
	}
	switch count := len(e.Args); {
	case e.Name == "format" && count > 0:
		return t.format(e.Args[0], e.Args[1:])
	case e.Name == "tostring" && count == 1:
		return t.checked(e.Args[0], schema.StringType)
	case e.Name == "toset" && count == 1:
		if _, isList := want.(*schema.ArrayType); !isList {
			want = texts
		}
		v := t.expression(e.Args[0], want)
		v.isSet = true
		return v
	case (e.Name == "tolist" || e.Name == "tomap") && count == 1:
		return t.expression(e.Args[0], want)
	case e.Name == "element" && count == 2:
		list := t.expression(e.Args[0], &schema.ArrayType{ElementType: anyIfNil(want)})
		return t.index(list, t.fit(e.Args[1], schema.IntType))
	case e.Name == "one" && count == 1:
		return t.index(t.expression(e.Args[0], anyList), "0")
	}
	return t.fail("it calls %s, which Pulumi's generators do not have", e.Name)
}

var verb = regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z%]?`)

// format writes a call with only plain verbs as a template.
func (t *translator) format(spec hclsyntax.Expression, arguments []hclsyntax.Expression) value {
	text, ok := constant(spec)
	if !ok {
		return t.fail("it calls format with a pattern that is no constant")
	}
	literal := func(text string) hclsyntax.Expression { return &hclsyntax.LiteralValueExpr{Val: cty.StringVal(text)} }
	var parts []hclsyntax.Expression
	end := 0
	for _, at := range verb.FindAllStringIndex(text, -1) {
		parts, end = append(parts, literal(text[end:at[0]])), at[1]
		switch found := text[at[0]:end]; {
		case found == "%%":
			parts = append(parts, literal("%"))
		case found == "%02d" && len(arguments) > 0: // how examples number their copies
			small := &hclsyntax.BinaryOpExpr{LHS: arguments[0], Op: hclsyntax.OpLessThan, RHS: &hclsyntax.LiteralValueExpr{Val: cty.NumberIntVal(10)}}
			zero := &hclsyntax.ConditionalExpr{Condition: small, TrueResult: literal("0"), FalseResult: literal("")}
			parts, arguments = append(parts, zero, arguments[0]), arguments[1:]
		case found != "%s" && found != "%d" && found != "%v" || len(arguments) == 0:
			return t.fail("it calls format with %s, which Pulumi's generators do not have", found)
		default:
			parts, arguments = append(parts, arguments[0]), arguments[1:]
		}
	}
	return t.template(append(parts, literal(text[end:]+Nothing)))
}

func (t *translator) providerFunction(name string, given []hclsyntax.Expression) value {
	token := t.Tokens["function "+name]
	if token == "" {
		return t.fail("the package has no function %s", name)
	}
	inputs, outputs := t.signature(token)
	var arguments []argument
	for _, parameter := range t.Parameters[token] {
		parameter, variadic := strings.CutSuffix(parameter, "...")
		switch {
		case len(given) == 0: // the binder names what is missing
		case variadic:
			arguments, given = t.withField(arguments, inputs, parameter, &hclsyntax.TupleConsExpr{Exprs: given}), nil
		default:
			arguments, given = t.withField(arguments, inputs, parameter, given[0]), given[1:]
		}
	}
	if len(given) > 0 {
		return t.fail("it gives %s too many arguments", name)
	}
	result := value{text: t.invoke(token, arguments, nil), typ: outputs}
	f, _ := t.pkg.GetFunction(token)
	if _, isObject := f.ReturnType.(*schema.ObjectType); !isObject {
		result.typ = plain(f.ReturnType)
	}
	if _, wrapped := outputs.Property("result"); !wrapped || f.MultiArgumentInputs {
		return result
	}
	return t.attribute(result, "result")
}
