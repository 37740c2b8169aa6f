package takeover_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/takeover"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// With SHOP_SCHEMA set, the test binary is the shop's plugin on planbridge.
func TestMain(m *testing.M) {
	if os.Getenv("SHOP_SCHEMA") != "" {
		bridge.Main(bridge.Package{
			Name: "shop", Version: ourVersion, AutoName: &override.AutoName{},
			Upstream:  sdkv2.New(func() *schema.Provider { return takeover.Shop(os.Getenv("SHOP_UPGRADED") != "") }),
			Resources: map[string]override.Resource{"shop_item": {Fields: map[string]override.Field{"manual": {File: override.AssetPath}}}},
		})
	}
	os.Exit(m.Run())
}

// shop is a stack that has both plugins installed.
type shop struct {
	*clitest.Stack
	t        *testing.T
	objects  string
	upgraded bool
}

func newShop(t *testing.T) *shop {
	t.Helper()
	s := &shop{Stack: clitest.New(t), t: t, objects: t.TempDir()}
	s.Install("shop", peerVersion, clitest.Build(t, peerExecutable))
	s.Install("shop", ourVersion, os.Args[0])
	s.KeepSecret(takeover.ShopToken, "item-password")
	s.Env = []string{"SHOP_SCHEMA=" + filepath.Join(s.Dir, "schema.json"), "TMPDIR=" + t.TempDir()}
	s.writeSchema()
	return s
}

func (s *shop) upgrade() {
	s.upgraded, s.Env = true, append(s.Env, "SHOP_UPGRADED=1")
	s.writeSchema()
}

func (s *shop) writeSchema() {
	text := strings.ReplaceAll(s.command("", "schema"), ourVersion, peerVersion)
	clitest.Check(s.t, os.WriteFile(filepath.Join(s.Dir, "schema.json"), []byte(text), 0o600))
}

// command runs our plugin by hand.
func (s *shop) command(stdin string, args ...string) string {
	s.t.Helper()
	cmd := exec.Command(os.Args[0], args...)
	cmd.Env, cmd.Stdin = append(os.Environ(), s.Env...), strings.NewReader(stdin)
	output, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", args[0], err, output)
	}
	return string(output)
}

var stock = []string{"updated", "refreshed", "deleted", "shelf"}

// program gives the note to the item "updated" and to the shelf.
func (s *shop) program(version, note string) string {
	rules := "oldRules"
	if s.upgraded {
		rules = "rules"
	}
	var program strings.Builder
	fmt.Fprintf(&program, `
resources:
  shop:
    type: pulumi:providers:shop
    properties: {dir: %q, retries: 2, logins: [{apiToken: {fn::secret: %s}}]}
    options: {version: %s}
  shelf: {type: "shop:Shelf", properties: {note: %s}, options: {provider: "${shop}", version: %[3]s}}
`, s.objects, takeover.ShopToken, version, note)
	for _, name := range stock[:3] {
		fmt.Fprintf(&program, `  %s:
    type: shop:Item
    properties:
      note: %s
      labels: [b, a]
      tags: {camelKey: x, snake_key: y}
      password: item-password
      manual: {fn::stringAsset: " by the manual"}
      %s: [{portRange: {fromPort: 80}}, {}]
    options: {provider: "${shop}", version: %s}
`, name, note, rules, version)
		note = "first"
	}
	return program.String()
}

// editOutputs changes the stored outputs of every resource.
func (s *shop) editOutputs(edit func(outputs map[string]any)) {
	var file map[string]any
	clitest.Check(s.t, json.Unmarshal([]byte(s.State().JSON), &file))
	for _, r := range file["checkpoint"].(map[string]any)["latest"].(map[string]any)["resources"].([]any) {
		if outputs, ok := r.(map[string]any)["outputs"].(map[string]any); ok {
			edit(outputs)
		}
	}
	text, err := json.Marshal(file)
	clitest.Check(s.t, err)
	clitest.Check(s.t, os.WriteFile(s.StatePath(), text, 0o600))
}

