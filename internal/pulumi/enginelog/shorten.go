package enginelog

import (
	"fmt"
	"strings"
)

// LongestWarning is how many bytes of a warning or an error the user is shown.
const LongestWarning = 256 << 10

// Shorten cuts the middle out of a text that is longer than limit, which must leave room to say so.
// Mask the text first: half a secret has no mask.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	const roomForNote = 40
	kept := (limit - roomForNote) / 2
	return strings.ToValidUTF8(fmt.Sprintf("%s [%d bytes left out] %s", text[:kept], len(text)-2*kept, text[len(text)-kept:]), "")
}
