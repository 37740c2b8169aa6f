package crosstest_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest"
	"github.com/planbridge/planbridge/examples/files"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

var pkg = &bridge.Package{Name: "files", Version: "1.1.0", Upstream: sdkv2.New(files.Provider)}

func TestFileMatchesTerraform(t *testing.T) {
	// Each side gets a folder of its own, as var.root.
	folder := func() map[string]string { return map[string]string{"root": t.TempDir()} }
	writeNote := func(text string) func(map[string]string) {
		return func(vars map[string]string) {
			if err := os.WriteFile(filepath.Join(vars["root"], "note"), []byte(text), 0o600); err != nil {
				t.Error(err)
			}
		}
	}
	crosstest.Run(t, crosstest.Case{
		Name: "a life", Package: pkg, Resource: "files_file", Provider: "root = var.root", Backend: folder,
		Steps: []crosstest.Step{
			{HCL: `path = "note"
			       content = unknown("hello")`},
			{Before: writeNote("edited"), Refresh: true},
			{HCL: `path = "memo"
			       content = "hello"`, Pulumi: `properties: {path: memo, content: hello}`},
		},
	}, crosstest.Case{
		Name: "an import", Package: pkg, Resource: "files_secret", Provider: "root = var.root", Backend: folder,
		Secrets: []string{"open-sesame"},
		Steps: []crosstest.Step{
			{Before: writeNote("open-sesame"), Import: "note", HCL: "path = \"note\"\n content = \"open-sesame\""},
			{Fails: "not inside the root", HCL: "path = \"../note\"\n content = \"open-sesame\""},
		},
	})
}

// Before a release, run this with CROSSTEST_RECORD=1 and commit the new file.
func TestUpgradeReplacesNothing(t *testing.T) {
	recordings, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir()) // the provider's default root
	crosstest.RunUpgrade(t, crosstest.Upgrade{
		Package: pkg, Resource: "files_file", Recordings: recordings,
		HCL: `path = "note"
		      content = "hello"`,
	})
}
