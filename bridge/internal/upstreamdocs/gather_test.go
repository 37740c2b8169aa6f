package upstreamdocs_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/planbridge/planbridge/bridge/internal/upstreamdocs"
	"github.com/planbridge/planbridge/bridge/override"
	. "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// ticks lets a raw string hold Markdown, with ' for each backtick.
func ticks(text string) string { return strings.ReplaceAll(text, "'", "`") }

func folder(files map[string]string) fstest.MapFS {
	all := fstest.MapFS{}
	for name, text := range files {
		all[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return all
}

var handWritten = ticks(`---
description: |-
  Ignored.
---

# pet\_dog

Manages a dog.

## Example Usage

'''hcl
# Argument Reference
* 'name' - Ignored.
'''

## Argument Reference

* 'name' - (Required) What it
  answers to.

Some remark on 'collar'.

* 'bed' - (Optional) Where it sleeps.
  * 'name' - The bed's brand.
* 'own' - Shorter.

The 'collar' block supports:

* 'name' - (Required unless 'size' is set) The engraving.
* 'size' - In centimetres.

## Attributes Reference

* 'name' - See Argument Reference above.
* 'bed/size' - In metres.

## Import

* 'size' - Ignored.
`)

var generated = ticks(`# pet_dog (Resource)

Manages a dog.

## Schema

### Required

- 'name' (String, Sensitive) What it answers to.

### Optional

- 'bed' (Block List, Max: 1) Where it sleeps. (see [below for nested schema](#nestedblock--bed))

<a id="nestedblock--bed"></a>
### Nested Schema for 'bed'

Optional:

- 'name' (String) The bed's brand.
- 'size' (Number) In metres.

### Nested Schema for 'collar'

- 'name' (String) (Required unless 'size' is set) The engraving.
- 'size' (Number) In centimetres.
`)

func gather(t *testing.T, files map[string]string) (*upstreamdocs.Gathered, error) {
	t.Helper()
	catalog := Dog(String("name"), String("size"), With(String("own"), func(n *tfschema.Node) { n.Description = "From the schema." }),
		Blocks("bed", String("name"), String("size")), Blocks("collar", String("name"), String("size")))
	return upstreamdocs.Gather(catalog.Package(t, shape.Rules{}), folder(files))
}

func TestEachFieldGetsItsOwnDescription(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(handWritten)
	want := map[string]string{
		"name": "What it answers to.", "bed": "Where it sleeps.", "bed.name": "The bed`s brand.", "bed.size": "In metres.",
		"collar.name": "(Required unless `size` is set) The engraving.", "collar.size": "In centimetres.",
	}
	for file, text := range map[string]string{
		"resources/dog.md":       handWritten,
		"resources/pet_dog.md":   generated,
		"r/dog.html.markdown":    "\ufeff" + strings.ReplaceAll(handWritten, "\n", "\r\n"),
		"Resources/Dog.MD":       wide,
		"resources/dog.markdown": strings.ReplaceAll(handWritten, "\n", "  \n"),
	} {
		g, err := gather(t, map[string]string{file: text})
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		got := maps.Clone(g.Docs["resource pet_dog"])
		if summary, _, _ := strings.Cut(got[""], "\n"); summary != "Manages a dog." || g.Report.Inputs != 9 || g.Report.Described != 7 {
			t.Errorf("%s: %q\n%v", file, got[""], g.Report)
		}
		if delete(got, ""); !cmp.Equal(want, got) {
			t.Errorf("%s: %s", file, cmp.Diff(want, got))
		}
	}
}

func TestAnEntryKeepsAllThatIsSaidOfItsField(t *testing.T) {
	for entry, want := range map[string]string{
		"* 'name' - (Optional; **Deprecated**) A.":          "(**Deprecated**) A.",
		"* 'name' - (Optional - Conflicts with 'size') A.":  "(Conflicts with 'size') A.",
		"* 'name' - (Optional, Forces new resource) A.":     "A.",
		"* 'name' - (Settable once) A.":                     "(Settable once) A.",
		"## Options\n\n* 'name' - (Optional) (Computed) A.": "A.",
		"* **name**: A.": "A.",
		"* 'name' - One of:\n  * 'rex' - Loud.\n  * 'fifi' - Small\n    too.": "One of:\n\n* 'rex' - Loud.\n* 'fifi' - Small too.",
		"* 'name' - One of:\n* 'rex'\n* 'fifi'\n* 'size' - B.":                "One of:\n\n* 'rex'\n* 'fifi'",
		"* 'name' - A.\n\n    B.\n\n~> **Note:** C.\n\nThe rest is optional.": "A.\n\nB.\n\n~> **Note:** C.",
		"* 'name' - A.\n* 'gone' - B,\n  and C.":                              "A.",
		"* 'name' - As in:\n\n  '''json\n  {}\n  '''\n  or so.":               "As in:\n\n'''json\n{}\n'''\n\nor so.",
		"* 'name' - See [here][1].\n\n[1]: https://example.com/a":             "See [here](https://example.com/a).",
	} {
		g, err := gather(t, map[string]string{"r/dog.md": ticks("# pet_dog\n\nArguments\n---\n\n" + entry)})
		if err != nil {
			t.Fatal(err)
		}
		if got := g.Docs["resource pet_dog"]["name"]; got != ticks(want) {
			t.Errorf("%q gives %q", entry, got)
		}
	}
}

func TestAPageThatSaysMoreWinsOverTheSchema(t *testing.T) {
	g, err := gather(t, map[string]string{"r/dog.md": ticks("## Arguments\n\n* 'own' - From the page, at length.")})
	if err != nil || g.Docs["resource pet_dog"]["own"] != "From the page, at length." {
		t.Errorf("got %v, %v", g, err)
	}
}

func TestEveryPageAndTypeIsMatchedOrNamed(t *testing.T) {
	catalog := &Catalog{
		Resources:   Types{"pet_dog_house": nil, "pet_cat": nil, "pet_fish": nil, "pet_bird": nil, "pet_newt": nil, "pet_worm": nil},
		DataSources: Types{"pet_cat": nil},
		Signatures:  map[string]*tfschema.Function{"dog_years": {Return: String("")}},
	}
	rules := shape.Rules{
		Resources: map[string]override.Resource{"pet_fish": {DocsPage: "./guides/tank.md"}, "pet_newt": {Omit: true}},
		Functions: map[shape.Kind]map[string]override.Function{shape.DataSource: {"pet_cat": {DocsPage: "r/feline.md"}}},
	}
	files := folder(map[string]string{
		"r/dog-house.html.markdown": "# pet_bird\n\nBy its file.", "r/feline.md": "# Resource: pet\\_cat\n\nBy its title.",
		"guides/tank.md": "By an override.", "functions/dog_years.md": "A function.",
		"r/newt.md": "Omitted.", "r/worm.md": "", "r/unicorn.md": "Gone.", "guides/upgrade.md": "A guide.", "cdktf/python/r/cat.md": "A copy.",
	})
	g, err := upstreamdocs.Gather(catalog.Package(t, rules), files)
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]string{
		"resource pet_dog_house": "By its file.", "resource pet_cat": "By its title.", "data source pet_cat": "By its title.",
		"resource pet_fish": "By an override.", "function dog_years": "A function.",
	} {
		if got := g.Docs[key][""]; got != want {
			t.Errorf("the %s has %q", key, got)
		}
	}
	if diff := cmp.Diff(upstreamdocs.Report{Unpaged: []string{"resource pet_bird"}, Unused: []string{
		"r/worm.md: it has no text, and no list of arguments or attributes",
		"guides/upgrade.md: it is in no folder of resources, data sources or functions",
		"r/unicorn.md: no resource of the package takes it",
	}}, g.Report); diff != "" {
		t.Error(diff)
	}

	rules.Resources["pet_fish"] = override.Resource{DocsPage: "guides/tanks.md"}
	if _, err := upstreamdocs.Gather(catalog.Package(t, rules), files); err == nil ||
		!strings.Contains(err.Error(), `the DocsPage of the resource pet_fish; did you mean "guides/tank.md"?`) {
		t.Errorf("got %v", err)
	}
}

func TestTheWrongFolderIsRefused(t *testing.T) {
	if _, err := gather(t, map[string]string{"docs/resources/dog.md": handWritten}); !errors.Is(err, upstreamdocs.ErrNoPages) {
		t.Errorf("got %v", err)
	}
	source := t.TempDir()
	if err := os.CopyFS(source, folder(map[string]string{"website/docs/r/dog.html.markdown": ""})); err != nil {
		t.Fatal(err)
	}
	for _, mistaken := range []string{"", "docs", "website", "website/docs/r"} {
		if got := upstreamdocs.Nearby(filepath.Join(source, mistaken)); got != filepath.Join(source, "website/docs") {
			t.Errorf("near %q is %q", mistaken, got)
		}
	}
}
