package outline

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// module is one call of a module, or the root.
type module struct {
	// prefix starts the addresses in it: "module.db.".
	prefix string
	parent *module
	// call is the module block in the parent.
	call     *block
	children map[string]*module
	// blocks are keyed as references name them: pet_dog.rex, data.pet_vet.any, local.name. Outputs are output.NAME.
	blocks map[string]*block
}

// installedModules returns the folder of each module, by its path of names: "db.replica".
func installedModules(dir, dataDir string) map[string]string {
	var manifest struct{ Modules []struct{ Key, Dir string } }
	text, _ := os.ReadFile(filepath.Join(dataDir, "modules", "modules.json"))
	_ = json.Unmarshal(text, &manifest) // there is none without modules
	dirs := map[string]string{}
	for _, m := range manifest.Modules {
		if dirs[m.Key] = m.Dir; !filepath.IsAbs(m.Dir) {
			dirs[m.Key] = filepath.Join(dir, m.Dir)
		}
	}
	return dirs
}

// Files returns the text of a module's files, by name.
func Files(dir string) map[string]string {
	files := map[string]string{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if kind := filepath.Ext(strings.TrimSuffix(name, ".json")); (kind == ".tf" || kind == ".tofu") && name[0] != '.' {
			text, _ := os.ReadFile(filepath.Join(dir, name))
			files[name] = string(text)
		}
	}
	return files
}

var topLevel = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "data", LabelNames: []string{"type", "name"}},
	{Type: "ephemeral", LabelNames: []string{"type", "name"}},
	{Type: "module", LabelNames: []string{"name"}},
	{Type: "output", LabelNames: []string{"name"}},
	{Type: "locals"},
}}

func loadModule(dir, key string, installed map[string]string) *module {
	m := &module{children: map[string]*module{}, blocks: map[string]*block{}}
	if key != "" {
		m.prefix = "module." + strings.ReplaceAll(key, ".", ".module.") + "."
	}
	for name, text := range Files(dir) {
		parse := hclparse.NewParser().ParseHCL
		if strings.HasSuffix(name, ".json") {
			parse = hclparse.NewParser().ParseJSON
		}
		if file, diags := parse([]byte(text), name); !diags.HasErrors() {
			content, _, _ := file.Body.PartialContent(topLevel)
			m.add(content.Blocks)
		}
	}
	for name, call := range m.blocks {
		name, isCall := strings.CutPrefix(name, "module.")
		if key := strings.TrimPrefix(key+"."+name, "."); isCall && installed[key] != "" {
			child := loadModule(installed[key], key, installed)
			child.parent, child.call, m.children[name] = m, call, child
		}
	}
	return m
}

func (m *module) add(blocks hcl.Blocks) {
	for _, b := range blocks {
		switch b.Type {
		case "locals":
			locals, _ := b.Body.JustAttributes()
			for name, local := range locals {
				m.block("local."+name).refer("value", local.Expr.Variables())
			}
		case "resource":
			resource := m.block(strings.Join(b.Labels, "."))
			resource.managed = b.Labels[0] != "terraform_data"
			resource.read(b.Body)
		default:
			m.block(b.Type + "." + strings.Join(b.Labels, ".")).read(b.Body)
		}
	}
}

// block finds or makes one, so that an override file adds to it.
func (m *module) block(name string) *block {
	if m.blocks[name] == nil {
		m.blocks[name] = &block{references: map[string][]hcl.Traversal{}}
	}
	return m.blocks[name]
}

// referencesIn returns all that a nested block refers to.
func referencesIn(body *hclsyntax.Body) (references []hcl.Traversal) {
	for _, attribute := range body.Attributes {
		references = append(references, attribute.Expr.Variables()...)
	}
	for _, nested := range body.Blocks {
		references = append(references, referencesIn(nested.Body)...)
	}
	return references
}
