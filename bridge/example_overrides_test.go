package bridge_test

import (
	"context"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/examples/files"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// Overrides are plain data, and one error lists every mistake in them.
func ExamplePackage_overrides() {
	server := bridge.New(bridge.Package{
		Name: "files", Version: "1.0.0", Upstream: sdkv2.New(files.Provider),
		About: bridge.About{Description: "Manages files on this machine."},
		Resources: map[string]override.Resource{
			"files_file": {Fields: map[string]override.Field{
				"path":     {AutoName: &override.AutoName{MaxLength: 255}},
				"contents": {File: override.AssetText, Secret: override.Yes},
			}},
			"files_foldr": {Omit: true},
		},
	})
	defer server.Close()
	_, err := server.GetSchema(context.Background(), &pulumirpc.GetSchemaRequest{})
	fmt.Println(err)
	// Output:
	// rpc error: code = Unknown desc = package files: the overrides of the package files have mistakes:
	//   Resources["files_file"].Fields["contents"]: there is no such attribute; did you mean "content"?
	//   Resources["files_foldr"]: the provider has no such resource; did you mean "files_folder"?
}
