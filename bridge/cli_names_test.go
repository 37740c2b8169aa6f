package bridge

import (
	"os"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/dev/clitest"
)

func clashingPackage(lock string) Package {
	return Package{Lock: lock, Upstream: newKennel().provider(nil, map[string]kennelFields{"pet_dog": nil, "pet_dog_state": nil})}
}

const clashingToken, mendedToken = "pet:index/dogState:DogState", "pet:index/petDogState:PetDogState"

func TestAFirstLockMendsTheNamesThatBreakAnSDK(t *testing.T) {
	t.Chdir(t.TempDir())
	wantCommand(t, clashingPackage(""), []string{"schema"}, 0, clashingToken)
	for range 2 {
		if out := wantCommand(t, clashingPackage(""), []string{"lock"}, 0, "resource pet_dog_state is "+mendedToken); strings.Contains(out, "break programs") {
			t.Error(out)
		}
	}
	wantCommand(t, clashingPackage(""), []string{"lock", "--check"}, 1, mendedToken+" is now "+clashingToken)
	embedded := clashingPackage(readSaved(t, defaultLockFile))
	wantCommand(t, embedded, []string{"lock", "--check"}, 0, "Nothing breaks.")
	wantCommand(t, embedded, []string{"schema"}, 0, mendedToken)
}

func TestANewNameThatBreaksAnSDKFailsTheCheckUntilItIsMended(t *testing.T) {
	t.Chdir(t.TempDir())
	upgraded := clashingPackage(lockOf(t, dogPackage(nil)))
	wantCommand(t, upgraded, []string{"lock", "--check"}, 1, mendedToken, "run the lock command")
	wantCommand(t, upgraded, []string{"lock"}, 0, mendedToken)
}

// Such a lock's check let new names pass, so a release may have those too.
func TestALockOfTheFirstReleaseKeepsEveryNameWithAWarning(t *testing.T) {
	t.Chdir(t.TempDir())
	const released = "planbridge lock 1\n# Written by the provider's lock command. Each field is: attribute, name, type, use.\n\n" +
		"[provider]\n\n[resource pet_dog pet:index/dog:Dog]\n"
	warning := "resource pet_dog_state: " + clashingToken + " clashes over DogState in TypeScript; give it the Token " + mendedToken
	wantCommand(t, clashingPackage(released), []string{"lock", "--check"}, 0, warning)
	clitest.Check(t, os.WriteFile(defaultLockFile, []byte(released), 0o644))
	wantCommand(t, clashingPackage(""), []string{"lock"}, 0, warning)

	rewritten := clashingPackage(readSaved(t, defaultLockFile))
	wantCommand(t, rewritten, []string{"lock"}, 0, warning)
	wantCommand(t, rewritten, []string{"schema"}, 0, clashingToken)
	rewritten.Resources = map[string]override.Resource{"pet_dog_state": {Token: mendedToken, Aliases: []string{clashingToken}}}
	if out := wantCommand(t, rewritten, []string{"lock"}, 0); strings.Contains(out, "warning") {
		t.Error(out)
	}
}
