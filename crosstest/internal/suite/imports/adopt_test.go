package imports_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/prc/protocol"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

const combination = "left-4-right-7"

// safes is a service that never gives a code back. It notes each create and update, by object.
type safes struct{ writes sync.Map }

func (s *safes) provider() *schema.Provider {
	type fields = map[string]*schema.Schema
	code := func(s schema.Schema) *schema.Schema {
		s.Type, s.Sensitive, s.Required = schema.TypeString, true, !s.Optional
		s.ValidateFunc = validation.StringLenBetween(8, 20)
		return &s
	}
	keyholders := func(kind schema.ValueType, most int) *schema.Schema {
		return &schema.Schema{Type: kind, Optional: true, MaxItems: most, Elem: &schema.Resource{Schema: fields{
			"user": {Type: schema.TypeString, Required: true}, "code": code(schema.Schema{}),
		}}}
	}
	ann := attributes{"holder": []any{attributes{"user": "ann"}}}
	paired := &schema.Schema{Type: schema.TypeString, Optional: true, RequiredWith: []string{"code"}}
	return &schema.Provider{ResourcesMap: map[string]*schema.Resource{
		"safe_plain":  s.resource(fields{"code": code(schema.Schema{ForceNew: true})}, nil),
		"safe_nested": s.resource(fields{"holder": keyholders(schema.TypeList, 1)}, ann),
		"safe_shared": s.resource(fields{"holder": keyholders(schema.TypeSet, 0)}, ann),
		"safe_paired": s.resource(fields{"user": paired, "code": code(schema.Schema{Optional: true})}, attributes{"user": "ann"}),
		"safe_sealed": s.resource(fields{"code": code(schema.Schema{WriteOnly: true})}, nil),
	}}
}

func (s *safes) resource(fields map[string]*schema.Schema, readable attributes) *schema.Resource {
	fields["label"] = &schema.Schema{Type: schema.TypeString, Optional: true}
	fields["room"] = &schema.Schema{Type: schema.TypeString, Optional: true, ForceNew: true}
	write := func(operation string) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
		return func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			if d.Id() == "" {
				d.SetId("new")
			}
			s.writes.Store(d.Get("label"), fmt.Sprint(operation, " ", strings.Contains(d.GetRawConfig().GoString(), combination)))
			return nil
		}
	}
	return &schema.Resource{
		Schema: fields, CreateContext: write("create"), UpdateContext: write("update"), ReadContext: schema.NoopContext, DeleteContext: schema.NoopContext,
		CustomizeDiff: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			if config := d.GetRawConfig(); d.Id() == "" && fields["code"] != nil && fields["code"].ForceNew && config.GetAttr("code").IsNull() {
				return errors.New("a new safe needs a code")
			}
			return nil
		},
		Importer: &schema.ResourceImporter{StateContext: func(_ context.Context, d *schema.ResourceData, _ any) ([]*schema.ResourceData, error) {
			var err error
			for name, value := range readable {
				err = errors.Join(err, d.Set(name, value))
			}
			return []*schema.ResourceData{d}, err
		}},
	}
}

// wantWrites compares the writes since its last call, by label, with "OPERATION HAD-THE-CODE".
func (s *safes) wantWrites(t *testing.T, want map[string]string) {
	t.Helper()
	got := maps.Collect(s.writes.Range)
	if s.writes.Clear(); fmt.Sprint(len(got), got) != fmt.Sprint(len(want), want) {
		t.Errorf("the provider wrote %v, want %v", got, want)
	}
}

func TestAnObjectWithAnUnreadableSecretIsAdoptedAsInTerraform(t *testing.T) {
	t.Parallel()
	service := &safes{}
	embedded := &bridge.Package{Name: "safe", Version: "1.0.0", Upstream: sdkv2.New(service.provider)}
	byProtocol := &bridge.Package{Name: "safe", Version: "1.0.0", Upstream: protocol.New5(func() tfprotov5.ProviderServer {
		return service.provider().GRPCProvider()
	})}
	code := fmt.Sprintf("code = %q\n", combination)
	holder := "holder {\nuser = \"ann\"\n" + code + "}\n"
	var cases []crosstest.Case
	for way, pkg := range map[string]*bridge.Package{"embedded": embedded, "by protocol": byProtocol} {
		for _, c := range []struct{ resource, body, ignored string }{
			{"safe_plain", code, "[code]"},
			{"safe_nested", holder, "[holder[0].code]"},
			{"safe_nested", holder, "[holder]"},
			{"safe_nested", holder, "[]"},
			{"safe_shared", holder, "[holder]"},
			{"safe_paired", code + "user = \"ann\"\n", "[code]"},
			{"safe_sealed", code, "[]"},
		} {
			body := c.body + "lifecycle { ignore_changes = " + c.ignored + " }\n"
			cases = append(cases, crosstest.Case{
				Name: c.resource + " " + way + ", ignoring " + c.ignored, Package: pkg, Resource: c.resource,
				Steps: []crosstest.Step{{HCL: body, Import: "old"}, {HCL: body + `label = "a"`}},
			})
		}
	}
	crosstest.Run(t, cases...)
}

