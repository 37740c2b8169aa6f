package pkgschema

import (
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/planbridge/planbridge/internal/pulumi/surface"
)

// Pulumi and its Registry look for these in a description, some even inside code: a directive, the marks around an
// example, and the heading at which the page is cut in two.
var (
	directive = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{([\t\p{Zs}]*[<%])`) })
	landmarks = strings.NewReplacer("PulumiCodeChooser", "Pulumi\u2060CodeChooser", "\n\n## Import", "\n\n## \u2060Import")
)

// SDK generators continue a comment only after "\n", though C# also ends one at these other line
// ends. Go's compiler refuses a NUL or a byte order mark even in a comment.
var unprintable = strings.NewReplacer(
	"\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n", "\x00", "", "\ufeff", "")

// Printable returns text that every SDK can hold in a comment.
func Printable(text string) string { return unprintable.Replace(text) }

// Inert breaks up what Pulumi would take for markup of its own, with a character that has no width.
func Inert(text string) string {
	if strings.Contains(text, "{{") {
		text = directive().ReplaceAllString(text, "{{\u2060$1")
	}
	return landmarks.Replace(text)
}

// text keeps a description from being read as anything but prose.
func text(description string) string { return Inert(strings.TrimSpace(Printable(description))) }

// WithDefaults adds to an input's description where its value comes from when it is unset.
func WithDefaults(description string, p *surface.Property) string {
	if env := p.Override.Env; len(env) > 0 {
		description += "\n\n" + text("If unset, it is read from the environment: `"+strings.Join(env, "`, `")+"`.")
	}
	if value := p.Override.Default; value != "" && !p.Secret {
		description += "\n\n" + text("Its default is `"+value+"`.")
	}
	return strings.TrimSpace(description)
}

var delimiters = strings.NewReplacer("*/", "* /", `"`, "'", `\`, "\u2216")

// line is text for deprecations, which SDK generators put in comments and strings of one line, unescaped.
func line(message string) string {
	return delimiters.Replace(strings.Join(strings.Fields(text(message)), " "))
}

// repositoryPath returns a repository's address as the start of a Go import path.
func repositoryPath(repository string) string {
	address, err := url.Parse(repository)
	if err != nil {
		return ""
	}
	return strings.TrimSuffix(strings.TrimSuffix(address.Hostname()+address.Path, "/"), ".git")
}

func goName(pkg string) string { return strings.ReplaceAll(pkg, "-", "") }
