package bridge

import (
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/planbridge/planbridge/bridge/internal/replacement"
)

// currentIndex spares each Delete a look at every resource of the run. It has the URNs that are worth one, and
// forgets none.
type currentIndex map[indexKey]map[string]struct{}

// An indexKey has an ID or an identity. With neither, it stands for the resources of a type that are replaced.
type indexKey struct{ typeName, id, identity string }

func keysOf(s *successor, replaced bool) (keys []indexKey) {
	if replaced {
		keys = append(keys, indexKey{typeName: s.typeName})
	}
	if s.name.ID != "" {
		keys = append(keys, indexKey{typeName: s.typeName, id: s.name.ID})
	}
	if !s.name.Identity.IsNull() {
		keys = append(keys, indexKey{typeName: s.typeName, identity: s.name.Identity.Key()})
	}
	return keys
}

// note does nothing to a nil index, which most runs never get past.
func (index currentIndex) note(urn string, p progress) {
	if index == nil || p.current == nil {
		return
	}
	for _, key := range keysOf(p.current, p.creates) {
		if index[key] == nil {
			index[key] = map[string]struct{}{}
		}
		index[key][urn] = struct{}{}
	}
}

// underOtherURNs looks among the run's current objects for those that a Delete may hit, as after an alias. It
// returns the one whose resource showed the object to delete as its old one, or else those of the same name.
func (m *runMemory) underOtherURNs(old *successor) (follower *successor, namesakes []*successor) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.index == nil {
		m.index = currentIndex{}
		for urn, p := range m.resources {
			m.index.note(urn, p)
		}
	}
	candidates := map[string]struct{}{}
	for _, key := range keysOf(old, true) {
		maps.Copy(candidates, m.index[key])
	}
	for _, urn := range slices.Sorted(maps.Keys(candidates)) {
		p := m.resources[urn]
		if p.current == nil || p.current.typeName != old.typeName {
			continue
		}
		if p.creates && p.old.outputs != nil && proto.Equal(p.old.outputs, old.outputs) {
			return p.current, nil
		}
		if same, _ := replacement.SameName(p.current.name, old.name); same {
			namesakes = append(namesakes, p.current)
		}
	}
	return nil, namesakes
}
