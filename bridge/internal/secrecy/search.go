package secrecy

import "slices"

// mostEncodings is how many may lie inside each other, as in base64 of JSON in a JSON string.
const mostEncodings = 4

// in reports whether s holds one of the texts, in any encoding.
func (t *texts) in(s string) bool { return len(search{t, true}.within(s, mostEncodings)) > 0 }

// find returns where s holds the texts, in any encoding. The spans are in no order, and may overlap.
func (t *texts) find(s string) []span { return search{t, false}.within(s, mostEncodings) }

// A search decodes what it looks through. To encode each text would multiply the memory that a secret takes.
type search struct {
	*texts
	anyWillDo bool
}

// A visit is a text that escapes were undone in. Most orders of undoing them give the same one.
type visit struct {
	hash          uint64
	encodingsLeft int
}

func (h search) within(s string, encodingsLeft int) []span {
	if h.isEmpty() {
		return nil
	}
	var visited []visit
	return h.unescaping(s, encodingsLeft, &visited)
}

func (h search) isEnough(found []span, s string) bool {
	return h.anyWillDo && len(found) > 0 || len(found) == 1 && found[0] == span{0, len(s)}
}

func (h search) unescaping(s string, encodingsLeft int, visited *[]visit) []span {
	found := h.literally(s, h.anyWillDo)
	if encodingsLeft == 0 || len(s) < h.shortest {
		return found
	}
	for _, e := range escapings {
		if h.isEnough(found, s) {
			return found
		}
		decoded := e.undo(s, nil)
		if decoded == s {
			continue
		}
		next := visit{hashOf(decoded), encodingsLeft - 1}
		if slices.Contains(*visited, next) {
			continue
		}
		*visited = append(*visited, next)
		inner := h.unescaping(decoded, encodingsLeft-1, visited)
		if len(inner) > 0 && !h.anyWillDo {
			var origins []span
			e.undo(s, &origins)
			for i, at := range inner {
				inner[i] = span{origins[at.from].from, origins[at.to-1].to}
			}
		}
		found = append(found, inner...)
	}
	for _, d := range alphabets {
		if !h.isEnough(found, s) && len(s)*d.bits/8 >= h.shortest && d.hasRun(s) {
			found = append(found, h.inDigits(d, s, encodingsLeft-1)...)
		}
	}
	return found
}

// inDigits reads all of a text's digits as one run, and so passes over such things as the line breaks of PEM.
// A secret may begin anywhere in a group of digits, as it does in the base64 of "user:password".
func (h search) inDigits(d *alphabet, s string, encodingsLeft int) (found []span) {
	digits := d.digitsIn(s)
	buffer := make([]byte, len(digits)*d.bits/8+d.group)
	var positions []int
	for skipped := range d.group {
		length, _ := d.decode(buffer, digits[skipped:]) // only an odd last digit can be wrong
		for _, at := range h.inNoise(buffer[:length], encodingsLeft) {
			if h.anyWillDo {
				return []span{at}
			}
			if positions == nil {
				positions = d.positionsIn(s)
			}
			found = append(found, d.origin(s, positions[skipped:], at))
		}
	}
	return found
}

// inNoise looks through decoded digits. Most are noise, since the text that they came from was no such encoding.
func (h search) inNoise(data []byte, encodingsLeft int) (found []span) {
	if h.binary {
		return h.inData(string(data), encodingsLeft)
	}
	for stretch := range stretches(data, h.shortest) {
		for _, at := range h.inData(string(data[stretch.from:stretch.to]), encodingsLeft) {
			found = append(found, span{stretch.from + at.from, stretch.from + at.to})
		}
	}
	return found
}

// inData looks for further encodings only where binary data reads as text.
func (h search) inData(s string, encodingsLeft int) []span {
	found := h.literally(s, h.anyWillDo)
	const shortestEncoded = 6
	for from := 0; from < len(s) && encodingsLeft > 0; from++ {
		length := textLength(s[from:])
		if length >= max(shortestEncoded, h.shortest) {
			for _, at := range h.within(s[from:from+length], encodingsLeft) {
				found = append(found, span{from + at.from, from + at.to})
			}
		}
		from += length
	}
	return found
}
