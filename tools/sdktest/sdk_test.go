package sdktest

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	gogen "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

func run(t testing.TB, dir, name string, args ...string) []byte {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = dir
	return output(t, cmd)
}

func output(t testing.TB, cmd *exec.Cmd) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return out
}

// bind fails on the binder's warnings too, but for that of names such as sslMode and sslmode, which
// SDKs do tell apart and which the peer's users have in their programs.
func bind(t testing.TB, schemaJSON []byte) *schema.Package {
	t.Helper()
	var spec schema.PackageSpec
	clitest.Check(t, json.Unmarshal(schemaJSON, &spec))
	pkg, diagnostics, err := schema.BindSpec(spec, schema.NewNullLoader(), schema.ValidationOptions{})
	for _, diagnostic := range diagnostics {
		if !strings.Contains(diagnostic.Summary, "both reduce to") {
			t.Error(diagnostic)
		}
	}
	clitest.Check(t, err)
	if t.Failed() {
		t.FailNow()
	}
	return pkg
}

func petProvider(t *testing.T) string {
	return clitest.Build(t, "../../internal/pulumi/pkgschema/testdata/pulumi-resource-pet")
}

func writeFiles(t *testing.T, dir string, files map[string][]byte) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		clitest.Check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		clitest.Check(t, os.WriteFile(path, content, 0o644))
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	clitest.Check(t, err)
	return content
}

type outputs map[string]struct {
	Value  any
	Secret bool
}

// deploy runs a typed program on a new stack, and checks the outputs that it prints.
func deploy(t *testing.T, name string, args ...string) {
	t.Helper()
	s := clitest.New(t)
	s.Install("pet", "1.0.0", petProvider(t))
	s.WriteProgram("")
	var got outputs
	clitest.Check(t, json.Unmarshal(output(t, s.Command(name, args...)), &got))
	want := outputs{
		"summary": {Value: "ada smiling"}, "tags": {Value: map[string]any{"snake_key": "calm pug"}},
		"collar": {Value: 12.0}, "toy": {Value: 3.0}, "chip": {Value: "chip-4711", Secret: true},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestATypedGoProgramRuns(t *testing.T) {
	t.Parallel()
	sdk, err := gogen.GeneratePackage("planbridge", bind(t, run(t, "", petProvider(t), "schema")), nil)
	clitest.Check(t, err)
	root, err := filepath.Abs("..")
	clitest.Check(t, err)
	// This module's requirements serve the program too, and are in the build cache already.
	module := regexp.MustCompile(`(?m)^module .*`).ReplaceAll(read(t, "go.mod"), []byte("module example.com/typed"))
	dir := t.TempDir()
	writeFiles(t, filepath.Join(dir, "sdk"), sdk)
	writeFiles(t, dir, map[string][]byte{"go.mod": module, "go.sum": read(t, "go.sum"), "main.go": read(t, "testdata/go/main.go")})
	run(t, dir, "go", "mod", "edit", "-replace", "github.com/planbridge/planbridge="+root)
	run(t, dir, "go", "build", "-ldflags=-s -w", "-o", "program")
	deploy(t, filepath.Join(dir, "program"))
}

func TestATypedTypeScriptProgramRuns(t *testing.T) {
	t.Parallel()
	pkg := bind(t, run(t, "", petProvider(t), "schema"))
	sdk, err := nodejs.GeneratePackage("planbridge", pkg, nil, nil, false, nil)
	clitest.Check(t, err)
	modules, err := filepath.Abs("testdata/typescript/node_modules")
	clitest.Check(t, err)
	node := clitest.Tool(t, toolchain.Node)
	install := exec.CommandContext(t.Context(), filepath.Join(filepath.Dir(node), "npm"),
		"install", "--no-save", "--prefer-offline", "--no-audit", "--no-fund", "--no-update-notifier", "--ignore-scripts")
	install.Dir = filepath.Dir(modules)
	install.Env = append(install.Environ(), "PATH="+filepath.Dir(node)+string(os.PathListSeparator)+os.Getenv("PATH"))
	output(t, install)

	dir := t.TempDir()
	writeFiles(t, filepath.Join(dir, "sdk"), sdk)
	writeFiles(t, dir, map[string][]byte{"main.ts": read(t, "testdata/typescript/main.ts")})
	clitest.Check(t, os.Symlink(modules, filepath.Join(dir, "node_modules")))
	run(t, dir, node, "node_modules/typescript/bin/tsc", "--strict", "--skipLibCheck",
		"--target", "es2020", "--lib", "es2020", "--module", "commonjs", "--types", "node", "main.ts")
	deploy(t, node, filepath.Join(dir, "main.js"))
}
