package lock

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

const (
	firstLine    = "planbridge lock 1"
	providerWord = "provider"
	secretWord   = "secret"
	typeMark     = "@"
	conflictMark = "<<<<<<<"
)

var errConflict = errors.New("a merge conflict starts here, at " + conflictMark)

var kindWords = []string{
	shape.Resource: "resource", shape.DataSource: "data", shape.Ephemeral: "ephemeral", shape.Function: "function",
	shape.Action: "action", shape.List: "list",
}

// File is a lock whose sections are found but not yet read. It is a shape.Lock.
type File struct {
	text     string
	sections []*section
	byKey    map[key]*section
	language shape.Language
}

// key names a section. The provider's settings have the zero key.
type key struct {
	kind shape.Kind
	name string
}

type section struct {
	key
	token      string
	start, end int
	// hasBehaviour says that the section records ForceNew and defaults.
	hasBehaviour bool
	carried      *shape.Carried
}

// field is one line of a section.
type field struct {
	attribute, name, typ, use string
	secret                    bool
	carried                   *override.Field
}

// The uses of a field.
const (
	required = "required"
	optional = "optional"
	output   = "output"
)

// objects are a section's fields, by the name of the object type that holds them. The root's is empty.
type objects map[string][]field

// Parse finds the sections of a lock, at the speed of a search for one byte. Blank text locks nothing.
func Parse(text string) (*File, error) {
	f := &File{text: strings.TrimPrefix(text, "\ufeff"), byKey: map[key]*section{}}
	first, _, _ := strings.Cut(strings.TrimSpace(f.text), "\n")
	if first = strings.TrimSpace(first); first != "" && first != firstLine {
		return nil, f.errorAt(0, fmt.Errorf("the lock must be UTF-8 text, with LF or CRLF line ends, whose first line is %q", firstLine))
	}
	var last, language *section
	for at := 0; ; {
		found := strings.IndexByte(f.text[at:], '[')
		if found < 0 {
			return f, cmp.Or(f.checkPreamble(), f.readLanguage(language))
		}
		start := strings.LastIndexByte(f.text[:at+found], '\n') + 1
		line, _, _ := strings.Cut(f.text[start:], "\n")
		at = start + len(line)
		if line = strings.TrimSpace(line); line[0] != '[' {
			continue
		}
		if last != nil {
			last.end = start
		}
		last = &section{start: at, end: len(f.text)}
		if line == languageHeading && language == nil {
			language = last
		} else if err := f.open(line, last); err != nil {
			return nil, f.errorAt(start, err)
		}
	}
}

// checkPreamble refuses fields above the first heading, which would lock nothing.
func (f *File) checkPreamble() error {
	offset := 0
	for line := range strings.Lines(f.text) {
		switch text := strings.TrimSpace(line); {
		case text == "" || text == firstLine || text[0] == '#':
		case text[0] == '[':
			return nil
		default:
			return f.errorAt(offset, badHeading(text))
		}
		offset += len(line)
	}
	return nil
}

func badHeading(line string) error {
	return fmt.Errorf("expected a heading such as [resource TYPE TOKEN], got %q", line)
}

func (f *File) open(heading string, s *section) error {
	words := strings.Fields(strings.Trim(heading, "[]"))
	switch {
	case len(words) >= 1 && words[0] == providerWord:
		words = words[1:]
	case len(words) >= 3 && slices.Contains(kindWords, words[0]) && isToken(words[2]):
		s.key, s.token, words = key{shape.Kind(slices.Index(kindWords, words[0])), words[1]}, words[2], words[3:]
	default:
		return badHeading(heading)
	}
	for _, word := range words {
		if word == behaviourWord {
			s.hasBehaviour = true
			continue
		}
		s.carried = cmp.Or(s.carried, &shape.Carried{})
		if err := readTypeWord(s.carried, word); err != nil {
			return err
		}
	}
	if f.byKey[s.key] != nil {
		return fmt.Errorf("%s has a section already", s.key)
	}
	f.sections, f.byKey[s.key] = append(f.sections, s), s
	return nil
}

func isToken(word string) bool { return strings.Count(word, ":") == 2 && !strings.HasSuffix(word, ":") }

func (k key) String() string {
	if k.name == "" {
		return providerWord
	}
	return k.kind.String() + " " + k.name
}

// errorAt names a merge conflict if there is one, since that is then the cause.
func (f *File) errorAt(offset int, err error) error {
	if at := strings.Index("\n"+f.text, "\n"+conflictMark); at >= 0 {
		offset, err = at, errConflict
	}
	return fmt.Errorf("line %d of the lock: %w", strings.Count(f.text[:offset], "\n")+1, err)
}

