// Workloads serves the benchmark's provider that its executable is named after.
package main

import (
	"os"
	"strings"

	"github.com/planbridge/planbridge/internal/fixture/workload"
	"github.com/planbridge/planbridge/tools/bench/side"
)

func main() {
	if strings.HasSuffix(os.Args[0], "wide") {
		side.Main("wide", workload.Wide)
	} else {
		side.Main("bench", workload.Bench)
	}
}
