package secrecy

import (
	"slices"
	"unicode/utf8"
)

const (
	// Shorter text turns up by chance, so it is only redacted, and only as a whole word.
	shortestSought = 4
	// A longer text is sought piece by piece. That finds part of one too, and bounds the work at each position.
	longestPiece = 256
)

// texts is a set of texts that can be found inside others, in time that grows with those others only. It
// copies none of them. The zero value is empty.
type texts struct {
	pieces map[string]struct{}
	// lengths has the lengths of the pieces that begin with each four bytes, in rising order.
	lengths map[string][]uint16
	// starts has a bit for each hash of a piece's first bytes, which rules out most positions at once.
	starts [16]uint64
}

func startOf(s string) (word int, bit uint64) {
	hash := (uint(s[0])*31 + uint(s[1])*7 + uint(s[2])*131) % 1024
	return int(hash / 64), 1 << (hash % 64)
}

func (t *texts) add(text string) {
	for from := 0; from < len(text) && len(text) >= shortestSought; from += longestPiece {
		to := min(from+longestPiece, len(text))
		t.addPiece(text[max(0, to-longestPiece):to]) // the last overlaps, so that it is not short
	}
}

func (t *texts) addPiece(piece string) {
	if t.has(piece) {
		return
	}
	if t.pieces == nil {
		t.pieces, t.lengths = map[string]struct{}{}, map[string][]uint16{}
	}
	t.pieces[piece] = struct{}{}
	start, length := piece[:shortestSought], uint16(len(piece))
	if i, found := slices.BinarySearch(t.lengths[start], length); !found {
		t.lengths[start] = slices.Insert(t.lengths[start], i, length)
	}
	word, bit := startOf(piece)
	t.starts[word] |= bit
}

func (t *texts) has(piece string) bool {
	_, found := t.pieces[piece]
	return found
}

// span is the part of a text from one byte up to another.
type span struct{ from, to int }

// in reports whether s holds one of the texts, in any encoding.
func (t *texts) in(s string) bool { return len(t.search(s, mostEncodings, true)) > 0 }

// find returns where s holds the texts, in any encoding. The spans are in no order, and may overlap.
func (t *texts) find(s string) []span { return t.search(s, mostEncodings, false) }

// search decodes s rather than encode each text, which would multiply the memory that a secret takes.
func (t *texts) search(s string, encodingsLeft int, anyWillDo bool) []span {
	if len(t.pieces) == 0 || len(s) < shortestSought {
		return nil
	}
	found := t.literally(s, anyWillDo)
	for _, e := range encodings {
		if encodingsLeft == 0 || anyWillDo && len(found) > 0 || len(found) == 1 && found[0] == (span{0, len(s)}) {
			break
		}
		decoded := e.apply(s, nil)
		if decoded == s {
			continue
		}
		inner := t.searchDecoded(decoded, e.binary, encodingsLeft-1, anyWillDo)
		if len(inner) > 0 && !anyWillDo {
			var origins []span
			e.apply(s, &origins)
			for i, at := range inner {
				inner[i] = span{origins[at.from].from, origins[at.to-1].to}
			}
		}
		found = append(found, inner...)
	}
	return found
}

// searchDecoded looks for further encodings only where binary data reads as text. Most of it is noise,
// since the text that it was decoded from was no such encoding.
func (t *texts) searchDecoded(s string, binary bool, encodingsLeft int, anyWillDo bool) []span {
	if !binary {
		return t.search(s, encodingsLeft, anyWillDo)
	}
	found := t.literally(s, anyWillDo)
	const shortestEncoded = 6
	for from := 0; from < len(s) && encodingsLeft > 0; from++ {
		length := textLength(s[from:])
		if length >= shortestEncoded {
			for _, at := range t.search(s[from:from+length], encodingsLeft, anyWillDo) {
				found = append(found, span{from + at.from, from + at.to})
			}
		}
		from += length
	}
	return found
}

// textLength returns how many bytes at the start of s read as text.
func textLength(s string) int {
	for i, r := range s {
		if r == utf8.RuneError || r < ' ' && r != '\n' && r != '\r' && r != '\t' {
			return i
		}
	}
	return len(s)
}

// literally returns where s holds the texts as they are. Those that overlap make one span.
func (t *texts) literally(s string, anyWillDo bool) (found []span) {
	for i := 0; i+shortestSought <= len(s); i++ {
		if word, bit := startOf(s[i:]); t.starts[word]&bit == 0 {
			continue
		}
		for _, length := range slices.Backward(t.lengths[s[i:i+shortestSought]]) {
			to := i + int(length)
			if to > len(s) || !t.has(s[i:to]) {
				continue
			}
			if last := len(found) - 1; last >= 0 && i <= found[last].to {
				found[last].to = max(found[last].to, to)
			} else {
				found = append(found, span{i, to})
			}
			break
		}
		if anyWillDo && len(found) > 0 {
			break
		}
	}
	return found
}
