package crosstest_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/crosstest"
	"github.com/planbridge/planbridge/internal/dev/clitest"
)

// transcript is a test that only notes what it is told.
type transcript struct {
	testing.TB
	strings.Builder
}

func (t *transcript) Logf(format string, args ...any) { fmt.Fprintf(t, "log: "+format+"\n", args...) }
func (t *transcript) Errorf(format string, args ...any) {
	fmt.Fprintf(t, "fail: "+format+"\n", args...)
}
func (t *transcript) Fatal(args ...any) { t.Fatalf("%s", fmt.Sprint(args...)) }

func (t *transcript) Fatalf(format string, args ...any) {
	t.Errorf(format, args...)
	runtime.Goexit()
}

func said(t *testing.T, test func(testing.TB)) string {
	notes := &transcript{TB: t}
	var running sync.WaitGroup
	running.Go(func() { test(notes) })
	running.Wait()
	return notes.String()
}

func wantText(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%s", want, got)
		}
	}
}

func TestAFailureNamesTheStepThePathBothValuesAndAFolder(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	pkg := box("1.0.0", nil)
	in := func(name string, steps ...crosstest.Step) crosstest.Case {
		return crosstest.Case{Name: name, Package: pkg, Resource: "x_box", Steps: steps}
	}
	got := said(t, func(t testing.TB) {
		crosstest.Run(t,
			in("differs", crosstest.Step{HCL: `name = "$${a}"`}, crosstest.Step{HCL: "size = 1", Pulumi: "properties: {size: 2}"}),
			in("passes", crosstest.Step{HCL: "size = 1"}),
			in("is cut short", crosstest.Step{HCL: `name = "a"`}, crosstest.Step{HCL: `name = unknown("a")`}),
			in("one fails", crosstest.Step{HCL: "size = 1", Pulumi: "properties: {sise: 1}"}),
			in("both fail", crosstest.Step{HCL: `size = "large"`}),
			in("none fails", crosstest.Step{Fails: "too large"}),
			in("the engine refuses", crosstest.Step{Pulumi: "options: {customTimeouts: {create: soon}}"}))
	})
	wantText(t, got,
		"fail: differs:\nstep 2, x_box.it: preview: ValidateResourceConfig Config, at size\n    Terraform: 1\n    Pulumi:    2\n",
		"log: is cut short: nothing is compared after the preview of step 2",
		"fail: one fails:\nstep 1: preview: error\n    Terraform: (no error)\n    Pulumi:    sise",
		"fail: both fail:\nboth sides failed; if they should, set the step's Fails.",
		"fail: none fails:\nstep 1: error, which should hold \"too large\"\n",
		"fail: the engine refuses:\nstep 1: preview: error\n", "soon")
	if strings.Contains(got, "passes") {
		t.Errorf("the other cases spoiled one that is sound:\n%s", got)
	}
	folder := regexp.MustCompile(`by hand, see (.*)`).FindStringSubmatch(got)[1]
	for name, want := range map[string]string{
		"step1/main.tf": `name = "$${a}"`, "step1/Pulumi.yaml": "name: $${a}", "step2/Pulumi.yaml": "size: 2",
		"README.txt": "terraform -chdir=step2 apply", "differences.txt": "ApplyResourceChange Create.Get, at size",
	} {
		text, err := os.ReadFile(filepath.Join(folder, name))
		clitest.Check(t, err)
		wantText(t, string(text), want)
	}
}

