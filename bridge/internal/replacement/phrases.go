package replacement

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// phrases is a set of texts that are found inside others, in time that hardly grows with their number. The zero
// value is empty.
type phrases struct {
	// byHead has the texts by their first bytes, and heads has its keys.
	byHead map[string][]string
	heads  []string
	sorted bool
	starts [256]bool
}

// headLength bounds the work at each position of a text that repeats itself.
const headLength = 256

func headOf(text string) string { return text[:min(len(text), headLength)] }

func (p *phrases) add(text string) {
	head := headOf(text)
	if text == "" || slices.Contains(p.byHead[head], text) {
		return
	}
	if p.byHead == nil {
		p.byHead = map[string][]string{}
	}
	if p.byHead[head] == nil {
		p.heads, p.sorted, p.starts[head[0]] = append(p.heads, head), false, true
	}
	p.byHead[head] = append(p.byHead[head], text)
}

// in reports whether s holds a phrase. One that is shorter than asked for counts only as whole words: "ann" is
// then in "ann@shop", but not in "channel".
func (p *phrases) in(s string, shortestInsideWord int) bool {
	for from := range len(s) {
		counts := func(length int) bool {
			return length >= shortestInsideWord || !splitsWord(s, from) && !splitsWord(s, from+length)
		}
		if p.starts[s[from]] && p.longestAt(s[from:], counts) != "" {
			return true
		}
	}
	return false
}

// replace returns s with each phrase that it holds as whole words exchanged. Where phrases overlap, the longest counts.
func (p *phrases) replace(s string, exchange func(phrase string) string) string {
	var out strings.Builder
	for s != "" {
		taken := p.longestAt(s, func(length int) bool { return !splitsWord(s, length) })
		if taken != "" {
			out.WriteString(exchange(taken))
		} else {
			taken = firstWord(s)
			out.WriteString(taken)
		}
		s = s[len(taken):]
	}
	return out.String()
}

// longestAt returns the longest phrase that s begins with and that counts, or "". The head that sorts just ahead
// of a text is the longest that it begins with, or else shows how much of the text such a one can have.
func (p *phrases) longestAt(s string, counts func(length int) bool) (longest string) {
	if !p.sorted {
		slices.Sort(p.heads)
		p.sorted = true
	}
	for head := headOf(s); head != ""; {
		i, found := slices.BinarySearch(p.heads, head)
		if found {
			for _, phrase := range p.byHead[head] {
				if len(phrase) > len(longest) && beginsWith(s, phrase) && counts(len(phrase)) {
					longest = phrase
				}
			}
		}
		if longest != "" || i == 0 {
			break
		}
		head = head[:sharedLength(head, p.heads[i-1])]
	}
	return longest
}

// beginsWith looks at a phrase's end first, as its head is known to match.
func beginsWith(s, phrase string) bool {
	tail := max(0, len(phrase)-headLength)
	return len(s) >= len(phrase) && s[tail:len(phrase)] == phrase[tail:] && s[:tail] == phrase[:tail]
}

func sharedLength(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// HoldsWords reports whether part is in s, and is no piece of a longer word there.
func HoldsWords(s, part string) bool {
	for from := 0; ; from++ {
		i := strings.Index(s[from:], part)
		if i < 0 {
			return false
		}
		if from += i; !splitsWord(s, from) && !splitsWord(s, from+len(part)) {
			return true
		}
	}
}

// firstWord returns the letters and digits that s begins with, or else its first character.
func firstWord(s string) string {
	end := strings.IndexFunc(s, func(r rune) bool { return !isWordPart(r) })
	switch {
	case end < 0:
		return s
	case end == 0:
		_, end = utf8.DecodeRuneInString(s)
	}
	return s[:end]
}

func splitsWord(s string, at int) bool {
	left, _ := utf8.DecodeLastRuneInString(s[:at])
	right, _ := utf8.DecodeRuneInString(s[at:])
	return isWordPart(left) && isWordPart(right)
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
