package upstreamdocs_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planbridge/planbridge/bridge/internal/upstreamdocs"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	. "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/pkgschema"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

var options = upstreamdocs.Options{Name: "pet", Provider: "pet", Address: "acme/pet"}

func kennel(t *testing.T) *shape.Package {
	catalog := Dog(
		String("name"), String("coat_color"), Of("trick", tfschema.List), String("chip_code"),
		With(String("own"), func(n *tfschema.Node) { n.Description = "Not `coat_color`." }),
		Blocks("collar", String("tag_text"), String("made_by")), Blocks("bed", String("made_by")),
	)
	catalog.Resources["pet_vet_visit"], catalog.Resources["pet_vet"] = nil, nil
	catalog.DataSources = Types{"pet_dog": {String("coat_color"), Output(String("born_on"))}}
	catalog.Settings = Fields{Required(String("home_town")), Sensitive(String("token")), One(Blocks("retry", String("max_tries")))}
	return catalog.Package(t, shape.Rules{
		Modules:   map[string]string{"pet_vet_": "vet"},
		Config:    map[string]override.Field{"token": {Env: []string{"PET_TOKEN"}}},
		Resources: map[string]override.Resource{"pet_dog": {Fields: map[string]override.Field{"chip_code": {Name: "chip", CSharpName: "Implant"}}}},
	})
}

type described struct {
	Description     string
	InputProperties map[string]described
}

// members returns the resources and functions of the kennel's schema, by token.
func members(t *testing.T, docs upstreamdocs.Docs, spelling upstreamdocs.Spelling) map[string]described {
	t.Helper()
	text, err := pkgschema.Generate(kennel(t), pkgschema.Info{Docs: docs.Describer(options, spelling)})
	clitest.Check(t, err)
	var schema struct{ Resources, Functions map[string]described }
	clitest.Check(t, json.Unmarshal(text, &schema))
	schema.Resources[getDog] = schema.Functions[getDog]
	return schema.Resources
}

const dog, getDog = "pet:index/dog:Dog", "pet:index/getDog:getDog"

// written returns the description that a page of the dog's gives.
func written(t *testing.T, page string, spelling upstreamdocs.Spelling) string {
	t.Helper()
	g, err := upstreamdocs.Gather(kennel(t), folder(map[string]string{"r/dog.md": ticks(page)}))
	clitest.Check(t, err)
	return members(t, g.Docs, spelling)[dog].Description
}

func wantWritten(t *testing.T, spelling upstreamdocs.Spelling, cases map[string]string) {
	t.Helper()
	for page, want := range cases {
		if want == "same" {
			want = page
		}
		if got := written(t, page, spelling); got != ticks(want) {
			t.Errorf("%s\n got %s\nwant %s", page, got, ticks(want))
		}
	}
}

