package binary_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/prc/binary"
	"github.com/planbridge/planbridge/prc/internal/seamtest"
)

// useCache makes the sample's schema as large as the AWS provider's, and returns an empty cache's folder.
func useCache(t *testing.T) string {
	t.Helper()
	samplePath() // with the real cache
	emptyCache(t)
	t.Setenv("SAMPLE_PADDING", "7000000")
	return filepath.Join(seamtest.Must(os.UserCacheDir()), "planbridge", "schemas-1")
}

func emptyCache(t testing.TB) {
	t.Helper()
	home := t.TempDir()
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, home)
	}
}

// runsToDescribe reports whether the executable had to run for its catalog.
func runsToDescribe(t *testing.T, path string) bool {
	t.Helper()
	p := seamtest.Start(t, binary.New(path))
	seamtest.Equal(t, len(p.Root("sample_actor").Description), os.Getenv("SAMPLE_PADDING"))
	seamtest.Must(p.Server.StopProvider(t.Context(), &tfprotov6.StopProviderRequest{}))
	p.Close()
	return strings.Contains(p.Lines.String(), "sample started")
}

func TestFromTheSecondRunTheProcessStartsOnlyForACall(t *testing.T) {
	useCache(t)
	for _, protocol := range []string{"old", "6"} {
		t.Setenv("SAMPLE_PROTOCOL", protocol)
		t.Setenv("SAMPLE_AS_"+protocol, "another cache entry")
		seamtest.Equal(t, runsToDescribe(t, samplePath()), "true")
		t.Setenv("PULUMI_AS_"+protocol, "the same entry")
		seamtest.Equal(t, runsToDescribe(t, samplePath()), "false")
		p := seamtest.Start(t, binary.New(samplePath())).Configure("{}") // the old one fails without a schema call
		p.Succeeds(seamtest.Must(p.Apply(t.Context(), act("nothing"))).Diagnostics)
	}
}

func TestAChangedExecutableMissesTheCache(t *testing.T) {
	useCache(t)
	path, content := filepath.Join(t.TempDir(), "provider"), seamtest.Must(os.ReadFile(samplePath()))
	for _, last := range []byte("ab") { // with the same size, time and start
		seamtest.Must(0, os.WriteFile(path, append(content, last), 0o700))
		seamtest.Must(0, os.Chtimes(path, time.Time{}, time.Unix(1e9, 0)))
		seamtest.Equal(t, runsToDescribe(t, path), "true")
		seamtest.Equal(t, runsToDescribe(t, path), "false")
	}
}

func TestAVariableThatSuppliesADefaultMissesTheCache(t *testing.T) {
	useCache(t)
	for _, c := range [][2]string{{"", "true"}, {"nothing", "false"}} {
		t.Setenv("SAMPLE_ACTION", c[0])
		seamtest.Equal(t, seamtest.Start(t, binary.New(samplePath())).Root("sample_actor").Field("action").Required, c[1])
	}
}

func TestADamagedOrUnwritableCacheIsNotUsed(t *testing.T) {
	folder := useCache(t)
	runsToDescribe(t, samplePath())
	entry := seamtest.Must(filepath.Glob(filepath.Join(folder, "*")))[0]
	sound := string(seamtest.Must(os.ReadFile(entry)))
	for _, damaged := range []string{"", sound[:len(sound)/2], strings.Replace(sound, "xxxx", "xxyx", 1)} {
		seamtest.Must(0, os.WriteFile(entry, []byte(damaged), 0o600))
		seamtest.Equal(t, runsToDescribe(t, samplePath()), "true")
	}
	seamtest.Equal(t, runsToDescribe(t, samplePath()), "false")

	seamtest.Must(0, os.Remove(entry))
	seamtest.Must(0, os.MkdirAll(filepath.Join(entry, "a folder in its place"), 0o700))
	seamtest.Equal(t, runsToDescribe(t, samplePath()), "true")
	seamtest.Equal(t, runsToDescribe(t, samplePath()), "false")

	seamtest.Must(0, os.RemoveAll(folder))
	seamtest.Must(0, os.WriteFile(folder, nil, 0o600))
	seamtest.Equal(t, runsToDescribe(t, samplePath()), "true")
}

func TestScriptsAndSmallSchemasAreNotCachedAndOldEntriesGo(t *testing.T) {
	folder := useCache(t)
	old := filepath.Join(folder, "old")
	seamtest.Must(0, os.MkdirAll(folder, 0o700))
	seamtest.Must(0, os.WriteFile(old, nil, 0o600))
	seamtest.Must(0, os.Chtimes(old, time.Time{}, time.Now().AddDate(0, -2, 0)))
	runsToDescribe(t, samplePath())
	runsToDescribe(t, wrapInScript(t))
	t.Setenv("SAMPLE_PADDING", "100")
	t.Setenv("SAMPLE_SMALL", "another cache entry")
	runsToDescribe(t, samplePath())

	if entries := seamtest.Must(filepath.Glob(filepath.Join(folder, "*"))); len(entries) != 1 || entries[0] == old {
		t.Errorf("the cache holds %v", entries)
	}
}

// wrapInScript returns a script whose child is the sample.
func wrapInScript(t *testing.T) string {
	t.Helper()
	t.Setenv("SAMPLE_PATH", samplePath())
	path := filepath.Join(t.TempDir(), "wrapper")
	seamtest.Must(0, os.WriteFile(path, []byte("#!/bin/sh\n\"$SAMPLE_PATH\"\nexit $?\n"), 0o700))
	return path
}
