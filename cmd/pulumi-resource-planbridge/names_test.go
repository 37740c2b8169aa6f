package main

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"lukechampine.com/blake3"

	"github.com/planbridge/planbridge/internal/dev/clitest"
)

const petLock = "planbridge.pet.lock"

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	clitest.Check(t, err)
	return string(content)
}

// filesIn returns the content of every file below a folder.
func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	clitest.Check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = read(t, path)
		}
		return err
	}))
	return files
}

// names lists a package's resources, each with its inputs.
func (s packageSchema) names() string {
	var resources []string
	for _, token := range slices.Sorted(maps.Keys(s.Resources)) {
		resources = append(resources, fmt.Sprint(token[strings.LastIndex(token, ":")+1:], slices.Sorted(maps.Keys(s.Resources[token].InputProperties))))
	}
	return strings.Join(resources, " ")
}

// What the release renaming gives a new project, and one that has had the first.
const (
	defaultNames = "Dog[age collars toy toys] DogHouse[size] Doghouse2[size]"
	heldNames    = "Dog[age collar toys toys_] DogHouse2[size] Doghouse[size]"
)

func wantNames(t *testing.T, schema packageSchema, want string) {
	t.Helper()
	if got := schema.names(); got != want {
		t.Errorf("the package has %s, want %s", got, want)
	}
}

// newProject moves to an empty project, and returns the executables of the three releases.
func newProject(t *testing.T) (one, two, three string) {
	t.Helper()
	newMirror(t).moveTo(t, "none")
	return petIn(t, "bin", first), petIn(t, "bin", renaming), petIn(t, "bin", removing)
}

func TestAnUpgradeKeepsItsNamesAlsoWithNoProject(t *testing.T) {
	_, two, _ := newProject(t)
	wantNames(t, add(t, two, "--name", "other"), defaultNames)
	add(t, petIn(t, t.TempDir(), first))
	upgraded := add(t, petIn(t, t.TempDir(), renaming))
	wantNames(t, upgraded, heldNames)
	wantNames(t, add(t, two, "--name", "other"), defaultNames)
	if held := upgraded.saved(t).Names; strings.Contains(held, "size") || strings.Contains(held, "age") {
		t.Errorf("the parameters hold names that are the defaults:\n%s", held)
	}

	t.Chdir(t.TempDir())
	opened, err := describe(t, withValue(upgraded.Parameterization.Parameter))
	clitest.Check(t, err)
	wantNames(t, opened, heldNames)
}

func TestABreakingReleaseIsRefusedUntilItIsAccepted(t *testing.T) {
	one, _, three := newProject(t)
	add(t, one)
	before := read(t, petLock)
	t.Setenv(acceptVariable, "pet@"+renaming)
	_, err := tryToAdd(t, three)
	wantError(t, err, "resource pet_dog: age is gone", "PLANBRIDGE_ACCEPT=pet@3.0.0")
	if diff := cmp.Diff(before, read(t, petLock)); diff != "" {
		t.Error(diff)
	}

	t.Setenv(acceptVariable, "cat@1.0.0, pet@"+removing)
	want := strings.Replace(heldNames, "age ", "", 1)
	wantNames(t, add(t, three), want)
	t.Setenv(acceptVariable, "")
	wantNames(t, add(t, three), want)

	_, err = tryToAdd(t, one)
	wantError(t, err, "pet:index/dogHouse2:DogHouse2 is gone", "toys_ is gone", "PLANBRIDGE_ACCEPT=pet@1.0.0")
}

func TestARebuiltExecutableIsHeldToItsNames(t *testing.T) {
	newProject(t)
	add(t, write(t, "terraform-provider-pet", petScript(t, first)))
	wantNames(t, add(t, write(t, "terraform-provider-pet", petScript(t, renaming))), heldNames)
	_, err := tryToAdd(t, write(t, "terraform-provider-pet", petScript(t, removing)))
	wantError(t, err, "age is gone", "PLANBRIDGE_ACCEPT=pet@0.0.0")
}

