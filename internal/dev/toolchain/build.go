package toolchain

import (
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

var builds sync.Map // of func() (string, error), by package

// Build builds a main package, once for each process, and returns the
// executable. The package is an import path, or is relative to the folder that
// the process started in. A relative one may be in another module.
func Build(pkg string) (string, error) {
	once, _ := builds.LoadOrStore(pkg, sync.OnceValues(func() (string, error) { return build(pkg) }))
	return once.(func() (string, error))()
}

// build keeps the executable in the cache, where go build leaves it alone while
// it is up to date: linking is most of the cost.
func build(pkg string) (string, error) {
	from := startDir
	if strings.HasPrefix(pkg, ".") {
		from, pkg = filepath.Join(startDir, pkg), "."
	}
	source, err := run(from, nil, "go", "list", "-f", "{{.Dir}}", pkg)
	if err != nil {
		return "", err
	}
	dir, err := folderFor("builds", source)
	if err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	executable := filepath.Join(dir, filepath.Base(strings.TrimSpace(source)))
	_, err = run(from, nil, "go", "build", "-ldflags=-w", "-o", executable, pkg)
	return executable, err
}
