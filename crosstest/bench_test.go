package crosstest_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/planbridge/planbridge/crosstest"
)

// BenchmarkBatching compares one case for each Run with many. A case creates, updates and destroys.
func BenchmarkBatching(b *testing.B) {
	const alone, together = 5, 200
	pkg := box("1.0.0", nil)
	cases := make([]crosstest.Case, together)
	for i := range cases {
		cases[i] = crosstest.Case{Package: pkg, Resource: "x_box", Steps: []crosstest.Step{
			{HCL: fmt.Sprintf("size = %d\nrule {}", i)}, {HCL: "size = -1"},
		}}
	}
	var single, batched time.Duration
	for b.Loop() {
		start := time.Now()
		for _, c := range cases[:alone] {
			crosstest.Run(b, c)
		}
		single += time.Since(start)
		start = time.Now()
		crosstest.Run(b, cases...)
		batched += time.Since(start)
	}
	slow, fast := float64(alone*b.N)/single.Seconds(), float64(together*b.N)/batched.Seconds()
	b.ReportMetric(slow, "alone-cases/s")
	b.ReportMetric(fast, "batched-cases/s")
	b.ReportMetric(fast/slow, "times")
}
