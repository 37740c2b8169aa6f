// Command pulumi-resource-files is the files provider as a Pulumi plugin.
package main

import (
	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/examples/files"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

func main() {
	bridge.Main(bridge.Package{Name: "files", Version: "1.0.0", Upstream: sdkv2.New(files.Provider)})
}
