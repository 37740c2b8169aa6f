// Package translate rewrites a Terraform example in PCL, the language that Pulumi's program generators read.
package translate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// Names says what the upstream's names are in the package.
type Names struct {
	// Provider is the name of the upstream's provider block.
	Provider string
	// Tokens are by kind and Terraform name, as in "data source pet_dog".
	Tokens map[string]string
	// Fields are by the token of a member or an object type, or "provider", and then by Terraform name.
	Fields map[string]map[string]Field
	// Parameters holds the Terraform names of a provider function's, in order, by its token. "..." ends a variadic one.
	Parameters map[string][]string
}

// Field is an attribute or a block in Pulumi.
type Field struct {
	Name string
	// Flattened says that Pulumi has the only element of Terraform's list.
	Flattened bool
	// IsPath says that an asset or an archive stands for a file's name, and not for its content.
	IsPath bool
}

// Example is an example in Pulumi's terms. It has a Program, Settings or both.
type Example struct {
	Program string
	// NullSafe is Program with a template around each optional output where a string is required, for TypeScript.
	NullSafe string
	// Settings are the commands that configure the default provider.
	Settings string
	// Departures say where the program is not the example.
	Departures []string
}

type translator struct {
	Names
	Example
	pkg      *schema.Package
	nullSafe bool
	comments comments
	// declared is by Terraform's address, such as "var.size" or "data.pet_dog.rex".
	declared map[string]*declaration
	order    []*declaration
	taken    map[string]bool
	// scope holds the variables of the loops around the current expression.
	scope map[string]value
	items map[*hclsyntax.AnonSymbolExpr]value
	// usesPackage says that the program has a resource or a call of the package.
	usesPackage bool
	err         error
}

// Translate returns an example, or why Pulumi cannot have it.
func Translate(source string, pkg *schema.Package, names Names) (Example, error) {
	example, err := translate(source, pkg, names, false)
	if err != nil {
		return example, err
	}
	nullSafe, err := translate(source, pkg, names, true)
	example.NullSafe = nullSafe.Program
	return example, err
}

func translate(source string, pkg *schema.Package, names Names, nullSafe bool) (Example, error) {
	file, diagnostics := hclsyntax.ParseConfig([]byte(source+"\n"), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return Example{}, fmt.Errorf("its line %d is not valid HCL: %s", diagnostics[0].Subject.Start.Line, diagnostics[0].Summary)
	}
	body := file.Body.(*hclsyntax.Body) // as ParseConfig promises
	t := &translator{
		Names: names, pkg: pkg, nullSafe: nullSafe, comments: commentsOf(source), declared: map[string]*declaration{}, taken: reserved(pkg),
		scope: map[string]value{}, items: map[*hclsyntax.AnonSymbolExpr]value{},
	}
	if len(body.Attributes) > 0 {
		return Example{}, errors.New("it is a fragment, with arguments outside any block")
	}
	for _, block := range body.Blocks {
		t.declare(block)
	}
	t.Program = t.program()
	switch {
	case t.err != nil:
		return Example{}, t.err
	case t.Program == "" && t.Settings == "":
		return Example{}, errors.New("it uses nothing of this package")
	}
	return t.Example, nil
}

// program returns "" unless the example calls on the package. Inputs come last, as their types follow from their uses.
func (t *translator) program() string {
	for _, d := range slices.Clone(t.order) {
		if d.kind != input {
			t.define(d)
		}
	}
	var inputs, rest []string
	for _, d := range t.order {
		if d.kind == input && d.used {
			inputs = append(inputs, t.input(d))
		} else if d.text != "" {
			rest = append(rest, t.comments.above(d.line)+d.text)
		}
	}
	if !t.usesPackage {
		return ""
	}
	return strings.Join(append(inputs, rest...), "\n") + "\n"
}

// fail keeps the first reason. Translating goes on, and its result is thrown away.
func (t *translator) fail(format string, args ...any) value {
	if t.err == nil {
		t.err = fmt.Errorf(format, args...)
	}
	return value{text: "null"}
}

func (t *translator) depart(format string, args ...any) {
	if departure := fmt.Sprintf(format, args...); !slices.Contains(t.Departures, departure) {
		t.Departures = append(t.Departures, departure)
	}
}

// comments holds the text of each line that is only a comment.
type comments map[int]string

func commentsOf(source string) comments {
	all := comments{}
	tokens, _ := hclsyntax.LexConfig([]byte(source), "", hcl.InitialPos) // it has been parsed
	for _, token := range tokens {
		if text := string(token.Bytes); token.Type == hclsyntax.TokenComment && token.Range.Start.Column == 1 && !strings.HasPrefix(text, "/*") {
			all[token.Range.Start.Line] = strings.TrimSpace(strings.TrimLeft(text, "#/"))
		}
	}
	return all
}

func (c comments) above(line int) (text string) {
	for line--; c[line] != ""; line-- {
		text = "// " + c[line] + "\n" + text
	}
	return text
}
