package upstreamdocs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/bridge/internal/shell"
	"github.com/planbridge/planbridge/bridge/internal/upstreamdocs/internal/markdown"
	"github.com/planbridge/planbridge/internal/pulumi/pkgschema"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
)

// published is the part of a package's schema that says what its SDKs are called.
type published struct {
	Name, DisplayName, Namespace string
	Language                     struct {
		NodeJS, Python struct{ PackageName string }
		Go             struct{ ImportBasePath string }
		CSharp         struct {
			RootNamespace string
			Namespaces    map[string]string
		}
		Java struct{ BasePackage string }
	}
}

// generatedMark is also in the pages that pulumi-terraform-bridge writes.
const generatedMark = "This file was auto-generated"

// IsHandWritten reports whether writing an index over a page would lose someone's work.
func IsHandWritten(page []byte) bool {
	return len(bytes.TrimSpace(page)) > 0 && !bytes.Contains(page, []byte(generatedMark))
}

// Index returns the package's first page in the Registry, docs/_index.md.
func (g *Gathered) Index(schema []byte, options Options) ([]byte, error) {
	var pkg published
	if err := json.Unmarshal(schema, &pkg); err != nil {
		return nil, fmt.Errorf("the package's About.Language: %w", err)
	}
	w := g.Docs.writer(g.surface, options, AsInSchema) // the Registry resolves no references on this page
	at := place{subject: w.settings, object: w.settings.root}
	title := strings.Join(strings.Fields(pkgschema.Printable(cmp.Or(pkg.DisplayName, shape.Pascal(pkg.Name)))), " ")
	parts := []string{
		fmt.Sprintf("---\n# %s by pulumi-resource-%s, at each run of its docs command.\ntitle: %q\nmeta_desc: %q\nlayout: package\n---",
			generatedMark, pkg.Name, title+" Provider", "How to install and configure the "+title+" provider for Pulumi."),
		"## Installation", pkg.installation(),
		w.page(at, append([]markdown.Block{{Kind: markdown.Heading, Level: 2, Text: "Overview"}}, g.index...), tabs),
	}
	if settings := w.settingsList(at, pkg.Name+":"); settings != "" {
		parts = append(parts, "## Configuration Reference",
			"Set these with `pulumi config set`, and add `--secret` for a secret one. They are also the inputs of a `Provider` resource.", settings)
	}
	return []byte(finish(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")) + "\n"), nil
}

// installation has the SDK generators' own defaults for the names that the schema does not give.
func (p published) installation() string {
	l, owner := p.Language, cmp.Or(p.Namespace, "pulumi")
	var rows []string
	for _, row := range [][2]string{
		{"TypeScript", "npm install " + shell.Word(cmp.Or(l.NodeJS.PackageName, "@"+owner+"/"+p.Name))},
		{"Python", "pip install " + shell.Word(cmp.Or(l.Python.PackageName, strings.ReplaceAll(owner+"_"+p.Name, "-", "_")))},
		{"Go", "go get " + shell.Word(l.Go.ImportBasePath)},
		{"C#", "dotnet add package " + shell.Word(cmp.Or(l.CSharp.RootNamespace, shape.Pascal(owner))+"."+cmp.Or(l.CSharp.Namespaces[p.Name], shape.Pascal(p.Name)))},
		{"Java", strings.TrimSuffix(cmp.Or(l.Java.BasePackage, "com."+owner), ".") + ":" + p.Name},
	} {
		rows = append(rows, "* "+row[0]+": "+markdown.Quote(pkgschema.Printable(row[1])))
	}
	return strings.Join(rows, "\n") + ", as a dependency in Maven or Gradle\n* YAML: " + markdown.Quote("pulumi package add "+p.Name)
}

// tabs is how a page that the Registry does not generate offers a choice of language.
func tabs(programs map[string]string) string {
	offered := slices.DeleteFunc(slices.Clone(languages), func(language string) bool { return programs[language] == "" })
	lines := []string{openDirective + `< chooser language "` + strings.Join(offered, ",") + `" >}}`}
	for _, language := range offered {
		lines = append(lines, openDirective+"% choosable language "+language+" %}}", programs[language], openDirective+"% /choosable %}}")
	}
	return strings.Join(append(lines, openDirective+"< /chooser >}}"), "\n")
}

// settingsList lists the inputs of an object, each with its own below it.
func (w *writer) settingsList(at place, prefix string) string {
	var items []string
	for i := range at.object.Properties {
		if at.property = &at.object.Properties[i]; !at.property.Input {
			continue
		}
		text := markdown.Quote(prefix+at.property.Name) + traits(at.property)
		if description := pkgschema.WithDefaults(w.describe(at), at.property); description != "" {
			text += " - " + description
		}
		if inner := at.property.Object; inner != nil {
			text += "\n" + w.settingsList(place{subject: at.subject, object: inner}, "")
		}
		indented := strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n  ")
		items = append(items, "* "+strings.ReplaceAll(indented, "\n  \n", "\n\n"))
	}
	return strings.Join(items, "\n")
}

func traits(p *surface.Property) string {
	var all []string
	if p.RequiredInput() {
		all = append(all, "required")
	}
	if p.Secret {
		all = append(all, "secret")
	}
	if p.Schema.Deprecated != "" {
		all = append(all, "deprecated")
	}
	if len(all) == 0 {
		return ""
	}
	return " (" + strings.Join(all, ", ") + ")"
}
