package faults_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/faultycloud"
)

func TestTargetsAndReplacementsTouchOnlyWhatIsNamed(t *testing.T) {
	s := newStack(t)
	program := func(zone string) string {
		return crates("base Crate zone: "+zone, "user Crate label: '${base.zone}'", "other Crate label: "+zone,
			"generated Named zone: "+zone, "cautious Named zone: "+zone+" | deleteBeforeReplace: true")
	}
	s.Up(program("north"))
	s.WantChanges(s.Up(program("south"), "--target", urn("Named", "generated"), "--target", urn("Named", "cautious")),
		map[string]string{"generated": clitest.CreateFirst, "cautious": clitest.DeleteFirst})
	s.WantChanges(s.Up(program("south"), "--target", urn("Crate", "base"), "--target-dependents"),
		map[string]string{"base": clitest.DeleteFirst, "user": "update"})
	s.wantCloud("base south", "user north south", "other north north", "generated south", "cautious south")

	name := s.idOf("generated")
	s.WantChanges(s.Up(program("south"), "--replace", urn("Named", "generated"), "--replace", urn("Named", "cautious")),
		map[string]string{"generated": clitest.CreateFirst, "cautious": clitest.DeleteFirst, "other": "update"})
	if s.idOf("generated") == name {
		t.Errorf("the replacement kept the generated name %s", name)
	}
	s.wantCloud("base south", "user north south", "other north south", "generated south", "cautious south")
}

func TestOldObjectOfAFailedReplacementIsDeletedLaterUnderAnAlias(t *testing.T) {
	s := newStack(t)
	s.Env = append(s.Env, "DEPOT_VARIANT=former")
	s.Up(crates("first Box label: old | customTimeouts: {delete: 7m}", "other Box label: old"))
	old := s.idOf("first")
	s.failUp(crates("first Box label: new, zone: south | deleteBeforeReplace: false, customTimeouts: {delete: 9m}", "other Box label: old"),
		orders{"first delete before": faultycloud.Fail})
	s.wantCloud("first north old", "first south new", "other north old")

	var mutex sync.Mutex
	var seen []string
	s.cloud.On(func(e faultycloud.Event) faultycloud.Order {
		mutex.Lock()
		defer mutex.Unlock()
		if e.Phase == faultycloud.Before {
			seen = append(seen, fmt.Sprint(e.Op, " ", e.Crate.ID, " ", e.Crate.Zone, " ", e.Crate.Label, " ", e.Timeout))
		}
		return faultycloud.Proceed
	})
	// The type's alias is the package's, and the name's is the program's.
	s.Env = append(s.Env, "DEPOT_VARIANT=")
	clitest.Check(t, os.RemoveAll(filepath.Join(s.home, "schemas"))) // cached by version, which is the same
	program := strings.Replace(crates(
		"second Crate label: new, zone: south | customTimeouts: {delete: 11m}, aliases: ['"+urn("Box", "first")+"']",
		"other Crate label: new | aliases: ['"+urn("Box", "other")+"']"), "slot: second", "slot: first", 1)
	s.Up(program, "--target", urn("Crate", "second"), "--target", urn("Box", "first"))
	if want := []string{"delete " + old + " north old 7m0s"}; !slices.Equal(seen, want) {
		t.Errorf("the provider did %q, want %q", seen, want)
	}
	s.wantCloud("first south new", "other north old")
	s.WantChanges(s.Up(program), map[string]string{"other": "update"})
}

func TestSavedPlanHoldsForGeneratedNamesAndUnknowns(t *testing.T) {
	s := newStack(t)
	plan := filepath.Join(t.TempDir(), "plan.json")
	s.Env = append(s.Env, "PULUMI_EXPERIMENTAL=true")
	for _, zone := range []string{"north", "south"} { // creates, then replacements in both orders
		s.WriteProgram(crates("generated Named zone: "+zone, "serial Crate zone: "+zone,
			"user Named label: '${serial.id}'", "follower Named zone: '${generated.id}'"))
		planned := map[string]any{}
		for _, step := range s.Run("preview", "--save-plan", plan).Steps {
			if step.New.URN != "" {
				planned[step.URN.Name()] = step.New.Inputs["name"]
			}
		}
		s.Run("up", "--skip-preview", "--plan", plan)
		for _, name := range []string{"generated", "user", "follower"} {
			if s.idOf(name) != planned[name] {
				t.Errorf("%s is named %s, but the plan said %v", name, s.idOf(name), planned[name])
			}
		}
		s.wantCloud("generated "+zone, "serial "+zone, "user north "+s.idOf("serial"), "follower "+s.idOf("generated"))
	}
}

func TestUpdateThatExceedsItsSavedPlanIsRefused(t *testing.T) {
	s := newStack(t)
	plan := filepath.Join(t.TempDir(), "plan.json")
	s.Env = append(s.Env, "PULUMI_EXPERIMENTAL=true")
	s.Up(crates("one Crate label: old"))
	program := crates("one Crate label: new")
	s.WriteProgram(program)
	s.Run("preview", "--save-plan", plan)
	clitest.WantText(t, s.failUp(crates("one Crate label: other"), nil, "--plan", plan).Output, "violates plan")

	// The program is the planned one, but the update has become a replacement.
	crate := s.cloud.Crates()[0]
	crate.Zone = "south"
	s.cloud.Put(crate)
	s.editState(func(resource map[string]any) {
		if resource["id"] == crate.ID {
			resource["outputs"].(map[string]any)["zone"] = crate.Zone
		}
	})
	clitest.WantText(t, s.failUp(program, nil, "--plan", plan).Output, "not allowed by the plan")
	s.wantCloud("one south old")
}
