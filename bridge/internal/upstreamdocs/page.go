package upstreamdocs

import (
	"slices"
	"strings"

	"github.com/planbridge/planbridge/bridge/internal/upstreamdocs/internal/markdown"
	"github.com/planbridge/planbridge/internal/pulumi/pkgschema"
)

// page is one Markdown file. Pages follow a convention, not a grammar.
type page struct {
	title    string
	sections []section
}

// section is a heading and what lies between it and the next. The first of a page has no heading.
type section struct {
	heading markdown.Block
	body    []markdown.Block
	// chapter is the top heading that the section is under, or has, in lower case.
	chapter string
}

var (
	frontMatter = markdown.Pattern(`(?s)\A\s*--- *\n.*?\n--- *(\n|\z)`)
	word        = markdown.Pattern(`\w+`)
	declaration = markdown.Pattern(`(?m)^\s*(resource|data|ephemeral|provider) +"[\w-]+".*\{|^\s*import +\{`)
	shellLine   = markdown.Pattern(`^[$%]? *terraform [a-z]`)
	listing     = markdown.Pattern(`argument|attribute|^schema|nested schema|configuration reference|^signature|^return type`)
	aboutBlocks = markdown.Pattern(`\b(blocks?|nested)\b`)
	forMakers   = markdown.Pattern(`^(contribut|developing|(testing (and|&) )?development$|acceptance test)`)
)

func parse(text string) []markdown.Block {
	return markdown.Parse(strings.ReplaceAll(pkgschema.Printable(text), "\u00a0", " "))
}

func readPage(text string) *page {
	// Empty lines stand in for the front matter, so that a report gives the file's own line numbers.
	blocks := parse(frontMatter().ReplaceAllStringFunc(pkgschema.Printable(text), func(matter string) string {
		return strings.Repeat("\n", strings.Count(matter, "\n"))
	}))
	p := &page{}
	if i := slices.IndexFunc(blocks, func(b markdown.Block) bool { return b.Kind == markdown.Heading }); i >= 0 && blocks[i].Level == 1 {
		p.title, blocks = plainTitle(blocks[i]), slices.Delete(blocks, i, i+1)
	}
	p.sections = sectionsOf(blocks)
	return p
}

func plainTitle(heading markdown.Block) string {
	return strings.ToLower(strings.ReplaceAll(heading.Text, `\_`, "_"))
}

func sectionsOf(blocks []markdown.Block) []section {
	sections := []section{{}}
	chapterLevel := 6
	for _, b := range blocks {
		last := &sections[len(sections)-1]
		if b.Kind != markdown.Heading {
			last.body = append(last.body, b)
			continue
		}
		b.Level = max(b.Level, 2)
		next := section{heading: b, chapter: last.chapter}
		if b.Level <= chapterLevel {
			next.chapter, chapterLevel = plainTitle(b), b.Level
		}
		sections = append(sections, next)
	}
	return sections
}

func (s section) blocks() []markdown.Block {
	if s.heading.Level == 0 {
		return s.body
	}
	return append([]markdown.Block{s.heading}, s.body...)
}

func (s section) startsChapter() bool {
	return s.heading.Level > 0 && plainTitle(s.heading) == s.chapter
}

func (s section) isAboutExamples() bool { return strings.HasPrefix(s.chapter, "example") }

func (s section) isAboutImports() bool { return strings.HasPrefix(s.chapter, "import") }

// mayListFields reports whether the section is in a chapter that lists arguments or attributes.
func (s section) mayListFields() bool {
	if s.isAboutExamples() || s.isAboutImports() {
		return false
	}
	return listing().MatchString(s.chapter) || aboutBlocks().MatchString(s.chapter)
}

// isHCL reports whether a block is Terraform's configuration, which no Pulumi page shows as it is.
func isHCL(b markdown.Block) bool {
	switch b.Language {
	case "hcl", "terraform", "tf", "hcl-terraform":
		return !shellLine().MatchString(b.Text)
	case "", "text":
		return b.Kind == markdown.Code && declaration().MatchString(b.Text)
	}
	return false
}

// isNote reports whether a block is one of the call-outs of Terraform's registry, or a quote.
func isNote(b markdown.Block) bool {
	text := strings.TrimLeft(b.Text, " ")
	return b.Kind == markdown.Prose && (callOut(text) != "" || strings.HasPrefix(text, ">"))
}

func callOut(line string) string {
	if len(line) >= 2 && line[1] == '>' && strings.IndexByte("~-!", line[0]) >= 0 {
		return line[:2]
	}
	return ""
}

// reading is what a page says of one type.
type reading struct {
	// summary is what stands before the first heading, and rest is every later section that lists no fields.
	summary, rest []markdown.Block
	entries       entries
	// strays are the examples that stand among the fields.
	strays []markdown.Block
}

// read sorts a page's sections. isField tells the names of the type's fields, at any depth.
func (p *page) read(isField func(string) bool) reading {
	r := reading{summary: slices.Clone(p.sections[0].body)}
	fields := fieldReader{isField: isField}
	for _, s := range p.sections[1:] {
		if forMakers().MatchString(s.chapter) {
			continue
		}
		if !s.mayListFields() && (s.isAboutImports() || !fields.isListedIn(s)) {
			r.rest = append(r.rest, s.blocks()...)
			continue
		}
		before := len(fields.entries)
		notes := fields.section(s)
		if len(fields.entries) == before && !listing().MatchString(plainTitle(s.heading)) && len(s.body) > 0 {
			s.heading.Level = 2 // its chapter is gone
			r.rest = append(r.rest, s.blocks()...)
			continue
		}
		r.summary = append(r.summary, notes...)
		r.strays = append(r.strays, slices.DeleteFunc(slices.Clone(s.body), func(b markdown.Block) bool { return !isHCL(b) })...)
	}
	r.entries = fields.finish()
	return r
}
