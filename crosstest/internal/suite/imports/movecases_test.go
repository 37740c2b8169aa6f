package imports_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/examples/files"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/roundtrip"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

func (m mover) apply(configuration string) (state []byte) {
	clitest.Check(m.t, m.folder.Write("main.tf", configuration))
	_, err := m.folder.Run(m.Stack.Stack, "apply", "-auto-approve")
	clitest.Check(m.t, err)
	state, err = os.ReadFile(m.folder.StatePath())
	clitest.Check(m.t, err)
	return state
}

func (m mover) edit(old, next string) {
	path := filepath.Join(m.Dir, roundtrip.Program)
	program, err := os.ReadFile(path)
	clitest.Check(m.t, err)
	clitest.WantText(m.t, string(program), old)
	clitest.Check(m.t, os.WriteFile(path, []byte(strings.ReplaceAll(string(program), old, next)), 0o600))
}

func TestAStateMovesToAProviderWithItsOwnPlugin(t *testing.T) {
	t.Parallel()
	folder := attachedFolder(t, "files", sdkv2.New(files.Provider))
	m := mover{Stack: clitest.New(t), t: t, folder: folder}
	clitest.Check(t, folder.Prepare(m.Stack.Stack))
	m.Install("files", "1.0.0", clitest.Build(t, "../../../../examples/files/pulumi-resource-files"))
	m.KeepSecret("open-sesame")
	// An attached provider has one set of settings.
	root := t.TempDir()
	before := m.apply(fmt.Sprintf(`
provider "files" { root = %q }
provider "files" {
  alias = "other"
  root  = %[1]q
}
resource "files_folder" "site" { path = "site" }
resource "files_secret" "token" {
  provider = files.other
  path     = "${files_folder.site.path}/token"
  content  = "open-sesame"
}`, root))

	imported := m.Run("import", "--from", "planbridge", folder.StatePath(), "--generate-code=false", "--protect=false", "--", "--program", roundtrip.Program)
	clitest.WantText(t, imported.Output, "package add files@1.0.0", "set files:root in the stack's configuration", "files_secret.token: content")
	clitest.Check(t, os.Remove(filepath.Join(m.Dir, roundtrip.Program)))
	_, err := roundtrip.ImportWithProgram(m.Stack.Stack, folder.StatePath())
	clitest.Check(t, err) // so a move that was cut off can be repeated
	m.edit("protect: true", "protect: false")
	m.WantChanges(m.Run("refresh", "--skip-preview"), map[string]string{})
	m.WantChanges(m.Run("up", "--skip-preview"), map[string]string{})
	m.wantBack(before)
	m.Run("destroy", "--skip-preview") // the folder must be empty first
	if left, err := os.ReadDir(root); len(left) > 0 || err != nil {
		t.Errorf("the destroy left %v: %v", left, err)
	}
}

// upgradingSafes has "size" in version 0 and "litres" in version 1. Each call to the service is counted, and an update stores
// the write-only code that it was given.
func upgradingSafes(version *atomic.Int32, calls *atomic.Int32, code *atomic.Value) func() *schema.Provider {
	service := func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		calls.Add(1)
		d.SetId("s-1")
		if given, _ := d.GetRawConfigAt(cty.GetAttrPath("code")); given.Type() == cty.String && given.IsKnown() && !given.IsNull() {
			code.Store(given.AsString())
		}
		identity, err := d.Identity()
		return diag.FromErr(errors.Join(err, identity.Set("plate", "p-1")))
	}
	safe := func(volume string) *schema.Resource {
		return &schema.Resource{
			Schema: map[string]*schema.Schema{
				volume: {Type: schema.TypeInt, Required: true},
				"code": {Type: schema.TypeString, Required: true, WriteOnly: true},
			},
			Identity: &schema.ResourceIdentity{SchemaFunc: func() map[string]*schema.Schema {
				return map[string]*schema.Schema{"plate": {Type: schema.TypeString, RequiredForImport: true}}
			}},
			CreateContext: service, ReadContext: service, UpdateContext: service, DeleteContext: schema.NoopContext,
		}
	}
	return func() *schema.Provider {
		r := safe("size")
		if version.Load() == 1 {
			old := r.CoreConfigSchema().ImpliedType()
			r = safe("litres")
			r.SchemaVersion, r.StateUpgraders = 1, []schema.StateUpgrader{{Type: old, Upgrade: func(_ context.Context, state map[string]any, _ any) (map[string]any, error) {
				state["litres"] = state["size"]
				return state, nil
			}}}
		}
		return &schema.Provider{
			ResourcesMap:         map[string]*schema.Resource{"gen_safe": r},
			ConfigureContextFunc: func(context.Context, *schema.ResourceData) (any, diag.Diagnostics) { return calls.Add(1), nil },
		}
	}
}

func TestStateOfAnOlderSchemaMovesWithNoCallToTheService(t *testing.T) {
	t.Parallel()
	var version, calls atomic.Int32
	var code atomic.Value
	const configuration = "resource \"gen_safe\" \"it\" {\n %s = 40\n code = \"open-sesame\"\n}\n"
	old := mover{Stack: clitest.New(t), t: t, folder: attachedFolder(t, "gen", sdkv2.New(upgradingSafes(&version, &calls, &code)))}
	before := old.apply(fmt.Sprintf(configuration, "size"))

	version.Store(1)
	m := newMover(t, sdkv2.New(upgradingSafes(&version, &calls, &code)))
	clitest.Check(t, errors.Join(m.folder.Write("terraform.tfstate", string(before)), m.folder.Write("main.tf", fmt.Sprintf(configuration, "litres"))))
	calls.Store(0)
	imported, err := roundtrip.ImportWithProgram(m.Stack.Stack, m.folder.StatePath())
	clitest.Check(t, err)
	if clitest.WantText(t, imported.Output, "gen_safe.it: the write-only code"); calls.Load() > 0 {
		t.Errorf("the move configured the provider or called its service %d times", calls.Load())
	}
	m.WantChanges(m.Run("preview", "--diff"), map[string]string{})
	m.wantBack(m.apply(fmt.Sprintf(configuration, "litres"))) // which is how Terraform upgrades it

	m.edit("litres: 40", "litres: 50")
	clitest.WantText(t, m.Fail("up", "--skip-preview").Output, "an update is planned", "(in code)")
	m.edit("planbridge-missing:code", "new-code")
	if m.WantChanges(m.Run("up", "--skip-preview"), map[string]string{"it": "update"}); code.Load() != "new-code" {
		t.Errorf("the update had the code %q", code.Load())
	}
}
