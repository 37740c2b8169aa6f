package clitest_test

import (
	"syscall"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
)

// BenchmarkUp measures the floor under every end-to-end test: one update of a
// program with no resources.
func BenchmarkUp(b *testing.B) {
	const program = "outputs: {password: {fn::secret: hunter2}}"
	stack := clitest.New(b)
	stack.Up(program)
	before := childrenCPU(b)
	for b.Loop() {
		stack.Up(program)
	}
	b.ReportMetric(float64(childrenCPU(b)-before)/1e6/float64(b.N), "cpu-ms/op")
}

func childrenCPU(b *testing.B) (nanoseconds int64) {
	b.Helper()
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage); err != nil {
		b.Fatal(err)
	}
	return usage.Utime.Nano() + usage.Stime.Nano()
}
