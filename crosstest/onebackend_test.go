package crosstest_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/crosstest"
	"github.com/planbridge/planbridge/examples/files"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/namedcases"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

func TestOrdinaryHCLRunsOnOneBackend(t *testing.T) {
	t.Parallel()
	root, module := t.TempDir(), t.TempDir()
	clitest.Check(t, os.WriteFile(filepath.Join(module, "main.tf"), []byte(`resource "files_folder" "it" { path = "inner" }`), 0o600))
	config := func(edition string) string {
		return fmt.Sprintf(`
			variable "pages" { default = ["a", "b"] }
			locals { edition = trimspace(" %s ") }
			module "inner" { source = %q }
			resource "terraform_data" "edition" { input = local.edition }
			resource "files_secret" "page" {
			  count   = length(var.pages)
			  path    = var.pages[count.index]
			  content = "open-sesame"
			  lifecycle { replace_triggered_by = [terraform_data.edition] }
			}
			resource "files_file" "index" {
			  path    = "index"
			  content = unknown(join(",", files_secret.page[*].path))
			  lifecycle { prevent_destroy = true }
			}
			data "files_file" "index" { path = files_file.index.id }
			output "size" { value = data.files_file.index.size }`, edition, module)
	}
	backends := 0
	crosstest.Run(clitest.FailsOnLog{TB: t}, crosstest.Case{
		Package: &bridge.Package{Name: "files", Upstream: sdkv2.New(files.Provider)}, Provider: "root = var.root", Secrets: []string{"open-sesame"},
		Backend: func() map[string]string {
			backends++
			return map[string]string{"root": root}
		},
		Steps: []crosstest.Step{
			{HCL: config("first")},
			{Refresh: true, Before: func(vars map[string]string) { clitest.Check(t, os.Remove(filepath.Join(vars["root"], "a"))) }},
			{HCL: config("second")}, // a forced replacement
			{HCL: `data "files_file" "out" { path = "../out" }`, Fails: "not inside the root"},
		},
	})
	if left, _ := os.ReadDir(root); backends != 1 || len(left) > 0 {
		t.Errorf("there were %d backends, and %v is left", backends, left)
	}
}

func TestACaseOnOneBackendFailsAsAnyOther(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	hooked := box("1.0.0", nil)
	hooked.Resources = map[string]override.Resource{"x_box": {OnConfig: func(config normalize.Value) (normalize.Value, error) {
		return config.With("name", normalize.String("other")), nil
	}}}
	one := func(name string, pkg *bridge.Package, step crosstest.Step, secrets ...string) crosstest.Case {
		return crosstest.Case{Name: name, Package: pkg, Resource: "x_box", OneBackend: true, Steps: []crosstest.Step{step}, Secrets: secrets}
	}
	got := said(t, func(t testing.TB) {
		crosstest.Run(t,
			one("differs", hooked, crosstest.Step{HCL: `name = "a"`}),
			one("leaks", box("1.0.0", nil), crosstest.Step{HCL: `name = "hunter2"`}, "hunter2"),
			one("none fails", box("1.0.0", nil), crosstest.Step{Fails: "too large"}))
	})
	wantText(t, got,
		"fail: differs:\nstep 1, x_box.it: preview: ValidateResourceConfig Config, at name\n    Terraform: \"a\"\n    Pulumi:    \"other\"\n",
		"fail: leaks:\nstep 1: secrets", "fail: none fails: step 1 should fail with \"too large\"")
}

func TestACaseThatTerraformRefusesStartsNothing(t *testing.T) {
	t.Parallel()
	started := false
	got := said(t, func(t testing.TB) {
		crosstest.Run(t,
			crosstest.Case{Package: box("1.0.0", nil), Resource: "x_box", Steps: []crosstest.Step{{Before: func(map[string]string) { started = true }}}},
			crosstest.Case{Package: box("1.0.0", nil), Steps: []crosstest.Step{{HCL: `resource "other_box" "it" { count = 1 }`}}})
	})
	if started || !strings.Contains(got, "fail: case 2: step 1: Terraform refuses it") {
		t.Errorf("started: %t, after:\n%s", started, got)
	}
}

var everyNamedCase = flag.Bool("every-named-case", false, "replay all named cases from recordings, and not a few")

// Each of these has Pulumi send something that Terraform did not, for which the recording must still answer.
var replayedByDefault = []string{"timeouts override", "a replacement ignores nothing", "an update fails", "a replacement spreads"}

func TestNamedCasesMatchOnOneBackend(t *testing.T) {
	t.Parallel()
	var cases []crosstest.Case
	for _, named := range namedcases.Cases() {
		if !*everyNamedCase && !slices.ContainsFunc(replayedByDefault, func(name string) bool { return strings.HasPrefix(named.Name, name) }) {
			continue
		}
		c := crosstest.Case{Name: named.Name, Secrets: named.Secrets, OneBackend: true}
		for _, s := range named.Steps {
			step := crosstest.Step{HCL: strings.ReplaceAll(s.HCL, `provider "it"`, `provider "x"`), Refresh: s.Refresh, Fails: s.Fails}
			if s.Provider != nil {
				step.Package = &bridge.Package{Name: "x", Upstream: sdkv2.New(s.Provider)}
			}
			c.Steps = append(c.Steps, step)
		}
		cases = append(cases, c)
	}
	if len(cases) < len(replayedByDefault) {
		t.Fatalf("only %d of %q are named cases", len(cases), replayedByDefault)
	}
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) { crosstest.Run(clitest.FailsOnLog{TB: t}, c) })
	}
}
