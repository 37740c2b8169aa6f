package faults_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/faultycloud"
)

func TestCtrlCStopsEveryCallAndRecordsWhatExists(t *testing.T) {
	for _, variant := range []string{"embedded", "executable"} {
		t.Run(variant, func(t *testing.T) {
			s := newStack(t)
			s.Env = append(s.Env, "DEPOT_VARIANT="+variant)
			program := crates("early Crate", "halfway Crate", "stubborn Crate")
			s.interruptUp(program, orders{
				"early create before":        faultycloud.AwaitCancel,
				"halfway create after":       faultycloud.AwaitCancel,
				"stubborn create unanswered": faultycloud.IgnoreCancel,
			}, pressCtrlC)
			s.wantCloud("halfway north unready", "stubborn north")
			if state := s.State(); len(state.Pending)+len(s.records()) > 0 {
				t.Errorf("pending: %v, records: %v", state.Pending, s.records())
			}
			s.WantChanges(s.Up(program), map[string]string{"early": "create", "halfway": clitest.DeleteFirst})
		})
	}
}

func TestPanicFailsOnlyItsResource(t *testing.T) {
	s := newStack(t)
	s.Up(crates("changed Crate label: old", "removed Crate"))
	program := crates("changed Crate label: new", "made Crate", "bystander Crate")
	result := s.failUp(program, orders{
		"made create after": faultycloud.Panic, "changed update before": faultycloud.Panic, "removed delete before": faultycloud.Panic,
	}, "--debug")
	s.wantCloud("bystander north", "changed north old", "made north unready", "removed north")

	said := map[string]string{}
	for _, d := range result.Diagnostics {
		said[d.Severity] += d.Message
	}
	if strings.Count(said["error"], "the forklift tipped over") < 3 || strings.Contains(said["error"], "goroutine") {
		t.Errorf("want three short errors, got:\n%s", said["error"])
	}
	clitest.WantText(t, said["debug"], "goroutine", "faultycloud/provider.go")
	s.WantChanges(s.Up(program), map[string]string{"made": clitest.DeleteFirst, "changed": "update", "removed": "delete"})
}

func TestDeadExecutableFailsTheCallsInFlightWithItsLastWords(t *testing.T) {
	s := newStack(t)
	s.Env = append(s.Env, "DEPOT_VARIANT=executable")
	result := s.interruptUp(crates("one Crate", "two Crate"),
		orders{"one create before": faultycloud.Crash, "two create before": faultycloud.AwaitCancel}, func(faultycloud.Event) {})
	told := map[string]bool{}
	for _, d := range result.Diagnostics {
		if d.Severity == "error" && strings.Contains(d.Message, "the roof came down") {
			told[d.URN.Name()] = true
		}
	}
	if !told["one"] || !told["two"] {
		t.Errorf("want the last words for both resources:\n%s", result.Output)
	}
}

func TestRefreshResolvesKilledUpdatesAndDeletes(t *testing.T) {
	for victim, kill := range map[string]func(faultycloud.Event){"CLI": killCLI, "plugin": killPlugin} {
		t.Run(victim, func(t *testing.T) {
			s := newStack(t)
			s.Up(crates("done Crate label: old", "undone Crate label: old", "gone Crate"))
			// A replacement's delete runs beside updates; that of a removed resource comes after them.
			program := crates("done Crate label: new", "undone Crate label: new", "gone Crate zone: south")
			s.interruptUp(program, orders{
				"done update unanswered": faultycloud.Fail, "undone update before": faultycloud.Fail, "gone delete unanswered": faultycloud.Fail,
			}, kill)
			if victim == "CLI" {
				if pending := s.State().Pending; len(pending) < 3 {
					t.Errorf("pending operations: %v", pending)
				}
				clitest.WantText(t, s.Fail("refresh", "--skip-preview").Output, "locked")
				s.unlock()
			}
			s.Run("refresh", "--skip-preview")
			s.wantCloud("done north new", "undone north old")
			if pending := s.State().Pending; len(pending) > 0 {
				t.Errorf("still pending: %v", pending)
			}
			s.Up(program)
			s.wantCloud("done north new", "undone north new", "gone south")
		})
	}
}

// printed returns the commands in a message that start with a word.
func printed(output, word string) []string {
	var commands []string
	for _, match := range regexp.MustCompile(`(?m)^\s+(`+word+` .*)$`).FindAllStringSubmatch(output, -1) {
		commands = append(commands, match[1])
	}
	return commands
}

// words splits a command as a shell does.
func words(t *testing.T, command string) []string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "sh", "-c", `printf '%s\n' `+command).Output()
	clitest.Check(t, err)
	return strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")
}

func TestCreateOutlivesTheEngineAndIsNotRepeated(t *testing.T) {
	s := newStack(t)
	program := crates("saved Crate", "orphan Crate name: \"it's $HOME\" | dependsOn: ['${saved}']")
	program = strings.ReplaceAll(program, "$HOME", "$$HOME")
	s.interruptUp(program, orders{"orphan create before": faultycloud.Outlive}, killCLI)
	if len(s.records()) != 2 { // the engine never said that it had stored the first
		t.Errorf("records: %v", s.records())
	}
	s.unlock()

	refusal := s.Fail("up", "--skip-preview").Output
	clitest.WantText(t, refusal, `made the object "it's $HOME"`)
	if len(s.cloud.Crates()) != 2 || len(s.records()) != 1 {
		t.Fatalf("crates: %v, records: %v", s.cloud.Crates(), s.records())
	}
	for _, command := range printed(refusal, "pulumi") {
		s.Run(words(t, command)[1:]...)
	}
	s.WantChanges(s.Up(program), map[string]string{})
	s.wantCloud("saved north", "orphan north")
	if state := s.State(); len(state.Pending)+len(s.records()) > 0 {
		t.Errorf("pending: %v, records: %v", state.Pending, s.records())
	}
}

