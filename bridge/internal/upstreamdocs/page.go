package upstreamdocs

import (
	"regexp"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/surface"
)

// page is what one Markdown file says.
type page struct {
	summary string
	entries []*entry
}

// entry is a list item that describes an attribute.
type entry struct {
	name, text string
	// under holds the words that may name the attribute's block: those of the item around it, or of
	// the heading or sentence before its list.
	under  []string
	indent int
}

var (
	frontMatter = regexp.MustCompile(`(?s)\A\s*--- *\n.*?\n--- *\n`)
	item        = regexp.MustCompile("^[*+-]\\s+\\**`([\\w./]+)`\\**\\s*[-–—:]*\\s*(.*)")
	flags       = regexp.MustCompile(`(?i)^\((optional|required|computed|read-only|string|number|boolean|(block )?(list|set|map)( of \w+)?)\)[\s:-]*`)
	pointer     = regexp.MustCompile(`(?i)^see .{0,30} above\.?$`)
	quoted      = regexp.MustCompile("`([\\w./]+)`")
	word        = regexp.MustCompile(`\w+`)
	reference   = regexp.MustCompile(`(?i)argument|attribute|schema|configuration reference`)
)

// pageReader reads a page line by line. Pages follow a convention, not a grammar.
type pageReader struct {
	page
	titled, sectioned, inReference, fenced, afterBlank bool
	under                                              []string
	// open holds the entries around the current line, outermost first.
	open []*entry
}

func readPage(markdown string) page {
	var r pageReader
	markdown = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", "    ", "\u00a0", " ").Replace(markdown)
	for line := range strings.Lines(frontMatter.ReplaceAllString(markdown, "")) {
		text := strings.TrimSpace(line)
		if strings.HasPrefix(text, "```") {
			r.fenced = !r.fenced
		} else if !r.fenced && text != "" {
			r.line(text, len(line)-len(strings.TrimLeft(line, " ")))
		}
		r.afterBlank = text == ""
	}
	for _, e := range r.entries {
		e.text = flags.ReplaceAllString(strings.TrimSpace(e.text), "")
	}
	r.entries = slices.DeleteFunc(r.entries, func(e *entry) bool { return e.text == "" || pointer.MatchString(e.text) })
	r.summary = strings.TrimSpace(r.summary)
	return r.page
}

func (r *pageReader) line(text string, indent int) {
	switch match := item.FindStringSubmatch(text); {
	case text[0] == '#' && indent < 4:
		r.heading(text)
	case !r.sectioned && r.afterBlank:
		r.summary += "\n\n" + text
	case !r.sectioned:
		r.summary += "\n" + text
	case !r.inReference:
	case match != nil:
		r.item(match[1], match[2], indent)
	case len(r.open) > 0 && (indent > 0 || !r.afterBlank):
		r.open[len(r.open)-1].text += " " + text
	default:
		r.open = nil
		// A note between two items starts no new block.
		if names := quoted.FindAllString(text, -1); len(names) > 0 && strings.HasSuffix(text, ":") {
			r.under = word.FindAllString(strings.Join(names, " "), -1)
		}
	}
}

func (r *pageReader) heading(text string) {
	level := len(text) - len(strings.TrimLeft(text, "#"))
	text = strings.ToLower(strings.ReplaceAll(text[level:], `\_`, "_"))
	words := word.FindAllString(text, -1)
	r.open = nil
	switch {
	case level == 1 && !r.titled:
		r.titled = true
	case level <= 2:
		r.sectioned, r.under = true, nil
		if r.inReference = reference.MatchString(text); !r.inReference && strings.Contains(text, "block") {
			r.inReference, r.under = true, words
		}
	case slices.Contains([]string{"required", "optional", "read only"}, strings.Join(words, " ")):
	default:
		r.sectioned, r.under = true, append(words, strings.Join(words, "_"))
	}
}

func (r *pageReader) item(path, text string, indent int) {
	r.open = slices.DeleteFunc(r.open, func(e *entry) bool { return e.indent+1 >= indent })
	steps := word.FindAllString(path, -1)
	if len(steps) == 0 {
		return
	}
	e := &entry{name: steps[len(steps)-1], text: text, under: r.under, indent: indent}
	if len(steps) > 1 {
		e.under = steps[:len(steps)-1]
	} else if len(r.open) > 0 {
		e.under = []string{r.open[len(r.open)-1].name}
	}
	r.entries, r.open = append(r.entries, e), append(r.open, e)
}

// describe returns the entry for an attribute of the block at a path. It prefers one that is listed
// under that block, and never takes one that is listed under another block of the type.
func (p page) describe(blockPath, attribute string, root *surface.Object) string {
	steps := strings.Split(blockPath, ".")
	best, bestScore := "", 0
	for _, e := range p.entries {
		if e.name != attribute {
			continue
		}
		score := 0
		switch {
		case blockPath == "" && len(e.under) == 0:
			score = 2
		case names(e.under, steps[len(steps)-1]):
			score = 2
			for _, step := range steps[:len(steps)-1] {
				if names(e.under, step) {
					score++
				}
			}
		case slices.ContainsFunc(root.Types(), func(o *surface.Object) bool { return claims(o, e) }):
		case len(e.under) > 0 || !has(root, attribute):
			score = 1
		}
		if score > bestScore {
			best, bestScore = e.text, score
		}
	}
	return best
}

// names also accepts the plural, in which pages often speak of a block.
func names(words []string, block string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return strings.TrimSuffix(w, "s") == strings.TrimSuffix(block, "s") })
}

func claims(o *surface.Object, e *entry) bool {
	return has(o, e.name) && names(e.under, o.Path[strings.LastIndexByte(o.Path, '.')+1:])
}

func has(o *surface.Object, attribute string) bool { return o.Schema.Field(attribute) != nil }
