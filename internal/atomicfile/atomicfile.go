// Package atomicfile writes a file so that a reader, a full disk or a power cut finds the old content or
// the new, and never a part.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write is os.WriteFile in one step. As there, a file that exists keeps its mode, a symbolic link is
// followed, and mode is for a new file, less the umask.
func Write(path string, content []byte, mode fs.FileMode) error {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return os.WriteFile(path, content, mode) // a pipe or /dev/stdout must stay what it is
	}
	if err := replace(target(path), content, mode, old); err != nil {
		return &fs.PathError{Op: "write", Path: path, Err: cause(err)}
	}
	return nil
}

// target returns where a chain of links ends, also if nothing is there yet. Stat has refused a loop.
func target(path string) string {
	for {
		next, err := os.Readlink(path)
		if err != nil {
			return path
		}
		if folder, _ := filepath.Split(path); !filepath.IsAbs(next) {
			next = folder + next // Join would resolve ".." without regard to linked folders
		}
		path = next
	}
}

func replace(path string, content []byte, mode fs.FileMode, old fs.FileInfo) error {
	folder, _ := filepath.Split(path)
	draft, err := os.OpenFile(folder+".draft-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if old != nil {
		_ = draft.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	if _, err = draft.Write(content); err == nil {
		err = draft.Sync()
	}
	if err := cmp.Or(err, draft.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return err
	}
	if entries, err := os.Open(folder + "."); err == nil {
		_ = entries.Sync() // Windows cannot, and the file is whole either way
		entries.Close()
	}
	return nil
}

// cause drops the draft's name, which means nothing to the user.
func cause(err error) error { return cmp.Or(errors.Unwrap(err), err) }