func TestACaseThatCannotRunSaysWhy(t *testing.T) {
	pkg := box("1.0.0", nil)
	for want, c := range map[string]crosstest.Case{
		"there are no Steps":                  {Package: pkg},
		"a Package with an Upstream":          {Resource: "x_box", Steps: []crosstest.Step{{}}},
		"step 1 cannot be a refresh":          {Package: pkg, Steps: []crosstest.Step{{Refresh: true}}},
		"step 2: a Refresh has no HCL":        {Package: pkg, Steps: []crosstest.Step{{}, {Refresh: true, HCL: "a = 1"}}},
		"need the case's Resource":            {Package: pkg, Steps: []crosstest.Step{{Import: "a"}}},
		"size is outside a resource block":    {Package: pkg, Steps: []crosstest.Step{{HCL: "size = 1"}}},
		"no step has a resource":              {Package: pkg, Steps: []crosstest.Step{{}}},
		"does not support data source":        {Package: pkg, Steps: []crosstest.Step{{HCL: `data "x_box" "a" {}`}}},
		"no function named":                   {Package: pkg, Resource: "x_box", Steps: []crosstest.Step{{}, {HCL: "name = shout(1)"}}},
		"cannot have SavedPlan":               {Package: pkg, Resource: "x_box", SavedPlan: true, Steps: []crosstest.Step{{HCL: "count = 2"}}},
		"a Pulumi program of its own":         {Package: pkg, Resource: "x_box", OneBackend: true, Steps: []crosstest.Step{{Pulumi: "{}"}}},
		"cycle of references":                 {Package: pkg, Resource: "x_box", Steps: []crosstest.Step{{HCL: "name = x_box.it.id"}}},
		"step 1:2,7-3,1: Invalid":             {Package: pkg, Resource: "x_box", Steps: []crosstest.Step{{HCL: "size ="}}},
		`no type x_bx; did you mean "x_box"?`: {Package: pkg, Resource: "x_bx", Steps: []crosstest.Step{{}}},
	} {
		wantText(t, said(t, func(t testing.TB) { crosstest.Run(t, c) }), "fail: ", want)
	}
}

func TestAMissingCLIFailsAndSaysHowToGetIt(t *testing.T) {
	if os.Getenv("PATH") == "" { // in the process below
		crosstest.Run(t, crosstest.Case{Package: box("1.0.0", nil), Resource: "x_box", Steps: []crosstest.Step{{}}})
		return
	}
	self, err := os.Executable()
	clitest.Check(t, err)
	cmd := exec.Command(self, "-test.run", t.Name())
	cmd.Env = []string{"HOME=" + t.TempDir()}
	output, _ := cmd.CombinedOutput()
	wantText(t, string(output), "--- FAIL", "Install Terraform", "PLANBRIDGE_TERRAFORM", "Install Pulumi", "PLANBRIDGE_PULUMI")
}

func TestAnUpgradeFailsForAReplacementAndOnRequestForAnUpdate(t *testing.T) {
	recordings := filepath.Join(t.TempDir(), "box")
	open := func(pkg *bridge.Package, failOnUpdate bool) string {
		return said(t, func(t testing.TB) {
			crosstest.RunUpgrade(t, crosstest.Upgrade{
				Package: pkg, Resource: "x_box", HCL: `key = "k"`, Recordings: recordings, FailOnUpdate: failOnUpdate,
			})
		})
	}
	t.Setenv("CROSSTEST_RECORD", "")
	wantText(t, open(box("1.0.0", nil), true), "fail: ", "has no recorded stack: run this test with CROSSTEST_RECORD=1")
	t.Setenv("CROSSTEST_RECORD", "1")
	recorded := open(box("1.0.0", nil), true)
	t.Setenv("CROSSTEST_RECORD", "")

	renamed := func(aliases ...string) *bridge.Package {
		pkg := box("2.0.0", nil)
		pkg.Resources = map[string]override.Resource{"x_box": {Token: "x:index/crate:Crate", Aliases: aliases}}
		return pkg
	}
	if got := recorded + open(renamed("x:index/box:Box"), true); got != "" {
		t.Errorf("nothing changes, but: %s", got)
	}
	file := filepath.Join(recordings, "1.0.0.json")
	text, err := os.ReadFile(file)
	clitest.Check(t, err)
	clitest.Check(t, os.WriteFile(file, []byte("\uFEFF"+strings.ReplaceAll(string(text), "\n", "\r\n")), 0o600)) // as an editor may save it
	larger := box("2.0.0", func(fields map[string]*schema.Schema) { fields["size"].Default = 4 })
	wantText(t, open(larger, false), "log: "+file+": version 2.0.0 would update x_box.it: size\n")
	wantText(t, open(larger, true), "fail: "+file+": version 2.0.0 would update x_box.it: size\n")
	wantText(t, open(box("2.0.0", func(fields map[string]*schema.Schema) { fields["name"].Default = "a" }), false),
		"fail: "+file+": version 2.0.0 would replace x_box.it, because of name\n")
	wantText(t, open(renamed(), false), "fail: "+file+": version 2.0.0 would delete x:index/box:Box")

	clitest.Check(t, os.WriteFile(file, []byte("{}"), 0o600))
	wantText(t, open(larger, false), "fail: "+file+": this is no recorded stack")
}
