// Package markdown takes a page apart as far as rewriting it needs, and keeps the author's own spelling of the rest.
package markdown

import (
	"regexp"
	"strings"
	"sync"
)

// Kind is the sort of a block.
type Kind uint8

// The kinds. A list, a quote or a table is Prose too.
const (
	Prose Kind = iota
	Heading
	Code
)

// Block is a heading, a block of code, or the lines between two empty ones.
type Block struct {
	Kind Kind
	Text string
	// Level is a heading's, and Language is that of code, in lower case.
	Level    int
	Language string
	// Line is where the block starts, from 1.
	Line int
}

// Pattern compiles a regular expression when it is first used, since most runs of a provider need none.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	definition = Pattern(`^\[([^\]]+)\]:\s*<?([^\s>]+)>?(\s+["'(].*)?$`)
	listMarker = Pattern(`^([*+-]|\d{1,9}[.)])\s`)
)

// IsListItem reports whether a line starts an item of a list.
func IsListItem(line string) bool {
	line = strings.TrimLeft(line, " ")
	return line != "" && strings.IndexByte("*+-0123456789", line[0]) >= 0 && listMarker().MatchString(line)
}

// Indent returns the number of spaces that a line starts with.
func Indent(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

type parser struct {
	lines       []string
	next        int
	blocks      []Block
	definitions map[string]string
	// open says that the last block is prose that the next line continues.
	open, inList bool
}

// Parse splits text whose lines end in "\n". It drops comments, and writes each link to a definition in full, so
// that every block stands alone.
func Parse(text string) []Block {
	p := parser{lines: strings.Split(text, "\n")}
	for i, line := range p.lines {
		rest := strings.TrimLeft(line, " \t")
		p.lines[i] = strings.TrimRight(strings.ReplaceAll(line[:len(line)-len(rest)], "\t", "    ")+rest, " \t")
	}
	for p.next < len(p.lines) {
		p.line()
	}
	for i, b := range p.blocks {
		if b.Kind != Code && len(p.definitions) > 0 {
			p.blocks[i].Text = expandReferences(b.Text, p.definitions)
		}
	}
	return p.blocks
}

func (p *parser) line() {
	line := p.lines[p.next]
	p.next++
	indent := Indent(line)
	text := line[indent:]
	level := len(text) - len(strings.TrimLeft(text, "#"))
	switch {
	case text == "":
		p.open = false
	case fenceOf(text) != "":
		p.fenced(text, indent)
	case indent >= 4 && !p.open && !p.inList:
		p.indented()
	case strings.HasPrefix(text, "<!--") && p.skipComment():
	case indent < 4 && level > 0 && level <= 6 && (level == len(text) || text[level] == ' '):
		p.add(Block{Kind: Heading, Level: level, Text: strings.TrimSpace(strings.TrimRight(text[level:], "#"))})
		p.inList = false
	case p.open && !p.inList && (strings.Trim(text, "=") == "" || len(text) > 1 && strings.Trim(text, "-") == ""):
		last := &p.blocks[len(p.blocks)-1]
		last.Kind, last.Level, last.Text = Heading, 1+strings.Count(text[:1], "-"), strings.Join(strings.Fields(last.Text), " ")
		p.open = false
	case text[0] == '[' && p.define(text):
	case p.open:
		p.blocks[len(p.blocks)-1].Text += "\n" + line
		p.inList = p.inList || IsListItem(text)
	default:
		p.add(Block{Text: line})
		p.open, p.inList = true, IsListItem(text) || p.inList && indent > 0
	}
}

func (p *parser) add(b Block) {
	b.Line = p.next
	p.blocks, p.open = append(p.blocks, b), false
}

// fenceOf returns the fence that a line opens, or "".
func fenceOf(text string) string {
	rest := strings.TrimLeft(text, text[:1])
	fence := text[:len(text)-len(rest)]
	if len(fence) < 3 || fence[0] != '~' && (fence[0] != '`' || strings.Contains(rest, "`")) {
		return ""
	}
	return fence
}

func (p *parser) fenced(opening string, indent int) {
	fence := fenceOf(opening)
	language, _, _ := strings.Cut(strings.TrimSpace(opening[len(fence):]), " ")
	p.add(Block{Kind: Code, Language: strings.ToLower(language)})
	p.inList = p.inList && indent > 0
	var code []string
	for p.next < len(p.lines) {
		line := p.lines[p.next]
		p.next++
		if text := strings.TrimSpace(line); strings.HasPrefix(text, fence) && strings.Trim(text, fence[:1]) == "" {
			break
		}
		code = append(code, line[min(indent, Indent(line)):])
	}
	p.blocks[len(p.blocks)-1].Text = strings.Trim(strings.Join(code, "\n"), "\n")
}

func (p *parser) indented() {
	p.add(Block{Kind: Code})
	var code []string
	for p.next--; p.next < len(p.lines) && (p.lines[p.next] == "" || Indent(p.lines[p.next]) >= 4); p.next++ {
		code = append(code, strings.TrimPrefix(p.lines[p.next], "    "))
	}
	p.blocks[len(p.blocks)-1].Text = strings.Trim(strings.Join(code, "\n"), "\n")
}

// skipComment goes on after the end of the comment that the current line starts, if it has one.
func (p *parser) skipComment() bool {
	for i := p.next - 1; i < len(p.lines); i++ {
		if _, after, ends := strings.Cut(p.lines[i], "-->"); ends {
			p.lines[i], p.next = strings.TrimSpace(after), i
			return true
		}
	}
	return false
}

func (p *parser) define(text string) bool {
	match := definition().FindStringSubmatch(text)
	if match == nil {
		return false
	}
	if p.definitions == nil {
		p.definitions = map[string]string{}
	}
	p.definitions[strings.ToLower(match[1])] = match[2]
	return true
}

var reference = Pattern("`[^`\n]*`|\\[([^\\[\\]]+)\\](\\[([^\\[\\]]*)\\]|\\()?")

func expandReferences(text string, definitions map[string]string) string {
	return reference().ReplaceAllStringFunc(text, func(found string) string {
		match := reference().FindStringSubmatch(found)
		label := match[3]
		if label == "" {
			label = match[1]
		}
		if destination, ok := definitions[strings.ToLower(label)]; ok && match[2] != "(" {
			return "[" + match[1] + "](" + destination + ")"
		}
		return found
	})
}

// Join writes blocks as Markdown. Code is always fenced, at the margin, so that no reader takes it for prose. That
// ends a list, so the prose after it moves to the margin too.
func Join(blocks []Block) string {
	parts := make([]string, 0, len(blocks))
	inList := false
	for _, b := range blocks {
		switch b.Kind {
		case Heading:
			parts, inList = append(parts, strings.Repeat("#", b.Level)+" "+b.Text), false
		case Code:
			parts, inList = append(parts, Fence(b.Language, b.Text)), false
		case Prose:
			lines, margin := strings.Split(b.Text, "\n"), Indent(b.Text)
			if inList = inList && margin > 0; inList {
				margin = 0
			}
			for i, line := range lines {
				lines[i], inList = line[min(margin, Indent(line)):], inList || IsListItem(line)
			}
			parts = append(parts, strings.Join(lines, "\n"))
		}
	}
	return strings.Join(parts, "\n\n")
}

// Fence returns code in a fence that nothing inside it can close.
func Fence(language, code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return fence + strings.ReplaceAll(language, "`", "") + "\n" + code + "\n" + fence
}