func newSafeStack(t *testing.T) (*clitest.Stack, *safes) {
	t.Helper()
	t.Parallel()
	stack, service := clitest.New(t), &safes{}
	stack.Attach("safe", func() (pulumirpc.ResourceProviderServer, error) {
		return bridge.New(bridge.Package{Name: "safe", Version: "1.0.0", Upstream: sdkv2.New(service.provider)}), nil
	})
	return stack, service
}

// safeProgram has a safe of each type. Edits adds properties by type, or for "*"; NAME in them is the type.
func safeProgram(ignoring bool, edits map[string]string) string {
	lines := []string{"resources:\n"}
	for name, c := range map[string]struct{ properties, ignored string }{
		"Plain":  {"code: CODE", "code"},
		"Nested": {"holder: {user: ann, code: CODE}", "holder.code"},
		"Shared": {"holders: [{user: ann, code: CODE}]", "'holders[*].code'"},
		"Paired": {"user: ann, code: CODE", "code"},
		"Sealed": {"code: CODE", "code"},
	} {
		if !ignoring {
			c.ignored = ""
		}
		edit, found := edits[name]
		if !found {
			edit = edits["*"]
		}
		lines = append(lines, fmt.Sprintf("  %s: {type: 'safe:%[1]s', properties: {%s, %s}, options: {ignoreChanges: [%s]}}\n",
			name, strings.ReplaceAll(c.properties, "CODE", combination), strings.ReplaceAll(edit, "NAME", name), c.ignored))
	}
	return strings.Join(lines, "")
}

func TestAnUnreadableSecretReachesAProviderOnlyFromTheProgram(t *testing.T) {
	s, service := newSafeStack(t)
	s.KeepSecret(combination)
	var entries []string
	for _, name := range []string{"Plain", "Nested", "Shared", "Paired", "Sealed"} {
		entries = append(entries, fmt.Sprintf(`{"type": "safe:index/%s:%s", "name": %[2]q, "id": "old"}`, strings.ToLower(name), name))
	}
	file := filepath.Join(s.Dir, "import.json")
	clitest.Check(t, os.WriteFile(file, []byte(`{"resources": [`+strings.Join(entries, ",")+`]}`), 0o600))
	s.WriteProgram("")
	clitest.WantText(t, s.Run("import", "--skip-preview", "--protect=false", "--generate-code=false", "--file", file).Output,
		"code: missing required property", "holder.code", "name it in ignoreChanges")

	s.Up(strings.ReplaceAll(safeProgram(true, nil), "[code]", "['*']"), "--expect-no-changes")
	s.Up(safeProgram(true, nil), "--refresh", "--expect-no-changes")
	service.wantWrites(t, nil)

	s.WriteProgram(safeProgram(false, nil))
	s.WantChanges(s.Run("preview"), map[string]string{
		"Plain": "delete-replaced replace create-replacement", "Nested": "update", "Shared": "update", "Paired": "update",
	})

	s.WriteProgram(safeProgram(true, map[string]string{"Sealed": "label: NAME"}))
	clitest.WantText(t, s.Fail("up", "--skip-preview").Output, "code: the update requires this write-only property")
	s.WriteProgram(strings.Replace(safeProgram(true, nil), "[{user: ann", "[{user: bob", 1))
	clitest.WantText(t, s.Fail("up", "--skip-preview").Output, "holders: the update changes a set whose elements lack a value")
	s.WriteProgram(strings.ReplaceAll(safeProgram(false, nil), "user: ann, code: "+combination+", ", "user: ann, "))
	clitest.WantText(t, s.Fail("preview").Output, "all of `code,user` must be specified")
	service.wantWrites(t, nil)

	s.Up(safeProgram(true, map[string]string{"*": "label: NAME", "Sealed": ""}))
	service.wantWrites(t, map[string]string{"Plain": "update false", "Nested": "update false", "Shared": "update false", "Paired": "update false"})
	s.Up(safeProgram(true, map[string]string{"*": "label: NAME, room: cellar"}))
	service.wantWrites(t, map[string]string{
		"Plain": "create true", "Nested": "create true", "Shared": "create true", "Paired": "create true", "Sealed": "create true",
	})
	if state := s.State().JSON; strings.Contains(state, "__unchecked") {
		t.Errorf("whole inputs are still marked:\n%s", state)
	}
}
