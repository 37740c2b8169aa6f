package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/pulumicli"
	"github.com/planbridge/planbridge/internal/dev/roundtrip"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
	"github.com/planbridge/planbridge/internal/tf/statefile"
)

// A trip is a stack beside a Terraform folder.
type trip struct {
	*clitest.Stack
	t      testing.TB
	folder *roundtrip.Folder
}

func newTrip(t testing.TB, cli *toolchain.Tool) trip {
	t.Helper()
	folder, err := roundtrip.NewFolder(t.TempDir(), cli, toolchain.RandomProvider, toolchain.TLSProvider)
	clitest.Check(t, err)
	stack := clitest.New(t)
	clitest.Check(t, folder.Prepare(stack.Stack))
	return trip{stack, t, folder}
}

func (r trip) terraform(args ...string) string {
	r.t.Helper()
	out, err := r.folder.Run(r.Stack.Stack, args...)
	clitest.Check(r.t, err)
	return out
}

// apply returns the state that Terraform leaves.
func (r trip) apply(configuration string) []byte {
	r.t.Helper()
	if configuration != "" {
		clitest.Check(r.t, r.folder.Write("main.tf", configuration))
	}
	r.terraform("init")
	r.terraform("apply", "-auto-approve")
	return read(r.t, r.folder.StatePath())
}

// move imports a state, and fails if that shows one of the secrets.
func (r trip) move(run func(*pulumicli.Stack, string, ...string) (pulumicli.Result, error), state string, secrets ...string) pulumicli.Result {
	r.t.Helper()
	result, err := run(r.Stack.Stack, state)
	clitest.Check(r.t, err)
	for _, secret := range secrets {
		if strings.Contains(result.Output+result.Events+r.program()+r.State().JSON, secret) {
			r.t.Errorf("the move shows %q", secret)
		}
	}
	return result
}

func (r trip) program() string { return string(read(r.t, filepath.Join(r.Dir, roundtrip.Program))) }

func (r trip) edit(old, next string) {
	r.t.Helper()
	clitest.WantText(r.t, r.program(), old)
	clitest.Check(r.t, os.WriteFile(filepath.Join(r.Dir, roundtrip.Program), []byte(strings.ReplaceAll(r.program(), old, next)), 0o600))
}

// wantBack checks the way back against a state, and leaves the result in Terraform's folder.
func (r trip) wantBack(before []byte) (after []byte) {
	r.t.Helper()
	after, _, err := roundtrip.Export(r.Stack.Stack, "--terraform-dir", r.folder.Dir)
	clitest.Check(r.t, err)
	differences, err := roundtrip.Differences(before, after)
	if clitest.Check(r.t, err); differences != "" {
		r.t.Errorf("the state came back changed (-before +after):\n%s", differences)
	}
	clitest.Check(r.t, r.folder.Write("terraform.tfstate", string(after)))
	return after
}

func read(t testing.TB, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(path)
	clitest.Check(t, err)
	return text
}

func attribute(t testing.TB, state []byte, resource, name string) (value string) {
	t.Helper()
	file, err := statefile.Parse(state)
	clitest.Check(t, err)
	for _, r := range file.Resources {
		var attributes map[string]json.RawMessage
		if r.Address() == resource && json.Unmarshal(r.Instances[0].Attributes, &attributes) == nil && json.Unmarshal(attributes[name], &value) == nil {
			return value
		}
	}
	t.Fatalf("the state has no %s.%s", resource, name)
	return ""
}

func TestAStateMovesWithAnEmptyPreviewAndComesBackTheSame(t *testing.T) {
	t.Parallel()
	r := newTrip(t, toolchain.Terraform)
	clitest.Check(t, os.CopyFS(r.folder.Dir, os.DirFS("testdata/shop")))
	clitest.Check(t, r.folder.Write("hard.tf", hardTexts))
	before := r.apply("")
	secrets := []string{"open-sesame", "PRIVATE KEY", attribute(t, before, "random_password.admin", "result")}
	r.KeepSecret(secrets...)

	refused := r.Fail("import", "--from", "planbridge", r.folder.StatePath())
	clitest.WantText(t, refused.Output, "tls_private_key.ca has the provider", "--generate-code=false -- --program FILE")
	imported := r.move(roundtrip.ImportWithProgram, r.folder.StatePath(), secrets...)
	clitest.WantText(t, r.program(), "privateKeyPem: ${caPrivateKey.privateKeyPem}", "password: ${adminPassword.result}",
		"deleteBeforeReplace: false", "- subjects[0].commonName")
	clitest.WantText(t, imported.Output,
		"package add planbridge@1.0.0 ", "set tls:proxies in the stack's configuration",
		"terraform_data.stamp: it is Terraform's own", "data.tls_public_key.ca: a data source", "output.suffixes: export",
		"random_string.suffix: keepers, length", "random_integer.account: max, min",
	)
	if strings.Contains(r.program(), "length: 47") {
		t.Error("the program shows a secret number")
	}
	if string(read(t, r.folder.StatePath())) != string(before) {
		t.Error("the source was written")
	}
	previewed := r.Run("preview", "--diff")
	r.WantChanges(previewed, map[string]string{})
	if ops := previewed.Ops(); len(previewed.Steps) != 12 || ops[`module.shelf["a \"b\"::c"].label["left"]`] != "same" || ops["suffix[1]"] != "same" {
		t.Errorf("the program has %v", ops)
	}
	r.WantChanges(r.Run("refresh"), map[string]string{})
	r.wantBack(before)

	r.WantChanges(r.Run("up", "--skip-preview"), map[string]string{})
	clitest.WantText(t, string(r.wantBack(before)), `"random_password.admin"`, `"tls_private_key.ca"`) // as dependencies
	clitest.WantText(t, r.terraform("plan"), "terraform_data.stamp will be created", "1 to add, 0 to change, 0 to destroy")

	r.edit("protect: true", "protect: false")
	r.edit("note: ", "other: ")
	clitest.WantText(t, r.Fail("up", "--skip-preview").Output, "a replacement is planned", "(the number -2099900001, in keepers)")
	r.edit("secret: planbridge-kept:keepers", "secret: any")
	r.edit("length: -2.099900001e+09", "length: 5")
	r.WantChanges(r.Run("up", "--skip-preview"), map[string]string{"suffix[0]": clitest.DeleteFirst, "suffix[1]": clitest.DeleteFirst})
}