// BelongsTo refuses the lock of another package, whose tokens no program could use.
func (f *File) BelongsTo(pkg string) error {
	for _, s := range f.sections {
		if owner, _, _ := strings.Cut(s.token, ":"); s.token != "" && owner != pkg {
			return f.errorAt(s.start, fmt.Errorf("%s is not a token of the package %s; correct it, or empty the lock and write it again", s.token, pkg))
		}
	}
	return nil
}

// Empty reports whether the lock holds nothing at all.
func (f *File) Empty() bool { return len(f.sections) == 0 }

// Check reads every section, which Parse leaves until a type is used.
func (f *File) Check() error {
	for _, s := range f.sections {
		if _, err := f.read(s); err != nil {
			return err
		}
	}
	return nil
}

// Token implements shape.Lock.
func (f *File) Token(kind shape.Kind, typeName string) string {
	if s := f.byKey[key{kind, typeName}]; s != nil {
		return s.token
	}
	return ""
}

// Carried implements shape.Lock.
func (f *File) Carried(kind shape.Kind, typeName string) *shape.Carried {
	if s := f.byKey[key{kind, typeName}]; s != nil {
		return s.carried
	}
	return nil
}

// Language implements shape.Lock.
func (f *File) Language() shape.Language { return f.language }

// Fields implements shape.Lock.
func (f *File) Fields(kind shape.Kind, typeName string) (map[string]*shape.Locked, error) {
	all, err := f.read(f.byKey[key{kind, typeName}])
	locked := make(map[string]map[string]*shape.Locked, len(all))
	for name, fields := range all {
		locked[name] = make(map[string]*shape.Locked, len(fields))
	}
	for name, fields := range all {
		for _, field := range fields {
			l := &shape.Locked{Name: field.name, TypeName: field.object(), Flatten: field.flatten(), Carried: field.carried}
			if l.TypeName != "" {
				l.Fields = locked[l.TypeName]
			}
			locked[name][field.attribute] = l
		}
	}
	return locked[""], err
}

// eachLine passes on the lines of a section, which may be nil, but for empty ones and comments.
func (f *File) eachLine(s *section, read func(line string, words []string) error) error {
	if s == nil {
		return nil
	}
	offset := s.start
	for line := range strings.Lines(f.text[s.start:s.end]) {
		if words := strings.Fields(line); len(words) > 0 && words[0][0] != '#' {
			if err := read(strings.TrimSpace(line), words); err != nil {
				return f.errorAt(offset, err)
			}
		}
		offset += len(line)
	}
	return nil
}

func (f *File) read(s *section) (objects, error) {
	all, _, err := f.readWithBehaviour(s)
	return all, err
}

func (f *File) readWithBehaviour(s *section) (objects, map[string]behaviour, error) {
	all, behaviours, current := objects{}, map[string]behaviour{}, ""
	return all, behaviours, f.eachLine(s, func(line string, words []string) (err error) {
		switch {
		case len(words) == 1 && len(words[0]) > 1 && strings.HasPrefix(words[0], typeMark):
			current = words[0][1:]
		case len(words) >= 3 && words[0] == behaviourMark:
			behaviours[words[1]], err = readBehaviour(words[2:])
		case len(words) >= 4 && slices.Contains([]string{required, optional, output}, words[3]):
			var read field
			read, err = readField(words)
			all[current] = append(all[current], read)
		default:
			err = fmt.Errorf("expected ATTRIBUTE NAME TYPE USE, got %q", line)
		}
		return err
	})
}

func readField(words []string) (field, error) {
	attribute, err := url.QueryUnescape(words[0])
	name, nameErr := url.QueryUnescape(words[1])
	read, err := field{attribute: attribute, name: name, typ: words[2], use: words[3]}, errors.Join(err, nameErr)
	for _, word := range words[4:] {
		if word == secretWord {
			read.secret = true
			continue
		}
		read.carried = cmp.Or(read.carried, &override.Field{})
		err = cmp.Or(err, readFieldWord(read.carried, word))
	}
	return read, err
}

// object returns the name of the field's object type, or "".
func (f field) object() string {
	_, name, _ := strings.Cut(f.typ, typeMark)
	return strings.TrimRight(name, ">")
}

// flatten also holds an object that the upstream turns into a list of objects.
func (f field) flatten() override.Choice {
	switch {
	case strings.HasPrefix(f.typ, "list<"):
		return override.No
	case strings.HasPrefix(f.typ, "one<"), strings.HasPrefix(f.typ, typeMark):
		return override.Yes
	}
	return override.Default
}

// seenType is the type without the flattening, which programs do not see.
func (f field) seenType() string {
	if inner, ok := strings.CutPrefix(f.typ, "one<"); ok {
		return strings.TrimSuffix(inner, ">")
	}
	return f.typ
}
