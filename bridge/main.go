package bridge

import "os"

// Main runs the provider's executable, and exits when it is done. Started by Pulumi, it serves the
// engine. Run by hand, it has the commands that --help lists.
func Main(pkg Package) {
	os.Exit(runCommandLine(pkg, os.Args[1:], os.Stdout, os.Stderr))
}
