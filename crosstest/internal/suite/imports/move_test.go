package imports_test

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/tfside"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/roundtrip"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
	"github.com/planbridge/planbridge/internal/fixture/casegen"
	generated "github.com/planbridge/planbridge/internal/fixture/casegen/framework"
	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/protocol"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

var (
	movesFlag     = flag.Int("moves", 30, "how many generated cases of each kind of provider to move from Terraform and back")
	firstMoveFlag = flag.Int("first-move", 0, "the seed of the first of them")
)

const namespace = "registry.terraform.io/hashicorp/"

// The real CLIs do each step, for all the cases of a provider at once.
func TestGeneratedStatesMoveWithAnEmptyPreviewAndComeBackTheSame(t *testing.T) {
	t.Parallel()
	for name, kind := range map[string]struct {
		draw     func(seed int) casegen.Case
		provider func(...casegen.Case) prc.Provider
	}{
		"SDKv2": {casegen.SDK, func(cases ...casegen.Case) prc.Provider {
			return sdkv2.New(func() *schema.Provider { return casegen.SDKProvider(0, cases...) })
		}},
		"framework": {casegen.Framework, func(cases ...casegen.Case) prc.Provider {
			return protocol.New6(func() tfprotov6.ProviderServer { return generated.Server(0, cases...) })
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var cases []casegen.Case
			for seed := range *movesFlag {
				cases = append(cases, kind.draw(*firstMoveFlag+seed))
			}
			m := newMover(t, kind.provider(cases...))
			settled := m.create(cases)
			if t.Logf("%d of %d cases have an empty plan under Terraform", len(settled), len(cases)); len(settled) < len(cases)/2 {
				t.Fatal("too few cases prove anything")
			}
			m.thereAndBack(settled, true)
			m.withNewStack().thereAndBack(settled, false)
		})
	}
}

type mover struct {
	*clitest.Stack
	t      *testing.T
	folder *roundtrip.Folder
}

func newMover(t *testing.T, provider prc.Provider) mover {
	return mover{t: t, folder: attachedFolder(t, casegen.Prefix, provider)}.withNewStack()
}

// attachedFolder serves a provider from this process.
func attachedFolder(t *testing.T, name string, provider prc.Provider) *roundtrip.Folder {
	entry, stop, err := tfside.Serve(t.Context(), &bridge.Package{Name: name, Upstream: provider})
	clitest.Check(t, err)
	t.Cleanup(stop)
	entries, err := json.Marshal(map[string]tfside.Reattach{namespace + name: entry})
	clitest.Check(t, err)
	folder, err := roundtrip.NewFolder(t.TempDir(), toolchain.Terraform)
	clitest.Check(t, err)
	folder.Attach(string(entries))
	return folder
}

func (m mover) withNewStack() mover {
	m.Stack = clitest.New(m.t)
	clitest.Check(m.t, m.folder.Prepare(m.Stack.Stack))
	m.Run("package", "add", "planbridge@1.0.0", namespace+casegen.Prefix, "1.0.0")
	return m
}

// create applies the first step of each case that Terraform accepts. It returns, by type, those whose next plan is
// empty, and forgets the others.
func (m mover) create(cases []casegen.Case) map[string]casegen.Case {
	settled := map[string]casegen.Case{}
	for _, c := range cases {
		settled[c.Type()] = c
		clitest.Check(m.t, m.folder.Write(c.Type()+".tf", strings.ReplaceAll(c.HCL(0), "unknown(", "(")))
	}
	for {
		out, err := m.folder.Run(m.Stack.Stack, "apply", "-auto-approve", "-refresh=false")
		if err == nil {
			out, err = m.folder.Run(m.Stack.Stack, "plan", "-refresh=false", "-out=plan")
		}
		_, refusals, _ := strings.Cut(out, "Error: ")
		var changing []string
		if err == nil {
			changing = m.changingTypes()
		}
		count := len(settled)
		maps.DeleteFunc(settled, func(typeName string, _ casegen.Case) bool {
			unfit := strings.Contains(refusals, typeName+".") || slices.Contains(changing, typeName)
			return unfit && os.Remove(filepath.Join(m.folder.Dir, typeName+".tf")) == nil
		})
		if len(settled) == count {
			clitest.Check(m.t, err)
			return settled
		}
	}
}

// changingTypes reads the saved plan.
func (m mover) changingTypes() (types []string) {
	shown, err := m.folder.Run(m.Stack.Stack, "show", "-json", "plan")
	clitest.Check(m.t, err)
	var plan tfjson.Plan
	clitest.Check(m.t, json.Unmarshal([]byte(shown), &plan))
	for _, change := range plan.ResourceChanges {
		if !change.Change.Actions.NoOp() {
			types = append(types, change.Type)
		}
	}
	return types
}

