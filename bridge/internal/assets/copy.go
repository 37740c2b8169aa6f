package assets

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

// diskCopy is a file in the temporary folder, which every run on the machine with the same content shares.
type diskCopy struct {
	mutex sync.Mutex
	path  string
	// sum is the SHA-256 of what this store wrote there.
	sum []byte
	// secret copies are removed by their last user. Others stay, for providers that read them in a refresh.
	secret bool
	// use, unless nil, is a shared lock that tells other runs that this one still needs the file.
	use *flock.Flock
}

var plainHash = regexp.MustCompile(`^\w+$`)

// save names the file for its content, as pulumi-terraform-bridge does, so that the provider sees a new
// path exactly when the content is new. It trusts only a file that is still as this store wrote it.
func (s *Store) save(ctx context.Context, file *structpb.Value, secret bool) (string, error) {
	if !plainHash.MatchString(Hash(file)) {
		return "", fmt.Errorf("the engine sent %s with no hash", prop.Describe(file))
	}
	entry, _ := s.copies.LoadOrStore(Hash(file), new(diskCopy))
	c := entry.(*diskCopy)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.secret = c.secret || secret; c.isIntact() {
		return c.path, nil
	}
	shared := filepath.Join(os.TempDir(), "pulumi-asset-"+Hash(file))
	if c.use == nil {
		c.use = announceUse(ctx, shared+".users")
	}
	draft, err := os.CreateTemp("", filepath.Base(shared)+"-")
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	if err := errors.Join(write(ctx, io.MultiWriter(draft, sum), file), draft.Close()); err != nil {
		return "", errors.Join(fmt.Errorf("reading %s: %w", prop.Describe(file), err), os.Remove(draft.Name()))
	}
	c.path, c.sum = shared, sum.Sum(nil)
	if c.use == nil && c.secret || os.Rename(draft.Name(), shared) != nil {
		c.path = draft.Name() // another user has that name, or nobody could tell when to remove it
	}
	return c.path, nil
}

func (c *diskCopy) isIntact() bool {
	file, err := os.Open(c.path)
	if err != nil {
		return false
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return err == nil && bytes.Equal(sum.Sum(nil), c.sum)
}

// announceUse takes a shared lock, or returns nil. The system drops it if this process is killed.
func announceUse(ctx context.Context, path string) *flock.Flock {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	for {
		use := flock.New(path)
		if locked, _ := use.TryRLockContext(ctx, 5*time.Millisecond); !locked {
			return nil
		}
		if isInPlace(use) {
			return use
		}
		_ = use.Unlock() // the last user removed that lock as this one opened it
	}
}

func isInPlace(lock *flock.Flock) bool {
	held, heldErr := lock.Stat()
	named, namedErr := os.Stat(lock.Path())
	return heldErr == nil && namedErr == nil && os.SameFile(held, named)
}

// Close removes the files that hold secrets, unless another run still uses them.
func (s *Store) Close() {
	for hash := range s.copies.Range {
		if entry, ok := s.copies.LoadAndDelete(hash); ok {
			entry.(*diskCopy).release()
		}
	}
}

// release drops its errors, as there is nothing else to try.
func (c *diskCopy) release() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	isLast := c.use == nil
	if c.use != nil {
		_ = c.use.Unlock() // first, so that of two runs that end together one is the last
		locked, _ := c.use.TryLock()
		defer c.use.Close()
		if isLast = locked && isInPlace(c.use); isLast {
			defer os.Remove(c.use.Path())
		}
	}
	if c.secret && isLast {
		_ = os.Remove(c.path)
	}
}
