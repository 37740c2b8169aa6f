package secrecy

import (
	"encoding/hex"
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// An escaping is one way that a provider writes a secret into another text. The libraries' decoders want
// the whole text to be escaped, and do not say where each byte came from. These undo what they can.
type escaping struct {
	// signs begin an escape. A text without the last of them is left to the other escapings.
	signs string
	// read returns what the escape at the start of s stands for, and its length or zero.
	read func(s string) (text string, length int)
}

var escapings = []escaping{{`\`, backslashed}, {"%", percentEncoded}, {"%+", inQuery}, {"&", entity}}

// undo returns s decoded. Unless origins is nil, it appends the part of s that gave each byte.
func (e escaping) undo(s string, origins *[]span) string {
	if strings.IndexByte(s, e.signs[len(e.signs)-1]) < 0 {
		return s
	}
	var out strings.Builder
	done := 0
	copyUpTo := func(end int) {
		out.WriteString(s[done:end])
		for ; origins != nil && done < end; done++ {
			*origins = append(*origins, span{done, done + 1})
		}
	}
	for i := 0; ; {
		plain := strings.IndexAny(s[i:], e.signs)
		if plain < 0 {
			break
		}
		i += plain
		text, length := e.read(s[i:])
		if length == 0 {
			i++
			continue
		}
		if done == 0 {
			out.Grow(len(s))
		}
		copyUpTo(i)
		out.WriteString(text)
		for n := len(text); origins != nil && n > 0; n-- {
			*origins = append(*origins, span{i, i + length})
		}
		i += length
		done = i
	}
	if done == 0 {
		return s
	}
	copyUpTo(len(s))
	return out.String()
}

// backslashed reads an escape of JSON's or Go's.
func backslashed(s string) (string, int) {
	const oneUnit = len(`\ud83d`)
	if len(s) >= 2 && (s[1] == '/' || s[1] == '\'') {
		return s[1:2], 2
	}
	if len(s) >= 2*oneUnit && s[1] == 'u' && s[oneUnit:oneUnit+2] == `\u` {
		high, _ := strconv.ParseUint(s[2:oneUnit], 16, 16)
		low, _ := strconv.ParseUint(s[oneUnit+2:2*oneUnit], 16, 16)
		if r := utf16.DecodeRune(rune(high), rune(low)); r != utf8.RuneError {
			return string(r), 2 * oneUnit
		}
	}
	r, multibyte, rest, err := strconv.UnquoteChar(s, '"')
	switch {
	case err != nil:
		return "", 0
	case multibyte:
		return string(r), len(s) - len(rest)
	}
	return string([]byte{byte(r)}), len(s) - len(rest)
}

func percentEncoded(s string) (string, int) {
	const length = len("%2F")
	var decoded [1]byte
	if len(s) < length {
		return "", 0
	}
	if _, err := hex.Decode(decoded[:], []byte(s[1:length])); err != nil {
		return "", 0
	}
	return string(decoded[:]), length
}

func inQuery(s string) (string, int) {
	if s[0] == '+' {
		return " ", 1
	}
	return percentEncoded(s)
}

// entity reads an escape of XML's or HTML's.
func entity(s string) (string, int) {
	const longest = len("&#x10FFFF;")
	escape := s[:1+strings.IndexByte(s[:min(len(s), longest)], ';')]
	if text := html.UnescapeString(escape); text != escape {
		return text, len(escape)
	}
	return "", 0
}
