package bridge

import (
	"fmt"
	"os"

	"github.com/planbridge/planbridge/internal/serve"
)

// Main runs the provider's executable, and exits when it is done.
func Main(pkg Package) {
	if err := serve.Plugin(New(pkg)); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}
