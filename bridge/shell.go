package bridge

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w.:/@-]+$`)

// shellWord quotes text for a command that a user may paste.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
