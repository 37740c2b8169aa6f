package markdown

import "strings"

// SpanKind is the sort of a span.
type SpanKind uint8

// The kinds. Verbatim is a bare address, or a tag that only styles text.
const (
	Text SpanKind = iota
	Quoted
	Link
	Image
	Verbatim
)

// Span is a piece of prose.
type Span struct {
	Kind SpanKind
	// Text is Markdown that opens no code, link or tag. For Quoted it is the code itself.
	Text string
	// Label and Destination are those of a Link or an Image.
	Label       []Span
	Destination string
}

var (
	address  = Pattern(`^(<(https?://|mailto:)[^\s<>]+>|https?://[^\s<>` + "`" + `\[\]]+)`)
	styling  = Pattern(`(?i)^</?(br ?/?|b|i|em|strong|sub|sup|kbd)>`)
	codeTag  = Pattern(`(?i)^<code>([^<\n]+)</code>`)
	linkTag  = Pattern(`(?is)^<a\s[^<>]*?href="([^"]*)"[^<>]*>(.*?)</a>`)
	unseen   = Pattern(`(?is)^(<!--.*?-->|<a\s+(id|name)="[^"]*"\s*(/>|>\s*</a>))`)
	linkTail = Pattern(`^\(\s*(?:<([^<>\n]*)>|((?:[^\s()]|\([^\s()]*\))*))(?:\s+(?:"[^"]*"|'[^']*'))?\s*\)`)
)

// Spans splits prose. Any other HTML than links and styling becomes text, as most of it is a placeholder.
func Spans(prose string) []Span {
	var spans []Span
	var text strings.Builder
	flush := func() {
		if text.Len() > 0 {
			spans = append(spans, Span{Text: text.String()})
			text.Reset()
		}
	}
	for rest := prose; rest != ""; {
		span, length := first(rest)
		if rest = rest[length:]; span.Kind == Text {
			text.WriteString(span.Text)
			continue
		}
		flush()
		spans = append(spans, span)
	}
	flush()
	return spans
}

var loneTag = Pattern(`(?im)^[\s>*+\d.)-]*</?[a-z]+ ?/?>[ \t]*$`)

// KeepInline adds a character with no width after a tag that is alone on its line, where it would make HTML of the
// lines below.
func KeepInline(prose string) string {
	if !strings.Contains(prose, "<") {
		return prose
	}
	return loneTag().ReplaceAllString(prose, "$0\u2060")
}

// first returns the span that prose starts with, and how many bytes it takes.
func first(prose string) (Span, int) {
	switch prose[0] {
	case '\\':
		return escaped(prose)
	case '`':
		return quoted(prose)
	case '<':
		return tag(prose)
	case '[':
		if span, length := link(prose); length > 0 {
			return span, length
		}
	case '!':
		if span, length := link(prose[1:]); length > 0 {
			span.Kind = Image
			return span, length + 1
		}
	case ']':
		if strings.HasPrefix(prose, "](") || strings.HasPrefix(prose, "]:") {
			return Span{Text: `]\` + prose[1:2]}, 2
		}
	case 'h':
		if strings.HasPrefix(prose, "http") {
			if found := address().FindString(prose); found != "" {
				return Span{Kind: Verbatim, Text: strings.TrimRight(found, `\`)}, len(found)
			}
		}
	}
	length := 1 + strings.IndexAny(prose[1:], "\\`<[!]h")
	if length == 0 {
		length = len(prose)
	}
	return Span{Text: prose[:length]}, length
}

func escaped(prose string) (Span, int) {
	switch {
	case len(prose) == 1:
		return Span{Text: `\\`}, 1
	case len(prose) > 2 && prose[1] == '_' && IsWordByte(prose[2]):
		return Span{Text: "_"}, 2 // older pages write type names so
	}
	return Span{Text: prose[:2]}, 2
}

// IsWordByte reports whether a byte may be part of a name.
func IsWordByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

func quoted(prose string) (Span, int) {
	ticks := len(prose) - len(strings.TrimLeft(prose, "`"))
	for at := ticks; at < len(prose); {
		run := len(prose[at:]) - len(strings.TrimLeft(prose[at:], "`"))
		if run == ticks {
			return Span{Kind: Quoted, Text: oneLine(prose[ticks:at])}, at + run
		}
		if prose[at] == '\n' && IsListItem(prose[at+1:]) {
			break
		}
		at += max(run, 1)
	}
	return Span{Text: strings.Repeat("\\`", ticks)}, ticks
}

func oneLine(code string) string {
	lines := strings.Split(code, "\n")
	for i := 1; i < len(lines); i++ {
		lines[i] = strings.TrimLeft(lines[i], " ")
	}
	if code = strings.Join(lines, " "); strings.TrimSpace(code) != "" && code[0] == ' ' && code[len(code)-1] == ' ' {
		return code[1 : len(code)-1]
	}
	return code
}

// Quote returns code as a span.
func Quote(code string) string {
	ticks := "`"
	for strings.Contains(code, ticks) {
		ticks += "`"
	}
	if len(ticks) > 1 {
		code = " " + code + " "
	}
	return ticks + code + ticks
}

func tag(prose string) (Span, int) {
	if len(prose) == 1 || prose[1] == ' ' || prose[1] == '=' {
		return Span{Text: "<"}, 1
	}
	if found := address().FindString(prose) + styling().FindString(prose); found != "" {
		return Span{Kind: Verbatim, Text: found}, len(found)
	}
	if match := codeTag().FindStringSubmatch(prose); match != nil {
		return Span{Kind: Quoted, Text: match[1]}, len(match[0])
	}
	if found := unseen().FindString(prose); found != "" {
		return Span{}, len(found)
	}
	if match := linkTag().FindStringSubmatch(prose); match != nil {
		return Span{Kind: Link, Label: Spans(match[2]), Destination: match[1]}, len(match[0])
	}
	return Span{Text: `\<`}, 1
}

// link returns the link that prose starts with, or no length.
func link(prose string) (Span, int) {
	if !strings.HasPrefix(prose, "[") {
		return Span{}, 0
	}
	depth := 0
	for at := 0; at < len(prose); at++ {
		switch prose[at] {
		case '\\':
			at++
		case '`':
			_, length := quoted(prose[at:])
			at += length - 1
		case '[':
			depth++
		case ']':
			if depth--; depth > 0 {
				continue
			}
			match := linkTail().FindStringSubmatch(prose[at+1:])
			if match == nil {
				return Span{}, 0
			}
			return Span{Kind: Link, Label: Spans(prose[1:at]), Destination: match[1] + match[2]}, at + 1 + len(match[0])
		}
	}
	return Span{}, 0
}
