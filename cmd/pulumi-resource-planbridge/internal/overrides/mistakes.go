package overrides

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

type mistake struct {
	place
	what string
}

// mostListed keeps an error within what gRPC carries.
const mostListed = 30

func (s Set) failure(mistakes []mistake) error {
	slices.SortStableFunc(mistakes, func(a, b mistake) int { return cmp.Compare(a.line, b.line) })
	var text strings.Builder
	text.WriteString("the overrides have mistakes:")
	for _, m := range mistakes[:min(len(mistakes), mostListed)] {
		text.WriteString("\n  ")
		if s.file != "" {
			fmt.Fprintf(&text, "%s:%d: ", s.file, m.line)
		}
		text.WriteString(strings.TrimPrefix(m.keys+": "+m.what, ": "))
	}
	if len(mistakes) > mostListed {
		fmt.Fprintf(&text, "\n  and %d more", len(mistakes)-mostListed)
	}
	return errors.New(text.String())
}

// Locate words what an author's checks have found in the file's own terms. It returns any other error as it is.
func (s Set) Locate(err error) error {
	found, ok := errors.AsType[*shape.OverridesError](err)
	if !ok || s.IsZero() {
		return err
	}
	mistakes := make([]mistake, len(found.Mistakes))
	for i, m := range found.Mistakes {
		mistakes[i] = mistake{s.placeOf(m.Where), inGo.ReplaceAllStringFunc(m.What, s.respell)}
	}
	return s.failure(mistakes)
}

// placeOf falls back on the nearest key above, for a mistake in a key that the file leaves out.
func (s Set) placeOf(where string) place {
	for end := len(where); end > 0; end = strings.LastIndexAny(where[:end], ".[") {
		if found, ok := s.places[where[:end]]; ok {
			return found
		}
	}
	return place{line: 1, keys: where}
}

// inGo matches what the checks say in Go's spelling. It matches quoted text too, which is to stay as it is.
var inGo = regexp.MustCompile(`\w+\["[^"]*"\](\.\w+)?|"(\\.|[^"\\])*"|\b(Name|Token|Config|Omit|Fields|MaxLength|Separator|NoSeparator)\b`)

func (s Set) respell(text string) string {
	switch {
	case text[0] == '"':
		return text
	case strings.Contains(text, "["):
		return s.placeOf(text).keys
	}
	return keyOf(text)
}
