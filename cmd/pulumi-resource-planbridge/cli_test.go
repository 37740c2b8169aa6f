package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/pulumicli"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

func newStack(t *testing.T, m mirror) *clitest.Stack {
	t.Helper()
	stack := clitest.New(t)
	stack.Env = m.machine(t, clitest.Tool(t, toolchain.Terraform))
	stack.Install(pluginName, pluginVersion, clitest.Build(t, "."))
	stack.WriteProgram("")
	return stack
}

// edit replaces the program, and keeps the packages that Pulumi has written above it.
func edit(t *testing.T, stack *clitest.Stack, program string) {
	t.Helper()
	project, err := os.ReadFile(filepath.Join(stack.Dir, "Pulumi.yaml"))
	clitest.Check(t, err)
	head, _, _ := strings.Cut(string(project), "\nresources:")
	stack.WriteProgram(head + program)
}

func wantOutput(t *testing.T, result pulumicli.Result, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(result.Output, text) {
			t.Errorf("no %q in\n%s", text, result.Output)
		}
	}
}

const keys = `
resources:
  password: {type: "random:Password", properties: {length: %d, special: false}}
  pet: {type: "random:Pet", properties: {keepers: {snake_key: x}}}
  key: {type: "keys:PrivateKey", properties: {algorithm: ECDSA, ecdsaCurve: %s}}
  certificate:
    type: keys:SelfSignedCert
    properties:
      privateKeyPem: ${key.privateKeyPem}
      validityPeriodHours: 24
      allowedUses: [server_auth]
      subjects: [{commonName: "${pet.id}"}]
outputs:
  public: {fn::invoke: {function: "keys:getPublicKey", arguments: {privateKeyPem: "${key.privateKeyPem}"}, return: publicKeyPem}}
  passing: {fn::invoke: {function: "keys:openPrivateKey", arguments: {algorithm: ED25519}, return: privateKeyPem}}
`

func TestRandomAndTLSLiveAWholeLifeAndKeepTheirSecrets(t *testing.T) {
	m := newMirror(t)
	const installed = "registry.terraform.io/hashicorp/random/3.9.0/" + platform + "/terraform-provider-random_v3.9.0"
	clitest.Check(t, os.MkdirAll(filepath.Dir(filepath.Join(m.dir, installed)), 0o755))
	clitest.Check(t, os.Symlink(clitest.Tool(t, toolchain.RandomProvider), filepath.Join(m.dir, installed)))
	stack := newStack(t, m)
	stack.Run("package", "add", pluginName, "hashicorp/random", "3.9.0")
	stack.Run("package", "add", pluginName, clitest.Tool(t, toolchain.TLSProvider), "--", "--name", "keys")
	stack.KeepSecret("PRIVATE KEY")
	password := func() string {
		result, _ := pulumicli.Secret(stack.StateWithSecrets().Resources["password"].Outputs["result"])
		text, _ := result.(string)
		stack.KeepSecret(text)
		return text
	}

	edit(t, stack, fmt.Sprintf(keys, 20, "P256"))
	created := stack.Run("up")
	stack.WantChanges(created, map[string]string{"password": "create", "pet": "create", "key": "create", "certificate": "create"})
	if first := password(); len(first) != 20 || strings.Contains(created.Output+created.Events, first) {
		t.Errorf("the password %q is short, or readable in\n%s", first, created.Output)
	}

	stack.Env = m.machine(t, clitest.Tool(t, toolchain.Terraform)) // a colleague's, which has to fetch
	stack.Run("preview", "--refresh", "--expect-no-changes")

	edit(t, stack, fmt.Sprintf(keys, 24, "P384"))
	stack.WantChanges(stack.Run("up", "--skip-preview"), map[string]string{
		"password": clitest.DeleteFirst, "key": clitest.DeleteFirst, "certificate": clitest.DeleteFirst,
	})
	if second := password(); len(second) != 24 {
		t.Errorf("the new password is %q", second)
	}
	stack.WantChanges(stack.Run("destroy", "--skip-preview"),
		map[string]string{"password": "delete", "pet": "delete", "key": "delete", "certificate": "delete"})
}

func TestAChangedExecutableRunsOnlyOnceItIsAcceptedAndReplacesNothing(t *testing.T) {
	stack, random := newStack(t, newMirror(t)), standIn(t, toolchain.RandomProvider)
	executable := write(t, filepath.Join(stack.Dir, "bin", "terraform-provider-random"), random)
	stack.Run("package", "add", pluginName, "bin/terraform-provider-random")
	const kept = "\nresources:\n  kept: {type: 'random:Pet'}\n"
	edit(t, stack, kept+"  dropped: {type: 'random:Pet'}\n")
	stack.Run("up", "--skip-preview")

	write(t, executable, random+"# rebuilt\n")
	if refused := stack.Fail("up", "--skip-preview"); !strings.Contains(refused.Output, "is not the executable that was added") {
		t.Errorf("the refusal is:\n%s", refused.Output)
	}
	stack.Run("install")
	edit(t, stack, kept)
	stack.WantChanges(stack.Run("up", "--skip-preview"), map[string]string{"dropped": "delete"})
	stack.Run("refresh", "--skip-preview", "--expect-no-changes") // with the parameters in the stack

	clitest.Check(t, os.Remove(executable))
	stack.Run("package", "add", pluginName, write(t, executable+"_v4.0.0", random))
	stack.WantChanges(stack.Run("up", "--skip-preview"), nil)
}

const kennel = `
resources:
  dog: {type: "pet:Dog", properties: {collar: {color: red}, toys: [ball]}}
  house: {type: "pet:index/doghouse:Doghouse"}
`

func TestAnUpgradeChangesNoResourceAndSaysFirstWhatItBreaks(t *testing.T) {
	stack, executables := newStack(t, newMirror(t)), t.TempDir()
	stack.Env = append(stack.Env, "PET_OWNER=somebody")
	wantOutput(t, stack.Run("package", "add", pluginName, petIn(t, executables, first)), "Wrote "+petLock)
	edit(t, stack, kennel)
	stack.Run("up", "--skip-preview")

	clitest.Check(t, os.Remove(filepath.Join(stack.Dir, petLock))) // as in a project that never had one
	stack.Run("package", "add", pluginName, petIn(t, executables, renaming))
	before := filesIn(t, stack.Dir)
	breaking := petIn(t, executables, removing)
	wantOutput(t, stack.Fail("package", "add", pluginName, breaking), "age is gone")
	wantOutput(t, stack.Run("package", "get-schema", pluginName, breaking), "age is gone")
	clitest.Check(t, os.RemoveAll(filepath.Join(stack.Dir, "sdks"))) // as in a clone
	stack.Run("install")
	if diff := cmp.Diff(before, filesIn(t, stack.Dir)); diff != "" {
		t.Error(diff)
	}
	stack.WantChanges(stack.Run("up", "--skip-preview"), nil)

	clitest.Check(t, os.RemoveAll(filepath.Join(stack.Dir, "sdks")))
	clitest.Check(t, os.Remove(filepath.Join(stack.Dir, petLock)))
	stack.WriteProgram("")
	stack.Run("refresh", "--skip-preview", "--expect-no-changes")
	resources := stack.State().Resources
	if got := fmt.Sprint(resources["dog"].Outputs["collar"], resources["dog"].Outputs["toys"], " ", resources["house"].ID); got != "map[color:red] [ball] pet_doghouse" {
		t.Errorf("the stack has %s", got)
	}
	stack.WantChanges(stack.Run("destroy", "--skip-preview"), map[string]string{"dog": "delete", "house": "delete"})
}
