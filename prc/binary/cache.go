package binary

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/diskcache"
	"github.com/planbridge/planbridge/prc/binary/internal/wire"
)

const (
	// A smaller schema is fetched in a few milliseconds, so it is always fresh.
	smallestCached = 256 << 10
	// An entry starts with two numbers: the protocol and the schema's size.
	entryHeader = 8
)

// cacheEntryFor returns the place of one executable's answers, which is empty if they cannot be cached.
func cacheEntryFor(path string) diskcache.Entry {
	stamp, err := diskcache.StampOf(path)
	if err != nil || isScript(path, stamp.Head) {
		return ""
	}
	return diskcache.For("schemas-1", append(variablesSet(), stamp.Metadata, stamp.Head)...)
}

// isScript reports a file that may run another provider tomorrow without changing itself.
func isScript(path, head string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return strings.HasPrefix(head, "#!") || extension == ".bat" || extension == ".cmd"
}

// variablesSet returns the names of the environment variables that have a value. SDKv2 reports a
// Required field as Optional when the variable that supplies its default is set. Pulumi's own variables
// differ from one of its commands to the next.
func variablesSet() []string {
	var names []string
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); value != "" && !strings.HasPrefix(name, "PULUMI_") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func readAnswers(entry diskcache.Entry) (answers, bool) {
	data := entry.Read()
	if len(data) < entryHeader {
		return answers{}, false
	}
	protocol, size, body := binary.BigEndian.Uint32(data), int(binary.BigEndian.Uint32(data[4:])), data[entryHeader:]
	if size > len(body) {
		return answers{}, false
	}
	return answers{protocol: wire.Protocol(protocol), schema: body[:size], identities: body[size:]}, true
}

func writeAnswers(entry diskcache.Entry, a answers) {
	if len(a.schema) >= smallestCached {
		header := binary.BigEndian.AppendUint32(nil, uint32(a.protocol))
		entry.Write(binary.BigEndian.AppendUint32(header, uint32(len(a.schema))), a.schema, a.identities)
	}
}
