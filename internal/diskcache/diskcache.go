// Package diskcache remembers what is slow to learn about a large executable, in the user's cache
// directory. A cache that is damaged or cannot be written is an empty one.
package diskcache

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/planbridge/planbridge/internal/atomicfile"
)

const (
	// An entry is dropped when it has not been read for this long.
	life = 30 * 24 * time.Hour
	// The start of a Go executable holds its build ID, which is a hash of all of it.
	headSize = 64 << 10
)

// Stamp tells one content of a file from another without reading it all: hashing a gigabyte takes as
// long as what the cache saves.
type Stamp struct {
	// Head is the start of the file.
	Head string
	// Metadata changes with every write.
	Metadata string
}

// StampOf returns a file's present stamp.
func StampOf(path string) (Stamp, error) {
	file, err := os.Open(path)
	if err != nil {
		return Stamp{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Stamp{}, err
	}
	head, err := io.ReadAll(io.LimitReader(file, headSize))
	return Stamp{string(head), fmt.Sprintf("%q %d %d %s", path, info.Size(), info.ModTime().UnixNano(), changeStamp(file))}, err
}

// Entry is the place of one cached value. The empty Entry holds nothing and takes nothing.
type Entry string

// For returns the entry that a key has in a folder.
func For(folder string, key ...string) Entry {
	root, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	hash := sha256.New()
	for _, part := range key {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return Entry(filepath.Join(root, "planbridge", folder, fmt.Sprintf("%x", hash.Sum(nil))))
}

// Read returns what was written, or nil.
func (e Entry) Read() []byte {
	data, err := os.ReadFile(string(e))
	if err != nil || len(data) <= crc32.Size || binary.BigEndian.Uint32(data) != crc32.ChecksumIEEE(data[crc32.Size:]) {
		return nil
	}
	_ = os.Chtimes(string(e), time.Time{}, time.Now())
	return data[crc32.Size:]
}

// Write stores the parts, joined. The entry appears whole or not at all, and a checksum catches later
// damage.
func (e Entry) Write(parts ...[]byte) {
	folder := filepath.Dir(string(e))
	if e == "" || os.MkdirAll(folder, 0o700) != nil {
		return
	}
	dropUnused(folder)

	data := slices.Concat(append([][]byte{make([]byte, crc32.Size)}, parts...)...)
	binary.BigEndian.PutUint32(data, crc32.ChecksumIEEE(data[crc32.Size:]))
	_ = os.RemoveAll(string(e)) // what is there could not be read, and may be a folder or have the wrong mode
	_ = atomicfile.Write(string(e), data, 0o600)
}

func dropUnused(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > life {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
