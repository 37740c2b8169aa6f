package published_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	. "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/published"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

func TestOtherFilesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"name: pet": "in JSON", "": "in JSON", "{}": "no name", `{"name": "zoo"}`: "package zoo",
		`{"name": "pet", "resources": {"pet:index/a:A]\n[b": {}}}`:                  "is no token",
		`{"name": "pet", "resources": {"pet:index/a:A": {"aliases": ["pet dog"]}}}`: "is no token",
	} {
		if _, err := published.Read("pet", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestASchemaIsReadHoweverItWasSaved(t *testing.T) {
	const saved = "\r\n{\"name\": \"pet\",\r\n\r\n\"resources\": {\"pet:canine/dog:Dog\": {\"properties\": {\"a\": null}}, \"pet:index/b:B\": null}}\r\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(saved)
	for _, text := range []string{saved, "\ufeff" + saved, wide} {
		if schema, err := published.Read("pet", []byte(text)); err != nil || len(schema.Resources["pet:canine/dog:Dog"].All()) != 1 {
			t.Errorf("%q gives %v, %v", text, schema, err)
		}
	}
}

func pair(t *testing.T, catalog *Catalog, schemaJSON, metadataJSON string) (types, successors map[string]string) {
	t.Helper()
	schema, err := published.Read("pet", []byte(schemaJSON))
	if err == nil {
		err = schema.AddMetadata([]byte(metadataJSON))
	}
	if err != nil {
		t.Fatal(err)
	}
	pairs, err := schema.Pair(catalog.Package(t, shape.Rules{}))
	if err != nil {
		t.Fatal(err)
	}
	types = map[string]string{}
	for token, paired := range pairs.Types {
		types[token] = paired.Name
	}
	return types, pairs.Successors
}

func TestTheMetadataWinsOverSpelling(t *testing.T) {
	catalog := &Catalog{DataSources: Types{"pet_dog": {String("a")}, "pet_new_dog": {String("a")}}}
	const schema = `{"name": "pet", "functions": {"pet:index/getDog:getDog": {}, "pet:index/getRetired:getRetired": {}}}`
	for metadata, want := range map[string]map[string]string{
		`{}`: {"pet:index/getDog:getDog": "pet_dog"},
		`{"renames": {"functions": {"pet:index/getDog:getDog": "pet_dog", "pet:index/getRetired:getRetired": "pet_dog"}},
		"auto-aliasing": {"datasources": {"pet_new_dog": {"current": "pet:index/getDog:getDog"}}}}`: {
			"pet:index/getDog:getDog": "pet_new_dog", "pet:index/getRetired:getRetired": "pet_dog",
		},
	} {
		if got, _ := pair(t, catalog, schema, metadata); !cmp.Equal(want, got) {
			t.Errorf("with %s: %v", metadata, got)
		}
	}
}

func TestAFormerTokenLeadsToTheLast(t *testing.T) {
	_, got := pair(t, Dog(), `{"name": "pet", "resources": {
		"pet:index/a:A": {"deprecationMessage": "pet.A has been deprecated in favor of pet.B"},
		"pet:index/b:B": {"deprecationMessage": "pet.B has been deprecated in favor of pet.index/dog.Dog"},
		"pet:index/dog:Dog": {"aliases": ["pet:index/live:Live"]}, "pet:index/live:Live": {}}}`, `{}`)
	if diff := cmp.Diff(map[string]string{"pet:index/a:A": "pet:index/dog:Dog", "pet:index/b:B": "pet:index/dog:Dog"}, got); diff != "" {
		t.Error(diff)
	}
}