func TestNamesBecomeReferences(t *testing.T) {
	const own, collar = "{{% ref #/resources/pet:index%2Fdog:Dog", "{{% ref #/types/pet:index%2FDogCollar:DogCollar/properties/tagText %}}"
	wantWritten(t, upstreamdocs.References, map[string]string{
		"The ''pet_dog'' resource":           "The " + own + " %}} resource",
		`See pet\_vet\_visit.`:               "See {{% ref #/resources/pet:vet%2Fvisit:Visit %}}.",
		"'data.pet_dog'":                     "{{% ref #/functions/pet:index%2FgetDog:getDog %}}",
		"Set 'coat_color', or coat_color.":   "Set " + own + "/properties/coatColor %}}, or " + own + "/properties/coatColor %}}.",
		"'trick'":                            own + "/properties/tricks %}}",
		"'chip_code = 1'":                    own + "/properties/chip %}} = '1'",
		"'tag_text' is 'collar.0.tag_text'":  collar + " is " + collar,
		"'made_by' needs 'home_town'":        "'madeBy' needs 'homeTown'",
		"['pet_dog'](../d/dog.md)":           "[{{% ref #/functions/pet:index%2FgetDog:getDog %}}](https://www.pulumi.com/registry/packages/pet/api-docs/getdog/)",
		"Use 'depends_on'.":                  "Use 'dependsOn'.",
		"A.\n\n## With coat_color\n\nB.":     "A.\n\n## With 'coatColor'\n\nB.",
		"'name', 'other_name', 'collar.hue'": "same",
		"/a/coat_color or \"coat_color\"":    "same",
		"https://example.com/a?coat_color":   "same",
		"Valid values are 'coat_color'.":     "same",
		"Sorts by 'trick', 'age' or 'none'.": "same",
	})

	got := members(t, upstreamdocs.Docs{"data source pet_dog": {"": "`pet_dog` `coat_color` `born_on`"}}, upstreamdocs.References)
	const function = "{{% ref #/functions/pet:index%2FgetDog:getDog"
	if want := function + " %}} " + function + "/inputs/properties/coatColor %}} " + function + "/outputs/properties/bornOn %}}"; got[getDog].Description != want {
		t.Errorf("the function has %s", got[getDog].Description)
	}
	if text := got[dog].InputProperties["own"].Description; text != "Not "+own+"/properties/coatColor %}}." {
		t.Errorf("a description from the schema is %s", text)
	}
}

func TestNamesCanBeSpelledForOneSDK(t *testing.T) {
	const page = "'pet_vet_visit' has 'chip_code' and 'collar.tag_text'"
	wantWritten(t, upstreamdocs.CSharp, map[string]string{page: "'Vet.Visit' has 'Implant' and 'Collars.TagText'"})
	wantWritten(t, upstreamdocs.AsInSchema, map[string]string{page: "'vet.Visit' has 'chip' and 'collars.tagText'"})
}

func TestLinksWorkFromAnywhere(t *testing.T) {
	const registry = "https://www.pulumi.com/registry/packages/pet/"
	for link, want := range map[string]string{
		"vet_visit.html":                      registry + "api-docs/vet/visit/",
		"./vet-visit.md#name":                 registry + "api-docs/vet/visit/",
		"../d/dog.html":                       registry + "api-docs/getdog/",
		"/docs/providers/pet/r/dog.html":      registry + "api-docs/dog/",
		"vet":                                 registry + "api-docs/res-vet/",
		"../index.html#tokens":                registry + "#tokens",
		"../../docs":                          registry,
		"../guides/first-steps.html#a":        "https://registry.terraform.io/providers/acme/pet/latest/docs/guides/first-steps#a",
		"/docs/state/index.html":              "https://www.terraform.io/docs/state/index.html",
		"/providers/acme/zoo/latest/docs":     "https://registry.terraform.io/providers/acme/zoo/latest/docs",
		"https://example.com/a_(b) \"Title\"": "https://example.com/a_%28b%29",
		"mailto:vet@example.com":              "mailto:vet@example.com",
		"https://example.com/docs/r/dog.html": "https://example.com/docs/r/dog.html",
		"https://registry.terraform.io/providers/acme/pet/latest/docs/resources/dog": registry + "api-docs/dog/",
		"#nestedblock--collar": "", "unicorn.html": "", "../images/dog.png": "", "javascript:alert(1)": "",
	} {
		if want = "[this](" + want + ")"; want == "[this]()" {
			want = "this"
		}
		wantWritten(t, upstreamdocs.References, map[string]string{"[this](" + link + ")": want})
	}
}

func TestTerraformsWaysBecomePulumis(t *testing.T) {
	wantWritten(t, upstreamdocs.References, map[string]string{
		"~> **Note:** a\n\n!> b\n\n-> c":                     "> **Note:** a\n\n> b\n\n> c",
		"Terraform will see it at 'terraform plan'.":         "Pulumi will see it at 'pulumi preview'.",
		"Use ['terraform import'](https://example.com/cli).": "Use 'pulumi import'.",
		"It needs Terraform 1.11, or Terraform Cloud.":       "same",
		"It is in the clear in the Terraform state.":         "same",
	})
}

