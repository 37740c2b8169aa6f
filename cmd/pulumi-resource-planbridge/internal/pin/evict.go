package pin

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	// A provider is removed when no run has used it for this long.
	life = 30 * 24 * time.Hour
	// A draft of this age was left by a run that was killed.
	draftLife = 24 * time.Hour

	// These files lie beside a provider's folder. Each run that uses the provider shares the lock on the first.
	useSuffix    = ".use.lock"
	repairSuffix = ".lock"
)

// hold marks a folder of the store as used, and keeps evict from it until release is called or the process ends.
// Where files cannot be locked, the mark alone does that.
func hold(folder string) (release func()) {
	use := flock.New(folder + useSuffix)
	_ = use.RLock()
	_ = os.Chtimes(folder, time.Time{}, time.Now()) // there may be no folder yet
	return func() { _ = use.Close() }
}

// evict moves the providers that have not been used for long into the bin, each in one step, so that no run finds half
// of one. What fails is tried again by the next fetch.
func evict(store, bin string) {
	entries, _ := os.ReadDir(store)
	for _, entry := range entries {
		path := filepath.Join(store, entry.Name())
		folder := strings.TrimSuffix(strings.TrimSuffix(path, useSuffix), repairSuffix)
		switch {
		case !strings.HasPrefix(entry.Name(), draftPrefix):
			if isOlder(path, life) {
				evictOne(folder, bin)
			}
		case path != bin && isOlder(path, draftLife):
			_ = os.RemoveAll(path)
		}
	}
}

// evictOne also clears the lock files of a folder that is gone.
func evictOne(folder, bin string) {
	use := flock.New(folder + useSuffix)
	defer use.Close()
	if alone, err := use.TryLock(); !alone && err == nil {
		return
	}
	if _, err := os.Lstat(folder); err == nil && (!isOlder(folder, life) || os.Rename(folder, filepath.Join(bin, filepath.Base(folder))) != nil) {
		return
	}
	// A run that waits for this lock will find no folder, and fetch.
	_ = os.Remove(folder + repairSuffix)
	_ = os.Remove(use.Path())
}

func isOlder(path string, age time.Duration) bool {
	info, err := os.Lstat(path)
	return err == nil && time.Since(info.ModTime()) > age
}
