package replacement

import (
	"index/suffixarray"
	"slices"
	"strings"
)

// haystack is a text that is searched for many others. It is scanned for the first ones, and then gets an index.
type haystack struct {
	text     string
	searches int
	index    *suffixarray.Index
}

func (h *haystack) isIndexedFor(part string) bool {
	const mostScans = 64
	if h.searches++; h.searches == mostScans {
		h.index = suffixarray.New([]byte(h.text))
	}
	return h.index != nil && part != ""
}

func (h *haystack) holds(part string) bool {
	if !h.isIndexedFor(part) {
		return strings.Contains(h.text, part)
	}
	return len(h.index.Lookup([]byte(part), 1)) > 0
}

func (h *haystack) holdsWords(part string) bool {
	if !h.isIndexedFor(part) {
		return holdsWords(h.text, part)
	}
	return slices.ContainsFunc(h.index.Lookup([]byte(part), -1), func(at int) bool {
		return !splitsWord(h.text, at) && !splitsWord(h.text, at+len(part))
	})
}
