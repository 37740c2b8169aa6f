package upstreamdocs_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/planbridge/planbridge/bridge/internal/upstreamdocs"
	. "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

var handWritten = strings.ReplaceAll(`---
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

~> **Note:** see 'collar'.

* 'bed' - (Optional) Where it sleeps.
  * 'name' - The bed's brand.
* 'own' - Ignored.

The 'collar' block supports:

* 'name' - (Required unless 'size' is set) The engraving.
* 'size' - In centimetres.

## Attributes Reference

* 'name' - See Argument Reference above.
* 'bed/size' - In metres.

## Import

* 'size' - Ignored.
`, "'", "`")

var generated = strings.ReplaceAll(`# pet_dog (Resource)

Manages a dog.

## Schema

### Required

- 'name' (String) What it answers to.

### Optional

- 'bed' (Block List) Where it sleeps.

<a id="nestedblock--bed"></a>
### Nested Schema for 'bed'

Optional:

- 'name' (String) The bed's brand.
- 'size' (Number) In metres.

### Nested Schema for 'collar'

- 'name' (String) (Required unless 'size' is set) The engraving.
- 'size' (Number) In centimetres.
`, "'", "`")

func gather(t *testing.T, file, text string) (upstreamdocs.Docs, upstreamdocs.Coverage, error) {
	t.Helper()
	catalog := Dog(String("name"), String("size"), With(String("own"), func(n *tfschema.Node) { n.Description = "From the schema." }),
		Blocks("bed", String("name"), String("size")), Blocks("collar", String("name"), String("size")))
	return upstreamdocs.Gather(catalog.Package(t, shape.Rules{}), fstest.MapFS{file: {Data: []byte(text)}})
}

func TestEachFieldGetsItsOwnDescription(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(handWritten)
	want := upstreamdocs.Docs{"resource pet_dog": {
		"": "Manages a dog.", "name": "What it answers to.", "bed": "Where it sleeps.", "bed.name": "The bed`s brand.", "bed.size": "In metres.",
		"collar.name": "(Required unless `size` is set) The engraving.", "collar.size": "In centimetres.",
	}}
	for file, text := range map[string]string{
		"resources/dog.md":       handWritten,
		"resources/pet_dog.md":   generated,
		"r/dog.html.markdown":    "\ufeff" + strings.ReplaceAll(handWritten, "\n", "\r\n"),
		"Resources/Dog.MD":       wide,
		"resources/dog.markdown": strings.ReplaceAll(handWritten, "\n", "  \n"),
	} {
		docs, coverage, err := gather(t, file, text)
		if diff := cmp.Diff(want, docs); err != nil || diff != "" || coverage != (upstreamdocs.Coverage{Inputs: 9, Described: 7}) {
			t.Errorf("%s: %v %v %s", file, err, coverage, diff)
		}
		encoded, _ := docs.Encode()
		if back, err := upstreamdocs.Parse(string(encoded)); err != nil || back.Describe(shape.Resource, "pet_dog", "bed.size") != "In metres." {
			t.Errorf("%s: read back %v, %v", file, back, err)
		}
	}
}

func TestTheWrongFolderIsRefused(t *testing.T) {
	if _, _, err := gather(t, "docs/resources/dog.md", handWritten); err == nil || !strings.Contains(err.Error(), "name the folder that holds") {
		t.Errorf("got %v", err)
	}
}
