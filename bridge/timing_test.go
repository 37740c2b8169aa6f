package bridge

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// disk is a service of folders and files. A folder moves in place, and takes its files along. A file cannot
// move, and one that is called "locked" cannot be deleted.
type disk struct {
	mutex sync.Mutex
	paths map[string]bool
}

func newDiskStack(t *testing.T) (*disk, *clitest.Stack) {
	k, stack := &disk{paths: map[string]bool{}}, clitest.New(t)
	stack.Attach("disk", func() (pulumirpc.ResourceProviderServer, error) {
		return New(Package{Name: "disk", Version: "1.0.0", Upstream: sdkv2.New(k.provider)}), nil
	})
	return k, stack
}

func (k *disk) provider() *schema.Provider {
	locked := func(body func(d *schema.ResourceData, path string) error) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
		return func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			k.mutex.Lock()
			defer k.mutex.Unlock()
			return diag.FromErr(body(d, d.Get("path").(string)))
		}
	}
	entry := func(path *schema.Schema) *schema.Resource {
		return &schema.Resource{
			Schema: kennelFields{"path": path},
			CreateContext: locked(func(d *schema.ResourceData, path string) error {
				d.SetId(path)
				k.paths[path] = true
				return nil
			}),
			ReadContext: locked(func(d *schema.ResourceData, path string) error {
				if !k.paths[path] {
					d.SetId("")
				}
				return nil
			}),
			DeleteContext: locked(func(_ *schema.ResourceData, path string) error {
				if !k.paths[path] || strings.HasSuffix(path, "locked") {
					return errors.New("cannot delete " + path)
				}
				delete(k.paths, path)
				return nil
			}),
		}
	}
	folder := entry(kennelText())
	folder.Schema["meta"] = kennelBlocks(1, kennelFields{"name": kennelText(), "uid": {Type: schema.TypeString, Computed: true}})
	folder.UpdateContext = locked(func(d *schema.ResourceData, path string) error {
		for _, old := range slices.Collect(maps.Keys(k.paths)) {
			if rest, inside := strings.CutPrefix(old, d.Id()); inside && !strings.HasSuffix(old, "locked") {
				delete(k.paths, old)
				k.paths[path+rest] = true
			}
		}
		return nil
	})
	return &schema.Provider{
		ResourcesMap: map[string]*schema.Resource{"disk_folder": folder, "disk_file": entry(kennelFixedText())},
		DataSourcesMap: map[string]*schema.Resource{"disk_entry": {
			Schema: kennelFields{"path": kennelText()},
			ReadContext: locked(func(d *schema.ResourceData, path string) error {
				if d.SetId(path); !k.paths[path] {
					return errors.New("there is no " + path)
				}
				return nil
			}),
		}},
	}
}

func TestADependentIsDeletedAfterTheUpdateThatMovesIt(t *testing.T) {
	t.Parallel()
	k, stack := newDiskStack(t)
	program := func(folder, other, more string) string {
		return `
resources:
  folder: {type: "disk:Folder", properties: {path: ` + folder + `}}
  inside: {type: "disk:File", properties: {path: "${folder.path}/a"}}
  other: {type: "disk:File", properties: {path: ` + other + `}, options: {dependsOn: ["${folder}"]}}
` + more
	}
	const locked = `  locked: {type: "disk:File", properties: {path: "${folder.path}/locked"}}` + "\n"
	stack.Up(program("old", "bold", `  dropped: {type: "disk:File", properties: {path: "${folder.path}/b"}}`))

	stack.WriteProgram(program("new", "cold", locked))
	wantWarned(t, stack.Run("preview"), `is stored under the old path of "folder"`, "inside")
	moved := stack.Run("up", "--skip-preview")
	wantWarned(t, moved, "delete it by hand", "dropped inside")
	wantFromKennel(t, "the paths", slices.Sorted(maps.Keys(k.paths)), []string{"cold", "new", "new/a", "new/b", "new/locked"})

	// An object that is still there stays in the stack.
	_, stack = newDiskStack(t)
	stack.Up(program("old", "bold", locked))
	stack.WriteProgram(program("new", "bold", ""))
	clitest.WantText(t, stack.Fail("up", "--skip-preview").Output, "cannot delete old/locked")
}

func TestADataSourceWaitsOnlyForAnUnknownArgument(t *testing.T) {
	t.Parallel()
	_, stack := newDiskStack(t)
	program := func(path string) string {
		return `
resources:
  file: {type: "disk:File", properties: {path: a}}
variables:
  found: {fn::invoke: {function: "disk:getEntry", arguments: {path: ` + path + `}, options: {dependsOn: ["${file}"]}}}
outputs:
  path: ${found.path}
`
	}
	stack.WriteProgram(program(`"${file.path}"`))
	clitest.WantText(t, stack.Fail("preview").Output, "there is no a", "--skip-preview", `{fn::select: [0, [VALUE, "${RESOURCE.id}"]]}`)

	stack.WriteProgram(program(`{fn::select: [0, ["${file.path}", "${file.id}"]]}`))
	clitest.WantText(t, stack.Run("up", "--yes").Output, `path: [unknown]`, `path: "a"`)
}

func TestAYAMLProgramSeesNoPartOfAPartlyUnknownOutput(t *testing.T) {
	t.Parallel()
	_, stack := newDiskStack(t)
	stack.Up(`resources: {file: {type: "disk:File", properties: {path: a}}}`)
	stack.WriteProgram(`
resources:
  folder: {type: "disk:Folder", properties: {path: b, meta: {name: a}}}
  file: {type: "disk:File", properties: {path: "${folder.meta.name}"}}
`)
	clitest.WantText(t, stack.Run("preview").Output, "path cannot change in place, unless what is not known yet turns out to be the same")
	stack.WantChanges(stack.Run("up", "--skip-preview"), map[string]string{"folder": "create"})
}

func TestAPreviewSaysOnceThatTheProviderIsUpgraded(t *testing.T) {
	t.Parallel()
	_, stack := newDiskStack(t)
	program := func(version string) string {
		return `
resources:
  a: {type: "disk:File", properties: {path: a}, options: {version: ` + version + `}}
  b: {type: "disk:File", properties: {path: b}, options: {version: ` + version + `}}
`
	}
	stack.Up(program("0.9.0"))
	stack.WriteProgram(program("1.0.0"))
	previewed := stack.Run("preview", "--diff", "--expect-no-changes").Output
	if strings.Count(previewed, "the provider disk changes from 0.9.0 to 1.0.0") != 1 {
		t.Errorf("got\n%s", previewed)
	}
}
