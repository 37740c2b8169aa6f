// Package pages holds what is left of a list after its first page. Terraform's protocol cannot resume a list, and
// to make it again for each page would skip or repeat objects whenever they, or their order, had changed.
package pages

import (
	"crypto/rand"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// mostKept bounds the memory for lists whose pages nobody asks for.
const mostKept = 32

var errUnknownToken = errors.New("the continuation token is not one of this list's, or is too old: " +
	"it lasts only while the provider runs; start again with the first page")

// Store has the newest lists. The zero Store is empty, and is safe for concurrent use.
type Store[Item any] struct {
	mutex sync.Mutex
	kept  []list[Item]
}

type list[Item any] struct {
	id, subject string
	items       []Item
}

// Keep returns the token for the first of some items, or "" if there are none.
func (s *Store[Item]) Keep(subject string, items []Item) (token string) {
	if len(items) == 0 {
		return ""
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.kept) == mostKept {
		s.kept = slices.Delete(s.kept, 0, 1)
	}
	id := rand.Text()
	s.kept = append(s.kept, list[Item]{id, subject, items})
	return id + "-0"
}

// Page returns the items from a token on, and the token for those that follow, or "". A size of less than one is no
// limit. A token can be used again, but only for the subject that it was made for.
func (s *Store[Item]) Page(subject, token string, size int64) (items []Item, next string, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	id, place, _ := strings.Cut(token, "-")
	from, err := strconv.Atoi(place)
	i := slices.IndexFunc(s.kept, func(l list[Item]) bool { return l.id == id && l.subject == subject })
	if err != nil || i < 0 || from < 0 || from >= len(s.kept[i].items) {
		return nil, "", errUnknownToken
	}
	if items = s.kept[i].items[from:]; size < 1 || size >= int64(len(items)) {
		return items, "", nil
	}
	return items[:size], id + "-" + strconv.Itoa(from+int(size)), nil
}
