package replacement

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// phrases is a set of texts that are found inside others as whole words: "ann" is in "ann@shop", but not
// in "channel". The zero value is empty.
type phrases struct {
	all         map[string]bool
	byFirstWord map[string][]string
}

func (p *phrases) add(text string) {
	if p.all == nil {
		p.all, p.byFirstWord = map[string]bool{}, map[string][]string{}
	}
	if !p.all[text] {
		p.all[text] = true
		p.byFirstWord[firstWord(text)] = append(p.byFirstWord[firstWord(text)], text)
	}
}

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

func (p *phrases) longestAt(s string) (longest string) {
	if p.all[s] {
		return s
	}
	for _, phrase := range p.byFirstWord[firstWord(s)] {
		if len(phrase) > len(longest) && strings.HasPrefix(s, phrase) && !splitsWord(s, len(phrase)) {
			longest = phrase
		}
	}
	return longest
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
