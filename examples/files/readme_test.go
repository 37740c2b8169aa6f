package files_test

import (
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

// The only replace stands in for a download of this very checkout.
const outsideGoMod = `module example.com/outside

go 1.26.6

require github.com/planbridge/planbridge v0.0.0

replace github.com/planbridge/planbridge => %q
`

var firstGoBlock = regexp.MustCompile("(?s)```go\r?\n(.*?)```")

func TestReadmeProviderBuildsOutsideTheCheckoutAndRunsFromPath(t *testing.T) {
	t.Parallel()
	root, err := toolchain.Root()
	clitest.Check(t, err)
	sums, err := os.ReadFile(filepath.Join(root, "go.sum"))
	clitest.Check(t, err)

	outside := t.TempDir()
	clitest.Check(t, errors.Join(
		os.WriteFile(filepath.Join(outside, "main.go"), tenLineProvider(t, root), 0o644),
		os.WriteFile(filepath.Join(outside, "go.mod"), fmt.Appendf(nil, outsideGoMod, root), 0o644),
		os.WriteFile(filepath.Join(outside, "go.sum"), sums, 0o644),
	))
	plugin := filepath.Join(outside, "pulumi-resource-files")
	build := exec.Command("go", "build", "-mod=mod", "-ldflags=-w", "-o", plugin)
	build.Dir, build.Env = outside, append(os.Environ(), "GOWORK=off")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	wantStockSDK(t, plugin)

	stack := clitest.New(t)
	stack.Env = []string{"PULUMI_IGNORE_AMBIENT_PLUGINS=false", "PATH=" + outside}
	stack.CopyProgram("program")
	stack.Run("up", "--skip-preview")
	wantFile(t, filepath.Join(stack.Dir, "site", "index.txt"), "Hello, world.\nMade with Pulumi.\n", 0o644)
}

// tenLineProvider is the README's first Go block.
func tenLineProvider(t *testing.T, root string) []byte {
	t.Helper()
	readme, err := os.ReadFile(filepath.Join(root, "README.md"))
	clitest.Check(t, err)
	block := firstGoBlock.FindSubmatch(readme)
	if block == nil {
		t.Fatal("README.md has no Go block")
	}
	return block[1]
}

func wantStockSDK(t *testing.T, executable string) {
	t.Helper()
	info, err := buildinfo.ReadFile(executable)
	clitest.Check(t, err)
	for _, dep := range info.Deps {
		if dep.Path == "github.com/hashicorp/terraform-plugin-sdk/v2" && dep.Replace == nil {
			return
		}
	}
	t.Errorf("the provider does not link the stock SDK:\n%s", info)
}
