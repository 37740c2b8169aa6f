package replacement

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// phrases is a set of texts that are found inside others as whole words: "ann" is in "ann@shop", but not
// in "channel". The zero value is empty.
type phrases struct {
	all    []string
	sorted bool
}

func (p *phrases) add(text string) { p.all, p.sorted = append(p.all, text), false }

// replace returns s with each phrase in it exchanged. Where phrases overlap, the longest counts.
func (p *phrases) replace(s string, exchange func(phrase string) string) string {
	var out strings.Builder
	for s != "" {
		taken := p.longestAt(s)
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

// longestAt returns the longest phrase that s begins with, or "". The phrase that sorts just ahead of a text is
// its longest such phrase, or else shows how much of the text one can have.
func (p *phrases) longestAt(s string) string {
	if !p.sorted {
		slices.Sort(p.all)
		p.all, p.sorted = slices.Compact(p.all), true
	}
	for start := s; start != ""; {
		i, found := slices.BinarySearch(p.all, start)
		switch {
		case found && !splitsWord(s, len(start)):
			return start
		case i == 0:
			return ""
		}
		start = start[:sharedLength(start, p.all[i-1])]
	}
	return ""
}

func sharedLength(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// holdsWords reports whether part is in s, and is no piece of a longer word there.
func holdsWords(s, part string) bool {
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
