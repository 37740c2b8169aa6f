package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/roundtrip"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

const bornInPulumi = `
resources:
  second: {type: pulumi:providers:random}
  stash: {type: pulumi:index:Stash, properties: {input: kept}}
  my pet: {type: random:Pet, properties: {length: 3}}
  my_pet: {type: random:Pet, properties: {length: 4}}
  1st:
    type: random:Password
    properties:
      length: 20
      keepers: {pet: "${my_pet.id}", token: {fn::secret: open-sesame}}
    options: {provider: "${second}"}
`

const sameInHCL = `
provider "random" { alias = "second" }
resource "random_pet" "my_pet_2" { length = 3 }
resource "random_pet" "my_pet" { length = 4 }
resource "random_password" "_1st" {
  provider = random.second
  length   = 20
  keepers  = { pet = random_pet.my_pet.id, token = sensitive("open-sesame") }
}
`

func TestAStackThatNeverWasTerraformsGoesThereWithAnEmptyPlan(t *testing.T) {
	t.Parallel()
	r := newTrip(t, toolchain.Terraform)
	r.Run("package", "add", "planbridge@1.0.0", "hashicorp/random", "3.9.0")
	r.Up(string(read(t, filepath.Join(r.Dir, "Pulumi.yaml"))) + bornInPulumi)
	stored := r.State().JSON

	_, said, err := roundtrip.Export(r.Stack.Stack, "--out", r.folder.StatePath())
	clitest.Check(t, err)
	clitest.WantText(t, said, `Left behind pulumi:index:Stash "stash"`, "::my pet is random_pet.my_pet_2.", "::1st is random_password._1st.")
	clitest.Check(t, r.folder.Write("main.tf", sameInHCL))
	r.terraform("init")
	r.terraform("plan", "-detailed-exitcode")
	clitest.WantText(t, string(read(t, r.folder.StatePath())), `"random_pet.my_pet"`) // as a dependency
	if info, err := os.Stat(r.folder.StatePath()); err != nil || info.Mode().Perm() != 0o600 || r.State().JSON != stored {
		t.Errorf("others can read the state, or the stack has changed: %v %v", info.Mode(), err)
	}

	encrypted := filepath.Join(t.TempDir(), "stack.json")
	r.Run("stack", "export", "--file", encrypted)
	for want, args := range map[string][]string{
		"a state is never written over": {"--out", r.folder.StatePath()},
		"its secrets are encrypted":     {encrypted},
		`it has no "deployment"`:        {r.folder.StatePath()},
	} {
		state, said, err := roundtrip.Export(r.Stack.Stack, args...)
		if clitest.WantText(t, said, want); err == nil || len(state) > 0 {
			t.Errorf("export %q gave a state", args)
		}
	}
}