// This pins a fault of the engine's, which docs/recovery.md warns of.
func TestImportPendingCreatesImportsNothing(t *testing.T) {
	s := newStack(t)
	program := crates("orphan Crate")
	s.interruptUp(program, orders{"orphan create after": faultycloud.Outlive}, killCLI)
	s.unlock()
	s.Run("refresh", "--skip-preview",
		"--import-pending-creates", urn("Crate", "orphan"), "--import-pending-creates", s.cloud.Crates()[0].ID)
	if len(s.entries()) > 0 {
		t.Fatalf("the engine now imports pending creates: %v", s.entries())
	}

	discard := words(t, printed(s.Fail("preview").Output, "rm")[0])
	clitest.Check(t, exec.CommandContext(t.Context(), discard[0], discard[1:]...).Run())
	s.WantChanges(s.Up(program), map[string]string{"orphan": "create"})
	if len(s.cloud.Crates()) != 2 {
		t.Errorf("without the record, want a duplicate: %v", s.cloud.Crates())
	}
}

// The file backend replaces the checkpoint in one step, but empties the file beside it before it writes that one.
func TestAKillInTheMiddleOfACheckpointLosesNothing(t *testing.T) {
	s := newStack(t)
	program := crates("kept Crate")
	s.Up(program)
	clitest.Check(t, os.Truncate(s.attributesPath(), 0))
	clitest.WantText(t, s.Fail("cancel", "--yes").Output, "failed to load checkpoint: EOF")
	s.unlock()
	s.WantChanges(s.Up(program), map[string]string{})
	s.wantCloud("kept north")
}

func TestKilledReplacementsAndRenamesAreRecovered(t *testing.T) {
	s := newStack(t)
	s.Up(crates("serial Crate", "fixed Crate name: fixed", "generated Named", "renamed Crate name: old", "failing Crate"))
	lines := []string{
		"serial Crate zone: south", "generated Named zone: south", "renamed Crate name: new",
		"failing Crate zone: south", "fixed Crate name: fixed, zone: south",
	}
	s.interruptUp(crates(lines...), orders{
		"serial create after": faultycloud.Outlive, "fixed create after": faultycloud.Outlive, "generated create after": faultycloud.Outlive,
		"renamed update after": faultycloud.Outlive, "failing create after": faultycloud.OutliveAndFail,
	}, killCLI)
	s.unlock()
	s.Run("refresh", "--skip-preview", "--clear-pending-creates")
	s.Fail("up", "--skip-preview", "--continue-on-error")
	if len(s.records()) != len(lines) {
		t.Fatalf("records: %v", s.records())
	}

	s.adoptRecords(func(ids map[string]string) string {
		importing := make([]string, len(lines))
		for i, line := range lines {
			if importing[i] = line; ids[strings.Fields(line)[0]] != "" {
				importing[i] += " | import: " + ids[strings.Fields(line)[0]]
			}
		}
		return crates(importing...)
	})
	s.WantChanges(s.Up(crates(lines...)), map[string]string{"failing": clitest.CreateFirst})
	s.wantCloud("serial south", "fixed south", "generated south", "renamed north", "failing south")
	if len(s.records()) > 0 {
		t.Errorf("records: %v", s.records())
	}
}

// adoptRecords follows docs/recovery.md for the records that a refresh has left. Program gives the
// program with the import option for some resources.
func (s *stack) adoptRecords(program func(ids map[string]string) string) {
	s.t.Helper()
	records, ids, reused := s.records(), map[string]string{}, map[string]bool{}
	for _, record := range records {
		name := record.URN[strings.LastIndex(record.URN, ":")+1:]
		if s.idOf(name) == record.ID {
			reused[record.URN] = true
		} else {
			ids[name] = record.ID
		}
	}
	if len(reused) > 0 {
		s.editState(func(resource map[string]any) {
			if reused[resource["urn"].(string)] {
				delete(resource, "pendingReplacement")
			}
		})
		s.Run("refresh", "--skip-preview")
	}
	if len(ids) > 0 {
		s.Up(program(ids))
	}
	for _, record := range records {
		if record.Failed {
			s.Run("state", "taint", record.URN)
		}
	}
}

func TestThePluginWaitsOnlyForChangesOnceTheCLIIsKilled(t *testing.T) {
	for _, variant := range []string{"embedded", "executable"} {
		t.Run(variant, func(t *testing.T) {
			s := newStack(t)
			s.Env = append(s.Env, "DEPOT_VARIANT="+variant)
			s.cloud.Put(faultycloud.Crate{ID: "there", Slot: "found", Zone: "north", Label: faultycloud.Watched, Ready: true})
			s.interruptUp(crates("made Crate", "found Crate label: watched | import: there"),
				orders{"made create after": faultycloud.Proceed, " read before": faultycloud.Hang}, killCLI)
			if records := s.records(); len(records) != 1 || records[0].URN != urn("Crate", "made") || records[0].ID == "" {
				t.Errorf("records: %v", records)
			}
		})
	}
}
