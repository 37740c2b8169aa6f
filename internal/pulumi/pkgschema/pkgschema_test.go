package pkgschema_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planbridge/planbridge/bridge/override"
	. "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/pkgschema"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/normalize"
)

func generate(t *testing.T) []byte {
	t.Helper()
	catalog := Dog(
		Output(String("id")), Required(String("name")), Required(String("owner")), Sensitive(String("chip")),
		With(Required(String("breed")), func(n *tfschema.Node) { n.ForceNew, n.Description = true, "Not {{% ref x %}}." }),
		With(Of("age", tfschema.Number), func(n *tfschema.Node) { n.Integer, n.Deprecated = true, "Use\nborn." }),
		With(Required(String("pin")), func(n *tfschema.Node) { n.WriteOnly = true }),
		With(One(Blocks("collar", Required(String("color")), Output(String("serial")))), func(n *tfschema.Node) { n.MinItems = 1 }),
		With(Of("key", tfschema.List), func(n *tfschema.Node) { n.Elem.Sensitive = true }),
		With(String("timeouts"), func(n *tfschema.Node) { n.Timeouts = true }),
		Of("pair", tfschema.Tuple), Of("extra", tfschema.Dynamic), Of("tags", tfschema.Map), String("photo"), String("album"), String("dog"),
	)
	catalog.Settings = Fields{Required(String("region")), Required(Sensitive(String("token"))), One(Blocks("retry", String("mode")))}
	catalog.Resources["pet_cat"] = Fields{String("cat"), String("kitty")}
	catalog.DataSources = Types{"pet_dog": {Required(String("name")), Output(Blocks("toy", Output(String("size"))))}}
	catalog.Ephemerals = Types{"pet_pass": {Output(String("code"))}}
	catalog.Signatures = map[string]*tfschema.Function{"years": {
		Parameters: Fields{{Name: "age", Kind: tfschema.Number}}, Return: &tfschema.Node{Kind: tfschema.Number},
	}}
	schema, err := pkgschema.Generate(catalog.Package(t, shape.Rules{
		Config: map[string]override.Field{"token": {Env: []string{"PET_TOKEN"}}},
		Resources: map[string]override.Resource{"pet_dog": {
			Aliases:        []string{"pet:index/hound:Hound"},
			ReplaceUnready: func(normalize.Value) (string, error) { return "", nil },
			Fields: map[string]override.Field{
				"name": {AutoName: &override.AutoName{}}, "owner": {Env: []string{"USER"}},
				"photo": {File: override.AssetPath}, "album": {File: override.ArchiveBase64},
				"tags": {CSharpName: "Labels"},
			},
		}, "pet_cat": {CSharpName: "Kitty"}},
	}), pkgschema.Info{
		Version: "1.2.3", Repository: "https://example.com/acme/pet.git",
		Language: map[string]json.RawMessage{"nodejs": []byte(`{"packageName": "@acme/pet"}`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestSchemaSpellsEveryKindOfField(t *testing.T) {
	var schema any
	if err := json.Unmarshal(generate(t), &schema); err != nil {
		t.Fatal(err)
	}
	const dog, input = "resources pet:index/dog:Dog ", "resources pet:index/dog:Dog inputProperties "
	const cat = "resources pet:index/cat:Cat "
	for path, want := range map[string]string{
		"version":                           `"1.2.3"`,
		"language go importBasePath":        `"example.com/acme/pet/sdk/go/pet"`,
		"language nodejs":                   `{"packageName": "@acme/pet", "respectSchemaVersion": true}`,
		"config defaults":                   `["region"]`,
		"config variables token secret":     `true`,
		"config variables retry":            `{"$ref": "#/types/pet:config/retry:retry"}`,
		"provider inputProperties retry":    `{"$ref": "#/types/pet:index/ProviderRetry:ProviderRetry"}`,
		"provider properties retry":         `null`,
		dog + "requiredInputs":              `["breed", "collar", "pin"]`,
		dog + "required":                    `["breed", "collar", "name", "owner"]`,
		dog + "aliases":                     `[{"type": "pet:index/hound:Hound"}]`,
		dog + "properties id":               `null`,
		dog + "properties photo":            `{"type": "string"}`,
		dog + "properties dog language":     `{"csharp": {"name": "DogValue"}}`,
		dog + "stateInputs required":        `null`,
		dog + "stateInputs properties chip": `{"type": "string", "secret": true}`,
		input + "timeouts":                  `null`,
		input + "age":                       `{"type": "integer", "deprecationMessage": "Use born."}`,
		input + "breed":                     `{"type": "string", "willReplaceOnChanges": true, "description": "Not {{\u2060% ref x %}}."}`,
		input + "pin":                       `{"type": "string", "secret": true}`,
		input + "keys":                      `{"type": "array", "items": {"type": "string"}, "secret": true}`,
		input + "tags":                      `{"type": "object", "additionalProperties": {"type": "string"}, "language": {"csharp": {"name": "Labels"}}}`,
		dog + "properties tags language":    `{"csharp": {"name": "Labels"}}`,
		cat + "language":                    `{"csharp": {"name": "Kitty"}}`,
		cat + "properties cat language":     `null`,
		cat + "properties kitty language":   `{"csharp": {"name": "KittyValue"}}`,
		input + "pair":                      `{"type": "array", "items": {"$ref": "pulumi.json#/Any"}}`,
		input + "extra":                     `{"$ref": "pulumi.json#/Any"}`,
		input + "photo":                     `{"$ref": "pulumi.json#/Asset"}`,
		input + "album":                     `{"$ref": "pulumi.json#/Archive"}`,
		input + "replaceUnready type":       `"boolean"`,
		"types pet:index/DogCollar:DogCollar": `{"type": "object", "required": ["color"],
			"properties": {"color": {"type": "string"}, "serial": {"type": "string"}},
			"language": {"nodejs": {"requiredOutputs": ["color", "serial"]}}}`,
		"types pet:index/getDogToy:getDogToy required":                         `["size"]`,
		"functions pet:index/getDog:getDog inputs":                             `{"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}}}`,
		"functions pet:index/openPass:openPass outputs properties code secret": `true`,
		"functions pet:index/years:years inputs required":                      `["age"]`,
		"functions pet:index/years:years outputs properties":                   `{"result": {"type": "number"}}`,
	} {
		got := schema
		for key := range strings.FieldsSeq(path) {
			object, ok := got.(map[string]any)
			if !ok {
				t.Fatalf("%s: there is no object above %s", path, key)
			}
			got = object[key]
		}
		var wanted any
		if err := json.Unmarshal([]byte(want), &wanted); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(wanted, got); diff != "" {
			t.Errorf("%s: %s", path, diff)
		}
	}
}

func TestSchemaIsTheSameEveryTime(t *testing.T) {
	if !bytes.Equal(generate(t), generate(t)) {
		t.Error("two runs differ")
	}
}

func TestADescriptionCannotLeaveItsComment(t *testing.T) {
	described := With(String("a"), func(n *tfschema.Node) { n.Description = "\ufeffa\rb\u2028c\r\nd{{\x00%" })
	schema, err := pkgschema.Generate(Dog(described).Package(t, shape.Rules{}), pkgschema.Info{})
	if want := `"a\nb\nc\nd{{` + "\u2060" + `%"`; err != nil || !bytes.Contains(schema, []byte(want)) {
		t.Errorf("%v: no %s in %s", err, want, schema)
	}
}

func TestMistakenLanguageSettingsAreRefused(t *testing.T) {
	for _, c := range []struct{ language, settings, want string }{
		{"dotnet", `{}`, `Pulumi spells "csharp"`},
		{"Python", `{}`, `Pulumi spells "python"`},
		{"go", `{a: 1}`, `Language["go"] must be a JSON object`},
		{"go", `null`, `must be a JSON object`},
		{"java", ``, `must be a JSON object`},
	} {
		info := pkgschema.Info{Language: map[string]json.RawMessage{c.language: []byte(c.settings)}}
		if _, err := pkgschema.Generate(Dog().Package(t, shape.Rules{}), info); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v gives %v", c, err)
		}
	}
}

func TestAPublishedGoSDKsPathHasItsMajorVersion(t *testing.T) {
	for _, c := range []struct{ repository, version, want string }{
		{"https://example.com/acme/pet", "3.1.0", "example.com/acme/pet/sdk/v3/go/pet"},
		{"https://example.com/acme/pet", "v12.0.0-rc.1", "example.com/acme/pet/sdk/v12/go/pet"},
		{"https://example.com/acme/pet", "", "example.com/acme/pet/sdk/go/pet"},
		{"", "3.1.0", "example.com/pulumi-pet/sdk/go/pet"},
	} {
		schema, err := pkgschema.Generate(Dog().Package(t, shape.Rules{}), pkgschema.Info{Repository: c.repository, Version: c.version})
		if err != nil || !bytes.Contains(schema, []byte(`"importBasePath":"`+c.want+`"`)) {
			t.Errorf("%v: %v\n%s", c, err, schema)
		}
	}
}
