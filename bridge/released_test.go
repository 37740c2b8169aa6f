package bridge_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/clitest"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// The stacks in testdata/released were written by released builds. Never change one, nor the provider
// and the program that they were made with: add one for each new version of the envelope, and take
// its source positions and stack traces out, which name the machine's folders.

var keepStack = flag.String("keep-stack", "", "write a new stack file with this name in testdata/released")

const releasedProgram = `resources:
  sound:
    type: vault:Safe
    properties: {label: sound, note: {fn::secret: a-secret-note}, lock: {dials: [3, 1], combination: a-sensitive-combination}}
  broken:
    type: vault:Safe
    properties: {label: broken}
    options: {dependsOn: ["${sound}"]}
`

func releasedStack(t *testing.T, deleted chan<- string) *clitest.Stack {
	t.Helper()
	safe := &schema.Resource{
		SchemaVersion: 2,
		UseJSONNumber: true,
		Identity: &schema.ResourceIdentity{Version: 1, SchemaFunc: func() map[string]*schema.Schema {
			return map[string]*schema.Schema{"plate": {Type: schema.TypeString, RequiredForImport: true}}
		}},
		Schema: map[string]*schema.Schema{
			"label":         {Type: schema.TypeString, Required: true},
			"note":          {Type: schema.TypeString, Optional: true},
			"serial_number": {Type: schema.TypeInt, Computed: true},
			"lock": {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
				"dial":        {Type: schema.TypeList, Optional: true, Elem: &schema.Schema{Type: schema.TypeInt}},
				"combination": {Type: schema.TypeString, Optional: true, Sensitive: true},
			}}},
		},
		CreateContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			d.SetId(fmt.Sprint(d.Get("label"), "-id"))
			identity, err := d.Identity()
			err = errors.Join(err, identity.Set("plate", d.Id()+"-plate"), d.Set("serial_number", 2961068737224365485))
			if d.Get("label") == "broken" {
				err = errors.New("the door is stuck")
			}
			return diag.FromErr(err)
		},
		ReadContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			identity, err := d.Identity()
			if err == nil && identity.Get("plate") != d.Id()+"-plate" {
				err = fmt.Errorf("the identity is %q", identity.Get("plate"))
			}
			return diag.FromErr(err)
		},
		UpdateContext: schema.NoopContext,
		DeleteContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			deleted <- fmt.Sprintf("%s %v %q %v", d.Id(), d.Get("serial_number"), d.Get("note"), d.Get("lock"))
			return nil
		},
	}
	stack := clitest.New(t)
	stack.Attach("vault", func() (pulumirpc.ResourceProviderServer, error) {
		return bridge.New(bridge.Package{Name: "vault", Version: "1.0.0", Upstream: sdkv2.New(func() *schema.Provider {
			return &schema.Provider{ResourcesMap: map[string]*schema.Resource{"vault_safe": safe}}
		})}), nil
	})
	stack.WriteProgram(releasedProgram)
	stack.KeepSecret("a-secret-note", "a-sensitive-combination")
	return stack
}

func TestStacksOfReleasedBuildsOpenWhole(t *testing.T) {
	t.Parallel()
	const folder = "testdata/released"
	if *keepStack != "" {
		stack := releasedStack(t, nil)
		clitest.Check(t, os.Remove(filepath.Join(stack.Dir, "Pulumi.test.yaml"))) // for a passphrase, which lasts
		stack.Fail("up", "--skip-preview")
		clitest.Check(t, os.WriteFile(filepath.Join(folder, *keepStack), []byte(stack.State().JSON), 0o644))
	}
	kept, err := os.ReadDir(folder)
	if len(kept) == 0 {
		t.Fatalf("%s has no stack: %v", folder, err)
	}
	for _, file := range kept {
		t.Run(file.Name(), func(t *testing.T) { openReleased(t, filepath.Join(folder, file.Name())) })
	}
}

func openReleased(t *testing.T, path string) {
	t.Helper()
	deleted := make(chan string, 2)
	stack := releasedStack(t, deleted)
	checkpoint, err := os.ReadFile(path)
	clitest.Check(t, err)
	salt := regexp.MustCompile(`"salt": *("[^"]+")`).FindSubmatch(checkpoint)[1]
	clitest.Check(t, errors.Join(
		os.WriteFile(stack.StatePath(), checkpoint, 0o644),
		os.WriteFile(filepath.Join(stack.Dir, "Pulumi.test.yaml"), append([]byte("encryptionsalt: "), salt...), 0o644),
	))

	// The refresh clears the engine's own record of the failed create, which leaves only the taint.
	stack.Run("refresh", "--skip-preview")
	stack.WantChanges(stack.Run("preview", "--diff"), map[string]string{"broken": clitest.DeleteFirst})
	stack.Run("destroy", "--skip-preview")
	got := []string{<-deleted, <-deleted}
	want := []string{
		`broken-id 2961068737224365485 "" []`,
		`sound-id 2961068737224365485 "a-secret-note" [map[combination:a-sensitive-combination dial:[3 1]]]`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("the provider deleted\n%s", strings.Join(got, "\n"))
	}
}
