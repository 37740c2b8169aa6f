package record

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	hcl1 "github.com/hashicorp/hcl"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclparse"
)

// installed returns the executables that Terraform would start, by source address.
func (in Invocation) installed() map[string]string {
	executables := map[string]string{}
	overrides := in.devOverrides()
	for address, version := range in.lockedVersions() {
		executables[address] = filepath.Join(in.dataDir(), "providers", address, version, runtime.GOOS+"_"+runtime.GOARCH)
	}
	for address, dir := range overrides {
		for locked := range executables {
			if sameProvider(locked, address) {
				delete(executables, locked)
			}
		}
		executables[address] = in.path(dir)
	}
	for address, dir := range executables {
		executables[address] = executableIn(dir, "terraform-provider-"+path.Base(address))
	}
	return executables
}

// sameProvider compares source addresses, of which one may leave out the registry.
func sameProvider(a, b string) bool {
	a, b = "/"+strings.ToLower(a), "/"+strings.ToLower(b)
	return strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
}

// executableIn returns the file whose name is name, with or without a version or an extension, or "".
func executableIn(dir, name string) string {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if rest, ok := strings.CutPrefix(entry.Name(), name); ok && (rest == "" || rest[0] == '_' || rest[0] == '.') {
			return filepath.Join(dir, entry.Name())
		}
	}
	return ""
}

// lockedVersions reads the lock file. Terraform itself reports one that is damaged.
func (in Invocation) lockedVersions() map[string]string {
	var lock struct {
		Providers []struct {
			Address string   `hcl:"address,label"`
			Version string   `hcl:"version"`
			Rest    hcl.Body `hcl:",remain"`
		} `hcl:"provider,block"`
	}
	if file, diags := hclparse.NewParser().ParseHCLFile(in.path(".terraform.lock.hcl")); !diags.HasErrors() {
		_ = gohcl.DecodeBody(file.Body, nil, &lock)
	}
	versions := map[string]string{}
	for _, p := range lock.Providers {
		versions[p.Address] = p.Version
	}
	return versions
}

// devOverrides reads the CLI's own settings, which are in the older HCL.
func (in Invocation) devOverrides() map[string]string {
	home := in.getenv("HOME")
	files, _ := filepath.Glob(filepath.Join(home, ".terraform.d", "*.tfrc"))
	files = append(files, filepath.Join(home, ".terraformrc"))
	if strings.HasPrefix(filepath.Base(in.CLI), "tofu") {
		files = slices.Insert(files, 0, filepath.Join(home, ".tofurc"))
	}
	if chosen := in.getenv("TF_CLI_CONFIG_FILE"); chosen != "" {
		files = []string{chosen}
	}
	for _, file := range files {
		var settings struct {
			Installation struct {
				Overrides map[string]string `hcl:"dev_overrides"`
			} `hcl:"provider_installation"`
		}
		text, _ := os.ReadFile(file)
		// Terraform itself reports a file that is damaged.
		if hcl1.Unmarshal(text, &settings) == nil && settings.Installation.Overrides != nil {
			return settings.Installation.Overrides
		}
	}
	return nil
}
