package pin

import (
	"os"
	"path/filepath"
	"strings"
)

// testsFolder is the one folder whose files `terraform init` reads unasked.
const testsFolder = "tests"

// viewOf makes a folder below root from which every relative path leads to the same folder as it does from the project.
// Terraform looks for mirrors, terraform.d/plugins and its plugin cache from where it runs. It cannot run in the project
// itself, where it would read the user's modules and write their lock file.
func viewOf(project, root string) (string, error) {
	if resolved, err := filepath.EvalSymlinks(project); err == nil {
		project = resolved // ".." leaves the real folder
	}
	inView := func(folder string) string {
		return filepath.Join(root, strings.TrimPrefix(folder, filepath.VolumeName(folder)))
	}
	folder := filepath.Join(project, testsFolder)
	if err := os.MkdirAll(inView(folder), 0o700); err != nil {
		return "", err
	}
	for ; ; folder = filepath.Dir(folder) {
		linkFolders(folder, inView(folder))
		if folder == filepath.Dir(folder) {
			return inView(project), nil
		}
	}
}

// linkFolders leaves out what cannot be read or linked. If Terraform needs that, it says so.
func linkFolders(from, into string) {
	entries, _ := os.ReadDir(from)
	for _, entry := range entries {
		path := filepath.Join(from, entry.Name())
		if entry.Type().IsRegular() {
			continue
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			_ = os.Symlink(path, filepath.Join(into, entry.Name())) // the way to the project is there already
		}
	}
}

// outliveView mends the link that Terraform makes to an unpacked mirror or to its plugin cache, which may lead through
// the view.
func outliveView(installed string) error {
	if info, err := os.Lstat(installed); err != nil || info.IsDir() {
		return err
	}
	target, err := filepath.EvalSymlinks(installed)
	if err == nil {
		err = os.Remove(installed)
	}
	if err != nil {
		return err
	}
	return os.Symlink(target, installed)
}
