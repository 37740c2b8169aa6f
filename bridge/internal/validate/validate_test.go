package validate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planbridge/planbridge/bridge/internal/validate"
	"github.com/planbridge/planbridge/bridge/override"
	. "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

type (
	fields    = map[string]override.Field
	resources = map[string]override.Resource
)

func pets() *Catalog {
	return &Catalog{
		Settings: Fields{String("region")},
		Resources: Types{
			"pet_cat": nil, "pet_fox": nil, "pet_vet_visit": nil,
			"pet_dog": {
				String("name"), String("breed"), String("photo"), Sensitive(String("chip")), Output(String("age")),
				Of("trick", tfschema.List), Blocks("collar", String("color"), String("size")),
			},
		},
		DataSources: Types{"pet_dog": {String("name")}},
	}
}

func TestEveryMistakeIsReportedAtOnce(t *testing.T) {
	err := validate.Overrides(pets().Package(t, shape.Rules{
		Prefix:  "pat",
		Modules: map[string]string{"pet_vat_": "vet", "pet_vet_": "a b"},
		Config:  fields{"regoin": {}, "region": {Name: "version", AutoName: &override.AutoName{}}},
		Resources: resources{
			"pet_dgo":       {Omit: true},
			"pet_cat":       {Token: "zoo:index/cat:Cat", Aliases: []string{"Cat", "pet:index/dog:Dog"}, Classic: true},
			"pet_fox":       {Token: "pet:index/wild:Wild", CSharpName: "Pet.Fox"},
			"pet_vet_visit": {Token: "pet:index/wild:Wild"},
			"pet_dog": {IDFrom: []string{"nam", "trick", "chip"}, Fields: fields{
				"collar.0.colour": {},
				"collar.color":    {Name: "same", Env: []string{"COLOR"}},
				"collar.size":     {Name: "same"},
				"collar":          {TypeName: "Dog Collar", File: override.AssetPath},
				"name":            {Name: "breed", Flatten: override.Yes, AutoName: &override.AutoName{MaxLength: 2}},
				"age":             {Name: "urn", TypeName: "Age", ReplacesResources: true},
				"photo":           {Name: "a-b", CSharpName: "1st", Env: []string{"$PHOTO"}},
			}},
		},
		Functions: map[shape.Kind]map[string]override.Function{shape.DataSource: {"pet_cat": {}, "pet_dog": {Token: "getDog"}}},
	}))
	if err == nil {
		t.Fatal("no mistake was found")
	}
	want := `the overrides of the package pet have mistakes:
  Prefix: no type starts with "pat_"; did you mean "pet_"?
  Modules["pet_vat_"]: no type starts with "pet_vat_"; did you mean "pet_vet_"?
  Modules["pet_vet_"]: "a b" is not a module name, such as "network"
  Config["region"].Name: the name "version" is reserved
  Config["region"].AutoName: this applies only to a resource's top-level string input that takes no file
  Config["regoin"]: there is no such attribute; did you mean "region"?
  Resources["pet_cat"].Token: "zoo:index/cat:Cat" is not a token of this package, such as "pet:index/cat:Cat"
  Resources["pet_cat"].Aliases: "Cat" is not a token, such as "pet:index/cat:Cat"
  Resources["pet_cat"].Aliases: "pet:index/dog:Dog" belongs to the resource pet_dog
  Resources["pet_cat"].Classic: only an embedded SDKv2 resource with no identity and no write-only field has a classic lifecycle
  Resources["pet_dgo"]: the provider has no such resource; did you mean "pet_dog"?
  Resources["pet_dog"].IDFrom: there is no attribute "nam"; did you mean "name"?
  Resources["pet_dog"].IDFrom: trick is not a string, a number or a boolean
  Resources["pet_dog"].IDFrom: chip is secret, and Pulumi cannot encrypt an ID
  Resources["pet_dog"].Fields["age"].Name: the name "urn" is reserved
  Resources["pet_dog"].Fields["age"].TypeName: this applies only to an object or a collection of objects
  Resources["pet_dog"].Fields["age"].ReplacesResources: this applies only to a top-level setting in Config
  Resources["pet_dog"].Fields["collar"].File: this applies only to a resource's top-level string input
  Resources["pet_dog"].Fields["collar"].TypeName: "Dog Collar" is not a name, such as "Collar"
  Resources["pet_dog"].Fields["collar.0.colour"]: there is no such attribute; did you mean "collar.color"?
  Resources["pet_dog"].Fields["collar.color"].Env: this applies only to a top-level input that is a string, a number or a boolean
  Resources["pet_dog"].Fields["collar.size"].Name: "same" is also the name of color
  Resources["pet_dog"].Fields["name"].Name: "breed" is the name of breed; give that one a Name too
  Resources["pet_dog"].Fields["name"].Flatten: this applies only to a list or a set
  Resources["pet_dog"].Fields["name"].AutoName: MaxLength must be 0 for no limit, or at least 4
  Resources["pet_dog"].Fields["photo"].Name: "a-b" is not a name, such as "photo"
  Resources["pet_dog"].Fields["photo"].CSharpName: "1st" is not a name, such as "ABName"
  Resources["pet_dog"].Fields["photo"].Env: give each variable by its bare name
  Resources["pet_fox"].CSharpName: "Pet.Fox" is not a name, such as "WildName"
  Resources["pet_vet_visit"].Token: "pet:index/wild:Wild" is also the token at Resources["pet_fox"].Token
  DataSources["pet_cat"]: the provider has no such data source; did you mean "pet_dog"?
  DataSources["pet_dog"].Token: "getDog" is not a token of this package, such as "pet:index/getDog:getDog"`
	if diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(err.Error(), "\n")); diff != "" {
		t.Error(diff)
	}
}

