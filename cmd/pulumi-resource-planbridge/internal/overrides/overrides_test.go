package overrides_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/cmd/pulumi-resource-planbridge/internal/overrides"
)

const everything = `# a comment
refreshBeforeUpdate: true
createFirst: false
createFirstUnlessNamed: yes
plainDataSources: true
prefix: pet
modules: {pet_vet_: vet}
autoName: {maxLength: 63, separator: _, lowercase: true}
config:
  token: &hidden {secret: true}
  region: {env: [PET_REGION], default: 010, replacesResources: true}
resources:
  pet_dog:
    token: pet:index/hound:Hound
    aliases: [pet:index/dog:Dog]
    idFrom: [owner, name]
    createFirst: true
    refreshBeforeUpdate: false
    fields:
      collar.pin: *hidden
      collar: {flatten: false, name: collars, csharpName: Collars, typeName: Band}
      name: {autoName: false, default: "a\x7f\Nb"}
      photo: {file: assetBase64}
  pet_cat:
dataSources: {pet_dog: {omit: true}}
functions: {years: {positional: true}}
`

// Stacks hold this form, so it never changes.
const saved = `{"autoName":{"lowercase":true,"maxLength":63,"separator":"_"},` +
	`"config":{"region":{"default":"010","env":["PET_REGION"],"replacesResources":true},"token":{"secret":true}},` +
	`"createFirst":false,"createFirstUnlessNamed":true,"dataSources":{"pet_dog":{"omit":true}},"functions":{"years":{"positional":true}},` +
	`"modules":{"pet_vet_":"vet"},"plainDataSources":true,"prefix":"pet","refreshBeforeUpdate":true,` +
	`"resources":{"pet_cat":{},"pet_dog":{"aliases":["pet:index/dog:Dog"],"createFirst":true,"fields":{` +
	`"collar":{"csharpName":"Collars","flatten":false,"name":"collars","typeName":"Band"},"collar.pin":{"secret":true},` +
	`"name":{"autoName":false,"default":"a` + "\x7f\u0085" + `b"},"photo":{"file":"assetBase64"}},` +
	`"idFrom":["owner","name"],"refreshBeforeUpdate":false,"token":"pet:index/hound:Hound"}}}`

var meant = overrides.Values{
	RefreshBeforeUpdate: true, CreateFirst: override.No, CreateFirstUnlessNamed: true, PlainDataSources: true,
	Prefix: "pet", Modules: map[string]string{"pet_vet_": "vet"},
	AutoName: &override.AutoName{MaxLength: 63, Separator: "_", Lowercase: true},
	Config: map[string]override.Field{
		"token":  {Secret: override.Yes},
		"region": {Env: []string{"PET_REGION"}, Default: "010", ReplacesResources: true},
	},
	Resources: map[string]override.Resource{"pet_cat": {}, "pet_dog": {
		Token: "pet:index/hound:Hound", Aliases: []string{"pet:index/dog:Dog"}, IDFrom: []string{"owner", "name"},
		CreateFirst: override.Yes, RefreshBeforeUpdate: override.No,
		Fields: map[string]override.Field{
			"collar.pin": {Secret: override.Yes},
			"collar":     {Flatten: override.No, Name: "collars", CSharpName: "Collars", TypeName: "Band"},
			"name":       {AutoName: &override.AutoName{Off: true}, Default: "a\x7f\u0085b"},
			"photo":      {File: override.AssetBase64},
		},
	}},
	DataSources: map[string]override.Function{"pet_dog": {Omit: true}},
	Functions:   map[string]override.Function{"years": {Positional: true}},
}

func TestAFileAndItsSavedFormGiveAnAuthorsOverrides(t *testing.T) {
	var opened overrides.Set
	if err := json.Unmarshal([]byte(saved), &opened); err != nil || !cmp.Equal(meant, opened.Values) {
		t.Fatal(err, cmp.Diff(meant, opened.Values))
	}
	for _, text := range []string{everything, "\ufeff" + strings.ReplaceAll(everything, "\n", "\r\n\r\n"), "---\n" + everything + "---\n"} {
		set, err := overrides.Parse("file", []byte(text))
		if err != nil || !cmp.Equal(meant, set.Values) || !set.Equals(opened) {
			t.Fatal(err, cmp.Diff(meant, set.Values))
		}
		if encoded, err := json.Marshal(set); string(encoded) != saved {
			t.Errorf("saved as %s, %v", encoded, err)
		}
	}
	if err := json.Unmarshal([]byte(`{"config":{"token":{"later":true}}}`), &opened); err == nil {
		t.Error("a later plugin's key was passed over")
	}
}

func TestWhateverAFileSaysIsReadBackFromItsSavedForm(t *testing.T) {
	texts := []string{"autoName: {maxLength: 1000000}", `config: {"<<": {}}`}
	for _, text := range []string{"\n", "\n a", "\ta\nb", " a\n\tb\n", "a\r\n", "a\u2028b\n", "~", "<<", "1e3", "yes", ""} {
		texts = append(texts, fmt.Sprintf("config: {a: {default: %q, env: [%[1]q]}}", text))
	}
	for _, text := range texts {
		set, err := overrides.Parse("file", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		var opened overrides.Set
		saved, err := json.Marshal(set)
		if err = errors.Join(err, json.Unmarshal(saved, &opened)); err != nil || !opened.Equals(set) || !cmp.Equal(set.Values, opened.Values) {
			t.Errorf("%s is saved as %s, and read back as %+v, %v", text, saved, opened.Config, err)
		}
	}
}

func TestAFileWithNoKeysOverridesNothing(t *testing.T) {
	for _, text := range []string{"", "\n\n", "# later\n", "{}", "---\n"} {
		if set, err := overrides.Parse("file", []byte(text)); err != nil || !set.IsZero() {
			t.Errorf("%q gives %+v, %v", text, set, err)
		}
	}
}

func TestAMistakeNamesItsFileLineAndKey(t *testing.T) {
	for text, want := range map[string]string{
		"\nresource: {}":                            `f.yaml:2: resource: there is no such key; did you mean "resources"?`,
		"refresh_before_update: true":               `did you mean "refreshBeforeUpdate"?`,
		"config:\n  token:\n    Secret: true":       `f.yaml:3: config.token.Secret: there is no such key; did you mean "secret"?`,
		"config:\n  token:\n    secret:":            "f.yaml:3: config.token.secret: expected true or false",
		"config: {token: {secret: 'true'}}":         "config.token.secret: expected true or false",
		"config: {token: secret}":                   "config.token: expected keys with values",
		"config: {a: {}, b: {},\n a: {}}":           "f.yaml:2: config.a: line 1 has this key already",
		"config: {<<: {a: {}}}":                     "config.<<: expected a name as the key",
		"config: {a: {env: A}}":                     "config.a.env: expected a list",
		"config: {a: {name: [b]}}":                  "config.a.name: expected text",
		"config: {a: {file: asset}}":                "config.a.file: expected one of archiveBase64, ",
		"autoName: {maxLength: 1.5}":                "autoName.maxLength: expected a whole number",
		"autoName: 63":                              "autoName: expected true, false, or keys",
		"resources: {a: {onPlan: x, classic: yes}}": "resources.a.classic: only a provider that is written in Go",
		"resources: &a {b: *a}":                     "resources.b.b: there is no such key",
		"[config]":                                  "f.yaml:1: expected keys with values",
		"config:\n\ttoken: {}":                      "f.yaml: line 2: ",
		"prefix: a\n---\nconfig: {}":                "f.yaml: line 2: a second document",
	} {
		if _, err := overrides.Parse("f.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}
