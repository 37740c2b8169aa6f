package main

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
)

// What the release clashing has by default, and once its names are mended.
const (
	clashingNames = "Dog[age collar toys] DogState[2fa] Doghouse[size]"
	mendedNames   = "Dog[age collar toys] Doghouse[size] PetDogState[twoFa]"
)

func TestNewNamesThatBreakAnSDKAreMendedAndSaved(t *testing.T) {
	one, _, _ := newProject(t)
	release := petIn(t, t.TempDir(), clashing)
	add(t, one, "--name", "upgraded")
	wantNames(t, add(t, release, "--name", "upgraded"), strings.Replace(mendedNames, "Pet", "Upgraded", 1))
	added := add(t, release)
	wantNames(t, added, mendedNames)
	wantNames(t, add(t, release), mendedNames)

	t.Chdir(t.TempDir())
	opened, err := describe(t, withValue(added.Parameterization.Parameter))
	clitest.Check(t, err)
	wantNames(t, opened, mendedNames)
}

func TestAProjectKeepsNamesThatBreakAnSDKUntilTheirSectionIsDeleted(t *testing.T) {
	encoded := base64.StdEncoding.EncodeToString([]byte(savedByTheFirstRelease(t, clashing)))
	for file, content := range map[string]string{
		"sdks/pet/pet-1.1.0.yaml": "parameterization:\n  value: " + encoded + "\n",
		"Pulumi.yaml":             "packages:\n  pet:\n    source: planbridge\n    parameters: [bin/terraform-provider-pet_v1.1.0]\n",
	} {
		t.Run(file, func(t *testing.T) {
			newProject(t)
			release := petIn(t, "bin", clashing)
			write(t, file, content)
			kept := add(t, release)
			wantNames(t, kept, clashingNames)
			generate(t, kept)
			wantNames(t, add(t, release), clashingNames)

			const section = "[resource pet_dog_state pet:index/dogState:DogState]\n2fa 2fa string optional\nid id string output\n"
			write(t, petLock, strings.Replace(read(t, petLock), section, "", 1))
			_, err := tryToAdd(t, release)
			wantError(t, err, "pet:index/dogState:DogState is now pet:index/petDogState:PetDogState")
			t.Setenv(acceptVariable, "pet@"+clashing)
			wantNames(t, add(t, release), mendedNames)
		})
	}
}
