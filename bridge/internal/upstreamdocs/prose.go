package upstreamdocs

import (
	"slices"
	"strings"

	"github.com/planbridge/planbridge/bridge/internal/upstreamdocs/internal/markdown"
)

// prose respells a paragraph, a list or a heading.
func (w *writer) prose(at place, text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		indent := markdown.Indent(line)
		if mark := callOut(line[indent:]); mark != "" {
			lines[i] = line[:indent] + "> " + strings.TrimLeft(line[indent+len(mark):], " ")
		}
	}
	return markdown.KeepInline(w.spans(at, markdown.Spans(strings.Join(lines, "\n")), false))
}

func (w *writer) spans(at place, spans []markdown.Span, inLink bool) string {
	var out strings.Builder
	for i, span := range spans {
		switch span.Kind {
		case markdown.Text:
			out.WriteString(w.words(at, span.Text, inLink))
		case markdown.Quoted:
			if name, ok := w.quotedName(at, span.Text); ok && !w.isValue(at, spans, i) {
				out.WriteString(name)
			} else {
				out.WriteString(markdown.Quote(w.command(span.Text)))
			}
		case markdown.Link, markdown.Image:
			out.WriteString(w.link(at, span))
		case markdown.Verbatim:
			out.WriteString(span.Text)
		}
	}
	return out.String()
}

func (w *writer) link(at place, span markdown.Span) string {
	destination, target := w.destination(at, span.Destination)
	label := w.spans(at, span.Label, true)
	if target != nil && len(span.Label) == 1 && span.Label[0].Text == target.Name {
		label = w.spellType(target) // a resource and a function may have the one name
	}
	// A link about a command of Terraform's does not explain Pulumi's.
	isCommand := func(s markdown.Span) bool { return s.Kind == markdown.Quoted && w.command(s.Text) != s.Text }
	switch {
	case destination == "" || slices.ContainsFunc(span.Label, isCommand):
		return label
	case span.Kind == markdown.Image:
		return "![" + label + "](" + destination + ")"
	}
	return "[" + label + "](" + destination + ")"
}

var (
	setting     = markdown.Pattern(`^(\w+) ?= ?(\S.*)$`)
	conjunction = markdown.Pattern(`^[\s,/]*(or|and)?[\s,]*$`)
	beforeValue = markdown.Pattern(`(?i)\b(values?( are| is| includes?)?|set to|can be( either)?)[\s:]*$`)
	// What follows Terraform where a sentence would be false of Pulumi: a version, the rest of a name, its manual, or
	// its state, which has secrets in the clear.
	product = markdown.Pattern(`^\s+(v?\d|[A-Z]|\(?[\\<>=]|doc|version|registry|language|website|core\b|state)`)
)

func (w *writer) quotedName(at place, code string) (string, bool) {
	if match := setting().FindStringSubmatch(code); match != nil {
		name, ok := w.name(at, match[1])
		return name + " = " + markdown.Quote(match[2]), ok
	}
	return w.name(at, code)
}

// isValue reports whether a quoted word is one of a field's values, which only happens to be a name too. It is if the
// sentence says so, or if it is listed with words that name nothing.
func (w *writer) isValue(at place, spans []markdown.Span, i int) bool {
	joined := func(between, other int) bool {
		return other >= 0 && other < len(spans) && spans[other].Kind == markdown.Quoted &&
			spans[between].Kind == markdown.Text && conjunction().MatchString(spans[between].Text)
	}
	first, last := i, i
	for joined(first-1, first-2) {
		first -= 2
	}
	for joined(last+1, last+2) {
		last += 2
	}
	if first > 0 && spans[first-1].Kind == markdown.Text && beforeValue().MatchString(spans[first-1].Text) {
		return true
	}
	for other := first; other <= last; other += 2 {
		if code := spans[other].Text; word().FindString(code) == code && !w.isName(at, code) {
			return true
		}
	}
	return false
}

// words respells the names that stand unquoted in text, which only an underscore tells from English.
func (w *writer) words(at place, text string, inLink bool) string {
	if !strings.Contains(text, "_") && !strings.Contains(text, "Terraform") {
		return text
	}
	var out strings.Builder
	for start := 0; start < len(text); {
		end := wordEnd(text, start)
		found := text[start:end]
		switch alone := standsAlone(text, start, end); {
		case alone && found == "Terraform" && !inLink && !product().MatchString(text[end:]):
			found = "Pulumi"
		case alone && strings.Contains(found, "_"):
			if name, ok := w.name(at, found); ok {
				found = name
			}
		}
		out.WriteString(found)
		start = end
	}
	return out.String()
}

// wordEnd returns where the word at start ends, with any that dots join to it. Any other byte is a word by itself.
func wordEnd(text string, start int) int {
	isWord := func(i int) bool { return i < len(text) && markdown.IsWordByte(text[i]) }
	end := start + 1
	for isWord(start) && (isWord(end) || isWord(end+1) && text[end] == '.') {
		end++
	}
	return end
}

// standsAlone reports whether a word is no part of a path, a placeholder or a quoted value.
func standsAlone(text string, start, end int) bool {
	if start > 0 && strings.IndexByte(" \n(*,", text[start-1]) < 0 {
		return false
	}
	rest := text[end:]
	return rest == "" || strings.IndexByte(" \n)*,;'.", rest[0]) >= 0 || rest[0] == ':' && (len(rest) == 1 || rest[1] <= ' ')
}
