package tfconfig_test

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/address"
	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/tfconfig"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/pulumi/handover"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

func folder(t *testing.T, texts map[string]string) *tfconfig.Folder {
	t.Helper()
	dir, files := t.TempDir(), fstest.MapFS{}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	clitest.Check(t, os.CopyFS(dir, files))
	f, err := tfconfig.Read(dir)
	clitest.Check(t, err)
	return f
}

func TestABlockShowsWhatItSets(t *testing.T) {
	f := folder(t, map[string]string{
		"main.tf": "\ufeffresource \"pet_dog\" \"rex\" {\r\n name = var.name\r\n age = null\r\n" + `
  toys = [{ kind = { round = true }, box = { lid = true } }, { kind = { soft = true }, box = null }]
  collar { size = 1 }
  dynamic "collar" {
    for_each = var.collars
    content { colour = collar.value }
  }
  lifecycle {
    prevent_destroy = false
    ignore_changes  = [tags["a"]]
  }
}`,
		"main_override.tf": `resource "pet_dog" "rex" {
  for_each = pet_person.all
  owner    = each.value.name
}`,
	})
	want := tfconfig.Resource{
		Found: true, Rules: []string{"ignore_changes"}, Ignored: []tfvalue.Path{{{Key: "tags"}, {Key: "a"}}},
		Mentions: map[string][]string{
			"name": {"var.name"}, "age": nil, "toys": nil, "owner": {"each.value", "pet_person.all"}, "for_each": {"pet_person.all"},
			"collar": {"var.collars", "collar.value"}, "lifecycle": {"tags.a"},
		},
		Arguments: handover.Arguments{
			"name": nil, "owner": nil, "for_each": nil, "tags": nil, "collar": {"size": nil, "colour": nil},
			"toys":      {"kind": {"round": nil, "soft": nil}, "box": nil},
			"lifecycle": {"prevent_destroy": nil, "ignore_changes": nil},
		},
	}
	if diff := cmp.Diff(want, f.Resource("", "pet_dog", "rex")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAModuleWithAFileThatCannotBeReadIsNotFound(t *testing.T) {
	for name, text := range map[string]string{"more.tf.json": "{}", "more.tf": "resource {"} {
		f := folder(t, map[string]string{"main.tf": `resource "pet_dog" "rex" {}`, name: text})
		if f.Resource("", "pet_dog", "rex").Found || len(f.Unread) != 1 {
			t.Errorf("with %s, the block is found, or %q are unread", name, f.Unread)
		}
	}
}

func TestAProviderBlockIsFoundByItsLocalName(t *testing.T) {
	f := folder(t, map[string]string{"main.tf": `
terraform {
  required_providers {
    animals = { source = "acme/pet" }
  }
}
provider "animals" {
  alias = "west"
  token = var.token
}
provider "animals" { region = "east" }`})
	for alias, want := range map[string]handover.ProviderBlock{
		"":     {Values: []byte(`{"region":"east"}`)},
		"west": {Values: []byte(`{"alias":"west","token":null}`), Unknown: []string{"token"}},
	} {
		got, known := f.Provider(address.Provider{Source: "example.com/acme/pet", Alias: alias})
		if diff := cmp.Diff(want, got); diff != "" || !known {
			t.Errorf("alias %q, known %t (-want +got):\n%s", alias, known, diff)
		}
	}
	if _, known := f.Provider(address.Provider{Source: "example.com/acme/pet", Alias: "north"}); known {
		t.Error("an alias with no block is known")
	}
}
