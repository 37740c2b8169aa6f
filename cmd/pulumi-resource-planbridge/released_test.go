package main

import (
	"encoding/base64"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/cmd/pulumi-resource-planbridge/internal/overrides"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/pulumicli"
	"github.com/planbridge/planbridge/internal/dev/roundtrip"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
	"github.com/planbridge/planbridge/internal/fixture/bank"
)

// The projects in testdata/released were written by released builds, each with its stack. Never change one, nor
// bankScript, whose checksum they hold: add one for each new form of the parameters, or of a moved state.

var keepProject = flag.String("keep", "", "write a new project with this name in testdata/released")

const (
	bankScript = "#!/bin/sh\nSERVE_BANK=1 exec \"$BANK_EXECUTABLE\"\n"
	keptStack  = "stack.json"
)

func bankStack(t *testing.T) *clitest.Stack {
	t.Helper()
	self, err := os.Executable()
	clitest.Check(t, err)
	m := newMirror(t)
	m.publish(t, bank.Address, "1.2.0", bankScript)
	stack := newStack(t, m)
	stack.Env = append(stack.Env, "BANK_EXECUTABLE="+self)
	return stack
}

// eachReleased opens each project whose name starts with prefix, on a machine that has nothing cached. The flag first
// has it write one.
func eachReleased(t *testing.T, prefix string, fill func(*clitest.Stack), check func(*testing.T, *clitest.Stack)) {
	t.Helper()
	const folder = "testdata/released"
	if strings.HasPrefix(*keepProject, prefix) {
		stack, into := bankStack(t), filepath.Join(folder, *keepProject)
		stack.UsePassphrase()
		fill(stack)
		clitest.Check(t, os.Remove(filepath.Join(stack.Dir, "Pulumi.test.yaml")))
		clitest.Check(t, os.CopyFS(into, os.DirFS(stack.Dir)))
		stack.Keep(filepath.Join(into, keptStack))
	}
	kept, err := filepath.Glob(filepath.Join(folder, prefix+"*"))
	if len(kept) == 0 {
		t.Fatalf("%s has no project named %s...: %v", folder, prefix, err)
	}
	for _, project := range kept {
		t.Run(filepath.Base(project), func(t *testing.T) {
			stack := bankStack(t)
			clitest.Check(t, os.Remove(filepath.Join(stack.Dir, "Pulumi.yaml")))
			stack.CopyProgram(project)
			stack.Restore(filepath.Join(project, keptStack))
			check(t, stack)
		})
	}
}

// wantNoChanges also finds an update of a default provider, which the engine does not count.
func wantNoChanges(t *testing.T, stack *clitest.Stack, resources ...string) {
	t.Helper()
	result := stack.Run("preview", "--expect-no-changes")
	for _, name := range resources {
		if op := result.Ops()[name]; op != "same" {
			t.Errorf("%s has the operations %q", name, op)
		}
	}
	if strings.Contains(result.Events, `"op":"update"`) || strings.Contains(result.Output, "warning") {
		t.Errorf("the preview has an update or a warning:\n%s", result.Output)
	}
}

// inStack returns the parameters that the provider of a stack holds.
func inStack(t *testing.T, stack *clitest.Stack, provider string) parameters {
	t.Helper()
	internal, _ := stack.State().Resources[provider].Inputs["__internal"].(map[string]any)
	text, err := base64.StdEncoding.DecodeString(fmt.Sprint(internal["parameterization"]))
	clitest.Check(t, err)
	saved, err := fromSaved(text)
	clitest.Check(t, err)
	return saved
}

func TestAReleasedProjectWithAPlainPackageOpens(t *testing.T) {
	t.Parallel()
	eachReleased(t, "plain-", func(stack *clitest.Stack) {
		stack.Run("package", "add", pluginName, bank.Address, "1.2.0", "--", "--exclude", "bank_branch")
		edit(t, stack, `
resources:
  savings: {type: "bank:Account", properties: {name: savings, password: a-kept-password, signers: [ann], card: {brand: gold}}}
`)
		stack.Run("up", "--skip-preview")
	}, func(t *testing.T, stack *clitest.Stack) {
		stack.KeepSecret("a-kept-password")
		if saved := inStack(t, stack, "default_1_2_0"); saved.Address != bank.Address || !slices.Equal(saved.Exclude, []string{"bank_branch"}) {
			t.Errorf("the stack has saved %+v", saved)
		}
		wantNoChanges(t, stack, "savings")
	})
}

const bankOverrides = `autoName: {separator: _, maxLength: 40}
resources:
  bank_account:
    token: lender:index/purse:Purse
    aliases: [lender:index/account:Account]
    createFirst: false
    fields:
      memo: {secret: true}
      card: {flatten: true}
dataSources:
  bank_branch: {omit: true}
`

