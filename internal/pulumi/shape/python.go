package shape

import (
	"slices"
	"strings"
	"unicode"
)

// pythonKeywords are those that Pulumi's generator puts an underscore after.
var pythonKeywords = strings.Fields(`and as assert async await break class continue def del elif else except exec finally
	for from global if import in is lambda nonlocal not or pass print raise return try while with yield`)

// PythonName spells a property's or a function's name as the Python SDK does.
func PythonName(name string) string {
	letters := []rune(name)
	var snake strings.Builder
	for i, r := range letters {
		switch {
		case i == 0 && unicode.IsDigit(r), i > 0 && startsWord(letters, i):
			snake.WriteByte('_')
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			r = '_'
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	if slices.Contains(pythonKeywords, snake.String()) {
		snake.WriteByte('_')
	}
	return snake.String()
}

// startsWord keeps a run of capitals together, with a digit or an s after it, as in "podCIDRs".
func startsWord(letters []rune, i int) bool {
	if !unicode.IsUpper(letters[i]) {
		return false
	}
	if !unicode.IsUpper(letters[i-1]) {
		return true
	}
	return i+1 < len(letters) && !unicode.IsUpper(letters[i+1]) && !unicode.IsDigit(letters[i+1]) && letters[i+1] != 's'
}
