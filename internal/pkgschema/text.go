package pkgschema

import (
	"net/url"
	"strings"
)

// Pulumi reads "{{%" in a description as the start of a directive. Markdown shows the entity as "%".
var directives = strings.NewReplacer("{{%", "{{&#37;", "\r\n", "\n")

// text keeps a description from being read as anything but prose.
func text(description string) string { return directives.Replace(strings.TrimSpace(description)) }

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
