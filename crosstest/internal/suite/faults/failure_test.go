package faults_test

import (
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/faultycloud"
)

func TestFailedCreateIsReplacedUnlessTheAuthorRepairsIt(t *testing.T) {
	s := newStack(t)
	program := crates("plain Crate", "refreshed Crate", "unmade Crate", "repaired Repaired label: wanted", "seen Repaired label: wanted")
	result := s.failUp(program, orders{
		"plain create after": faultycloud.Fail, "refreshed create after": faultycloud.Fail, "unmade create before": faultycloud.Fail,
		"repaired create after": faultycloud.Fail, "seen create after": faultycloud.Fail,
	})
	clitest.WantText(t, result.Output, "the depot is on fire")
	// The state has the label that these two creates planned. They had not got as far as setting it.
	for _, crate := range s.cloud.Crates() {
		crate.Label = ""
		s.cloud.Put(crate)
	}
	s.Run("refresh", "--skip-preview", "--target", urn("Crate", "refreshed"), "--target", urn("Repaired", "seen"))

	result = s.Up(program)
	s.WantChanges(result, map[string]string{
		"plain": clitest.DeleteFirst, "refreshed": clitest.DeleteFirst, "unmade": "create", "repaired": "update", "seen": "update",
	})
	clitest.WantText(t, result.Output, "will be replaced: its create failed")
	s.wantCloud("plain north", "refreshed north", "unmade north", "repaired north wanted", "seen north wanted")
	s.Run("preview", "--expect-no-changes")
}

func TestFailedUpdateKeepsWhatTheProviderReports(t *testing.T) {
	s := newStack(t)
	s.Up(crates("early Crate label: old", "late Crate label: old, name: before"))
	program := crates("early Crate label: new", "late Crate label: new, name: after")
	s.failUp(program, orders{"early update before": faultycloud.Fail, "late update after": faultycloud.Fail})
	s.wantCloud("early north old", "late north new")
	s.Up(program)
	s.wantCloud("early north new", "late north new")
	s.Run("destroy", "--skip-preview")
	s.wantCloud()
}

func TestUnreadyObjectIsReplacedOnlyWhenTheUserAsks(t *testing.T) {
	s := newStack(t)
	program := crates("asked Watched replaceUnready: true", "healthy Watched replaceUnready: true",
		"declined Watched replaceUnready: false", "silent Watched")
	s.Up(program)
	for _, crate := range s.cloud.Crates() {
		crate.Ready = crate.Slot == "healthy"
		s.cloud.Put(crate)
	}
	s.Run("preview", "--expect-no-changes") // the check looks at the stored state only
	s.Run("refresh", "--skip-preview")
	result := s.Up(program)
	s.WantChanges(result, map[string]string{"asked": clitest.DeleteFirst})
	clitest.WantText(t, result.Output, "will be replaced: it is not ready: the crate is open")

	// Setting the input is no change by itself.
	s.WantChanges(s.Up(crates("asked Watched", "healthy Watched label: unreadable", "silent Watched replaceUnready: false")),
		map[string]string{"healthy": "update", "declined": "delete"})
	s.WriteProgram(crates("healthy Watched label: unreadable, replaceUnready: true"))
	clitest.WantText(t, s.Fail("preview").Output, `"healthy"`, "checking whether the object is ready: the label is unreadable")
}

func TestRefreshBeforeUpdateMendsDriftWithNoRefresh(t *testing.T) {
	s := newStack(t)
	program := crates("drifted Fresh label: mine", "deleted Fresh", "ordinary Crate label: mine")
	s.Up(program)
	for _, crate := range s.cloud.Crates() {
		crate.Label = "theirs"
		s.cloud.Put(crate)
	}
	s.cloud.Remove(s.idOf("deleted"))
	s.Up(program)
	labels := map[string]string{}
	for _, crate := range s.cloud.Crates() {
		labels[crate.Slot] = "label " + crate.Label
	}
	if labels["drifted"] != "label mine" || labels["deleted"] != "label " || labels["ordinary"] != "label theirs" {
		t.Errorf("the cloud holds %q", labels)
	}
}

func TestLargeFailuresAreStoredUnderGRPCsAnnouncedLimit(t *testing.T) {
	s := newStack(t)
	s.Env = append(s.Env, "GRPC_GO_EXPERIMENTAL_ENABLE_8KB_DEFAULT_HEADER_LIST_SIZE=true")
	label := "label: " + strings.Repeat("x", 20_000)
	s.Up(crates("changed Crate name: old, " + label))
	program := crates("changed Crate name: new, "+label, "made Crate "+label, "refreshed Crate "+label, "repaired Repaired "+label)
	result := s.failUp(program, orders{
		"changed update after": faultycloud.Fail, "made create after": faultycloud.Fail,
		"refreshed create after": faultycloud.Fail, "repaired create after": faultycloud.Fail,
	})
	clitest.WantText(t, result.Output, "the depot is on fire", `ID changes from "old" to "new"`)
	s.Run("refresh", "--skip-preview", "--target", urn("Crate", "refreshed"), "--target", urn("Crate", "changed"))
	s.WantChanges(s.Up(program), map[string]string{
		"made": clitest.DeleteFirst, "refreshed": clitest.DeleteFirst, "repaired": "update",
	})
	label = strings.TrimPrefix(label, "label:")
	s.wantCloud("changed north"+label, "made north"+label, "refreshed north"+label, "repaired north"+label+" unready")
}
