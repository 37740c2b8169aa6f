package upstreamdocs

import (
	"slices"
	"strings"

	"github.com/planbridge/planbridge/bridge/internal/upstreamdocs/internal/markdown"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
)

// entry is a list item that describes an attribute.
type entry struct {
	name, text string
	// under holds the words that may name the attribute's block: those of the item around it, or of
	// the heading or sentence before its list.
	under  []string
	indent int
}

type entries []*entry

const flagWord = `(optional|required|computed|read-only|sensitive|deprecated|write-only|forces new resource|forcenew|` +
	`string|number|boolean|bool|int|integer|dynamic|object|block|attributes|(min|max): \d+|` +
	`((block|attributes) )?(list|set|map)( of \w+)*|\[write-only\]\([^)]*\))`

var (
	item      = markdown.Pattern("^[*+-]\\s+(?:\\**`+([\\w./]+)`+\\**|\\*\\*([\\w.]+)\\*\\*)\\s*[-–—:]*\\s*(.*)")
	flags     = markdown.Pattern(`(?i)^\((` + flagWord + `\s*(?:[,;.]|- )\s*)*(` + flagWord + `\s*\)[\s:-]*)?`)
	nested    = markdown.Pattern(`\s*\(see \[below for nested schema\]\([^)]*\)\)`)
	pointer   = markdown.Pattern(`(?i)^see .{0,30} above\.?$`)
	announces = markdown.Pattern(`:(\n\n[*+-] .*(\n.+)*)?$`)
	flagged   = markdown.Pattern(`(?i)\((optional|required|computed)\b`)
	quoted    = markdown.Pattern("`([\\w./]+)`")
)

// fieldReader reads the lists of arguments and attributes.
type fieldReader struct {
	isField func(string) bool
	entries entries
	under   []string
	// open holds the entries around the current line, outermost first.
	open entries
}

// isListedIn reports whether a section lists fields, under whatever heading.
func (r *fieldReader) isListedIn(s section) bool {
	for _, b := range s.body {
		for line := range strings.Lines(b.Text) {
			match := item().FindStringSubmatch(line)
			if b.Kind == markdown.Prose && match != nil && r.isField(match[1]+match[2]) && flagged().MatchString(line) {
				return !slices.ContainsFunc(s.body, isHCL)
			}
		}
	}
	return false
}

// section reads one section, and returns the notes in it that follow no entry.
func (r *fieldReader) section(s section) (notes []markdown.Block) {
	words := word().FindAllString(plainTitle(s.heading), -1)
	r.open = nil
	switch title := strings.Join(words, " "); {
	case title == "required" || title == "optional" || title == "read only":
	case s.startsChapter() && listing().MatchString(title) && !aboutBlocks().MatchString(title):
		r.under = nil
	default:
		r.under = append(words, strings.Join(words, "_"))
	}
	for _, b := range s.body {
		switch {
		case isHCL(b):
		case len(r.open) > 0 && (b.Kind == markdown.Code || isNote(b)):
			r.extend("\n\n", markdown.Join([]markdown.Block{b}))
		case isNote(b):
			notes = append(notes, b)
		case b.Kind == markdown.Prose:
			r.prose(b.Text)
		}
	}
	return notes
}

func (r *fieldReader) prose(block string) {
	for i, line := range strings.Split(block, "\n") {
		indent := markdown.Indent(line)
		text := line[indent:]
		match := item().FindStringSubmatch(text)
		switch {
		case match != nil && r.item(match[1]+match[2], match[3], indent):
		case markdown.IsListItem(text):
			r.otherItem(text, indent)
		case len(r.open) > 0 && i > 0 && callOut(text) == "":
			r.extend(" ", text)
		case len(r.open) > 0 && (indent > 0 || i > 0):
			r.extend("\n\n", text)
		default:
			r.open = nil
			// A remark between two items starts no new block.
			if names := quoted().FindAllString(text, -1); len(names) > 0 && strings.HasSuffix(text, ":") {
				r.under = word().FindAllString(strings.Join(names, " "), -1)
			}
		}
	}
}

func (r *fieldReader) extend(separator, text string) {
	r.open[len(r.open)-1].text += separator + text
}

// closeTo ends the entries that an item with this indent is no part of.
func (r *fieldReader) closeTo(indent int) {
	r.open = slices.DeleteFunc(r.open, func(e *entry) bool { return e.indent+1 >= indent })
}

// item starts an entry, if the item names a field.
func (r *fieldReader) item(path, text string, indent int) bool {
	steps := word().FindAllString(path, -1)
	if len(steps) == 0 || !r.isField(steps[len(steps)-1]) {
		return false
	}
	r.closeTo(indent)
	e := &entry{name: steps[len(steps)-1], text: text, under: r.under, indent: indent}
	if len(steps) > 1 {
		e.under = steps[:len(steps)-1]
	} else if len(r.open) > 0 {
		e.under = []string{r.open[len(r.open)-1].name}
	}
	r.entries, r.open = append(r.entries, e), append(r.open, e)
	return true
}

// otherItem adds an item that names no field, such as one of a field's values, to the entry around it.
func (r *fieldReader) otherItem(text string, indent int) {
	// Many pages do not indent the values that an entry announces. Unlike fields, those have no flags.
	isValue := len(r.open) > 0 && announces().MatchString(r.open[len(r.open)-1].text) && !flagged().MatchString(text)
	if !isValue {
		r.closeTo(indent)
	}
	if len(r.open) == 0 {
		r.open = entries{{indent: indent}} // a field that is gone takes its own lines with it
	}
	separator := "\n\n"
	if last := r.open[len(r.open)-1].text; markdown.IsListItem(last[strings.LastIndexByte(last, '\n')+1:]) {
		separator = "\n"
	}
	r.extend(separator, text)
}

func (r *fieldReader) finish() entries {
	for _, e := range r.entries {
		e.text = strings.TrimSpace(withoutFlags(nested().ReplaceAllString(strings.TrimSpace(e.text), "")))
	}
	return slices.DeleteFunc(r.entries, func(e *entry) bool { return e.text == "" || pointer().MatchString(e.text) })
}

// withoutFlags drops what the schema says by itself from "(Optional; Required if a is empty) The b."
func withoutFlags(text string) string {
	found := flags().FindString(text)
	if found == "" {
		return text
	}
	if strings.HasSuffix(strings.TrimRight(found, " :-\n"), ")") {
		return withoutFlags(text[len(found):])
	}
	return "(" + text[len(found):]
}

// describe returns the entry for an attribute of the block at a path, and whether it is listed under that block.
// It never takes one that is listed under another block of the type.
func (all entries) describe(blockPath, attribute string, root *surface.Object, types []*surface.Object) (text string, sure bool) {
	steps := strings.Split(blockPath, ".")
	bestScore := 0
	for _, e := range all {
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
		case slices.ContainsFunc(types, func(o *surface.Object) bool { return claims(o, e) }):
		case len(e.under) > 0 || !has(root, attribute):
			score = 1
		}
		if score > bestScore {
			text, bestScore = e.text, score
		}
	}
	return text, bestScore > 1
}

// names also accepts the plural, in which pages often speak of a block.
func names(words []string, block string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return strings.TrimSuffix(w, "s") == strings.TrimSuffix(block, "s") })
}

func claims(o *surface.Object, e *entry) bool {
	return has(o, e.name) && names(e.under, o.Path[strings.LastIndexByte(o.Path, '.')+1:])
}

func has(o *surface.Object, attribute string) bool { return o.Schema.Field(attribute) != nil }