func TestAnotherSelectionMovesNoToken(t *testing.T) {
	_, two, _ := newProject(t)
	wantNames(t, add(t, two, "--include", "pet_doghouse"), "Doghouse[size]")
	wantNames(t, add(t, two, "--exclude", "pet_dog"), "DogHouse2[size] Doghouse[size]")
	wantNames(t, add(t, two, "--include", "pet_dog_*"), "DogHouse2[size]")

	add(t, two, "--name", "other", "--include", "pet_doghouse")
	_, err := tryToAdd(t, two, "--name", "other", "--include", "pet_dog_house")
	wantError(t, err, "the resource pet_dog_house takes its token")
}

func TestOneReleaseGivesOneFileWhateverTheEnvironment(t *testing.T) {
	one, _, _ := newProject(t)
	t.Setenv("PET_OWNER", "somebody")
	add(t, one)
	before := read(t, petLock)
	t.Setenv("PET_OWNER", "")
	add(t, one)
	if after := read(t, petLock); after != before || !strings.Contains(after, "owner owner string optional") {
		t.Errorf("the lock was\n%s\nand is\n%s", before, after)
	}
}

// savedByTheFirstRelease returns parameters as that release of the plugin wrote them, with no lock beside them.
func savedByTheFirstRelease(t *testing.T, release string) string {
	t.Helper()
	return fmt.Sprintf(`{"name":"pet","address":"hashicorp/pet","version":"%s","checksum":"blake3:%x","platform":"%s",`+
		`"path":"bin/terraform-provider-pet_v%[1]s"}`, release, blake3.Sum256([]byte(petScript(t, release))), platform)
}

func TestParametersWithNoNamesMeanTheDefaultsWhateverTheLockSays(t *testing.T) {
	one, _, _ := newProject(t)
	if got, want := string(add(t, one).Parameterization.Parameter), savedByTheFirstRelease(t, first); got != want {
		t.Errorf("a new package saves %s, want %s", got, want)
	}
	opened, err := describe(t, withValue([]byte(savedByTheFirstRelease(t, renaming))))
	clitest.Check(t, err)
	wantNames(t, opened, defaultNames)
}

func TestAProjectWithNoLockKeepsTheNamesOfTheReleaseThatItHas(t *testing.T) {
	encoded := base64.StdEncoding.EncodeToString([]byte(savedByTheFirstRelease(t, first)))
	for file, content := range map[string]string{
		"sdks/pet/pet-1.0.0.yaml":                "parameterization:\r\n  value: " + encoded + "\r\n",
		"sdks/pet/package.json":                  `{"pulumi": {"parameterization": {"value": "` + encoded + `"}}}`,
		"sdks/pet/pulumi_pet/pulumi-plugin.json": `{"parameterization": {"value": "` + encoded + `"}}`,
		"Pulumi.yaml": "\ufeffpackages:\n  short: short@1.0.0\n  pet:\n    source: planbridge\n" +
			"    parameters: [bin/terraform-provider-pet_v1.0.0]\n",
	} {
		t.Run(file, func(t *testing.T) {
			one, two, _ := newProject(t)
			write(t, file, content)
			t.Chdir("bin")
			wantNames(t, add(t, filepath.Base(two)), heldNames)

			t.Chdir("..")
			clitest.Check(t, os.Remove(petLock))
			clitest.Check(t, os.Remove(one))
			_, err := tryToAdd(t, two)
			wantError(t, err, "cannot be asked for its names", "terraform-provider-pet_v1.0.0", "PLANBRIDGE_ACCEPT=pet@2.0.0")
			t.Setenv(acceptVariable, "pet@"+renaming)
			wantNames(t, add(t, two), defaultNames)
		})
	}
}

func TestTheLockIsReadHoweverItWasSavedOrItsDamageIsNamed(t *testing.T) {
	one, two, _ := newProject(t)
	add(t, one)
	add(t, two)
	clean := read(t, petLock)
	saved := "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n\r\n")
	write(t, petLock, saved)
	if wantNames(t, add(t, two), heldNames); read(t, petLock) != saved {
		t.Error("a lock that lacks nothing was written again")
	}

	for damaged, want := range map[string]string{
		"":                       "is empty",
		"planbridge lock 1\n":    "is empty",
		clean[:len(clean)-4]:     "expected ATTRIBUTE NAME TYPE USE",
		"planbridge lock 2\n":    "first line",
		"<<<<<<< HEAD\n" + clean: "line 1 of the lock: a merge conflict",
		strings.Replace(clean, "# Release", "<<<<<<< HEAD\n# Release", 1): "line 4 of the lock: a merge conflict",
		clean + "<<<<<<< HEAD\n=======\n" + clean + ">>>>>>> theirs\n":    "a merge conflict",
		strings.ReplaceAll(clean, "pet:", "cat:"):                         "not a token of the package pet",
	} {
		write(t, petLock, damaged)
		_, err := tryToAdd(t, two)
		if wantError(t, err, petLock, want, "version control"); read(t, petLock) != damaged {
			t.Errorf("the damaged lock was written over:\n%s", damaged)
		}
	}
}

