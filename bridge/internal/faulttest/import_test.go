package faulttest_test

import (
	"errors"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/fixture/faultycloud"
)

func TestImportKeepsAValueThatTheEnvironmentWouldReplace(t *testing.T) {
	pkg := faultycloud.Package()
	pkg.Resources["depot_crate"] = override.Resource{Fields: map[string]override.Field{"zone": {Env: []string{"DEPOT_ZONE"}}}}
	t.Setenv("DEPOT_ZONE", "south")
	server, cloud := serve(t, pkg)
	for zone, want := range map[string]string{"north": "north", "south": ""} { // north is the provider's default
		cloud.Put(faultycloud.Crate{ID: "c1", Slot: "r0", Zone: zone})
		read, readErr := server.Read(t.Context(), &pulumirpc.ReadRequest{Urn: urn(0), Id: "c1"})
		checked, checkErr := server.Check(t.Context(), &pulumirpc.CheckRequest{Urn: urn(0), Olds: read.GetInputs(), News: read.GetInputs()})
		diff, diffErr := server.Diff(t.Context(), &pulumirpc.DiffRequest{
			Urn: urn(0), Id: "c1", Olds: read.GetProperties(), OldInputs: read.GetInputs(), News: checked.GetInputs(),
		})
		if err := errors.Join(readErr, checkErr, diffErr); err != nil {
			t.Fatal(err)
		}
		if read.GetInputs().GetFields()["zone"].GetStringValue() != want || diff.GetChanges() != pulumirpc.DiffResponse_DIFF_NONE {
			t.Errorf("a crate in the %s has the inputs %v, and then the diff %v", zone, read.GetInputs(), diff)
		}
	}
}
