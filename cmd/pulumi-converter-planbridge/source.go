package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/address"
	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/pcl"
	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/tfconfig"
	"github.com/planbridge/planbridge/internal/tf/statefile"
)

func isStandardInput(path string) bool { return path == "-" || path == "/dev/stdin" }

// readState only ever reads.
func readState(path string) (*statefile.File, error) {
	if isStandardInput(path) {
		if runtime.GOOS != "linux" {
			return nil, errors.New("a plugin cannot read it on this system; in its place, write <(terraform state pull)")
		}
		path = fmt.Sprintf("/proc/%d/fd/0", os.Getppid()) // the plugin's own is the engine's pipe
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
		return nil, errors.New("nothing is piped in")
	}
	// Windows PowerShell saves a command's output as UTF-16.
	text, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err)
	}
	return statefile.Parse(text)
}

// terraformDir returns the folder that a state most likely belongs to.
func terraformDir(statePath string) string {
	dir := filepath.Dir(statePath)
	if workspaces := filepath.Dir(dir); filepath.Base(workspaces) == "terraform.tfstate.d" {
		dir = filepath.Dir(workspaces)
	}
	if info, err := os.Stat(statePath); isStandardInput(statePath) || err != nil || !info.Mode().IsRegular() {
		return "."
	}
	return dir
}

// An object is one that will be moved.
type object struct {
	address  address.Instance
	provider address.Provider
	instance statefile.Instance
	block    tfconfig.Resource
	// static is the address with no keys, and modules are those around it.
	static  string
	modules []address.Call
	// resource is what it has become.
	resource *pcl.Resource
	// arguments has Terraform's name for each of the resource's inputs.
	arguments map[string]string
}

const builtIn = "terraform.io/builtin/terraform"

// objectsOf returns what a state manages, and notes all else in it.
func objectsOf(state *statefile.File, folder *tfconfig.Folder, notes *notes) (objects []*object, _ error) {
	seen := map[string]bool{}
	for _, r := range state.Resources {
		if r.Mode != statefile.Managed {
			notes.add(leftBehind, "%s: a data source manages nothing; call its function", address.Instance{Module: r.Module, Type: r.Mode + "." + r.Type, Name: r.Name})
			continue
		}
		block := folder.Resource(address.Static(r.Module), r.Type, r.Name)
		for _, instance := range r.Instances {
			at := address.Instance{Module: r.Module, Type: r.Type, Name: r.Name, Key: instance.Key}
			provider, err := address.ParseProvider(cmp.Or(instance.Provider, r.Provider))
			switch {
			case err != nil:
				return nil, fmt.Errorf("%s: %w", at, err)
			case instance.Deposed != "":
				notes.add(leftBehind, "%s: its deposed object %s still exists; delete that with Terraform, or by hand", at, instance.Deposed)
			case provider.Source == builtIn:
				notes.add(leftBehind, "%s: it is Terraform's own, and has no object; a program holds such a value itself", at)
			case seen[at.String()]:
				return nil, fmt.Errorf("it is damaged: it has %s twice", at)
			default:
				seen[at.String()] = true
				objects = append(objects, &object{
					address: at, provider: provider, instance: instance, block: block,
					static: address.Static(at.Resource()), modules: address.Calls(at.Module),
				})
			}
		}
	}
	return objects, nil
}
