package manual_test

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/manual"
)

var checkout = os.DirFS(filepath.Join("..", "..", ".."))

var (
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
	link        = regexp.MustCompile(`\]\(([^)]*)\)`)
	// mention is how code, messages and scripts name a page.
	mention = regexp.MustCompile(`\bdocs/[a-z-]+\.md(#[\w-]+)?`)
)

func read(t *testing.T, files fs.FS, name string) string {
	t.Helper()
	text, err := fs.ReadFile(files, name)
	clitest.Check(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func pages(t *testing.T, files fs.FS) []string {
	t.Helper()
	names, err := fs.Glob(files, "docs/*.md")
	clitest.Check(t, err)
	return names
}

// resolves reports whether a file is there, with the heading that GitHub gives the anchor.
func resolves(t *testing.T, files fs.FS, name, anchor string) bool {
	if _, err := fs.Stat(files, name); err != nil || anchor == "" {
		return err == nil
	}
	headings := heading.FindAllStringSubmatch(manual.Prose(read(t, files, name)), -1)
	return slices.ContainsFunc(headings, func(h []string) bool {
		return anchor == strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-")
	})
}

func brokenLinks(t *testing.T, files fs.FS) (broken []string) {
	for _, page := range append(pages(t, files), "README.md") {
		for _, match := range link.FindAllStringSubmatch(manual.Prose(read(t, files, page)), -1) {
			name, anchor, _ := strings.Cut(match[1], "#")
			if name == "" {
				name = path.Base(page)
			}
			if !strings.HasPrefix(name, "https://") && !resolves(t, files, path.Join(path.Dir(page), name), anchor) {
				broken = append(broken, page+": "+match[1])
			}
		}
	}
	return broken
}

func brokenMentions(t *testing.T, files fs.FS) (broken []string) {
	clitest.Check(t, fs.WalkDir(files, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", ".cache", "testdata"}, entry.Name()):
			return fs.SkipDir
		case !entry.Type().IsRegular() || !slices.Contains([]string{".go", ".sh", ""}, path.Ext(file)):
			return nil
		}
		for _, target := range mention.FindAllString(read(t, files, file), -1) {
			if name, anchor, _ := strings.Cut(target, "#"); !resolves(t, files, name, anchor) {
				broken = append(broken, file+": "+target)
			}
		}
		return nil
	}))
	return broken
}

func TestEveryLinkResolves(t *testing.T) {
	for _, broken := range append(brokenLinks(t, checkout), brokenMentions(t, checkout)...) {
		t.Errorf("%s leads nowhere", broken)
	}
}

func TestBrokenLinksAreFound(t *testing.T) {
	const docs = "docs" // so that this file mentions no such pages
	files := fstest.MapFS{
		"README.md":    {Data: []byte("[a](" + docs + "/a.md#--its-here) [b](" + docs + "/b.md) [c](https://example.com)")},
		docs + "/a.md": {Data: []byte("## `--it's` here\n```sh\n# code\n```\n[up](../main.go) [code](#code)")},
		"main.go":      {Data: []byte("// " + docs + "/a.md and " + docs + "/a.md#gone")},
	}
	got := append(brokenLinks(t, files), brokenMentions(t, files)...)
	want := []string{docs + "/a.md: #code", "README.md: " + docs + "/b.md", "main.go: " + docs + "/a.md#gone"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	_, contents, _ := strings.Cut(read(t, checkout, "README.md"), "\n## The manual\n")
	for _, page := range pages(t, checkout) {
		if !strings.Contains(contents, "]("+page+")") {
			t.Errorf("the README's table lacks %s", page)
		}
	}
}
