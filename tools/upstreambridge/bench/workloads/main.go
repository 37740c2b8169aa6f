// Workloads serves the benchmark's provider that its executable is named after.
package main

import (
	_ "embed"
	"os"
	"strings"

	"github.com/planbridge/planbridge/internal/fixture/workload"
	"github.com/planbridge/planbridge/tools/upstreambridge/bench/bridged"
)

// These files are empty. The benchmark generates them, and builds with an overlay.
var (
	//go:embed bench-schema.json
	benchSchema []byte
	//go:embed bench-metadata.json
	benchMetadata []byte
	//go:embed wide-schema.json
	wideSchema []byte
	//go:embed wide-metadata.json
	wideMetadata []byte
)

func main() {
	if strings.HasSuffix(os.Args[0], "wide") {
		bridged.Main("wide", workload.Wide(), wideSchema, wideMetadata)
	} else {
		bridged.Main("bench", workload.Bench(), benchSchema, benchMetadata)
	}
}
