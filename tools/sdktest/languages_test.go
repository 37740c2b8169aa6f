package sdktest

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	gogen "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

// goSDKs is the import path of the folder in which goBuild has Go see an SDK.
const goSDKs = "github.com/planbridge/planbridge/tools/sdktest/generated"

func goSDK(t *testing.T, schemaJSON []byte) map[string][]byte {
	t.Helper()
	sdk, err := gogen.GeneratePackage("planbridge", bind(t, schemaJSON), nil)
	clitest.Check(t, err)
	return sdk
}

func typeScriptSDK(t *testing.T, schemaJSON []byte) map[string][]byte {
	t.Helper()
	sdk, err := nodejs.GeneratePackage("planbridge", bind(t, schemaJSON), nil, nil, false, nil)
	clitest.Check(t, err)
	return sdk
}

func pythonSDK(t *testing.T, schemaJSON []byte) map[string][]byte {
	t.Helper()
	sdk, err := python.GeneratePackage("planbridge", bind(t, schemaJSON), nil, nil)
	clitest.Check(t, err)
	return sdk
}

// goBuild lays the files over the folder "generated" of this module. So they have its requirements, and a path that is
// the same in every run, which the build cache needs.
func goBuild(t *testing.T, files map[string][]byte, args ...string) {
	t.Helper()
	dir := t.TempDir()
	writeFiles(t, dir, files)
	overlay := map[string]string{}
	for name := range files {
		overlay[filepath.Join("generated", name)] = filepath.Join(dir, name)
	}
	text, err := json.Marshal(map[string]map[string]string{"Replace": overlay})
	clitest.Check(t, err)
	writeFiles(t, dir, map[string][]byte{"overlay.json": text})
	run(t, "", "go", append([]string{"build", "-overlay", filepath.Join(dir, "overlay.json")}, args...)...)
}

var nodeModules = sync.OnceValues(func() (string, error) {
	node, err := toolchain.Node.Path()
	if err != nil {
		return "", err
	}
	install := exec.Command(filepath.Join(filepath.Dir(node), "npm"),
		"install", "--no-save", "--prefer-offline", "--no-audit", "--no-fund", "--no-update-notifier", "--ignore-scripts")
	install.Dir = "testdata/typescript"
	install.Env = append(install.Environ(), "PATH="+filepath.Dir(node)+string(os.PathListSeparator)+os.Getenv("PATH"))
	if out, err := install.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%s: %w\n%s", install, err, out)
	}
	return filepath.Abs("testdata/typescript/node_modules")
})

// compileTypeScript compiles a program of testdata with the SDK in "sdk" beside it, and returns its JavaScript file.
func compileTypeScript(t *testing.T, schemaJSON []byte, program string) string {
	t.Helper()
	dir := t.TempDir()
	writeFiles(t, filepath.Join(dir, "sdk"), typeScriptSDK(t, schemaJSON))
	writeFiles(t, dir, map[string][]byte{"main.ts": read(t, "testdata/typescript/"+program)})
	modules, err := nodeModules()
	clitest.Check(t, err)
	clitest.Check(t, os.Symlink(modules, filepath.Join(dir, "node_modules")))
	run(t, dir, clitest.Tool(t, toolchain.Node), "node_modules/typescript/bin/tsc", "--strict", "--skipLibCheck",
		"--target", "es2020", "--lib", "es2020", "--module", "commonjs", "--types", "node", "main.ts")
	return filepath.Join(dir, "main.js")
}

// pythonEnv returns the variables under which Python finds the SDK of the package pet, and Pulumi's library.
func pythonEnv(t *testing.T, schemaJSON []byte) []string {
	t.Helper()
	sdk := pythonSDK(t, schemaJSON)
	// An SDK reads its version from what pip leaves.
	sdk["pulumi_pet-1.0.0.dist-info/METADATA"] = []byte("Metadata-Version: 2.1\nName: pulumi_pet\nVersion: 1.0.0\n")
	dir := t.TempDir()
	writeFiles(t, dir, sdk)
	module := strings.TrimSpace(string(run(t, "", "go", "list", "-m", "-f", "{{.Dir}}", "github.com/pulumi/pulumi/sdk/v3")))
	return []string{
		"PYTHONPATH=" + dir + string(os.PathListSeparator) + filepath.Join(module, "python", "lib"),
		"PYTHONDONTWRITEBYTECODE=1", // into Go's module cache
	}
}
