//go:build unix

package atomicfile_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/planbridge/planbridge/internal/atomicfile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFile(t *testing.T, path, content string, mode fs.FileMode) {
	t.Helper()
	info, err := os.Lstat(path)
	must(t, err)
	if got, _ := os.ReadFile(path); string(got) != content || info.Mode() != mode {
		t.Errorf("%s has %q and mode %v, want %q and %v", path, got, info.Mode(), content, mode)
	}
}

func TestAnOpenReaderKeepsTheOldContentAndTheFileItsMode(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, atomicfile.Write("file", []byte("old"), 0o600))
	wantFile(t, "file", "old", 0o600)
	must(t, os.Chmod("file", 0o664))
	reader, err := os.Open("file")
	must(t, err)
	defer reader.Close()

	must(t, atomicfile.Write("file", []byte("new"), 0o600))
	wantFile(t, "file", "new", 0o664)
	if got, _ := io.ReadAll(reader); string(got) != "old" {
		t.Errorf("the reader got %q", got)
	}
}

func TestLinksAreFollowedAlsoToAFileThatIsNotThere(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, errors.Join(os.MkdirAll("a/b", 0o700), os.Symlink("a/b", "folder"),
		os.Symlink("../file", "a/b/link"), os.Symlink("folder/link", "first")))
	for _, content := range []string{"old", "new"} {
		must(t, atomicfile.Write("first", []byte(content), 0o600))
		wantFile(t, "a/file", content, 0o600)
	}
}

func TestAFailedWriteLeavesTheOldFileAndNoDraft(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, atomicfile.Write(path, []byte("old"), 0o600))
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}))
	err := atomicfile.Write(path, make([]byte, 2<<20), 0o600)
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))

	if !errors.Is(err, syscall.EFBIG) || !strings.Contains(err.Error(), path) {
		t.Errorf("the error is %v", err)
	}
	wantFile(t, path, "old", 0o600)
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
		t.Errorf("the folder has %v", files)
	}
}
