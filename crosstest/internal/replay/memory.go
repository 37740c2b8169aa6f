package replay

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/planbridge/planbridge/crosstest/internal/recording"
)

// entry is an object as Pulumi has stored it. Each step gets a new stack, made of the entries of the objects that
// Terraform's state has at that moment. So Pulumi follows whatever is done to that state between two steps:
// a taint, a move, a removal, a copy, another workspace.
type entry struct {
	resource storedResource
	// settings are the inputs that its provider had, or nil.
	settings json.RawMessage
	// position orders entries as their stack did.
	position int
	// tainted says that Terraform had tainted the object when Pulumi stored it, as after a failed create.
	tainted bool
	// written says that Pulumi has stored the provider's last answer, and not an older form of it.
	written bool
	// setsTimeouts and marksSecrets say what the configuration has done so far.
	setsTimeouts, marksSecrets bool
}

type memoryKey struct {
	content [sha256.Size]byte
	// address tells apart objects with the same content. It is empty in the key that finds one after a move.
	address string
}

func keysOf(lineage string, o *recording.Object) []memoryKey {
	content := sha256.Sum256(fmt.Appendf(nil, "%q %q %d %q %s", lineage, o.Type, o.Version, o.Private, o.Attributes))
	return []memoryKey{{content, o.Address}, {content, ""}}
}

// recall returns nil for an object that Pulumi has not been taken through, or that was untainted since.
func (s *Session) recall(lineage string, o *recording.Object) *entry {
	for _, key := range keysOf(lineage, o) {
		if found, ok := s.memory.Load(key); ok && (o.Tainted || !found.(*entry).tainted) {
			return found.(*entry)
		}
	}
	return nil
}

// remember forgets the object if e is nil.
func (s *Session) remember(lineage string, o *recording.Object, e *entry) {
	for _, key := range keysOf(lineage, o) {
		if e == nil {
			s.memory.Delete(key)
		} else {
			s.memory.Store(key, e)
		}
	}
}
