package manual

import (
	_ "embed" // for the prelude
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

//go:embed prelude.sh
var prelude string

var installed = regexp.MustCompile(`go install github\.com/planbridge/planbridge/(\S+)@latest`)

// Run runs a script in the stack's folder, and returns what it printed. The first command that fails ends the
// test. The checkout stands in for planbridge's latest release, and only the go command can reach the network.
func Run(t *testing.T, stack *clitest.Stack, script string) string {
	t.Helper()
	root, err := toolchain.Root()
	clitest.Check(t, err)
	built, gopath := t.TempDir(), t.TempDir()
	for _, match := range installed.FindAllStringSubmatch(script, -1) {
		buildAsInstalled(t, filepath.Join(root, match[1]), built)
	}

	shell := stack.Command("sh", "-eu", "-c", prelude+script)
	shell.Env = append(shell.Env, "CHECKOUT="+root, "BUILT="+built,
		"GOPATH="+gopath, "GOBIN=", "GOWORK=off", "GOVCS=*:off",
		"GOMODCACHE="+goEnv(t, root, "GOMODCACHE"), "GOCACHE="+goEnv(t, root, "GOCACHE"), "GOENV="+goEnv(t, root, "GOENV"),
		"OWN_HTTPS_PROXY="+os.Getenv("HTTPS_PROXY"), "OWN_HTTP_PROXY="+os.Getenv("HTTP_PROXY"), "OWN_NO_PROXY="+os.Getenv("NO_PROXY"))
	out, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

// buildAsInstalled shares the executable with the other tests, since linking is most of the cost.
func buildAsInstalled(t *testing.T, source, into string) {
	t.Helper()
	goMod, err := os.ReadFile(goEnv(t, source, "GOMOD"))
	clitest.Check(t, err)
	if regexp.MustCompile(`(?m)^(replace|exclude)\b`).Match(goMod) {
		t.Fatalf("go install would refuse %s, whose module has a replace or an exclude", source)
	}
	here, err := os.Getwd()
	clitest.Check(t, err)
	relative, err := filepath.Rel(here, source)
	clitest.Check(t, err)
	clitest.Check(t, os.Symlink(clitest.Build(t, "./"+relative), filepath.Join(into, filepath.Base(source))))
}

func goEnv(t *testing.T, dir, name string) string {
	t.Helper()
	out, err := exec.Command("go", "env", "-C", dir, name).Output()
	clitest.Check(t, err)
	return strings.TrimSpace(string(out))
}

// WantShown fails the test unless a script's output has each of the texts.
func WantShown(t *testing.T, output string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Errorf("the commands do not show %q:\n%s", text, output)
		}
	}
}
