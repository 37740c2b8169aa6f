package upstreamdocs

import (
	"slices"
	"strings"

	"github.com/planbridge/planbridge/bridge/internal/upstreamdocs/internal/markdown"
	"github.com/planbridge/planbridge/internal/pulumi/pkgschema"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
)

// Options say whom the docs are written for.
type Options struct {
	// Name is the package's, and Provider is the upstream's in Terraform's configurations.
	Name, Provider string
	// Address is the upstream's source address, where its guides are. It may be empty.
	Address string
}

// writer turns the upstream's words into descriptions.
type writer struct {
	Options
	spelling Spelling
	docs     Docs
	settings *subject
	subjects map[string]*subject
	// modules holds the package's, in lower case.
	modules map[string]bool
}

// subject is a member, or the provider's settings.
type subject struct {
	key string
	// member is nil for the settings.
	member *surface.Member
	root   *surface.Object
	// fields holds those of every depth by their Terraform names, once a description has needed them.
	fields map[string][]place
}

// place is a property of an object, or with no property the subject itself.
type place struct {
	*subject
	object   *surface.Object
	property *surface.Property
}

func (d Docs) writer(s *surface.Package, options Options, spelling Spelling) *writer {
	w := &writer{Options: options, spelling: spelling, docs: d, settings: &subject{key: providerKey, root: s.Provider}}
	w.subjects, w.modules = map[string]*subject{providerKey: w.settings}, map[string]bool{}
	for i := range s.Members {
		m := &s.Members[i]
		key := keyOf(m.Kind, m.Name)
		module, _ := shape.SplitToken(strings.ToLower(m.Token))
		w.subjects[key], w.modules[module] = &subject{key: key, member: m, root: m.Root}, module != "index"
	}
	return w
}

// Describer returns what writes the descriptions of a package's schema, or nil for a package with no docs.
func (d Docs) Describer(options Options, spelling Spelling) pkgschema.Docs {
	if d == nil {
		return nil
	}
	return func(s *surface.Package) pkgschema.Describer {
		w := d.writer(s, options, spelling)
		return func(kind shape.Kind, typeName string, o *surface.Object, p *surface.Property) string {
			return finish(w.describe(place{w.subjects[keyOf(kind, typeName)], o, p}))
		}
	}
}

// The markup that we write has a NUL inside, which no upstream text has, to carry it past pkgschema.Inert.
const (
	openDirective = "{\x00{"
	importHeading = "\x00Import"
	startChooser  = "<!--Start Pulumi\x00CodeChooser -->"
	endChooser    = "<!--End Pulumi\x00CodeChooser -->"
)

func finish(text string) string { return strings.ReplaceAll(pkgschema.Inert(text), "\x00", "") }

func (w *writer) describe(at place) string {
	if at.property == nil {
		return w.page(at, parse(w.docs.describe(at.key, "", at.root.Schema)), chooser)
	}
	schema := at.property.Schema
	blocks := parse(w.docs.describe(at.key, shape.JoinPath(at.object.Path, schema.Name), schema))
	return markdown.Join(w.blocks(at, slices.DeleteFunc(blocks, isHCL), nil))
}

// page writes a type's own description. The Registry takes all after the Import heading for that section.
func (w *writer) page(at place, blocks []markdown.Block, show showExample) string {
	var main, imports []section
	for _, s := range sectionsOf(blocks) {
		if !s.isAboutImports() || at.member == nil {
			main = append(main, s)
		} else if at.member.Kind == shape.Resource {
			imports = append(imports, s)
		}
	}
	return markdown.Join(w.sections(at, slices.Concat(main, importSection(imports)), show))
}

// sections leaves out each example that is not converted, with the text that is only about it.
func (w *writer) sections(at place, all []section, show showExample) []markdown.Block {
	var written []markdown.Block
	isLost := func(b markdown.Block) bool { return isHCL(b) && w.docs[exampleKey(b.Text)] == nil }
	isShown := func(b markdown.Block) bool { return isHCL(b) && !isLost(b) }
	for _, s := range slices.Backward(all) {
		allLost := s.isAboutExamples() && slices.ContainsFunc(s.body, isLost) && !slices.ContainsFunc(s.body, isShown)
		var kept []markdown.Block
		for i, b := range s.body {
			introduces := i+1 < len(s.body) && isLost(s.body[i+1]) && b.Kind == markdown.Prose && strings.HasSuffix(b.Text, ":")
			if !isLost(b) && (isNote(b) || !allLost && !introduces) {
				kept = append(kept, b)
			}
		}
		kept = w.blocks(at, kept, show)
		hasSubsection := len(written) > 0 && written[0].Level > s.heading.Level
		if s.heading.Level > 0 && (len(kept) > 0 || hasSubsection) {
			kept = append(w.blocks(at, []markdown.Block{s.heading}, nil), kept...)
		}
		written = append(kept, written...)
	}
	return written
}

func (w *writer) blocks(at place, blocks []markdown.Block, show showExample) []markdown.Block {
	var written []markdown.Block
	for _, b := range blocks {
		switch {
		case isHCL(b):
			written = append(written, shown(w.docs[exampleKey(b.Text)], show)...)
			continue
		case b.Kind == markdown.Code:
			b = w.commands(b)
		case b.Kind == markdown.Heading && w.spelling == References:
			plain := *w // the Registry makes an anchor of a heading
			plain.spelling = AsInSchema
			b.Text = plain.prose(at, b.Text)
		default:
			b.Text = w.prose(at, b.Text)
		}
		if strings.TrimSpace(b.Text) != "" {
			written = append(written, b)
		}
	}
	return written
}

// languages are in the order of the Registry's tabs.
var languages = []string{"typescript", "python", "go", "csharp", "java", "yaml"}

// showExample returns the markup for programs that are fenced, by language.
type showExample func(programs map[string]string) string

func shown(code map[string]string, show showExample) (blocks []markdown.Block) {
	if settings := code["sh"]; settings != "" {
		blocks = append(blocks, markdown.Block{Kind: markdown.Code, Language: "sh", Text: pkgschema.Printable(settings)})
	}
	programs := map[string]string{}
	for _, language := range languages {
		if program := code[language]; program != "" {
			programs[language] = markdown.Fence(language, pkgschema.Printable(program))
		}
	}
	if len(programs) > 0 {
		blocks = append(blocks, markdown.Block{Text: show(programs)})
	}
	return blocks
}

func chooser(programs map[string]string) string {
	lines := []string{startChooser}
	for _, language := range languages {
		if program := programs[language]; program != "" {
			lines = append(lines, program)
		}
	}
	return strings.Join(append(lines, endChooser), "\n")
}
