package upstreamdocs

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/suggest"
)

// The registry's folders, and those of the older website layout.
var folderKinds = map[string]shape.Kind{
	"resources": shape.Resource, "r": shape.Resource,
	"data-sources": shape.DataSource, "d": shape.DataSource,
	"ephemeral-resources": shape.Ephemeral, "functions": shape.Function, "actions": shape.Action,
}

// stem returns the name that a page is filed under: dog_house for r/dog-house.html.markdown.
func stem(file string) string {
	name, _, _ := strings.Cut(path.Base(strings.ToLower(file)), ".")
	return strings.ReplaceAll(name, "-", "_")
}

// shelf holds the pages of a docs folder.
type shelf struct {
	files []string
	pages map[string]*page
	// byName and byTitle hold files by the key of the name that they are filed under, and of that in their title.
	byName, byTitle map[string]string
	used            map[string]bool
}

func readShelf(folder fs.FS) (*shelf, error) {
	s := &shelf{pages: map[string]*page{}, byName: map[string]string{}, byTitle: map[string]string{}, used: map[string]bool{}}
	return s, fs.WalkDir(folder, ".", func(file string, entry fs.DirEntry, err error) error {
		switch extension := strings.ToLower(path.Ext(file)); {
		case err != nil:
			return err
		case entry.IsDir() && file == "cdktf":
			return fs.SkipDir // the same pages again, for other languages
		case entry.IsDir() || stem(file) == "" || extension != ".md" && extension != ".markdown":
			return nil
		}
		saved, err := fs.ReadFile(folder, file)
		if err != nil {
			return err
		}
		text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), saved)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		s.add(file, readPage(string(text)))
		return nil
	})
}

func (s *shelf) add(file string, p *page) {
	s.files, s.pages[file] = append(s.files, file), p
	dir := strings.ToLower(path.Dir(file))
	if kind, known := folderKinds[dir]; known {
		s.byName[keyOf(kind, stem(file))] = file
		for _, name := range word().FindAllString(p.title, -1) {
			if strings.Contains(name, "_") {
				s.byTitle[keyOf(kind, name)] = file
			}
		}
	} else if dir == "." && stem(file) == "index" {
		s.byName[providerKey] = file
	}
}

// assign returns the file of each type that has one. A title counts only on a page that no type has by its name,
// since many a page began as a copy of another.
func (s *shelf) assign(p *shape.Package) (map[*shape.Type]string, error) {
	files := map[*shape.Type]string{}
	var rest []*shape.Type
	for kind := range shape.Action + 1 {
		for _, t := range p.Types(kind) {
			file := s.named(&p.Rules, kind, t.Name)
			if chosen := t.Override.DocsPage; chosen != "" {
				if file = path.Clean(filepath.ToSlash(chosen)); s.pages[file] == nil {
					return nil, fmt.Errorf("it has no page %q, which is the DocsPage of the %s%s",
						chosen, keyOf(kind, t.Name), suggest.DidYouMean(file, s.files))
				}
			}
			if files[t] = file; file == "" {
				rest = append(rest, t)
			} else if t.Override.DocsPage == "" {
				s.used[file] = true
			}
		}
	}
	for _, t := range rest {
		if file := s.byTitle[keyOf(t.Kind, t.Name)]; !s.used[file] {
			files[t] = file
		}
	}
	for _, file := range files {
		s.used[file] = true
	}
	s.used[s.byName[providerKey]] = true
	s.excuseOmitted(&p.Rules)
	return files, nil
}

func (s *shelf) named(rules *shape.Rules, kind shape.Kind, typeName string) string {
	names := []string{rules.WithoutPrefix(typeName), typeName}
	if kind == shape.Function {
		names = names[1:]
	}
	for _, name := range names {
		if file := s.byName[keyOf(kind, stem(name))]; file != "" {
			return file
		}
	}
	return ""
}

// excuseOmitted keeps the pages of omitted types out of the report.
func (s *shelf) excuseOmitted(rules *shape.Rules) {
	for name, o := range rules.Resources {
		if o.Omit {
			s.used[s.named(rules, shape.Resource, name)] = true
		}
	}
	for kind, overrides := range rules.Functions {
		for name, o := range overrides {
			if o.Omit {
				s.used[s.named(rules, kind, name)] = true
			}
		}
	}
}

// unused lists the pages that no type has, each with the reason.
func (s *shelf) unused() []string {
	var lines []string
	for _, file := range s.files {
		switch kind, known := folderKinds[strings.ToLower(path.Dir(file))]; {
		case s.used[file]:
		case known:
			lines = append(lines, fmt.Sprintf("%s: no %s of the package takes it", file, kind))
		default:
			lines = append(lines, file+": it is in no folder of resources, data sources or functions")
		}
	}
	return lines
}

// Nearby returns a folder that holds a provider's pages and is where a mistaken one was probably meant to be, or "".
func Nearby(mistaken string) string {
	for _, candidate := range []string{"docs", "website/docs", "../website/docs", "../docs", ".."} {
		candidate = filepath.Join(mistaken, candidate)
		pages, _ := filepath.Glob(filepath.Join(candidate, "*", "*.m*")) // a name that is no valid pattern has no hint
		if candidate != filepath.Clean(mistaken) && slices.ContainsFunc(pages, func(file string) bool {
			_, known := folderKinds[filepath.Base(filepath.Dir(file))]
			return known
		}) {
			return candidate
		}
	}
	return ""
}
