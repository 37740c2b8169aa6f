// Package importgraph_test holds the packages to their layers, and providers to a small set of dependencies.
package importgraph_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/toolchain"
)

const module = "github.com/planbridge/planbridge/"

// Dependencies that only some layers may know of. Any other is open to all.
const (
	pulumi    = "github.com/pulumi/pulumi"
	pluginSDK = "github.com/hashicorp/terraform-plugin-sdk"
	protocol  = "github.com/hashicorp/terraform-plugin-go"
	goPlugin  = "github.com/hashicorp/go-plugin"
)

// layerOf assigns each package, and those beneath it, to a layer. The longest match wins.
var layerOf = map[string]string{
	"internal/tfschema":        "schema",
	"internal/tfvalue":         "values",
	"normalize":                "rules",
	"internal/seam":            "seam",
	"prc":                      "lifecycle",
	"internal/tf":              "lifecycle",
	"prc/sdkv2":                "adapter",
	"prc/binary":               "adapter",
	"prc/protocol":             "adapter",
	"internal/adapter":         "adapter",
	"bridge/override":          "overrides",
	"internal/sdkprivate":      "helper",
	"internal/shape/shapetest": "fixture",
	"internal/realrun":         "program",
	"internal/casegen":         "fixture",
	"internal/suggest":         "helper",
	"internal/atomicfile":      "helper",
	"internal":                 "translation",
	"bridge":                   "bridge",
	"crosstest":                "crosstest",
	"internal/cross":           "crosstest",
	"internal/toolchain":       "development",
	"internal/pulumicli":       "development",
	"internal/clitest":         "development",
	"internal/pgserver":        "development",
	"internal/tour":            "development",
	"internal/workload":        "fixture",
	"internal/depot":           "program",
	"internal/faults":          "program",
	"internal/takeover":        "program",
	"examples":                 "program",
	"cmd":                      "program",

	pulumi:    pulumi,
	pluginSDK: pluginSDK,
	protocol:  protocol,
	goPlugin:  goPlugin,
}

var terraformModel = []string{"schema", "values", "rules", "helper"}

// mayImport lists what a layer may import besides itself.
var mayImport = map[string][]string{
	"helper":      {"schema"},
	"schema":      nil,
	"values":      {"schema"},
	"rules":       {"schema", "values"},
	"seam":        {"schema", "values", protocol},
	"overrides":   {"rules"},
	"lifecycle":   append([]string{"seam", protocol}, terraformModel...),
	"adapter":     append([]string{"seam", "lifecycle", protocol, pluginSDK, goPlugin}, terraformModel...),
	"translation": append([]string{"seam", "lifecycle", "overrides", pulumi}, terraformModel...),
	"bridge":      append([]string{"seam", "lifecycle", "overrides", "translation", pulumi}, terraformModel...),
	"crosstest": append([]string{
		"fixture", "seam", "lifecycle", "adapter", "overrides", "translation", "bridge", "development",
		pulumi, protocol, pluginSDK, goPlugin,
	}, terraformModel...),
	"development": {pulumi},
}

func layer(pkg string) string {
	for pkg = strings.TrimPrefix(pkg, module); ; pkg = pkg[:strings.LastIndex(pkg, "/")] {
		if name, ok := layerOf[pkg]; ok || !strings.Contains(pkg, "/") {
			return name
		}
	}
}

func TestEachLayerImportsOnlyWhatItMay(t *testing.T) {
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...") {
		fields := strings.Fields(line)
		pkg, from := fields[0], layer(fields[0])
		if from == "program" || from == "fixture" {
			continue
		}
		if from == "" {
			t.Errorf("%s is in no layer: add it to layerOf", pkg)
		}
		for _, imported := range fields[1:] {
			if to := layer(imported); to != "" && to != from && !slices.Contains(mayImport[from], to) {
				t.Errorf("%s (%s) imports %s (%s)", pkg, from, imported, to)
			}
		}
	}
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
		module + "crosstest",
		module + "internal/toolchain",
	}
	for provider, unneeded := range map[string][]string{
		"./examples/files/pulumi-resource-files":           {module + "prc/binary"},
		"./examples/postgresql/pulumi-resource-postgresql": {pluginSDK},
		"./cmd/pulumi-resource-planbridge":                 {pluginSDK},
	} {
		for _, linked := range goList(t, "-deps", provider) {
			for _, tree := range slices.Concat(never, unneeded) {
				if strings.HasPrefix(linked+"/", tree+"/") {
					t.Errorf("%s links %s", provider, linked)
				}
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
