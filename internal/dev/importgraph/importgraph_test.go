// Package importgraph_test holds the packages to their layers, and providers to a small set of dependencies.
package importgraph_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

const module = "github.com/planbridge/planbridge/"

var (
	pulumiSide = []string{"github.com/pulumi", module + "bridge", module + "internal/pulumi"}
	adapters   = []string{
		"github.com/hashicorp/terraform-plugin-sdk", "github.com/hashicorp/go-plugin",
		module + "prc/sdkv2", module + "prc/protocol", module + "prc/binary",
	}
	protocol = []string{"github.com/hashicorp/terraform-plugin-go"}
	testCode = []string{module + "crosstest", module + "internal/dev", module + "internal/fixture"}
)

// The compiler keeps each internal folder private. These are the rules that it cannot know.
func TestEachPartImportsOnlyWhatItMay(t *testing.T) {
	for pattern, forbidden := range map[string][]string{
		"./normalize":           slices.Concat(pulumiSide, adapters, protocol, testCode),
		"./internal/tf/...":     slices.Concat(pulumiSide, adapters, testCode),
		"./internal/seam":       slices.Concat(pulumiSide, adapters, testCode),
		"./prc":                 adapters,
		"./prc/...":             slices.Concat(pulumiSide, testCode),
		"./internal/pulumi/...": slices.Concat(adapters, protocol, testCode),
		"./bridge/...":          slices.Concat(adapters, protocol, testCode),
	} {
		for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, pattern) {
			fields := strings.Fields(line)
			for _, imported := range fields[1:] {
				if isUnder(imported, forbidden) {
					t.Errorf("%s imports %s", fields[0], imported)
				}
			}
		}
	}
}

func isUnder(pkg string, trees []string) bool {
	return slices.ContainsFunc(trees, func(tree string) bool { return strings.HasPrefix(pkg+"/", tree+"/") })
}

func TestProvidersLinkNothingHeavy(t *testing.T) {
	never := []string{
		"github.com/pulumi/pulumi/pkg",
		"github.com/pulumi/pulumi/sdk/v3/go/auto",
		"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin",
		"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil",
		"github.com/pulumi/pulumi/sdk/v3/go/pulumi",
		"github.com/hashicorp/terraform-exec",
		"github.com/hashicorp/terraform-json",
		"github.com/hashicorp/hc-install",
	}
	const pluginSDK = "github.com/hashicorp/terraform-plugin-sdk"
	for provider, unneeded := range map[string][]string{
		"./examples/files/pulumi-resource-files":           {module + "prc/binary"},
		"./examples/postgresql/pulumi-resource-postgresql": {pluginSDK},
		"./cmd/pulumi-resource-planbridge":                 {pluginSDK},
	} {
		for _, linked := range goList(t, "-deps", provider) {
			if isUnder(linked, slices.Concat(never, testCode, unneeded)) {
				t.Errorf("%s links %s", provider, linked)
			}
		}
	}
}

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	root, err := toolchain.Root()
	if err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Dir, cmd.Stderr = root, &stderr
	out, err := cmd.Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("%s lists nothing: %v\n%s", cmd, err, &stderr)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}
