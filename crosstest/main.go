package crosstest

import (
	"os"

	"github.com/planbridge/planbridge/crosstest/internal/standin"
)

// Main is the crosstest command, which makes a cross-test of any command that uses Terraform. It does not return.
func Main() {
	os.Exit(standin.Command{Streams: standin.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}}.Main(os.Args))
}
