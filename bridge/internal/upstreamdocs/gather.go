package upstreamdocs

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/planbridge/planbridge/bridge/internal/upstreamdocs/internal/markdown"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
)

// ErrNoPages is the error for a folder that is not the provider's docs.
var ErrNoPages = errors.New("it has no page for any of the provider's types; " +
	"name the folder that holds resources and data-sources, or r and d")

// Gathered is what a docs folder gives a package.
type Gathered struct {
	Docs   Docs
	Report Report

	surface  *surface.Package
	examples []example
	// index is what the provider's own page says, less its list of settings.
	index []markdown.Block
}

// example is a block of HCL, and the file and line that have it.
type example struct{ hcl, place string }

// Gather reads a docs folder. It converts no example.
func Gather(p *shape.Package, folder fs.FS) (*Gathered, error) {
	shelf, err := readShelf(folder)
	if err != nil {
		return nil, err
	}
	files, err := shelf.assign(p)
	if err != nil {
		return nil, err
	}
	s, err := surface.Of(p)
	if err != nil {
		return nil, err
	}
	g := &Gathered{Docs: Docs{formatKey: {"version": format}}, surface: s}
	for _, m := range s.Members {
		key, file := keyOf(m.Kind, m.Name), files[m.Type]
		if file == "" {
			g.Report.Unpaged = append(g.Report.Unpaged, key)
		}
		g.member(key, m.Root, file, g.fields(key, m.Root, file, shelf.pages[file]))
	}
	if len(g.Report.Unpaged) == len(s.Members) {
		return nil, ErrNoPages
	}
	file := shelf.byName[providerKey]
	index := g.fields(providerKey, s.Provider, file, shelf.pages[file])
	g.index = slices.Concat(index.summary, index.rest)
	g.collect(file, g.index)
	g.Report.Unused = append(g.Report.Unused, shelf.unused()...)
	return g, nil
}

func (g *Gathered) record(key, path, text string) {
	if g.Docs[key] == nil {
		g.Docs[key] = map[string]string{}
	}
	g.Docs[key][path] = text
}

// fields records what a page, which may be nil, says of a type's fields. It returns all that the page says.
func (g *Gathered) fields(key string, root *surface.Object, file string, p *page) (r reading) {
	types := root.Types()
	objects := append(slices.Clip(types), root)
	if p != nil {
		r = p.read(func(name string) bool {
			return slices.ContainsFunc(objects, func(o *surface.Object) bool { return has(o, name) })
		})
		if len(r.summary)+len(r.rest)+len(r.entries) == 0 {
			g.Report.Unused = append(g.Report.Unused, file+": it has no text, and no list of arguments or attributes")
		}
	}
	g.reportStrays(file, r.strays)
	for _, o := range objects {
		for _, property := range o.Properties {
			own, path := property.Schema.Description, shape.JoinPath(o.Path, property.Schema.Name)
			text, sure := r.entries.describe(o.Path, property.Schema.Name, root, types)
			if text != "" && (own == "" || sure && len(text) > len(own)) {
				g.record(key, path, text)
			} else if len(r.strays) == 0 { // a generated page has shown it
				g.reportStrays("the description of "+path+" in the "+key, parse(own))
			}
			if property.Input && !o.OutputOnly {
				g.Report.Inputs++
				if text != "" || own != "" {
					g.Report.Described++
				}
			}
		}
	}
	return r
}

// member records a type's own description: the page's summary, or else the schema's, and then the page's sections.
func (g *Gathered) member(key string, root *surface.Object, file string, r reading) {
	blocks := slices.Concat(r.summary, r.rest)
	g.collect(file, blocks)
	if !slices.ContainsFunc(r.summary, func(b markdown.Block) bool { return !isNote(b) }) {
		own := parse(root.Schema.Description)
		g.collect("the description of the "+key, own)
		blocks = slices.Concat(own, blocks)
	}
	if file != "" && len(blocks) > 0 {
		g.record(key, "", markdown.Join(blocks))
	}
}

func (g *Gathered) collect(source string, blocks []markdown.Block) {
	for _, s := range sectionsOf(blocks) {
		for _, b := range s.body {
			if isHCL(b) && (!s.isAboutImports() || !isImportBlock(b)) {
				g.Report.Examples++
				g.examples = append(g.examples, example{b.Text, fmt.Sprintf("%s:%d", source, b.Line)})
			}
		}
	}
}

// reportStrays names the examples among some blocks about a field.
func (g *Gathered) reportStrays(source string, blocks []markdown.Block) {
	for _, b := range blocks {
		if isHCL(b) {
			g.Report.Examples++
			g.Report.LeftOut = append(g.Report.LeftOut, fmt.Sprintf("%s:%d: it stands among the fields, where no example can be shown", source, b.Line))
		}
	}
}
