package toolchain

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// isolate gives the test an empty cache and PATH, and returns PATH's folder.
func isolate(t *testing.T) string {
	t.Helper()
	home, path := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", home)
	t.Setenv("PATH", path)
	return path
}

func writeWidget(dir, version string) error {
	return errors.Join(
		os.MkdirAll(dir, 0o755),
		os.WriteFile(filepath.Join(dir, "widget"), []byte("#!/bin/sh\necho Widget v"+version+"\n"), 0o755),
	)
}

func installWidget(dir string) error { return writeWidget(filepath.Join(dir, "bin"), "1.15.0") }

func widget(routes ...route) *Tool {
	return &Tool{name: "widget", version: "1.15.0", fit: atLeast("1.12.0"), routes: routes, advice: "Buy a widget"}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantVersion(t *testing.T, executable, version string) {
	t.Helper()
	out, err := exec.Command(executable).Output()
	must(t, err)
	if got := strings.TrimSpace(string(out)); got != "Widget v"+version {
		t.Errorf("%s is %s, want version %s", executable, got, version)
	}
}

func TestVariableWinsThenAFitCopyOnPathThenTheCache(t *testing.T) {
	for name, c := range map[string]struct{ variable, onPath, want string }{
		"variable":    {variable: "0.1.0", onPath: "1.13.0", want: "0.1.0"},
		"fit on PATH": {onPath: "1.13.0", want: "1.13.0"},
		"old on PATH": {onPath: "1.9.8", want: "1.15.0"},
		"nowhere":     {want: "1.15.0"},
	} {
		t.Run(name, func(t *testing.T) {
			if path := isolate(t); c.onPath != "" {
				must(t, writeWidget(path, c.onPath))
			}
			if c.variable != "" {
				dir := t.TempDir()
				must(t, writeWidget(dir, c.variable))
				t.Setenv("PLANBRIDGE_WIDGET", filepath.Join(dir, "widget"))
			}
			must(t, AddToPath(widget(route{install: installWidget})))
			wantVersion(t, "widget", c.want)
		})
	}
}

func TestAVariableThatNamesNothingIsAnError(t *testing.T) {
	must(t, writeWidget(isolate(t), "1.13.0"))
	t.Setenv("PLANBRIDGE_WIDGET", "no-such-widget")
	if _, err := widget().Path(); err == nil || !strings.Contains(err.Error(), "PLANBRIDGE_WIDGET") {
		t.Errorf("the error is %v", err)
	}
}

func TestManyAskersShareOneSetUp(t *testing.T) {
	isolate(t)
	var installs atomic.Int32
	counted := route{install: func(dir string) error {
		installs.Add(1)
		return installWidget(dir)
	}}
	var askers sync.WaitGroup
	for range 8 {
		askers.Go(func() {
			// Each has a Tool of its own, as separate processes do.
			if _, err := widget(counted).Path(); err != nil {
				t.Error(err)
			}
		})
	}
	askers.Wait()
	if n := installs.Load(); n != 1 {
		t.Errorf("the tool was set up %d times", n)
	}
}

func TestAHalfDoneSetUpIsReportedAndThenDoneAgain(t *testing.T) {
	isolate(t)
	diskFull := errors.New("disk full")
	broken := route{install: func(dir string) error {
		return errors.Join(writeWidget(filepath.Join(dir, "bin"), "0.0.0"), diskFull)
	}}
	if _, err := widget(broken, route{install: installWidget}).Path(); !errors.Is(err, diskFull) {
		t.Fatalf("the error is %v", err)
	}
	path, err := widget(route{install: installWidget}).Path()
	must(t, err)
	wantVersion(t, path, "1.15.0")
}

func TestWithNoOpenRouteTheErrorSaysWhatToDo(t *testing.T) {
	must(t, writeWidget(isolate(t), "1.9.8"))
	_, err := widget(route{needs: "micromamba", install: installWidget}).Path()
	for _, want := range []string{"1.9.8, older than 1.12.0", "Buy a widget", "PLANBRIDGE_WIDGET"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error lacks %q: %v", want, err)
		}
	}
}

func TestPulumiVersionsAreThoseOfTheToolModules(t *testing.T) {
	top, err := Root()
	must(t, err)
	for module, requirement := range map[string]string{
		"pulumi": "github.com/pulumi/pulumi/pkg/v3 v" + pulumiVersion + "\n",
		"yaml":   "github.com/pulumi/pulumi-yaml v" + pulumiYAMLVersion + "\n",
	} {
		goMod, err := os.ReadFile(filepath.Join(top, "tools", module, "go.mod"))
		must(t, err)
		if !strings.Contains(string(goMod), requirement) {
			t.Errorf("tools/%s does not require %s", module, requirement)
		}
	}
}
