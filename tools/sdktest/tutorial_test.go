package sdktest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/manual"
)

// The tutorial is followed in an empty folder outside the checkout.
func TestTheTutorialMakesAProviderFitForTheRegistry(t *testing.T) {
	t.Parallel()
	blocks, err := manual.Blocks(string(read(t, "../../docs/tutorial.md")))
	clitest.Check(t, err)
	stack := clitest.New(t)
	stack.Env = []string{"NODE_HOST=" + nodeHostFolder(t)}
	const newReader = "unset PULUMI_STACK PULUMI_BACKEND_URL PULUMI_CONFIG_PASSPHRASE PULUMI_IGNORE_AMBIENT_PLUGINS; PATH=$PATH:$NODE_HOST\n"
	output := manual.Run(t, stack, newReader+manual.Script(blocks...))
	t.Log(output)
	manual.WantShown(t, output, "openstack:networking:NetworkV2 lan create")

	dir := filepath.Join(stack.Dir, "pulumi-openstack")
	_, err = os.Stat(filepath.Join(dir, "docs", "_index.md"))
	clitest.Check(t, err)
	programs := wantDocsFitForTheRegistry(t, filepath.Join(dir, "dist", "pulumi-resource-openstack"), output)
	for _, block := range blocks {
		if block.Language == "typescript" {
			programs = append(programs, block.Text)
		}
	}
	checkTypes(t, filepath.Join(dir, "sdk", "nodejs"), programs)
}
