// Package tfconfig reads what a Terraform folder says beside its state: the providers' versions and settings, and
// which arguments each resource sets. It evaluates nothing but constants.
package tfconfig

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// LockName is the file that has the providers' versions.
const LockName = ".terraform.lock.hcl"

// Folder is a root module, with the modules that `terraform init` has installed for it.
type Folder struct {
	Dir string
	// Versions are the lock file's, by source address.
	Versions map[string]string
	// Unread has the files that are not HCL, or have a mistake. Their modules count as not found.
	Unread []string
	// blocks are keyed by their module's address, which is empty for the root.
	blocks map[string]hclsyntax.Blocks
}

// Read reads a folder, which may have neither a lock file nor a configuration.
func Read(dir string) (_ *Folder, err error) {
	f := &Folder{Dir: dir, blocks: map[string]hclsyntax.Blocks{}}
	if f.Versions, err = ReadLock(dir); err != nil {
		return nil, err
	}
	f.readModule("", dir)
	var installed struct{ Modules []struct{ Key, Dir string } }
	text, _ := os.ReadFile(filepath.Join(f.path(cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform")), "modules", "modules.json"))
	_ = json.Unmarshal(text, &installed) // without it, the modules are not found
	for _, module := range installed.Modules {
		if module.Key != "" {
			f.readModule("module."+strings.ReplaceAll(module.Key, ".", ".module."), f.path(module.Dir))
		}
	}
	return f, nil
}

func (f *Folder) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(f.Dir, name)
}

// ReadLock returns the versions in a folder's lock file, by source address.
func ReadLock(dir string) (map[string]string, error) {
	path := filepath.Join(dir, LockName)
	body, err := parseFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var lock struct {
		Providers []struct {
			Address string   `hcl:"address,label"`
			Version string   `hcl:"version"`
			Rest    hcl.Body `hcl:",remain"`
		} `hcl:"provider,block"`
		Rest hcl.Body `hcl:",remain"`
	}
	if diags := gohcl.DecodeBody(body, nil, &lock); diags.HasErrors() {
		return nil, fmt.Errorf("the lock file is damaged: %w", diags)
	}
	versions := map[string]string{}
	for _, p := range lock.Providers {
		versions[p.Address] = p.Version
	}
	return versions, nil
}

func parseFile(path string) (*hclsyntax.Body, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, diags := hclsyntax.ParseConfig(text, path, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, diags
	}
	return file.Body.(*hclsyntax.Body), nil
}

func (f *Folder) readModule(module, dir string) {
	entries, _ := os.ReadDir(dir) // a module that is gone is not found
	var blocks hclsyntax.Blocks
	for _, entry := range entries {
		name, isJSON := strings.CutSuffix(entry.Name(), ".json")
		if extension := filepath.Ext(name); extension != ".tf" && extension != ".tofu" || name[0] == '.' {
			continue
		}
		body, err := parseFile(filepath.Join(dir, entry.Name()))
		if err != nil || isJSON {
			f.Unread = append(f.Unread, filepath.Join(dir, entry.Name()))
			return
		}
		blocks = append(blocks, body.Blocks...)
	}
	f.blocks[module] = blocks
}
