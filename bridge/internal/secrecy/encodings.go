package secrecy

import (
	"html"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// mostEncodings is how many may lie inside each other, as in base64 of JSON in a JSON string.
const mostEncodings = 4

// An encoding is one way that a provider writes a secret into another text. The libraries' decoders want
// the whole text to be encoded, and do not say where each byte came from. These undo what they can.
type encoding struct {
	// apply returns s decoded. Unless origins is nil, it appends the part of s that gave each byte.
	apply func(s string, origins *[]span) string
	// binary says that any text decodes, mostly to noise.
	binary bool
}

var encodings = []encoding{
	{apply: escapes(`\`, backslashed)},
	{apply: escapes("%", percentEncoded)},
	{apply: escapes("%+", inQuery)},
	{apply: escapes("&", entity)},
	// A secret may begin anywhere in a group of digits, as it does in the base64 of "user:password".
	{base64Digits.skipping(0), true}, {base64Digits.skipping(1), true},
	{base64Digits.skipping(2), true}, {base64Digits.skipping(3), true},
	{hexDigits.skipping(0), true}, {hexDigits.skipping(1), true},
}

// escapes makes a decoder from one that reads a single escape, and returns its length or zero.
func escapes(signs string, read func(s string) (text string, length int)) func(string, *[]span) string {
	return func(s string, origins *[]span) string {
		if !strings.Contains(s, signs[len(signs)-1:]) {
			return s
		}
		var out strings.Builder
		out.Grow(len(s))
		for i := 0; i < len(s); {
			text, length := s[i:i+1], 1
			if strings.IndexByte(signs, s[i]) >= 0 {
				if unescaped, n := read(s[i:]); n > 0 {
					text, length = unescaped, n
				}
			}
			out.WriteString(text)
			for n := len(text); origins != nil && n > 0; n-- {
				*origins = append(*origins, span{i, i + length})
			}
			i += length
		}
		return out.String()
	}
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
	if text, err := url.PathUnescape(s[:min(len(s), length)]); err == nil {
		return text, length
	}
	return "", 0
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

// digits is an alphabet in which each character stands for some bits.
type digits struct {
	bits int
	// values has one more than each character's value, and zero for all others.
	values [256]uint8
}

var (
	base64Digits = digitsOf(6, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_")
	hexDigits = digitsOf(4, "0123456789abcdef", "0123456789ABCDEF")
)

func digitsOf(bits int, alphabets ...string) *digits {
	d := &digits{bits: bits}
	for _, alphabet := range alphabets {
		for i := range len(alphabet) {
			d.values[alphabet[i]] = uint8(i + 1)
		}
	}
	return d
}

// hasRun reports whether s has enough digits in a row to hold a secret.
func (d *digits) hasRun(s string) bool {
	bits := 0
	for i := 0; i < len(s) && bits < 8*shortestSought; i++ {
		if bits += d.bits; d.values[s[i]] == 0 {
			bits = 0
		}
	}
	return bits >= 8*shortestSought
}

// skipping decodes all the digits of a text but the first few. It passes over other characters, such as
// the line breaks of PEM.
func (d *digits) skipping(first int) func(string, *[]span) string {
	return func(s string, origins *[]span) string {
		if !d.hasRun(s) {
			return s
		}
		var out strings.Builder
		out.Grow(len(s) * d.bits / 8)
		skip, held, bits, from := first, uint(0), 0, 0
		for i := range len(s) {
			value := d.values[s[i]]
			if value == 0 {
				continue
			}
			if skip > 0 {
				skip--
				continue
			}
			if bits == 0 {
				from = i
			}
			if held, bits = held<<d.bits|uint(value-1), bits+d.bits; bits >= 8 {
				bits -= 8
				out.WriteByte(byte(held >> bits))
				if origins != nil {
					padding := len(s[i+1:]) - len(strings.TrimPrefix(strings.TrimPrefix(s[i+1:], "="), "="))
					*origins = append(*origins, span{from, i + 1 + padding})
				}
				from = i
			}
		}
		return out.String()
	}
}