// wantHistories checks all that the provider was ever asked to write.
func (s *shop) wantHistories(want map[string]string) {
	s.t.Helper()
	files, err := os.ReadDir(s.objects)
	if err != nil || len(files) != len(stock) {
		s.t.Fatalf("the shop has had %v, %v", files, err)
	}
	for _, file := range files {
		name, _, _ := strings.Cut(file.Name(), "-")
		text, err := os.ReadFile(filepath.Join(s.objects, file.Name()))
		if got := strings.Join(strings.Fields(string(text)), " "); err != nil || got != want[name] {
			s.t.Errorf("%s has had %q, want %q (%v)", name, got, want[name], err)
		}
	}
}

func TestSwappingThePluginReplacesNothing(t *testing.T) {
	t.Parallel()
	for _, withDelta := range []bool{true, false} {
		t.Run(fmt.Sprint("delta=", withDelta), func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			s.Env = append(s.Env, takeover.IdentityVariable+"=1")
			s.Up(s.program(peerVersion, "first"))
			if item := s.State().Resources["updated"]; item.Outputs[deltaKey] == nil || item.Inputs["__defaults"] == nil {
				t.Fatalf("pulumi-terraform-bridge did not write this: %v", item)
			}
			if !withDelta {
				s.editOutputs(func(outputs map[string]any) { delete(outputs, deltaKey) })
			}
			report := s.command(s.StateWithSecrets().JSON, "rollout")
			// A shelf has an identity, and so no classic path.
			if strings.Count(report, "\nsame     same ") != len(stock)-1 || !strings.Contains(report, "\n-        same ") {
				t.Errorf("the report is\n%s", report)
			}

			// The same release brings a new schema version.
			s.upgrade()
			s.WriteProgram(s.program(ourVersion, "first"))
			s.WantChanges(s.Run("preview"), map[string]string{"shop": "update"})
			s.WantChanges(s.Up(s.program(ourVersion, "second")), map[string]string{"shop": "update", "updated": "update", "shelf": "update"})
			s.Run("refresh", "--skip-preview", "--expect-no-changes", "--target", "**::refreshed")
			s.Run("preview", "--expect-no-changes")
			for name, ours := range map[string]bool{"updated": true, "refreshed": true, "deleted": false} {
				if outputs := s.State().Resources[name].Outputs; (outputs["__meta"] == nil) != ours {
					t.Errorf("the outputs of %s are %v", name, outputs)
				}
			}
			s.Run("destroy", "--skip-preview")
			s.wantHistories(map[string]string{
				"updated": "create update(second by the manual) delete(7m0s)", "shelf": "create update(second) delete(7m0s)",
				"refreshed": "create delete(7m0s)", "deleted": "create delete(7m0s)",
			})
		})
	}
}

func TestAStackGoesBackToTheOtherBridge(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.upgrade()
	s.Up(s.program(ourVersion, "first"))
	s.WriteProgram(s.program(peerVersion, "first"))
	s.WantChanges(s.Run("preview"), map[string]string{"shop": "update"})

	// Where no __meta means version 0, as in that bridge's framework half, the edit in docs/porting.md is needed.
	s.Env = append(s.Env, "SHOP_ZERO_VERSION=1")
	if result := s.Fail("preview"); !strings.Contains(result.Output, "a shelf was upgraded") {
		t.Errorf("without the edit:\n%s", result.Output)
	}
	s.editOutputs(func(outputs map[string]any) {
		if envelope, ok := outputs["__planbridge"].(map[string]any); ok {
			outputs["__meta"] = fmt.Sprintf(`{"schema_version":"%v"}`, envelope["schema"])
			delete(outputs, "__planbridge")
		}
	})
	s.WantChanges(s.Up(s.program(peerVersion, "second")), map[string]string{"shop": "update", "updated": "update", "shelf": "update"})
	s.Run("destroy", "--skip-preview")
	s.wantHistories(map[string]string{
		"updated": "create update(second by the manual) delete(7m0s)", "shelf": "create update(second) delete(7m0s)",
		"refreshed": "create delete(7m0s)", "deleted": "create delete(7m0s)",
	})
}
