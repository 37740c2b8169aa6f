// Package toolchain finds the programs that the tests and examples run, and
// sets up those that are missing.
//
// A tool comes from the first of these that has it: its environment variable,
// PATH (if that copy is recent enough), and a cache that is filled on first use.
package toolchain

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// A Tool is one program, with the companions that must lie beside it.
type Tool struct {
	name       string   // of the executable
	version    string   // that is set up when PATH has no fit copy
	companions []string // executables in the same folder
	// fit says why a copy found on PATH will not do.
	fit func(path string) error
	// elsewhere lists copies that the system keeps off PATH.
	elsewhere func() []string
	// routes are the ways to set the tool up, best first.
	routes []route
	// advice says how to get the tool by hand.
	advice string
	// unprivileged is set when root runs the tool as another user, who cannot
	// enter root's home.
	unprivileged bool

	once sync.Once
	path string
	err  error
}

// A route is one way to set a tool up.
type route struct {
	needs string // a program that must be on PATH, if any
	how   string // completes "setting up NAME VERSION ..."
	// shortcut marks a download that only saves the time of the next route.
	shortcut bool
	// install leaves the executables in dir/bin.
	install func(dir string) error
}

// Name is the name of the tool's executable.
func (t *Tool) Name() string { return t.name }

// Version is the version that is set up when PATH has no fit copy.
func (t *Tool) Version() string { return t.version }

// Variable is the environment variable that names an executable to use instead.
func (t *Tool) Variable() string {
	return "PLANBRIDGE_" + strings.ToUpper(strings.ReplaceAll(t.name, "-", "_"))
}

// Path returns the tool's executable, setting it up first if need be. Any
// number of goroutines and processes may ask at once.
func (t *Tool) Path() (string, error) {
	t.once.Do(func() { t.path, t.err = t.resolve() })
	return t.path, t.err
}

func (t *Tool) resolve() (string, error) {
	if chosen := os.Getenv(t.Variable()); chosen != "" {
		path, err := t.complete(chosen)
		if err != nil {
			return "", fmt.Errorf("%s: %w", t.Variable(), err)
		}
		return path, nil
	}
	path, unfit := t.installed(t.name)
	if unfit == nil {
		return path, nil
	}
	if t.elsewhere != nil {
		for _, candidate := range t.elsewhere() {
			if path, err := t.installed(candidate); err == nil {
				return path, nil
			}
		}
	}
	path, err := t.cached(unfit)
	if err != nil {
		return "", fmt.Errorf("cannot set up %s %s: %w\n%s, or set %s to its path",
			t.name, t.version, err, t.advice, t.Variable())
	}
	return path, nil
}

func (t *Tool) installed(candidate string) (string, error) {
	path, err := t.complete(candidate)
	if err != nil || t.fit == nil {
		return path, err
	}
	return path, t.fit(path)
}

// complete finds an executable, and checks that its companions lie beside it.
func (t *Tool) complete(candidate string) (string, error) {
	path, err := exec.LookPath(candidate)
	if err != nil {
		return "", err
	}
	if path, err = filepath.Abs(path); err != nil || len(t.companions) == 0 {
		return path, err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return "", err
	}
	for _, companion := range t.companions {
		if _, err := exec.LookPath(filepath.Join(filepath.Dir(path), companion)); err != nil {
			return "", fmt.Errorf("%s has no %s beside it", path, companion)
		}
	}
	return path, nil
}

func (t *Tool) cached(unfit error) (string, error) {
	cache, err := cacheDir(t.unprivileged)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, t.name+"-"+t.version)
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()

	// A conda prefix cannot be moved into place, so a mark says that it is whole.
	executable, ready := filepath.Join(dir, "bin", t.name), filepath.Join(dir, "ready")
	if _, err := os.Stat(ready); err == nil {
		if path, err := t.complete(executable); err == nil {
			return path, nil
		}
	}
	if err := t.install(dir, unfit); err != nil {
		return "", err
	}
	path, err := t.complete(executable)
	if err != nil {
		return "", err
	}
	return path, os.WriteFile(ready, nil, 0o644)
}

// install takes the first route that is open. Only a shortcut's failure leads on
// to the next: any other would hide its cause and reach for other hosts.
func (t *Tool) install(dir string, because error) error {
	for _, r := range t.routes {
		if !r.isOpen() {
			continue
		}
		fmt.Fprintf(os.Stderr, "planbridge: setting up %s %s %s\n  into %s\n  because: %v\n", t.name, t.version, r.how, dir, because)
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
		because = t.reportingProgress(func() error { return r.install(dir) })
		if because == nil || !r.shortcut {
			break
		}
	}
	return because
}

func (r route) isOpen() bool {
	_, err := exec.LookPath(r.needs)
	return (r.needs == "" || err == nil) && (!r.shortcut || downloadsAreOn())
}

func (t *Tool) reportingProgress(work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	start, tick := time.Now(), time.Tick(30*time.Second)
	for {
		select {
		case err := <-done:
			return err
		case <-tick:
			fmt.Fprintf(os.Stderr, "planbridge: still setting up %s (%s)\n", t.name, time.Since(start).Round(time.Second))
		}
	}
}

func cacheDir(unprivileged bool) (string, error) {
	base, err := os.UserCacheDir()
	if unprivileged && os.Geteuid() == 0 {
		base, err = "/var/cache", nil
	}
	if err != nil {
		return "", err
	}
	dir := filepath.Join(base, "planbridge")
	return dir, os.MkdirAll(dir, 0o755)
}

// folderFor makes the cache's folder of one kind for a path.
func folderFor(kind, path string) (string, error) {
	cache, err := cacheDir(false)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, kind, fmt.Sprintf("%.8x", sha256.Sum256([]byte(path))))
	return dir, os.MkdirAll(dir, 0o755)
}

// AddToPath sets the tools up and puts them, and nothing else, at the front of
// this process's PATH. Call it from TestMain.
func AddToPath(tools ...*Tool) error {
	for _, t := range tools {
		dir, err := t.links()
		if err != nil {
			return err
		}
		if err := os.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH")); err != nil {
			return err
		}
	}
	return nil
}

// links returns a folder of links to the tool and its companions. The tool's
// own folder could hold other programs, which would hide better copies.
func (t *Tool) links() (string, error) {
	path, err := t.Path()
	if err != nil {
		return "", err
	}
	dir, err := folderFor("links", path)
	if err != nil {
		return "", err
	}
	targets := map[string]string{t.name: path}
	for _, companion := range t.companions {
		targets[companion] = filepath.Join(filepath.Dir(path), companion)
	}
	for name, target := range targets {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
	return dir, nil
}
