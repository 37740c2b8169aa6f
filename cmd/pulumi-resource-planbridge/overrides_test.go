package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
)

const petOverrides = "planbridge.pet.yaml"

func TestOverridesGetAnAuthorsChecksInTheFilesOwnTerms(t *testing.T) {
	newMirror(t).moveTo(t, "none")
	executable := petIn(t, t.TempDir(), feline)
	write(t, petOverrides, `autoName: {maxLength: 2}
config:
  vet.pasword: {secret: true}
resources:
  pet_dg: {omit: true}
  pet_doghouse: {token: "pet:index/cat:Cat"}
  pet_cat:
    token: pet:index/cat:Cat
    fields:
      chip:
        flatten: true
        name: breed
`)
	for _, command := range []string{"add", "get-schema"} {
		_, err := describe(t, withArguments(executable), command)
		wantError(t, err, `
  planbridge.pet.yaml:1: autoName: maxLength must be 0 for no limit, or at least 4
  planbridge.pet.yaml:3: config.vet.pasword: there is no such attribute; did you mean "vet.password"?
  planbridge.pet.yaml:5: resources.pet_dg: the provider has no such resource; did you mean "pet_dog"?
  planbridge.pet.yaml:6: resources.pet_doghouse.token: "pet:index/cat:Cat" is also the token at resources.pet_cat.token
  planbridge.pet.yaml:11: resources.pet_cat.fields.chip.flatten: this applies only to a list or a set
  planbridge.pet.yaml:12: resources.pet_cat.fields.chip.name: "breed" is the name of breed; give that one a name too`)
	}
	if exists(petLock) {
		t.Error("a lock was written")
	}
}

func TestTheLockHoldsWhatOverridesHaveGiven(t *testing.T) {
	newMirror(t).moveTo(t, "none")
	executable := petIn(t, t.TempDir(), first)
	if saved := string(add(t, executable).Parameterization.Parameter); strings.Contains(saved, "overrides") {
		t.Errorf("with no file: %s", saved)
	}
	write(t, petOverrides, "resources: {pet_dog: {fields: {age: {secret: true}}}}")
	add(t, executable)
	clitest.Check(t, os.Remove(petOverrides)) // as in a clone that lacks it
	_, err := tryToAdd(t, executable)
	wantError(t, err, "age is no longer secret")

	write(t, petOverrides, "resources: {pet_dog: {fields: {age: {secret: true, name: years}}}}")
	_, err = tryToAdd(t, executable)
	wantError(t, err, "age is now named years", acceptVariable)
	t.Setenv(acceptVariable, "pet@"+first)
	add(t, executable)
	t.Setenv(acceptVariable, "")
	write(t, petOverrides, "resources: {pet_dog: {fields: {age: {secret: true}}}}")
	if _, ok := add(t, executable).Resources["pet:index/dog:Dog"].InputProperties["years"]; !ok {
		t.Error("the name went with its override")
	}
}

func TestOverridesTakeEffectOnlyWholeAndLiveOnInTheStack(t *testing.T) {
	stack := newStack(t, newMirror(t))
	stack.Env = append(stack.Env, "PET_OWNER=somebody")
	file := write(t, filepath.Join(stack.Dir, petOverrides), "autoName: {separator: _}\nrefreshBeforeUpdate: true\n")
	write(t, filepath.Join(stack.Dir, "planbridge.pet.yml"), "")
	wantOutput(t, stack.Run("package", "add", pluginName, petIn(t, t.TempDir(), feline)), "no package of this project reads planbridge.pet.yml")
	edit(t, stack, `
resources:
  tom: {type: "pet:Cat", properties: {breed: manx, chip: chip-1, leftPaw: {claw: {length: 2}}}}
  kit: {type: "pet:Cat", properties: {breed: manx}}
  rex: {type: "pet:Dog"}
`)
	stack.Run("up", "--skip-preview")
	if id := stack.State().Resources["tom"].ID; !regexp.MustCompile(`^cat/tom_\w{7}$`).MatchString(id) {
		t.Errorf("the ID is %q", id)
	}

	const changed = `autoName: {separator: _}
resources:
  pet_dog: {token: "pet:index/hound:Hound"}
  pet_cat:
    createFirst: false
    refreshBeforeUpdate: true
    fields:
      chip: {secret: true}
      breed: {name: race}
      left_paw: {flatten: false}
`
	write(t, file, changed)
	wantOutput(t, stack.Fail("up", "--skip-preview"), petOverrides+" has changed", "pulumi install")
	wantOutput(t, stack.Run("refresh", "--skip-preview"), "not secret until", "resource pet_cat: chip")
	write(t, file, changed+"  pet_doghouse: {omit: true}")
	wantOutput(t, stack.Fail("install"), "breed is now named race", `aliases: ["pet:index/dog:Dog"]`, "omits pet_doghouse. "+deleteThemFirst)

	write(t, file, strings.Replace(changed, `Hound"`, `Hound", aliases: ["pet:index/dog:Dog"]`, 1))
	stack.Env = append(stack.Env, acceptVariable+"=pet@"+feline)
	stack.Run("install")
	edit(t, stack, `
resources:
  tom: {type: "pet:Cat", properties: {race: manx, chip: chip-1, leftPaws: [{claw: {length: 2}}]}}
  kit: {type: "pet:Cat", properties: {race: rex, chip: chip-2}}
  rex: {type: "pet:Hound"}
`)
	stack.KeepSecret("chip-2")
	stack.WantChanges(stack.Run("up", "--skip-preview"), map[string]string{
		"tom": "refresh update", "kit": "refresh " + clitest.DeleteFirst, "rex": "refresh", // by the stack's older overrides
	})

	stack.KeepSecret("chip-1")
	for _, name := range []string{petOverrides, petLock, "sdks"} {
		clitest.Check(t, os.RemoveAll(filepath.Join(stack.Dir, name)))
	}
	stack.WriteProgram("")
	stack.Run("refresh", "--skip-preview", "--expect-no-changes")
	if race := stack.State().Resources["tom"].Outputs["race"]; race != "manx" {
		t.Errorf("the race is %v", race)
	}
	stack.WantChanges(stack.Run("destroy", "--skip-preview"), map[string]string{"tom": "refresh delete", "kit": "refresh delete", "rex": "delete"})
}
