package pkgschema

import (
	"net/url"
	"strings"
)

// Pulumi reads "{{%" in a description as the start of a directive. Markdown shows the entity as "%".
var directives = strings.NewReplacer("{{%", "{{&#37;")

// SDK generators continue a comment only after "\n", though C# also ends one at these other line
// ends. Go's compiler refuses a NUL or a byte order mark even in a comment.
var unprintable = strings.NewReplacer(
	"\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n", "\x00", "", "\ufeff", "")

// text keeps a description from being read as anything but prose.
func text(description string) string {
	return directives.Replace(strings.TrimSpace(unprintable.Replace(description)))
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
