package pin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/planbridge/planbridge/internal/adapter/diskcache"
)

// checksumFile, in a folder of the store, holds the executable's checksum as Terraform delivered it.
const checksumFile = "checksum"

// Fetch has Terraform or OpenTofu install a provider, and pins what it chose. The version may be a
// constraint, or empty for the newest.
func Fetch(ctx context.Context, address, version string) (Pin, error) {
	return install(ctx, Pin{Address: address, Version: version})
}

// folder returns the pin's place in the store. Two mirrors may differ on one version, so the checksum counts.
func (p Pin) folder() string {
	return string(diskcache.For("providers-1", p.Address, p.Version, p.Checksum))
}

func (p Pin) fetched(ctx context.Context) (string, error) {
	executable, err := p.stored()
	if errors.Is(err, fs.ErrNotExist) {
		if p.Platform != thisPlatform && len(p.Hashes) == 0 {
			return "", fmt.Errorf("%s has a checksum for %s only; add the package again on this machine", p.Address, p.Platform)
		}
		if _, err = install(ctx, p); err == nil {
			executable, err = p.stored()
		}
	}
	return executable, err
}

func (p Pin) stored() (string, error) {
	if p.folder() == "" {
		return "", fs.ErrNotExist
	}
	executable, err := installedIn(p.folder())
	if err != nil {
		return "", err
	}
	if p.Platform == thisPlatform {
		return executable, p.verify(executable, p.Checksum)
	}
	delivered, err := os.ReadFile(filepath.Join(p.folder(), checksumFile))
	if err != nil {
		return "", err
	}
	return executable, p.verify(executable, string(delivered))
}

// install fills a pin's folder. A pin with no checksum yet is completed from what arrives.
func install(ctx context.Context, p Pin) (Pin, error) {
	if p.folder() == "" {
		return p, errors.New("there is no cache directory to keep the provider in; set HOME")
	}
	store := filepath.Dir(p.folder())
	if err := os.MkdirAll(store, 0o700); err != nil {
		return p, err
	}
	draft, err := os.MkdirTemp(store, "draft-")
	if err != nil {
		return p, err
	}
	defer os.RemoveAll(draft)

	arrived, err := terraformInit(ctx, draft, p)
	if err != nil {
		return p, fmt.Errorf("fetching %s failed: %w", p.describe(), err)
	}
	if p.Checksum == "" {
		p = arrived
	}
	if p.Platform == thisPlatform && arrived.Checksum != p.Checksum {
		return p, fmt.Errorf("the copy of %s that was fetched is not the executable that was added: its checksum is %s, not %s",
			p.describe(), arrived.Checksum, p.Checksum)
	}
	if err := os.WriteFile(filepath.Join(draft, checksumFile), []byte(arrived.Checksum), 0o600); err != nil {
		return p, err
	}
	return p, p.adopt(draft)
}

// adopt moves a draft into place, unless another process, which may be running it, was first.
func (p Pin) adopt(draft string) error {
	if os.Rename(draft, p.folder()) == nil {
		return nil
	}
	if _, err := p.stored(); err == nil {
		return nil
	}
	return errors.Join(os.RemoveAll(p.folder()), os.Rename(draft, p.folder()))
}

func (p Pin) describe() string {
	if p.Version == "" {
		return p.Address
	}
	return p.Address + " " + p.Version
}
