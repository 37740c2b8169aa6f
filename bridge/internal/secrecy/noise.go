package secrecy

import (
	"iter"
	"unicode/utf8"
)

func isControl(r rune) bool { return r < ' ' && r != '\n' && r != '\r' && r != '\t' }

// textLength returns how many bytes at the start of s read as text.
func textLength(s string) int {
	for i, r := range s {
		if r == utf8.RuneError || isControl(r) {
			return i
		}
	}
	return len(s)
}

// The parts that a byte can play in UTF-8 text.
const (
	whole uint8 = 1 << iota
	leading
	trailing
)

// roles has each byte's part in text, and the parts that can follow it. Both are zero if it has none.
var roles = func() (all [256]struct{ own, next uint8 }) {
	for b := range all {
		switch role := &all[b]; {
		case isControl(rune(b)):
		case b < utf8.RuneSelf:
			role.own, role.next = whole, whole|leading
		case !utf8.RuneStart(byte(b)):
			role.own, role.next = trailing, whole|leading|trailing
		default:
			role.own, role.next = leading, trailing
		}
	}
	return all
}()

func canFollow(a, b byte) bool { return roles[a].next&roles[b].own != 0 }

// stretchEnd returns the end of a stretch: some bytes of which each can follow the one before it in a text.
func stretchEnd[Bytes string | []byte](data Bytes, from int) int {
	to := from + 1
	for to < len(data) && canFollow(data[to-1], data[to]) {
		to++
	}
	return to
}

// stretches yields those that have at least some length. It tests each from the far end, so that it passes over
// most of any noise unread.
func stretches(data []byte, length int) iter.Seq[span] {
	return func(yield func(span) bool) {
		for from := 0; from+length <= len(data); {
			start := from + length - 1
			for start > from && canFollow(data[start-1], data[start]) {
				start--
			}
			if start > from {
				from = start
				continue
			}
			if from = stretchEnd(data, start); !yield(span{start, from}) {
				return
			}
		}
	}
}
