package crosstest

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/cross"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/atomicfile"
)

const recordVariable = "CROSSTEST_RECORD"

// Upgrade is a configuration whose stacks must survive each new version of a provider.
type Upgrade struct {
	// Package, Resource and Provider are as in a Case, and HCL as in a Step.
	Package                 *bridge.Package
	Resource, Provider, HCL string
	// Recordings is the folder that has a stack for each released version, as VERSION.json.
	Recordings string
	// FailOnUpdate fails the test for an update too. Otherwise one is logged.
	FailOnUpdate bool
}

// RunUpgrade previews the configuration on every recorded stack, and fails the test if a resource would
// be replaced, created or deleted.
//
// With CROSSTEST_RECORD=1 in the environment it first records the package's own version: it creates the
// resources, saves the state, and destroys them. The secrets in a recording can be read.
func RunUpgrade(t testing.TB, u Upgrade) {
	t.Helper()
	if u.Package == nil || u.Package.Version == "" || u.Recordings == "" {
		t.Fatal("an Upgrade needs Recordings, and a Package with a Version")
	}
	step := cross.Step{Package: u.Package, HCL: Case{Resource: u.Resource, Provider: u.Provider}.file(Step{HCL: u.HCL})}
	if os.Getenv(recordVariable) == "1" {
		if err := u.record(t, step); err != nil {
			t.Fatalf("recording version %s: %v", u.Package.Version, err)
		}
	}
	files, _ := os.ReadDir(u.Recordings) // a missing folder has no recordings
	files = slices.DeleteFunc(files, func(file os.DirEntry) bool { return filepath.Ext(file.Name()) != ".json" })
	if len(files) == 0 {
		t.Fatalf("%s has no recorded stack: run this test with %s=1 on a released version", u.Recordings, recordVariable)
	}
	for _, file := range files {
		path := filepath.Join(u.Recordings, file.Name())
		if err := u.open(t, path, step); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func (u Upgrade) record(t testing.TB, step cross.Step) error {
	state, err := cross.Record(t.Context(), step)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(u.Recordings, 0o755); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(u.Recordings, u.Package.Version+".json"), state, 0o644)
}

func (u Upgrade) open(t testing.TB, path string, step cross.Step) error {
	t.Helper()
	state, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	preview, err := cross.Open(t.Context(), state, step)
	if err != nil {
		return err
	}
	for _, address := range slices.Sorted(maps.Keys(preview.Resources)) {
		r, report := preview.Resources[address], t.Errorf
		if r.Action == trace.Update && !u.FailOnUpdate {
			report = t.Logf
		}
		if r.Action != trace.None {
			report("%s: version %s would %s", path, u.Package.Version, describe(address, r))
		}
	}
	return nil
}

func describe(address string, r *trace.Resource) string {
	if r.Action.Replaces() {
		return fmt.Sprintf("replace %s, because of %s", address, strings.Join(r.Forcing, ", "))
	}
	paths := slices.Sorted(maps.Keys(r.DiffResponse.GetDetailedDiff()))
	return strings.TrimSuffix(fmt.Sprintf("%s %s: %s", r.Action, address, strings.Join(paths, ", ")), ": ")
}
