package secrecy

import (
	"encoding/base64"
	"encoding/hex"
	"strings"
)

// An alphabet is an encoding in which each character stands for some bits. Any text decodes, mostly to noise.
type alphabet struct {
	// bits is what one digit holds, and group is how many digits make whole bytes.
	bits, group int
	decode      func(into, digits []byte) (int, error)
	// usual has each digit as decode wants it, and zero for all other characters.
	usual [256]byte
}

var alphabets = []*alphabet{
	alphabet{bits: 6, group: 4, decode: base64.RawStdEncoding.Decode}.spelled(
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"),
	alphabet{bits: 4, group: 2, decode: hex.Decode}.spelled("0123456789abcdef", "0123456789ABCDEF"),
}

func (d alphabet) spelled(usual, other string) *alphabet {
	for i := range len(usual) {
		d.usual[usual[i]], d.usual[other[i]] = usual[i], usual[i]
	}
	return &d
}

// hasRun reports whether s has enough digits in a row to hold a secret. It tests each run from the far end.
func (d *alphabet) hasRun(s string) bool {
	length := (8*shortestSought + d.bits - 1) / d.bits
	for from := 0; from+length <= len(s); {
		start := from + length
		for start > from && d.usual[s[start-1]] != 0 {
			start--
		}
		if start == from {
			return true
		}
		from = start
	}
	return false
}

func (d *alphabet) digitsIn(s string) []byte {
	digits, count := make([]byte, len(s)), 0
	for i := range len(s) {
		digit := d.usual[s[i]]
		if digits[count] = digit; digit != 0 {
			count++
		}
	}
	return digits[:count]
}

func (d *alphabet) positionsIn(s string) (positions []int) {
	for i := range len(s) {
		if d.usual[s[i]] != 0 {
			positions = append(positions, i)
		}
	}
	return positions
}

// origin returns the part of s that gave some decoded bytes, with any padding. The positions are its digits'.
func (d *alphabet) origin(s string, positions []int, decoded span) span {
	rest := s[positions[(8*decoded.to-1)/d.bits]+1:]
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, "="), "=")
	return span{positions[8*decoded.from/d.bits], len(s) - len(rest)}
}
