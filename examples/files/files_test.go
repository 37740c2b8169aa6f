package files_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/planbridge/planbridge/examples/files"
	"github.com/planbridge/planbridge/internal/dev/clitest"
)

func TestProviderIsValidForTheSDK(t *testing.T) {
	if err := files.Provider().InternalValidate(); err != nil {
		t.Fatal(err)
	}
}

func TestEachStepShowsOnDisk(t *testing.T) {
	t.Parallel()
	stack := clitest.New(t)
	stack.Install("files", "1.0.0", clitest.Build(t, "./pulumi-resource-files"))
	stack.CopyProgram("program")
	stack.KeepSecret("open-sesame")
	site := filepath.Join(stack.Dir, "site")
	page, token := filepath.Join(site, "index.txt"), filepath.Join(site, "token")
	const hello, goodbye = "Hello, world.\nMade with Pulumi.\n", "Goodbye, world.\nMade with Pulumi.\n"
	creates := map[string]string{"site": "create", "page": "create", "token": "create"}

	t.Log("a preview changes nothing")
	stack.WantChanges(stack.Run("preview", "--diff"), creates)
	wantGone(t, site)

	t.Log("up creates")
	stack.WantChanges(stack.Run("up", "--skip-preview"), creates)
	wantFile(t, page, hello, 0o644)
	wantFile(t, token, "open-sesame", 0o600)

	t.Log("a change updates in place")
	stack.WantChanges(stack.Run("up", "--skip-preview", "--config", "greeting=Goodbye"), map[string]string{"page": "update"})
	wantFile(t, page, goodbye, 0o644)
	if size := stack.State().Outputs["pageSize"]; size != float64(len(goodbye)) {
		t.Errorf("pageSize is %v, want %d", size, len(goodbye))
	}

	t.Log("refresh finds an edit and a deletion")
	clitest.Check(t, errors.Join(os.WriteFile(page, []byte("edited"), 0o644), os.Remove(token)))
	stack.WantChanges(stack.Run("refresh", "--skip-preview", "--diff"), map[string]string{"page": "update", "token": "delete"})
	if content := stack.State().Resources["page"].Outputs["content"]; content != "edited" {
		t.Errorf("the refreshed content is %q", content)
	}

	t.Log("up undoes the drift")
	stack.WantChanges(stack.Run("up", "--skip-preview"), map[string]string{"page": "update", "token": "create"})
	wantFile(t, page, goodbye, 0o644)
	wantFile(t, token, "open-sesame", 0o600)

	t.Log("a replacement that keeps its name leaves the file in place")
	stack.WantChanges(stack.Run("up", "--skip-preview", "--config", "pageMode=0640"), map[string]string{"page": clitest.DeleteFirst})
	wantFile(t, page, goodbye, 0o640)

	t.Log("import adopts a secret file")
	key := filepath.Join(stack.Dir, "key") // outside the site, which an import would not depend on
	clitest.Check(t, os.WriteFile(key, []byte("swordfish"), 0o600))
	stack.KeepSecret("swordfish")
	imported := stack.Run("import", "files:index/secret:Secret", "key", "key", "--skip-preview", "--protect=false", "--generate-code=false")
	stack.WantChanges(imported, map[string]string{"key": "import"})
	if size := stack.State().Resources["key"].Outputs["size"]; size != float64(len("swordfish")) {
		t.Errorf("the imported size is %v", size)
	}

	t.Log("destroy removes everything")
	stack.Run("destroy", "--skip-preview")
	wantGone(t, site)
	wantGone(t, key)
}

func wantFile(t *testing.T, path, content string, mode fs.FileMode) {
	t.Helper()
	got, err := os.ReadFile(path)
	clitest.Check(t, err)
	info, err := os.Stat(path)
	clitest.Check(t, err)
	if string(got) != content || info.Mode() != mode {
		t.Fatalf("%s holds %q with mode %v, want %q with %v", path, got, info.Mode(), content, mode)
	}
}

func wantGone(t *testing.T, path string) {
	t.Helper()
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("%s should not exist, but stat returns %v", path, err)
	}
}
