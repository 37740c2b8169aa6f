package lock

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// authorsHead is the comment below the first line of what Write returns.
const authorsHead = "# Written by the provider's lock command, " + mendsMark + ". Each field is: attribute, name, type, use.\n"

const mendsMark = "which fits new names to every SDK"

// MendsNewNames reports whether no release can have a name that an author's lock lacks, and that the lock command would
// change. That holds with no lock yet, and once `lock --check` refuses such names, which the mark shows.
func MendsNewNames(text string) bool {
	return strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")) == "" || strings.Contains(text, mendsMark)
}

// WithComment returns what Write returned, with other lines of comment at its head.
func WithComment(written string, lines ...string) string {
	return strings.Replace(written, authorsHead, "# "+strings.Join(lines, "\n# ")+"\n", 1)
}

// Write returns the lock of a package as it is now. One line for each field keeps its diffs readable.
func Write(p *shape.Package) (string, error) {
	s, err := surface.Of(p)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	text.WriteString(firstLine + "\n" + authorsHead)
	writeLanguage(&text, p.Rules.CarriedLanguage())
	config, err := p.Config()
	if err != nil {
		return "", err
	}
	writeSection(&text, key{}, "", nil, s.Provider, config)
	for _, m := range slices.Concat(s.Members, s.Lists) {
		var root *shape.Node
		if m.Root.Schema.FromSDK {
			resolved, err := m.Resolve()
			if err != nil {
				return "", err
			}
			root = resolved.Root
		}
		writeSection(&text, key{m.Kind, m.Name}, m.Token, m.Carried, withResult(m), root)
	}
	return text.String(), nil
}

// heading takes any further words with a space before each.
func (k key) heading(token, more string) string {
	if k.name == "" {
		return "[" + providerWord + more + "]"
	}
	return "[" + kindWords[k.kind] + " " + k.name + " " + token + more + "]"
}

// withResult returns a member's root, with a function's result as one more field.
func withResult(m surface.Member) *surface.Object {
	if m.Kind != shape.Function {
		return m.Root
	}
	result := m.Result.Properties[0]
	result.Schema, result.Input = &tfschema.Node{Name: shape.ResultAttribute}, false
	return &surface.Object{Schema: m.Root.Schema, Properties: append(slices.Clip(m.Root.Properties), result)}
}

// writeSection needs the shape only of a type whose schema shows its behaviour.
func writeSection(text *strings.Builder, k key, token string, carried *shape.Carried, root *surface.Object, resolved *shape.Node) {
	more := typeWords(carried)
	if root.Schema.FromSDK {
		more = " " + behaviourWord + more
	}
	fmt.Fprintf(text, "\n%s\n", k.heading(token, more))
	writeFields(text, "", root)
	for _, o := range root.Types() {
		text.WriteString(typeName(o) + "\n")
		writeFields(text, "  ", o)
	}
	if root.Schema.FromSDK {
		writeBehaviour(text, k.kind == shape.Resource && k.name != "", "", resolved, false)
	}
}

func writeFields(text *strings.Builder, indent string, o *surface.Object) {
	for i := range o.Properties {
		p := &o.Properties[i]
		use := output
		if p.RequiredInput() && !o.OutputOnly {
			use = required
		} else if p.Input && !o.OutputOnly {
			use = optional
		}
		if p.Secret {
			use += " " + secretWord
		}
		fmt.Fprintf(text, "%s%s %s %s %s\n", indent, url.QueryEscape(p.Schema.Name), url.QueryEscape(p.Name), typeOf(p), use+fieldWords(p.Carried))
	}
}

func typeName(o *surface.Object) string {
	_, name := shape.SplitToken(o.Token)
	return typeMark + name
}

func typeOf(p *surface.Property) string {
	typ := p.Innermost.Kind.String()
	switch file := p.Override.File; {
	case p.Object != nil:
		typ = typeName(p.Object)
	case p.IsInteger():
		typ = "integer"
	case shape.IsArchive(file):
		typ = "archive"
	case file != 0:
		typ = "asset"
	case p.Innermost.Kind == tfschema.Tuple:
		typ = tfschema.Dynamic.String()
	}
	for _, collection := range slices.Backward(p.Collections) {
		typ = collection.String() + "<" + typ + ">"
	}
	if p.Flatten {
		typ = "one<" + typ + ">"
	}
	return typ
}
