// Package acceptance_test runs the crosstest command on the suite in examples/acceptance, and on plain Terraform.
package acceptance_test

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest"
	"github.com/planbridge/planbridge/crosstest/internal/standin"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

// TestMain lets this binary stand in for Terraform, since the command runs in the test's own process.
func TestMain(m *testing.M) {
	if name := filepath.Base(os.Args[0]); name == "terraform" || name == "tofu" {
		crosstest.Main()
	}
	// The machine may have an older one on its PATH.
	terraform, err := toolchain.Terraform.Path()
	if err == nil {
		err = errors.Join(os.Setenv("TF_ACC_TERRAFORM_PATH", terraform), os.Setenv("CHECKPOINT_DISABLE", "1"))
	}
	if err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// outcome is what the command printed and returned.
type outcome struct {
	lock                          sync.Mutex
	text                          strings.Builder
	code, compared, differ, other int
}

func (o *outcome) Write(p []byte) (int, error) {
	o.lock.Lock()
	defer o.lock.Unlock()
	return o.text.Write(p)
}

func (o *outcome) String() string { return o.text.String() }

var lastLine = regexp.MustCompile(`(?:^|\n)(\d+) compared, (\d+) differ, (\d+) not compared.*\n$`)

// command runs crosstest, with a bridge that may be faulty.
func command(newServer func(bridge.Package) bridge.Server, args ...string) *outcome {
	o := &outcome{compared: -1}
	o.code = standin.Command{Streams: standin.Streams{Out: o, Err: o}, NewServer: newServer}.Main(append([]string{"crosstest"}, args...))
	if counts := lastLine.FindStringSubmatch(o.String()); counts != nil {
		o.compared, _ = strconv.Atoi(counts[1])
		o.differ, _ = strconv.Atoi(counts[2])
		o.other, _ = strconv.Atoi(counts[3])
	}
	return o
}

// wantAllAlike fails the test unless so many steps were compared, and no more were run.
func (o *outcome) wantAllAlike(t testing.TB, steps int) {
	t.Helper()
	if o.code != 0 || o.compared != steps || o.differ+o.other != 0 {
		t.Fatalf("want exit code 0 and %d steps alike, got exit code %d after:\n%s", steps, o.code, o)
	}
}

func exampleDir(t testing.TB) string {
	root, err := toolchain.Root()
	clitest.Check(t, err)
	return filepath.Join(root, "examples", "acceptance")
}

// goTest returns the command that an author would run in the example's folder.
func goTest(t testing.TB, args ...string) []string {
	return append([]string{"env", "TF_ACC=1", "go", "test", "-C", exampleDir(t), "-vet=off"}, args...)
}
