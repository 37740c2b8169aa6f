// Package pin names one provider executable exactly, and finds that executable again on any machine.
package pin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"runtime"

	"lukechampine.com/blake3"

	"github.com/planbridge/planbridge/internal/diskcache"
)

// NoVersion is the version of an executable whose version nobody has stated.
const NoVersion = "0.0.0"

const thisPlatform = runtime.GOOS + "_" + runtime.GOARCH

var checksumForm = regexp.MustCompile(`^blake3:[0-9a-f]{64}$`)

// Pin is saved in projects and stacks as JSON, so its fields never change.
type Pin struct {
	// Address is the provider's source address. Without a host, each CLI uses its own registry.
	Address string `json:"address"`
	Version string `json:"version"`
	// Checksum is that of the executable for Platform.
	Checksum string `json:"checksum"`
	Platform string `json:"platform"`
	// Hashes are those of Terraform's lock file. A registry signs one for every platform.
	Hashes []string `json:"hashes,omitempty"`
	// Path is the executable that the user named, relative to the project if it is inside it.
	Path string `json:"path,omitempty"`
}

// Name returns the provider's own name, the last part of its address.
func (p Pin) Name() string { return path.Base(p.Address) }

// Executable returns the path of the pinned executable, which it fetches if the machine lacks it or
// has a damaged copy. It refuses a file that the user named and that has changed. No other run takes
// the executable out of the cache until release is called.
func (p Pin) Executable(ctx context.Context) (executable string, release func(), _ error) {
	if p.Path == "" {
		return p.fetched(ctx)
	}
	local := inProject(p.Path)
	err := p.verify(local)
	if !errors.Is(err, fs.ErrNotExist) {
		return local, func() {}, err
	}
	if p.Version == NoVersion {
		return "", nil, fmt.Errorf("%s is missing, and cannot be fetched because it was added with no version", local)
	}
	if executable, release, err = p.fetched(ctx); err != nil {
		return "", nil, fmt.Errorf("%s is missing, and %w", local, err)
	}
	return executable, release, nil
}

func (p Pin) verify(executable string) error {
	got, err := checksum(executable)
	if err != nil || got == p.Checksum {
		return err
	}
	return fmt.Errorf("%s is not the executable that was added as %s %s: its checksum is %s, not %s; restore it, "+
		"or accept it with `pulumi install` and then `pulumi up`", executable, p.Address, p.Version, got, p.Checksum)
}

// checksum reads the file only when it has been written to since the last time. Executables reach a
// gigabyte, which takes SHA-256 longer than all else on a processor with no instructions for it.
func checksum(path string) (string, error) {
	stamp, err := diskcache.StampOf(path)
	if err != nil {
		return "", err
	}
	entry := diskcache.For("checksums-1", stamp.Metadata, stamp.Head)
	if known := entry.Read(); checksumForm.Match(known) {
		return string(known), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := blake3.New(32, nil)
	// Pieces of this size cost least. The file's own WriteTo would ignore the buffer.
	if _, err := io.CopyBuffer(hash, struct{ io.Reader }{file}, make([]byte, 64<<10)); err != nil {
		return "", err
	}
	sum := fmt.Sprintf("blake3:%x", hash.Sum(nil))
	entry.Write([]byte(sum)) // a write meanwhile has changed the stamp, so nobody will read this
	return sum, nil
}
