package bridge_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// The stacks in testdata/released were written by released builds. Never change one, nor the provider
// and the program that they were made with: add one for each new form of the state.

var keepStack = flag.String("keep", "", "write a new stack file with this name in testdata/released")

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

// eachReleased opens each stack file whose name starts with prefix. The flag first has it write one, with up.
func eachReleased(t *testing.T, prefix string, newStack func(*testing.T) *clitest.Stack, up func(*clitest.Stack), check func(*testing.T, *clitest.Stack)) {
	t.Helper()
	const folder = "testdata/released"
	if strings.HasPrefix(*keepStack, prefix) {
		stack := newStack(t)
		stack.UsePassphrase()
		up(stack)
		stack.Keep(filepath.Join(folder, *keepStack))
	}
	kept, err := filepath.Glob(filepath.Join(folder, prefix+"*"))
	if len(kept) == 0 {
		t.Fatalf("%s has no stack named %s...: %v", folder, prefix, err)
	}
	for _, path := range kept {
		t.Run(filepath.Base(path), func(t *testing.T) {
			stack := newStack(t)
			stack.Restore(path)
			check(t, stack)
		})
	}
}

// The first release stored the type that the provider declared, with "dynamic" inside it.
func TestAReleasedStackWithADynamicValueInsideAnotherOpens(t *testing.T) {
	t.Parallel()
	object := func(declared, name tftypes.Type, v any) tftypes.Value {
		return tftypes.NewValue(
			tftypes.Object{AttributeTypes: map[string]tftypes.Type{"name": declared, "words": tftypes.Set{ElementType: tftypes.String}}},
			map[string]tftypes.Value{"name": tftypes.NewValue(name, v), "words": tftypes.NewValue(tftypes.Set{ElementType: tftypes.String}, nil)})
	}
	versions := func(declared tftypes.Type) tftypes.Value {
		first := object(declared, tftypes.String, "v1")
		list := tftypes.NewValue(tftypes.List{ElementType: first.Type()}, []tftypes.Value{first, object(declared, tftypes.String, "v2")})
		return tftypes.NewValue(tftypes.Tuple{ElementTypes: []tftypes.Type{list.Type()}}, []tftypes.Value{list})
	}
	a := newAttic()
	a.content = versions(tftypes.DynamicPseudoType)
	eachReleased(t, "dynamic-", a.stack, func(stack *clitest.Stack) { stack.Run("up", "--skip-preview") }, func(t *testing.T, stack *clitest.Stack) {
		stack.Run("preview", "--expect-no-changes")
		stack.Run("destroy", "--skip-preview", "--refresh")
		if got := <-a.deleted; !got.content.Equal(versions(tftypes.String)) {
			t.Errorf("the provider deleted %v", got)
		}
	})
}

// The value is the engine's own marker for an unknown, so it is packed into an envelope of version 2.
func TestAReleasedStackWithAPackedValueOpens(t *testing.T) {
	t.Parallel()
	a := newAttic()
	a.content = tftypes.NewValue(tftypes.String, "04da6b54-80e4-46f7-96ec-b56ff0331ba9")
	eachReleased(t, "packed-", a.stack, func(stack *clitest.Stack) { stack.Run("up", "--skip-preview") }, func(t *testing.T, stack *clitest.Stack) {
		if envelope, _ := stack.State().Resources["one"].Outputs["__planbridge"].(map[string]any); envelope["v"] != 2.0 || envelope["seal"] == nil {
			t.Errorf("the envelope is %v", envelope)
		}
		stack.Run("preview", "--expect-no-changes")
		stack.Run("destroy", "--skip-preview")
		if got := <-a.deleted; !got.content.Equal(a.content) || got.private != "brass" {
			t.Errorf("the provider deleted %v", got)
		}
	})
}

// To write such a stack with a small note, set GRPC_GO_EXPERIMENTAL_ENABLE_8KB_DEFAULT_HEADER_LIST_SIZE=true.
func TestAReleasedStackWithAnOutputThatNoErrorCouldCarryOpens(t *testing.T) {
	t.Parallel()
	deleted, note := make(chan string, 1), strings.Repeat("long ", 800)
	newStack := func(t *testing.T) *clitest.Stack {
		stack := releasedStack(t, deleted)
		stack.WriteProgram(fmt.Sprintf("resources:\n  broken: {type: 'vault:Safe', properties: {label: broken, note: %q}}\n", note))
		return stack
	}
	eachReleased(t, "omitted-", newStack, func(stack *clitest.Stack) { stack.Fail("up", "--skip-preview") }, func(t *testing.T, stack *clitest.Stack) {
		if outputs := stack.State().Resources["broken"].Outputs; outputs["__planbridgeOmitted"] != true || outputs["note"] != nil {
			t.Errorf("the outputs are %.20v", outputs)
		}
		stack.WantChanges(stack.Run("preview"), map[string]string{"broken": clitest.DeleteFirst})
		stack.Run("destroy", "--skip-preview")
		if got := <-deleted; got != fmt.Sprintf("broken-id 2961068737224365485 %q []", note) {
			t.Errorf("the provider deleted %.200s", got)
		}
	})
}

func (a *attic) stack(t *testing.T) *clitest.Stack {
	stack := clitest.New(t)
	stack.Attach("attic", func() (pulumirpc.ResourceProviderServer, error) { return bridge.New(a.pkg()), nil })
	stack.WriteProgram("resources:\n  one: {type: 'attic:Box', properties: {label: toys}}\n")
	return stack
}

func TestStacksOfReleasedBuildsOpenWhole(t *testing.T) {
	t.Parallel()
	deleted := make(chan string, 2)
	eachReleased(t, "envelope-", func(t *testing.T) *clitest.Stack { return releasedStack(t, deleted) },
		func(stack *clitest.Stack) { stack.Fail("up", "--skip-preview") },
		func(t *testing.T, stack *clitest.Stack) { openReleased(t, stack, deleted) })
}

func openReleased(t *testing.T, stack *clitest.Stack, deleted <-chan string) {
	t.Helper()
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
