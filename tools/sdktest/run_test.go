package sdktest

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/planbridge/planbridge/internal/dev/clitest"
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
// SDKs do tell apart and which pulumi-terraform-bridge's users have in their programs.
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