func TestTheImportSectionComesLastWithPulumisCommand(t *testing.T) {
	const heading, command = "## Import\n\n", "'''sh\n$ pulumi import pet:index/dog:Dog "
	wantWritten(t, upstreamdocs.References, map[string]string{
		heading + "By ID:\n\n'''\nterraform import pet_dog.rex STREET@NUMBER\n'''\n\n## Notes\n\nA.": "## Notes\n\nA.\n\n" +
			heading + "By ID:\n\n" + command + "rex STREET@NUMBER\n'''",
		"## Importing dogs\n\n    $ terraform import module.a.pet_dog.rex[0] <a>/<b>": heading + "### Importing dogs\n\n" + command + "rex <a>/<b>\n'''",
		heading + "'''hcl\n% terraform import pet_dog \\\n  a\n'''":                   heading + command + "example a\n'''",
		heading + "'''hcl\nimport {\n  to = pet_dog.rex\n  id = \"a\"\n}\n'''":        heading + command + "rex a\n'''",
		heading + "In a block:\n\n'''hcl\nimport {\n  to = pet_dog.rex\n  id = \"a1\"\n}\n'''\n\nOr:\n\n'''console\nterraform import pet_dog.rex a1\n'''": heading +
			"Or:\n\n" + command + "rex a1\n'''",
	})
	got := written(t, heading+"'''hcl\nimport {\n  to = pet_dog.rex\n  identity = {\n    name = \"$(a)\"\n  }\n}\n'''", upstreamdocs.References)
	if !strings.Contains(got, `rex '{"name":"$(a)"}'`) {
		t.Errorf("an identity gives %s", got)
	}
}

func TestUpstreamTextStaysText(t *testing.T) {
	wantWritten(t, upstreamdocs.References, map[string]string{
		"Use <project>/x, <b>not</b> a < b.":                     `Use \<project>/x, <b>not</b> a < b.`,
		`<a id="x"></a>A<!-- b --> <code>c</code>`:               "A 'c'",
		`<a href="https://example.com" class="a">b</a>`:          "[b](https://example.com)",
		"{{% ref #/a %}} '{{ < b >}}'":                           "{{\u2060% ref #/a %}} '{{\u2060 < b >}}'",
		"{<!-- -->{\x00% a %}}":                                  "{{\u2060% a %}}",
		"'''\n<!--Start PulumiCodeChooser -->\n\n## Import\n'''": "'''\n<!--Start Pulumi\u2060CodeChooser -->\n\n## \u2060Import\n'''",
		"~~~\n'''\nnever closed":                                 "''''\n'''\nnever closed\n''''",
	})
}

func TestAFileOfTheFirstFormatOpens(t *testing.T) {
	docs, err := upstreamdocs.Parse("\ufeff" + `{"resource pet_dog": {"": "A friend.", "name": "Its name.", "own": "Unused."}}`)
	clitest.Check(t, err)
	got := members(t, docs, upstreamdocs.AsInSchema)[dog]
	if got.Description != "A friend." || got.InputProperties["name"].Description != "Its name." || got.InputProperties["own"].Description != "Not `coatColor`." {
		t.Errorf("got %v", got)
	}
	if _, err := upstreamdocs.Parse(`{"format": {"version": "3"}}`); err == nil || !strings.Contains(err.Error(), "run the docs command again") {
		t.Errorf("a later format gives %v", err)
	}
}

const examplesPage = `# pet_dog

A friend.

## Example Usage

### Calm

'''hcl
resource "pet_dog" "rex" {
  coat_color = "red"
  collar { tag_text = "Rex" }
}
'''

### Hashed

This one is lost.

'''
resource "pet_dog" "rex" { name = md5("a") }
'''

## Notes

It barks.

Like so:

'''terraform
resource "pet_dog" "rex" { name = "{{% a %}}" }
'''

## Arguments

* 'name' - Its name.

'''hcl
name = "a"
'''
`