func TestATokenMayNotPushAnotherTypeAside(t *testing.T) {
	err := validate.Overrides(pets().Package(t, shape.Rules{Resources: resources{"pet_fox": {Token: "pet:index/dog:Dog"}}}))
	if err == nil || !strings.Contains(err.Error(), "is the token of pet_dog; give that one a Token too") {
		t.Errorf("got %v", err)
	}
}

func TestSoundOverridesReadOnlyTheSchemasThatTheyNeed(t *testing.T) {
	catalog := pets()
	err := validate.Overrides(catalog.Package(t, shape.Rules{Resources: resources{
		"pet_cat": {Token: "pet:wild/cat:Cat", Aliases: []string{"pet:index/cat:Cat"}},
		"pet_fox": {Omit: true},
		"pet_dog": {IDFrom: []string{"name"}, Fields: fields{
			"name": {Name: "breed", AutoName: &override.AutoName{}}, "breed": {Name: "kind"}, "collar.size": {Secret: override.Yes},
		}},
	}}))
	if err != nil || !slices.Equal(catalog.Read, []string{"pet_dog"}) {
		t.Errorf("got %v after reading %v", err, catalog.Read)
	}
}

func TestMistakesInWhatKeepsOldProgramsWorkingAreReported(t *testing.T) {
	catalog := pets()
	catalog.Settings = Fields{Of("retries", tfschema.Number)}
	err := validate.Overrides(catalog.Package(t, shape.Rules{
		Config: fields{"retries": {Default: "many", Integer: override.Yes}},
		Resources: resources{"pet_dog": {
			DeprecatedTokens: []string{"Pup", "pet:index/cat:Cat", "pet:index/dog:Dog", "pet:index/pup:Pup"},
			Fields:           fields{"collar.size": {Default: "3"}, "name": {Integer: override.Yes}},
		}},
		Functions: map[shape.Kind]map[string]override.Function{shape.DataSource: {"pet_dog": {Positional: true}}},
	}))
	want := `the overrides of the package pet have mistakes:
  Config["retries"].Default: this applies only to a field whose type has that value
  Resources["pet_dog"].DeprecatedTokens: "Pup" is not a token of this package, such as "pet:index/dog:Dog"
  Resources["pet_dog"].DeprecatedTokens: "pet:index/cat:Cat" belongs to the resource pet_cat already
  Resources["pet_dog"].DeprecatedTokens: "pet:index/dog:Dog" belongs to the resource pet_dog already
  Resources["pet_dog"].Fields["collar.size"].Default: this applies only to a top-level input that is a string, a number or a boolean
  Resources["pet_dog"].Fields["name"].Integer: this applies only to a number or a collection of numbers
  DataSources["pet_dog"].Positional: this applies only to a provider function`
	if err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}
