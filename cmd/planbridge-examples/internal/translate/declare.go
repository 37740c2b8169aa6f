package translate

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

type kind uint8

const (
	resource kind = iota
	// call is a data source or an ephemeral resource.
	call
	provider
	local
	output
	// input is a variable, or a value that the example takes from something that the program does not have.
	input
)

// declaration is something at the top of a program.
type declaration struct {
	kind kind
	// address and label are Terraform's, and name is the program's variable.
	address, label, name string
	token                string
	line                 int
	body                 *hclsyntax.Body
	// expression is a local's.
	expression hclsyntax.Expression

	// text is the PCL, and value is what a reference gives. A provider with no text is set by commands.
	text          string
	value         value
	started, done bool
	// used and wanted are for an input: whether the program needs it, and as what type.
	used   bool
	wanted schema.Type
}

func (d *declaration) isRepeated() bool {
	return d.body.Attributes["count"] != nil || d.body.Attributes["for_each"] != nil
}

var labelCounts = map[string]int{"resource": 2, "data": 2, "ephemeral": 2, "provider": 1, "variable": 1, "output": 1, "module": 1}

func (t *translator) declare(block *hclsyntax.Block) {
	if want := labelCounts[block.Type]; len(block.Labels) != want && want > 0 {
		t.fail("a %s block has %d labels, and needs %d", block.Type, len(block.Labels), want)
		return
	}
	d := &declaration{body: block.Body, line: block.TypeRange.Start.Line}
	switch block.Type {
	case "resource":
		t.member(d, resource, "resource", "", block.Labels)
	case "data":
		t.member(d, call, "data source", "data.", block.Labels)
	case "ephemeral":
		t.member(d, call, "ephemeral resource", "ephemeral.", block.Labels)
	case "provider":
		if block.Labels[0] == t.Provider {
			alias := t.literal(block.Body.Attributes["alias"])
			t.add(d, provider, providerAddress(alias), strings.TrimPrefix(alias+"_provider", "_"), "")
		}
	case "variable":
		t.add(d, input, "var."+block.Labels[0], block.Labels[0], "Input")
	case "output":
		d.kind, d.label = output, block.Labels[0]
		t.order = append(t.order, d)
	case "locals":
		for _, item := range itemsOf(block.Body) {
			t.add(&declaration{expression: t.expressionOf(item)}, local, "local."+item.name, item.name, "Value")
		}
	case "module":
		t.depart("without module.%s", block.Labels[0])
	case "terraform":
	case "import", "moved", "removed", "check":
		t.depart("without its %s block", block.Type)
	default:
		t.fail("it is a fragment, with a %s block at the top", block.Type)
	}
}

func providerAddress(alias string) string { return "provider " + alias }

func (t *translator) member(d *declaration, k kind, sort, prefix string, labels []string) {
	address := prefix + labels[0] + "." + labels[1]
	switch d.token = t.Tokens[sort+" "+labels[0]]; {
	case d.token != "":
		class := d.token[strings.LastIndexByte(d.token, ':')+1:]
		t.add(d, k, address, labels[1], strings.ToUpper(class[:1])+class[1:])
	case strings.HasPrefix(labels[0], t.Provider+"_"):
		t.fail("the package has no %s %s", sort, labels[0])
	default:
		t.depart("without %s, of another provider", address)
	}
}

func (t *translator) add(d *declaration, k kind, address, label, suffix string) {
	if t.declared[address] != nil {
		t.fail("it declares %s twice", address)
	}
	d.kind, d.address, d.label, d.name = k, address, label, t.freeName(label, suffix)
	t.declared[address], t.order = d, append(t.order, d)
}

// reservedWords are the names that generated programs use themselves, and the keywords that examples use as labels.
const reservedWords = `pulumi config range invoke ctx err cfg args json fs os fmt crypto true false null for if in
	arguments eval await default this new class public private protected internal static import export package interface
	switch case function return string object namespace event operator base params lock fixed long short final`

// reserved returns the names that no variable may have, in the form that freeName compares.
func reserved(pkg *schema.Package) map[string]bool {
	taken := map[string]bool{strings.ToLower(camel(pkg.Name)): true}
	for name := range strings.FieldsSeq(reservedWords) {
		taken[name] = true
	}
	for _, r := range pkg.Resources {
		taken[strings.ToLower(pkg.TokenToModule(r.Token))] = true
	}
	for _, f := range pkg.Functions {
		taken[strings.ToLower(pkg.TokenToModule(f.Token))] = true
	}
	return taken
}

// freeName returns a variable's name. Terraform's are unique only within a type, which the suffix tells.
func (t *translator) freeName(label, suffix string) string {
	base := camel(label)
	if base == "" || unicode.IsDigit(rune(base[0])) {
		base = "my" + base
	}
	name := base
	for n := 1; t.taken[strings.ToLower(name)]; n++ {
		if name = base + suffix; n > 1 {
			name += strconv.Itoa(n)
		}
	}
	t.taken[strings.ToLower(name)] = true
	return name
}

func camel(label string) string {
	words := strings.FieldsFunc(label, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, word := range words {
		if words[i] = strings.ToUpper(word[:1]) + word[1:]; i == 0 {
			words[i] = strings.ToLower(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}
