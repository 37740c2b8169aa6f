// Package upstreamdocs gathers descriptions from a Terraform provider's docs folder into one file.
package upstreamdocs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
)

// Docs holds descriptions by type and attribute path. A type's own description has the empty path.
type Docs map[string]map[string]string

const providerKey = "provider"

func keyOf(kind shape.Kind, typeName string) string {
	if typeName == "" {
		return providerKey
	}
	return kind.String() + " " + typeName
}

// Parse reads what Encode wrote. Blank text holds no descriptions.
func Parse(text string) (Docs, error) {
	var docs Docs
	if text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")); text == "" {
		return docs, nil
	}
	if err := json.Unmarshal([]byte(text), &docs); err != nil {
		return nil, fmt.Errorf("not the JSON, in UTF-8, that the docs command writes: %w", err)
	}
	return docs, nil
}

// Encode returns the file to embed.
func (d Docs) Encode() ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	err := encoder.Encode(d)
	return text.Bytes(), err
}

// Describe returns one description, or "".
func (d Docs) Describe(kind shape.Kind, typeName, attributePath string) string {
	return d[keyOf(kind, typeName)][attributePath]
}

// Coverage counts the inputs of a package, at every depth, and those that have a description.
type Coverage struct{ Inputs, Described int }

// The registry's folders, and those of the older website layout.
var folderKinds = map[string]shape.Kind{
	"resources": shape.Resource, "r": shape.Resource,
	"data-sources": shape.DataSource, "d": shape.DataSource,
	"ephemeral-resources": shape.Ephemeral,
}

// Gather describes what the provider's own schemas do not.
func Gather(p *shape.Package, folder fs.FS) (Docs, Coverage, error) {
	files, err := findPages(folder)
	if err != nil {
		return nil, Coverage{}, err
	}
	s, err := surface.Of(p)
	if err != nil {
		return nil, Coverage{}, err
	}
	g := gatherer{folder: folder, docs: Docs{}}
	found := false
	for _, m := range s.Members {
		file := cmp.Or(files[keyOf(m.Kind, p.Rules.WithoutPrefix(m.Name))], files[keyOf(m.Kind, m.Name)])
		found = found || file != ""
		if err := g.describe(keyOf(m.Kind, m.Name), file, m.Root); err != nil {
			return nil, Coverage{}, err
		}
	}
	if !found {
		return nil, Coverage{}, errors.New("it has no page for any of the provider's types; " +
			"name the folder that holds resources and data-sources, or r and d")
	}
	err = g.describe(providerKey, files[providerKey], s.Provider)
	return g.docs, g.Coverage, err
}

// findPages returns the Markdown files by the key of the name that they are filed under.
func findPages(folder fs.FS) (map[string]string, error) {
	files := map[string]string{}
	return files, fs.WalkDir(folder, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		dir, base := path.Split(strings.ToLower(file))
		name, _, _ := strings.Cut(base, ".")
		kind, known := folderKinds[path.Clean(dir)]
		switch extension := path.Ext(base); {
		case name == "" || extension != ".md" && extension != ".markdown":
		case known:
			files[keyOf(kind, name)] = file
		case dir == "" && name == "index":
			files[providerKey] = file
		}
		return nil
	})
}

type gatherer struct {
	Coverage
	folder fs.FS
	docs   Docs
}

func (g *gatherer) describe(key, file string, root *surface.Object) error {
	var markdown []byte
	if file != "" {
		saved, err := fs.ReadFile(g.folder, file)
		if err != nil {
			return err
		}
		if markdown, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), saved); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	page, described := readPage(string(markdown)), map[string]string{}
	if root.Schema.Description == "" && page.summary != "" {
		described[""] = page.summary
	}
	for _, o := range append(root.Types(), root) {
		for _, property := range o.Properties {
			text := property.Schema.Description
			if text == "" {
				if text = page.describe(o.Path, property.Schema.Name, root); text != "" {
					described[shape.JoinPath(o.Path, property.Schema.Name)] = text
				}
			}
			if property.Input && !o.OutputOnly {
				g.Inputs++
				if text != "" {
					g.Described++
				}
			}
		}
	}
	if len(described) > 0 {
		g.docs[key] = described
	}
	return nil
}
