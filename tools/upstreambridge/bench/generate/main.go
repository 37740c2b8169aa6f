//go:build bench

// Generate writes the files that a bridged provider embeds: "generate NAME FOLDER" writes
// NAME-schema.json and NAME-metadata.json. It reads no upstream docs.
//
// The build tag spares other builds its dependencies, which take minutes to compile.
package main

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfgen"
	"github.com/pulumi/pulumi-terraform-bridge/v3/unstable/metadata"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag/colors"
	"github.com/terraform-provider-openstack/terraform-provider-openstack/v3/openstack"

	"github.com/planbridge/planbridge/internal/fixture/workload"
	"github.com/planbridge/planbridge/tools/upstreambridge/bench/bridged"
)

func main() {
	workload.Providers["openstack"] = openstack.Provider
	if len(os.Args) != 3 || workload.Providers[os.Args[1]] == nil {
		log.Fatal("usage: generate bench|wide|openstack FOLDER")
	}
	if err := generate(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func generate(name, folder string) error {
	info := bridged.Info(name, workload.Providers[name](), nil)
	result, err := tfgen.GenerateSchemaWithOptions(tfgen.GenerateSchemaOptions{
		ProviderInfo:    info,
		DiagnosticsSink: diag.DefaultSink(io.Discard, io.Discard, diag.FormatOptions{Color: colors.Never}),
		XInMemoryDocs:   true,
	})
	if err != nil {
		return err
	}
	result.PackageSpec.Version = info.Version
	schema, err := json.Marshal(result.PackageSpec)
	if err != nil {
		return err
	}
	trimmed := (*metadata.Data)(tfbridge.ExtractRuntimeMetadata(info.MetadataInfo).Data).Marshal()
	return errors.Join(
		os.WriteFile(filepath.Join(folder, name+"-schema.json"), schema, 0o644),
		os.WriteFile(filepath.Join(folder, name+"-metadata.json"), trimmed, 0o644),
	)
}
