package bridge_test

import (
	"context"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/examples/files"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// Built as pulumi-resource-files and put on PATH, this is a whole provider.
func ExampleMain() {
	bridge.Main(bridge.Package{Name: "files", Version: "1.0.0", Upstream: sdkv2.New(files.Provider)})
}

func ExampleNew() {
	server := bridge.New(bridge.Package{Name: "files", Version: "1.0.0", Upstream: sdkv2.New(files.Provider)})
	defer server.Close()

	checked, err := server.Check(context.Background(), &pulumirpc.CheckRequest{
		Urn: "urn:pulumi:dev::site::files:index/folder:Folder::docs",
	})
	fmt.Println(checked.GetFailures()[0].GetReason(), err)
	// Output: path: missing required property <nil>
}
