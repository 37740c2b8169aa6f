package pin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/planbridge/planbridge/internal/diskcache"
)

const (
	// checksumFile, in a folder of the store, holds the executable's checksum as Terraform delivered it.
	checksumFile = "checksum"
	draftPrefix  = "draft-"
)

// Fetch has Terraform or OpenTofu install a provider, and pins what it chose. The version may be a
// constraint, or empty for the newest.
func Fetch(ctx context.Context, address, version string) (Pin, error) {
	return install(ctx, Pin{Address: address, Version: version})
}

// folder returns the pin's place in the store. Two mirrors may differ on one version, so the checksum counts.
func (p Pin) folder() string {
	return string(diskcache.For("providers-1", p.Address, p.Version, p.Checksum))
}

func (p Pin) fetched(ctx context.Context) (executable string, release func(), err error) {
	if executable, release, err = p.held(); err == nil {
		return executable, release, nil
	}
	if p.Platform != thisPlatform && len(p.Hashes) == 0 {
		return "", nil, fmt.Errorf("%s has a checksum for %s only; add the package again on this machine", p.Address, p.Platform)
	}
	if _, err := install(ctx, p); err != nil {
		return "", nil, err
	}
	return p.held()
}

// held is stored for a run that is going to use the copy.
func (p Pin) held() (executable string, release func(), err error) {
	if p.folder() == "" {
		return "", nil, errNoCache
	}
	release = hold(p.folder())
	if executable, err = p.stored(); err != nil {
		release()
		return "", nil, err
	}
	return executable, release, nil
}

// stored returns the store's copy. With an error, there is none or it is damaged.
func (p Pin) stored() (string, error) {
	executable, err := installedIn(p.folder())
	if err == nil {
		_, err = exec.LookPath(executable)
	}
	if err != nil {
		return "", err
	}
	if p.Platform != platformOf(executable) {
		delivered, err := os.ReadFile(filepath.Join(p.folder(), checksumFile))
		if err != nil {
			return "", err
		}
		p.Checksum = string(delivered)
	}
	return executable, p.verify(executable)
}

var errNoCache = errors.New("there is no cache directory to keep the provider in; set HOME")

// install fills a pin's folder. A pin with no checksum yet is completed from what arrives.
func install(ctx context.Context, p Pin) (Pin, error) {
	if p.folder() == "" {
		return p, errNoCache
	}
	store := filepath.Dir(p.folder())
	if err := os.MkdirAll(store, 0o700); err != nil {
		return p, err
	}
	draft, err := os.MkdirTemp(store, draftPrefix)
	if err != nil {
		return p, err
	}
	defer os.RemoveAll(draft)
	defer evict(store, draft) // last, when what was fetched is marked as used
	module := filepath.Join(draft, "new")
	if err := os.Mkdir(module, 0o700); err != nil {
		return p, err
	}

	arrived, err := terraformInit(ctx, module, filepath.Join(draft, "view"), p)
	if err != nil {
		return p, fmt.Errorf("fetching %s failed: %w", p.describe(), err)
	}
	if p.Checksum == "" {
		p = arrived
	}
	// Only the hashes vouch for another platform's executable.
	if (p.Platform == arrived.Platform || len(p.Hashes) == 0) && arrived.Checksum != p.Checksum {
		return p, fmt.Errorf("the copy of %s that was fetched is not the executable that was added: its checksum is %s, not %s",
			p.describe(), arrived.Checksum, p.Checksum)
	}
	if err := os.WriteFile(filepath.Join(module, checksumFile), []byte(arrived.Checksum), 0o600); err != nil {
		return p, err
	}
	defer hold(p.folder())()
	return p, p.adopt(module, filepath.Join(draft, "damaged"))
}

// adopt moves a module into place, unless a sound one is there, which another process may be running.
// A damaged one is moved to the bin.
func (p Pin) adopt(module, bin string) error {
	if os.Rename(module, p.folder()) == nil {
		return nil
	}
	// Of two runs that found the same damage, the second must not throw out the first one's repair.
	turn := flock.New(p.folder() + repairSuffix)
	_ = turn.Lock() // a file system with no locks still gets its repair
	defer turn.Close()
	if _, err := p.stored(); err == nil {
		return nil
	}
	_ = os.Rename(p.folder(), bin) // if it stays, the next step says so
	err := os.Rename(module, p.folder())
	if _, unsound := p.stored(); unsound == nil {
		return nil // also if a run that needed no turn filled the gap
	}
	return err
}

func (p Pin) describe() string {
	if p.Version == "" {
		return p.Address
	}
	return p.Address + " " + p.Version
}
