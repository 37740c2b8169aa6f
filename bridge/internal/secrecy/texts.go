package secrecy

import "hash/maphash"

const (
	// Shorter text turns up by chance, so it is only redacted, and only as a whole word.
	shortestSought = 4
	// A longer text is sought piece by piece. That finds part of one too, and bounds the work at each position.
	longestPiece = 256
)

// texts is a set of texts that can be found inside others, in time that grows with those others only. It
// keeps just their hashes, so a collision would hide too much, never too little. The zero value is empty.
type texts struct {
	pieces table
	// lengths has the first four bytes of each piece as the upper half of an entry, and its length as the lower.
	lengths table
	// starts has a bit for each hash of a piece's first bytes, which rules out most positions at once.
	starts [16]uint64
	// shortest is the length of the shortest piece.
	shortest int
	// binary says that some piece does not read as text.
	binary bool
}

var seed = maphash.MakeSeed()

func hashOf(s string) uint64 { return maphash.String(seed, s) | 1 }

// startOf spreads a text's first four bytes over the upper half of a number. Other bytes give another number.
func startOf(s string) uint64 {
	const spreading = 2654435761
	first := uint32(s[3])<<24 | uint32(s[2])<<16 | uint32(s[1])<<8 | uint32(s[0])
	return uint64(first*spreading) << halfBits
}

func bitOf(start uint64) (word int, bit uint64) { return int(start >> 60), 1 << (start >> 54 % 64) }

func (t *texts) isEmpty() bool { return t.pieces.count == 0 }

func (t *texts) add(text string) {
	for from := 0; from < len(text) && len(text) >= shortestSought; from += longestPiece {
		to := min(from+longestPiece, len(text))
		t.addPiece(text[max(0, to-longestPiece):to]) // the last overlaps, so that it is not short
	}
}

func (t *texts) addPiece(piece string) {
	hash := hashOf(piece)
	if t.pieces.has(hash) {
		return
	}
	if t.isEmpty() || len(piece) < t.shortest {
		t.shortest = len(piece)
	}
	t.binary = t.binary || stretchEnd(piece, 0) < len(piece)
	t.pieces.add(hash)
	t.lengths.add(startOf(piece) | uint64(len(piece)))
	word, bit := bitOf(startOf(piece))
	t.starts[word] |= bit
}

func (t *texts) has(piece string) bool { return t.pieces.has(hashOf(piece)) }

// span is the part of a text from one byte up to another.
type span struct{ from, to int }

// literally returns where s holds the texts as they are. Those that overlap make one span.
func (t *texts) literally(s string, anyWillDo bool) (found []span) {
	for i := 0; i+t.shortest <= len(s); i++ {
		if word, bit := bitOf(startOf(s[i:])); t.starts[word]&bit == 0 {
			continue
		}
		to := i + t.longestAt(s[i:])
		switch last := len(found) - 1; {
		case to == i:
		case anyWillDo:
			return []span{{i, to}}
		case last >= 0 && i <= found[last].to:
			found[last].to = max(found[last].to, to)
		default:
			found = append(found, span{i, to})
		}
	}
	return found
}

// longestAt returns the length of the longest piece that s begins with, or zero.
func (t *texts) longestAt(s string) (longest int) {
	for entry := range t.lengths.alike(startOf(s)) {
		if length := int(uint32(entry)); longest < length && length <= len(s) && t.has(s[:length]) {
			longest = length
		}
	}
	return longest
}
