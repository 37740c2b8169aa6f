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
const authorsHead = "# Written by the provider's lock command. Each field is: attribute, name, type, use.\n"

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
	writeSection(&text, key{}.heading(""), s.Provider)
	for _, m := range s.Members {
		writeSection(&text, key{m.Kind, m.Name}.heading(m.Token), withResult(m))
	}
	return text.String(), nil
}

func (k key) heading(token string) string {
	if k.name == "" {
		return "[" + providerWord + "]"
	}
	return "[" + kindWords[k.kind] + " " + k.name + " " + token + "]"
}

// withResult returns a member's root, with a function's result as one more field.
func withResult(m surface.Member) *surface.Object {
	if m.Result == nil {
		return m.Root
	}
	result := m.Result.Properties[0]
	result.Schema, result.Input = &tfschema.Node{Name: shape.ResultAttribute}, false
	return &surface.Object{Properties: append(slices.Clip(m.Root.Properties), result)}
}

func writeSection(text *strings.Builder, heading string, root *surface.Object) {
	fmt.Fprintf(text, "\n%s\n", heading)
	writeFields(text, "", root)
	for _, o := range root.Types() {
		text.WriteString(typeName(o) + "\n")
		writeFields(text, "  ", o)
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
		fmt.Fprintf(text, "%s%s %s %s %s\n", indent, url.QueryEscape(p.Schema.Name), url.QueryEscape(p.Name), typeOf(p), use)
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
	case p.Innermost.Integer:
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
