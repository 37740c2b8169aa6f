package prop

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Wildcard is the key of a path step that matches every key or index.
const Wildcard = "*"

// Path leads to a position inside a property value, by Pulumi's names. A Terraform path is a tfvalue.Path,
// and only a shape can turn one into the other.
type Path []tfvalue.Step

// Key returns the path one property or map key further. It never shares memory with a sibling.
func (p Path) Key(key string) Path { return Path(tfvalue.Path(p).Key(key)) }

// Index returns the path one position further.
func (p Path) Index(i int) Path { return Path(tfvalue.Path(p).Index(i)) }

// String writes the path as the engine does, such as rules[0].tags["a.b"].
func (p Path) String() string {
	var b strings.Builder
	for i, step := range p {
		switch {
		case step.IsIndex:
			b.WriteString("[" + strconv.Itoa(step.Index) + "]")
		case !isBareKey(step.Key):
			b.WriteString(`["` + strings.ReplaceAll(step.Key, `"`, `\"`) + `"]`)
		case i > 0:
			b.WriteString("." + step.Key)
		default:
			b.WriteString(step.Key)
		}
	}
	return b.String()
}

// Spellable reports whether the engine's path syntax can name a key. It has no escape for a backslash
// before the closing quote.
func Spellable(key string) bool { return !strings.HasSuffix(key, `\`) }

func isBareKey(key string) bool {
	for i, c := range key {
		letter := c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		if !letter && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return key != ""
}

var pathStep = regexp.MustCompile(`^\.?(?:\["((?:\\"|[^"])*)"\]|\[(\d+|\*)\]|([^.\[]+))`)

// ParsePath reads a path in the engine's syntax.
func ParsePath(text string) (Path, error) {
	var path Path
	for text != "" || path == nil {
		match := pathStep.FindStringSubmatch(text)
		if match == nil {
			return nil, errors.New("it is not a property path")
		}
		text = text[len(match[0]):]
		if index, err := strconv.Atoi(match[2]); err == nil {
			path = append(path, tfvalue.Step{Index: index, IsIndex: true})
		} else {
			path = append(path, tfvalue.Step{Key: strings.ReplaceAll(match[1], `\"`, `"`) + match[2] + match[3]})
		}
	}
	return path, nil
}
