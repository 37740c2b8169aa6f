package binary

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/planbridge/planbridge/internal/adapter/wire"
)

const (
	// A smaller schema is fetched in a few milliseconds, so it is always fresh.
	smallestCached = 256 << 10
	// An entry is dropped when it has not been read for this long.
	cacheLife = 30 * 24 * time.Hour
	// The start of a Go executable holds its build ID, which is a hash of all of it.
	executableHead = 64 << 10
	// An entry starts with three numbers: a checksum of the rest, the protocol and the schema's size.
	entryHeader = 12
)

// cacheEntry is the file for one executable's answers, or empty if they cannot be cached.
type cacheEntry string

func cacheEntryFor(path string) cacheEntry {
	root, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return ""
	}
	head, err := io.ReadAll(io.LimitReader(file, executableHead))
	if err != nil || isScript(path, head) {
		return ""
	}
	// Hashing a gigabyte would take as long as the fetch that the cache saves.
	key := sha256.New()
	fmt.Fprintf(key, "%q %d %d %s %q %s", path, info.Size(), info.ModTime().UnixNano(), changeStamp(file), variablesSet(), head)
	return cacheEntry(filepath.Join(root, "planbridge", "schemas-1", fmt.Sprintf("%x", key.Sum(nil))))
}

// isScript reports a file that may run another provider tomorrow without changing itself.
func isScript(path string, head []byte) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return bytes.HasPrefix(head, []byte("#!")) || extension == ".bat" || extension == ".cmd"
}

// variablesSet returns the names of the environment variables that have a value. SDKv2 reports a
// Required field as Optional when the variable that supplies its default is set.
func variablesSet() []string {
	var names []string
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); value != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (e cacheEntry) read() (answers, bool) {
	data, err := os.ReadFile(string(e))
	if err != nil || len(data) < entryHeader || binary.BigEndian.Uint32(data) != crc32.ChecksumIEEE(data[4:]) {
		return answers{}, false
	}
	protocol, size, body := binary.BigEndian.Uint32(data[4:]), int(binary.BigEndian.Uint32(data[8:])), data[entryHeader:]
	if size > len(body) {
		return answers{}, false
	}
	_ = os.Chtimes(string(e), time.Time{}, time.Now())
	return answers{protocol: wire.Protocol(protocol), schema: body[:size], identities: body[size:]}, true
}

// write stores the answers if it can. The entry appears whole or not at all, and the checksum
// catches what a power cut leaves.
func (e cacheEntry) write(a answers) {
	folder := filepath.Dir(string(e))
	if e == "" || len(a.schema) < smallestCached || os.MkdirAll(folder, 0o700) != nil {
		return
	}
	dropUnused(folder)

	data := slices.Concat(make([]byte, entryHeader), a.schema, a.identities)
	binary.BigEndian.PutUint32(data[4:], uint32(a.protocol))
	binary.BigEndian.PutUint32(data[8:], uint32(len(a.schema)))
	binary.BigEndian.PutUint32(data, crc32.ChecksumIEEE(data[4:]))

	draft, err := os.CreateTemp(folder, "draft-")
	if err != nil {
		return
	}
	_, err = draft.Write(data)
	if draft.Close() != nil || err != nil || os.Rename(draft.Name(), string(e)) != nil {
		_ = os.Remove(draft.Name())
	}
}

func dropUnused(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > cacheLife {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
