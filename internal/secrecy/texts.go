package secrecy

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// Masked replaces a secret in a message.
const Masked = "[secret]"

// Shorter text turns up by chance, so it is only masked, and only as a whole word.
const shortestSought = 4

// Texts is a set of secret texts that can be found inside other text. The zero Texts is empty, and
// safe for concurrent use.
type Texts struct {
	mutex sync.RWMutex
	seen  map[string]bool
	// encoded has the texts whose encodings are in the set too.
	encoded  map[string]bool
	byPrefix map[string][]string
	short    []string
}

// Add puts one text in the set.
func (t *Texts) Add(text string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.seen[text] || text == "" {
		return
	}
	if t.seen == nil {
		t.seen, t.encoded, t.byPrefix = map[string]bool{}, map[string]bool{}, map[string][]string{}
	}
	t.seen[text] = true
	if len(text) < shortestSought {
		t.short = append(t.short, text)
	} else {
		t.byPrefix[text[:shortestSought]] = append(t.byPrefix[text[:shortestSought]], text)
	}
}

// AddEncodings puts a text in the set as it is, and in the forms that it takes inside another value:
// trimmed, quoted, escaped for JSON and for each part of a URL, and in base64. It ignores a text too
// short to seek.
func (t *Texts) AddEncodings(text string) {
	t.mutex.RLock()
	known := t.encoded[text]
	t.mutex.RUnlock()
	if known || len(text) < shortestSought {
		return
	}
	asGo := strconv.Quote(text)
	asJSON, _ := json.Marshal(text) // a string always encodes
	for _, form := range append(inBase64(text), text, strings.TrimSpace(text), asGo[1:len(asGo)-1],
		string(asJSON[1:len(asJSON)-1]), url.QueryEscape(text), url.PathEscape(text), url.User(text).String(),
	) {
		if len(form) >= shortestSought {
			t.Add(form)
		}
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.encoded[text] = true
}

// inBase64 returns the text's own encoding, and what it becomes within a longer one, such as the
// "user:password" of an Authorization header. That depends on where the groups of three bytes fall.
func inBase64(text string) []string {
	const group, fewestGroups = 3, 2
	forms := []string{base64.StdEncoding.EncodeToString([]byte(text))}
	for skipped := range group {
		if groups := (len(text) - skipped) / group; groups >= fewestGroups {
			forms = append(forms, base64.StdEncoding.EncodeToString([]byte(text[skipped:skipped+groups*group])))
		}
	}
	return forms
}

// AddSpellings is AddEncodings for messages, which may also quote one line of a text.
func (t *Texts) AddSpellings(text string) {
	t.AddEncodings(text)
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); len(line) >= shortestSought {
			t.Add(line)
		}
	}
}

// longestAt returns the length of the longest text that s starts with, or 0.
func (t *Texts) longestAt(s string) int {
	longest := 0
	for _, text := range t.byPrefix[s[:min(len(s), shortestSought)]] {
		if len(text) > longest && strings.HasPrefix(s, text) {
			longest = len(text)
		}
	}
	return longest
}

// In reports whether s holds one of the texts.
func (t *Texts) In(s string) bool {
	t.mutex.RLock()
	defer t.mutex.RUnlock()
	for i := 0; i < len(s) && len(t.byPrefix) > 0; i++ {
		if t.longestAt(s[i:]) > 0 {
			return true
		}
	}
	return false
}

// Mask returns s with every one of the texts replaced, also where they overlap.
func (t *Texts) Mask(s string) string {
	t.mutex.RLock()
	defer t.mutex.RUnlock()
	if len(t.seen) == 0 {
		return s
	}
	var masked strings.Builder
	hiddenUntil := 0
	for i := range len(s) {
		if n := t.longestAt(s[i:]); n > 0 {
			if i >= hiddenUntil {
				masked.WriteString(Masked)
			}
			hiddenUntil = max(hiddenUntil, i+n)
		}
		if i >= hiddenUntil {
			masked.WriteByte(s[i])
		}
	}
	s = masked.String()
	for _, text := range t.short {
		s = asWord(text).ReplaceAllLiteralString(s, Masked)
	}
	return s
}

var wordCharacter = regexp.MustCompile(`\w`)

func asWord(text string) *regexp.Regexp {
	boundary := func(edge string) string {
		if wordCharacter.MatchString(edge) {
			return `\b`
		}
		return ""
	}
	text = strings.ToValidUTF8(text, "\uFFFD")
	return regexp.MustCompile(boundary(text[:1]) + regexp.QuoteMeta(text) + boundary(text[len(text)-1:]))
}

// Spread marks every string of v that holds one of the texts, every number that is one, and every map
// with one in a key. Providers copy their inputs into computed attributes, such as a password into a URL.
func (t *Texts) Spread(v tfvalue.Value) tfvalue.Value {
	switch {
	case v.IsSecret():
		return v
	case v.Kind() == tfschema.String:
		return v.WithSecret(t.In(v.Text()))
	case v.Kind() == tfschema.Number:
		return v.WithSecret(t.has(asOutput(v)))
	case v.Kind() == tfschema.Map && slices.ContainsFunc(v.Keys(), t.In):
		return v.WithSecret(true)
	}
	return v.MapElems(func(_ int, elem tfvalue.Value) tfvalue.Value { return t.Spread(elem) })
}

func (t *Texts) has(text string) bool {
	t.mutex.RLock()
	defer t.mutex.RUnlock()
	return len(text) >= shortestSought && t.seen[text]
}

// Empty reports whether the set has no texts.
func (t *Texts) Empty() bool {
	t.mutex.RLock()
	defer t.mutex.RUnlock()
	return len(t.seen) == 0
}