// needsConfiguration holds where a state does not show enough: what is ignored, or whether the provider has filled in a
// nested object. An executable's schema does not even show where SDKv2 may do that.
func needsConfiguration(c casegen.Case) bool {
	return strings.Contains(c.HCL(0), "ignore_changes") || c.RootAt(0).Contains(func(f *casegen.Field) bool {
		computesInside := slices.ContainsFunc(f.Members(), func(member *casegen.Field) bool { return member.Is.Any(casegen.Computed) })
		if !strings.HasPrefix(c.Name, "s") {
			return f.Is.Any(casegen.Optional) && f.Is.Any(casegen.Computed) && computesInside
		}
		return f.Is.Any(casegen.Block) && f.Is.Any(casegen.Computed) || f.Is.Any(casegen.Nested) && f.Is.Any(casegen.Optional|casegen.Required) && computesInside
	})
}

// exception finds the objects of which the converter says that the first preview may not be empty.
var exception = regexp.MustCompile(`(?m)^  (gen_\w+)\.it: (?:the provider refuses|no program can give|ignore_changes)`)

// nullInList finds the objects that the converter takes only if it writes the program itself.
var nullInList = regexp.MustCompile(`(?s)a list with a null is in:(.*)Pulumi cannot generate code`)

func (m mover) forget(settled map[string]casegen.Case, types []string) {
	args := []string{"state", "rm"}
	for _, typeName := range slices.Compact(types) {
		delete(settled, typeName)
		clitest.Check(m.t, os.Remove(filepath.Join(m.folder.Dir, typeName+".tf")))
		args = append(args, typeName+".it")
	}
	m.t.Logf("%d need --program", len(args)-2)
	_, err := m.folder.Run(m.Stack.Stack, args...)
	clitest.Check(m.t, err)
}

// thereAndBack has the converter read the configuration and write the program, or else leaves it the state alone.
func (m mover) thereAndBack(settled map[string]casegen.Case, withConfiguration bool) {
	before, err := os.ReadFile(m.folder.StatePath())
	clitest.Check(m.t, err)
	run, dir := roundtrip.ImportWithProgram, m.folder.Dir
	if !withConfiguration {
		run, dir = roundtrip.Import, m.t.TempDir()
	}
	imported, err := run(m.Stack.Stack, m.folder.StatePath(), "--terraform-dir", dir)
	if refused := nullInList.FindStringSubmatch(imported.Output); refused != nil && !withConfiguration {
		m.forget(settled, regexp.MustCompile(`gen_\w+`).FindAllString(refused[1], -1))
		m.thereAndBack(settled, false)
		return
	}
	clitest.Check(m.t, err)

	excepted := map[string]bool{}
	for _, match := range exception.FindAllStringSubmatch(imported.Output, -1) {
		excepted[match[1]] = true
	}
	if len(excepted) > len(settled)/10 {
		m.t.Errorf("too many exceptions:\n%s", imported.Output)
	}
	args := []string{"preview", "--diff"}
	for typeName, c := range settled {
		if excepted[typeName] || !withConfiguration && needsConfiguration(c) {
			args = append(args, "--exclude", "**:"+strings.ToUpper(strings.TrimPrefix(typeName, "gen_"))+"::it")
		}
	}
	m.t.Logf("with the configuration %t: %d of %d must have an empty preview", withConfiguration, len(settled)-(len(args)-2)/2, len(settled))
	previewed, err := m.Stack.Stack.Run(args...)
	if err != nil || len(previewed.Changes()) > 0 || len(previewed.Steps) != len(settled) {
		m.t.Errorf("the first preview of %d resources has %d steps:\n%s", len(settled), len(previewed.Steps), previewed.Output)
	}
	m.wantBack(before)
	_, err = m.folder.Run(m.Stack.Stack, "plan", "-refresh=false", "-out=plan")
	clitest.Check(m.t, err)
	for _, typeName := range m.changingTypes() {
		m.t.Errorf("back under Terraform, this has a change:\n%s", settled[typeName].HCL(0))
	}
}

// wantBack checks the way back against a state, and leaves the result in Terraform's folder.
func (m mover) wantBack(before []byte) {
	after, _, err := roundtrip.Export(m.Stack.Stack)
	clitest.Check(m.t, err)
	differences, err := roundtrip.Differences(before, after)
	if clitest.Check(m.t, err); differences != "" {
		m.t.Errorf("the state came back changed (-before +after):\n%s", differences)
	}
	clitest.Check(m.t, m.folder.Write("terraform.tfstate", string(after)))
}