func TestAReleasedProjectWithEveryChoiceOpens(t *testing.T) {
	t.Parallel()
	eachReleased(t, "chosen-", func(stack *clitest.Stack) {
		// The name outlives its override, in the lock.
		file := write(t, filepath.Join(stack.Dir, overridesFile("lender")), strings.Replace(bankOverrides, "secret: true", "secret: true, name: remark", 1))
		stack.Run("package", "add", pluginName, bank.Address, "1.2.0", "--", "--name", "lender", "--include", "bank_*", "--plain-settings", "token", "--takeover")
		write(t, file, bankOverrides)
		stack.Run("install")
		edit(t, stack, `
resources:
  own: {type: "pulumi:providers:lender", properties: {token: no-secret, password: a-kept-password}}
  savings: {type: "lender:Purse", properties: {remark: a-kept-remark, card: {brand: gold}}, options: {provider: "${own}"}}
  corner: {type: "lender:Branch"}
`)
		stack.Run("up", "--skip-preview")
	}, func(t *testing.T, stack *clitest.Stack) {
		stack.KeepSecret("a-kept-password", "a-kept-remark")
		saved := inStack(t, stack, "own")
		if saved.Name != "lender" || !saved.Takeover || !slices.Equal(saved.PlainSettings, []string{"token"}) ||
			!slices.Equal(saved.Include, []string{"bank_*"}) || !strings.Contains(saved.Names, "memo remark") {
			t.Errorf("the stack has saved %+v", saved)
		}
		if diff := cmp.Diff(overrides.Values{
			AutoName: &override.AutoName{Separator: "_", MaxLength: 40},
			Resources: map[string]override.Resource{"bank_account": {
				Token: "lender:index/purse:Purse", Aliases: []string{"lender:index/account:Account"}, CreateFirst: override.No,
				Fields: map[string]override.Field{"memo": {Secret: override.Yes}, "card": {Flatten: override.Yes}},
			}},
			DataSources: map[string]override.Function{"bank_branch": {Omit: true}},
		}, saved.Overrides.Values); diff != "" {
			t.Error(diff)
		}
		wantNoChanges(t, stack, "own", "savings", "corner")

		// The project's lock and its overrides file still give the package that the stack has.
		stack.Run("install")
		installed, _ := project{root: stack.Dir}.inSDK("lender")
		if diff := cmp.Diff(saved, installed, cmp.AllowUnexported(parameters{}), cmp.Comparer(overrides.Set.Equals),
			cmpopts.IgnoreFields(parameters{}, "Platform")); diff != "" {
			t.Errorf("the package has changed (-stack +installed):\n%s", diff)
		}
	})
}

const bankConfiguration = `terraform {
  required_providers {
    bank = { source = "example.com/acme/bank" }
  }
}

resource "bank_account" "savings" {
  name     = "savings"
  number   = 9007199254740993
  password = "a-kept-password"
  pin      = 471147
  answers  = { a-kept-question = "a-kept-answer" }
  signer   = ["ann", sensitive("a-kept-signer")]
  card {
    brand = "gold"
  }
}

resource "bank_account" "current" {
  name   = "current"
  pin    = 471147
  signer = [sensitive("a-kept-signer")]
}
`

func TestAReleasedStackThatWasMovedFromTerraformOpensAndGoesBack(t *testing.T) {
	t.Parallel()
	const folder, state = "terraform", "terraform/before.json"
	eachReleased(t, "moved-", func(stack *clitest.Stack) {
		dir := filepath.Dir(write(t, filepath.Join(stack.Dir, folder, "main.tf"), bankConfiguration))
		for _, command := range []string{"init", "apply -auto-approve -state=before.json"} {
			terraform := stack.Command(clitest.Tool(t, toolchain.Terraform), append([]string{"-chdir=" + dir}, strings.Fields(command)...)...)
			terraform.Env = append(terraform.Env, "TF_DATA_DIR="+filepath.Join(filepath.Dir(stack.Dir), "data"))
			if out, err := terraform.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
		}
		clitest.Check(t, stack.InstallConverter(pluginName, clitest.Build(t, "../pulumi-converter-planbridge")))
		_, err := roundtrip.ImportWithProgram(stack.Stack, state)
		clitest.Check(t, err)
		// An update stores the real values in the inputs, where an import stores the placeholders.
		stack.Run("up", "--skip-preview", "--target", string(stack.State().Resources["current"].URN))
	}, func(t *testing.T, stack *clitest.Stack) {
		stack.KeepSecret("a-kept-", "471147")
		table, _ := stack.State().Resources["savings"].Inputs["__planbridgeKept"].(map[string]any)
		if _, secret := pulumicli.Secret(table["secrecy:signers"]); !secret || len(table) != 7 {
			t.Errorf("the stack keeps %v", table)
		}
		wantNoChanges(t, stack, "savings", "current")

		before, err := os.ReadFile(filepath.Join(stack.Dir, state))
		clitest.Check(t, err)
		after, _, err := roundtrip.Export(stack.Stack, "--terraform-dir", folder)
		clitest.Check(t, err)
		if differences, err := roundtrip.Differences(before, after); differences != "" || err != nil {
			t.Errorf("the state came back changed (%v; -before +after):\n%s", err, differences)
		}
	})
}
