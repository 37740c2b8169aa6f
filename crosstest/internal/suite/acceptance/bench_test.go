//go:build unix

package acceptance_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

// BenchmarkSuite runs the example's suite under Terraform alone and under crosstest, in turn.
func BenchmarkSuite(b *testing.B) {
	suite, crosstest := filepath.Join(b.TempDir(), "suite"), clitest.Build(b, "../../../../cmd/crosstest")
	terraform := clitest.Tool(b, toolchain.Terraform)
	type cost struct{ elapsed, cpu time.Duration }
	measure := func(into *cost, args ...string) {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Env = append(os.Environ(), "TF_ACC=1", "TF_ACC_TERRAFORM_PATH="+terraform)
		start := time.Now()
		if output, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%s: %v\n%s", cmd, err, output)
		}
		into.elapsed += time.Since(start)
		into.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime() // with all of its children
	}
	measure(&cost{}, goTest(b, "-c", "-o", suite, ".")...)
	var alone, crossed cost
	for b.Loop() {
		measure(&alone, suite)
		measure(&crossed, crosstest, "run", "--", suite)
	}
	b.ReportMetric(crossed.elapsed.Seconds()/alone.elapsed.Seconds(), "elapsed/terraform")
	b.ReportMetric(crossed.cpu.Seconds()/alone.cpu.Seconds(), "cpu/terraform")
}