const indexPage = `# The pet provider

Keeps a 'pet_dog'.

'''hcl
provider "pet" { home_town = "Leeds" }
resource "pet_vet_visit" "yearly" {}
'''

## Argument Reference

* 'home_town' - (Required) Where it lives.

  Any town.
* 'retry' - How to try again.
  * 'max_tries' - How often.

## Contributing

Gladly.
`

func TestExamplesAreConvertedOrNamed(t *testing.T) {
	g, err := upstreamdocs.Gather(kennel(t), folder(map[string]string{"r/dog.md": ticks(examplesPage), "index.md": ticks(indexPage)}))
	clitest.Check(t, err)
	if got := members(t, g.Docs, upstreamdocs.References)[dog].Description; got != "A friend.\n\n## Notes\n\nIt barks." {
		t.Errorf("with no converter: %s", got)
	}
	schema, err := pkgschema.Generate(kennel(t), pkgschema.Info{Version: "1.0.0", DisplayName: "Pets: \"the\"\nbest", Language: map[string]json.RawMessage{
		"nodejs": []byte(`{"packageName": "@acme/pet"}`), "csharp": []byte(`{"rootNamespace": "Acme", "namespaces": {"pet": "PET"}}`),
	}})
	clitest.Check(t, err)
	clitest.Check(t, g.Convert(t.Context(), clitest.Build(t, "../../../cmd/planbridge-examples"), "pet", schema))
	if diff := cmp.Diff([]string{
		"r/dog.md:38: it stands among the fields, where no example can be shown",
		"r/dog.md:20: it calls md5, which Pulumi's generators do not have",
		"r/dog.md:30: it holds text that the Registry would read as markup",
	}, g.Report.LeftOut); diff != "" || g.Report.Examples != 5 || g.Report.Converted != 2 {
		t.Errorf("%s%s", g.Report, diff)
	}

	encoded, err := g.Docs.Encode()
	clitest.Check(t, err)
	docs, err := upstreamdocs.Parse(string(encoded))
	clitest.Check(t, err)
	wantInOrder(t, members(t, docs, upstreamdocs.References)[dog].Description,
		"A friend.\n\n## Example Usage\n\n### Calm\n\n<!--Start PulumiCodeChooser -->\n```typescript\n", `coatColor: "red"`, "collars: [{", `tagText: "Rex"`,
		"```python\n", "```go\n", "```csharp\n", "```java\n", "```yaml\n", "```\n<!--End PulumiCodeChooser -->\n\n## Notes\n\nIt barks.")

	index, err := g.Index(schema, options)
	clitest.Check(t, err)
	wantInOrder(t, string(index), "---\n", `title: "Pets: \"the\" best Provider"`, "layout: package\n---\n",
		"npm install @acme/pet", "pip install pulumi_pet", "go get example.com/pulumi-pet/sdk/go/pet", "dotnet add package Acme.PET", "com.pulumi:pet",
		"## Overview\n\nKeeps a `Dog`.\n\n```sh\npulumi config set pet:homeTown Leeds\n```\n\n"+
			`{{< chooser language "typescript,python,go,csharp,java,yaml" >}}`+"\n{{% choosable language typescript %}}\n```typescript\n",
		"{{% /choosable %}}\n{{< /chooser >}}\n\n## Configuration Reference\n", ticks(`
* 'pet:homeTown' (required) - Where it lives.

  Any town.
* 'pet:retry' - How to try again.
  * 'maxTries' - How often.
* 'pet:token' (secret) - If unset, it is read from the environment: 'PET_TOKEN'.
`))
}

func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("no %q at its place in\n%s", part, text)
		}
	}
}