// generate leaves of an SDK what the plugin reads.
func generate(t *testing.T, schema packageSchema) {
	t.Helper()
	write(t, "sdks/pet/pet.yaml", "value: "+base64.StdEncoding.EncodeToString(schema.Parameterization.Parameter))
}

func TestAFieldThatIsTakenOutOfTheLockGetsItsDefaultOnceThatIsAccepted(t *testing.T) {
	one, two, _ := newProject(t)
	add(t, one)
	generate(t, add(t, two))
	write(t, petLock, strings.Replace(read(t, petLock), "collar collar one<@DogCollar> optional\n", "", 1))
	_, err := tryToAdd(t, two)
	wantError(t, err, "collar is now named collars")

	t.Setenv(acceptVariable, "pet@"+renaming)
	wantNames(t, add(t, two), strings.Replace(heldNames, "collar", "collars", 1))
	if got := read(t, petLock); !strings.Contains(got, "collar collars list<@DogCollar>") {
		t.Errorf("the lock is\n%s", got)
	}
}

func TestALostLockIsWrittenAgainFromTheSDK(t *testing.T) {
	one, _, _ := newProject(t)
	add(t, one)
	rebuilt := write(t, "terraform-provider-pet", petScript(t, renaming))
	generate(t, add(t, rebuilt))
	before := read(t, petLock)
	clitest.Check(t, os.Remove(petLock))
	add(t, rebuilt)
	if diff := cmp.Diff(before, read(t, petLock)); diff != "" {
		t.Error(diff)
	}

	clitest.Check(t, os.Remove(petLock))
	wantNames(t, add(t, write(t, rebuilt, petScript(t, renaming)+"# again\n")), heldNames)
}

func TestRunsAtOnceAgreeOnTheLock(t *testing.T) {
	one, two, _ := newProject(t)
	add(t, one)
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			if schema, err := tryToAdd(t, two); err != nil || schema.names() != heldNames {
				t.Errorf("got %s, %v", schema.names(), err)
			}
		})
	}
	runs.Wait()
	if entries, _ := os.ReadDir("."); len(entries) != 3 {
		t.Errorf("the project has %v, want only its file, bin and the lock", entries)
	}
}

func TestLookingAtAPackageGivesTheProjectsNamesAndWritesNothing(t *testing.T) {
	one, two, three := newProject(t)
	add(t, one)
	generate(t, add(t, two))
	before := filesIn(t, ".")
	for executable, want := range map[string]string{two: heldNames, three: strings.Replace(heldNames, "age ", "", 1)} {
		schema, err := describe(t, withArguments(executable), "pulumi", "do")
		clitest.Check(t, err)
		wantNames(t, schema, want)
	}
	if diff := cmp.Diff(before, filesIn(t, ".")); diff != "" {
		t.Error(diff)
	}
}

func TestOutsideAProjectOnlyAddingWritesALock(t *testing.T) {
	newProject(t)
	executable := petIn(t, t.TempDir(), first)
	for command, want := range map[string]int{
		"pulumi package get-schema planbridge add":  0,
		"pulumi -C here package gen-sdk planbridge": 0,
		"something else": 0,
		"pulumi package add --language go planbridge": 1,
	} {
		t.Chdir(t.TempDir())
		_, err := describe(t, withArguments(executable), strings.Fields(command)...)
		if files := filesIn(t, "."); err != nil || len(files) != want {
			t.Errorf("%s gives %v, and writes %v", command, err, slices.Collect(maps.Keys(files)))
		}
	}
}
