package shape_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planbridge/planbridge/bridge/override"
	. "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

func dog(t *testing.T, overrides map[string]override.Field, fields ...*tfschema.Node) *shape.Node {
	t.Helper()
	rules := shape.Rules{Resources: map[string]override.Resource{"pet_dog": {Fields: overrides}}}
	resolved, err := Dog(fields...).Package(t, rules).Lookup("pet:index/dog:Dog")
	if err != nil {
		t.Fatal(err)
	}
	return resolved.Root
}

func TestPropertyNames(t *testing.T) {
	list := func(name string) *tfschema.Node { return Of(name, tfschema.List) }
	for name, c := range map[string]struct {
		fields    Fields
		overrides map[string]override.Field
		want      string // in the order of the attributes
	}{
		"snake case becomes camel case":    {fields: Fields{String("ip_v4_addr"), String("s3_key"), String("x_1")}, want: "ipV4Addr s3Key x1"},
		"outer underscores stay":           {fields: Fields{String("_a_b"), String("c_d_")}, want: "_aB cD_"},
		"lists and sets are plural":        {fields: Fields{list("policy"), Of("rule", tfschema.Set), list("tags")}, want: "policies rules tags"},
		"maps and flattened lists are not": {fields: Fields{Of("label", tfschema.Map), One(list("rule"))}, want: "label rule"},
		"a sibling keeps the plural":       {fields: Fields{list("rule"), String("rules")}, want: "rule rules"},
		"equal spellings stay apart":       {fields: Fields{String("a1"), String("a_1")}, want: "a1 a_1"},
		"Pulumi's names are avoided":       {fields: Fields{String("id"), String("pulumi"), String("urn")}, want: "dogId pulumiInfo petUrn"},
		"a computed id is Pulumi's id":     {fields: Fields{Output(String("id"))}, want: "id"},
		"a numeric id is not":              {fields: Fields{Output(Of("id", tfschema.Number))}, want: "dogId"},
		"a renamed id yields to a sibling": {fields: Fields{String("dog_id"), String("id")}, want: "dogId petDogId"},
		"nested objects may have an id":    {fields: Fields{Blocks("toy", String("id"), String("urn"))}, want: "toys id urn"},
		"names that no schema may hold":    {fields: Fields{Blocks("toy", String("1"), String("a b"), String("pulumi"))}, want: "toys field1 aB pulumiInfo"},
		"hidden keys are avoided":          {fields: Fields{String("__meta")}, want: "petMeta"},
		"an override names a nested field": {
			fields: Fields{Blocks("toy", String("size"))}, overrides: map[string]override.Field{"toy.size": {Name: "bulk"}}, want: "toys bulk",
		},
		"flattening decides the number": {
			fields:    Fields{One(list("bone")), list("toy")},
			overrides: map[string]override.Field{"bone": {Flatten: override.No}, "toy": {Flatten: override.Yes}}, want: "bones toy",
		},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			dog(t, c.overrides, c.fields...).Each(func(_ string, field *shape.Node) { got = append(got, field.Name) })
			if got := strings.Join(got, " "); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestSettingsAvoidTheEnginesNames(t *testing.T) {
	config, err := (&Catalog{Settings: Fields{String("version")}}).Package(t, shape.Rules{Name: "my-pet"}).Config()
	if err != nil || config.Field("myPetVersion") == nil {
		t.Errorf("got %v, %v", config.InputNames(), err)
	}
}

func TestSecrecy(t *testing.T) {
	root := dog(t, map[string]override.Field{"b": {Secret: override.No}, "c": {Secret: override.Yes}, "d": {Secret: override.No}},
		Sensitive(String("a")), Sensitive(String("b")), String("c"),
		With(String("d"), func(n *tfschema.Node) { n.WriteOnly = true }), Blocks("e", Sensitive(String("f"))))
	got := map[string][2]bool{}
	root.Each(func(path string, n *shape.Node) { got[path] = [2]bool{n.Secret, n.HasSecret} })
	want := map[string][2]bool{"a": {true, true}, "b": {}, "c": {true, true}, "d": {true, true}, "e": {false, true}, "e.f": {true, true}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTokens(t *testing.T) {
	catalog := &Catalog{
		Resources: Types{
			"tf_dog_house": nil, "tf_3d_bone": nil, "tf_provider": nil, "tf_a1": nil, "tf_a_1": nil, "tf_cat": nil, "tf_kitten": nil,
			"tf_vet_visit": nil, "tf_vet_lab_test": nil, "tf_vet": nil, "tf_omitted": nil, "tf_doghouse": nil,
		},
		DataSources: Types{"tf_dog_house": nil},
		Ephemerals:  Types{"tf_vet_pass": nil},
		Signatures:  map[string]*tfschema.Function{"dog_years": {}},
	}
	p := catalog.Package(t, shape.Rules{
		Prefix: "tf", Modules: map[string]string{"tf_vet": "vet", "tf_vet_lab_": "lab"},
		Resources: map[string]override.Resource{"tf_omitted": {Omit: true}, "tf_kitten": {Token: "pet:index/cat:Cat"}},
	})
	var got []string
	for kind := range shape.Function + 1 {
		for _, typ := range p.Types(kind) {
			got = append(got, typ.Name+" "+typ.Token)
		}
	}
	want := []string{
		"tf_3d_bone pet:index/threeDBone:ThreeDBone", "tf_a1 pet:index/a1:A1", "tf_a_1 pet:index/a12:A12",
		"tf_cat pet:index/cat2:Cat2", "tf_dog_house pet:index/dogHouse:DogHouse", "tf_doghouse pet:index/doghouse2:Doghouse2",
		"tf_kitten pet:index/cat:Cat",
		"tf_provider pet:index/petProvider:PetProvider", "tf_vet pet:vet/vet:Vet", "tf_vet_lab_test pet:lab/test:Test",
		"tf_vet_visit pet:vet/visit:Visit", "tf_dog_house pet:index/getDogHouse:getDogHouse",
		"tf_vet_pass pet:vet/openPass:openPass", "dog_years pet:index/dogYears:dogYears",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if len(catalog.Read) > 0 {
		t.Errorf("naming the types read the schemas of %v", catalog.Read)
	}
}

func TestLookupFindsAliasesAndSuggests(t *testing.T) {
	p := Dog().Package(t, shape.Rules{Resources: map[string]override.Resource{"pet_dog": {Aliases: []string{"pet:index:Hound"}}}})
	if found, err := p.Lookup("pet:index:Hound"); err != nil || found.Name != "pet_dog" {
		t.Errorf("got %v, %v", found, err)
	}
	if _, err := p.Lookup("pet:index/dig:Dig"); err == nil || !strings.Contains(err.Error(), `did you mean "pet:index/dog:Dog"`) {
		t.Errorf("got %v", err)
	}
}

func TestPathsAreRespelledBothWays(t *testing.T) {
	root := dog(t, nil, One(Blocks("dog_bed", Blocks("toy", Of("extra_tags", tfschema.Map)))), Of("trick", tfschema.Set))
	key, index := func(k string) tfvalue.Step { return tfvalue.Step{Key: k} }, func(i int) tfvalue.Step { return tfvalue.Step{Index: i, IsIndex: true} }
	terraform := tfvalue.Path{key("dog_bed"), index(0), key("toy"), index(2), key("extra_tags"), key("a_b")}
	pulumi := root.PulumiPath(terraform)
	if got := pulumi.String(); got != "dogBed.toys[2].extraTags.a_b" {
		t.Errorf("got %s", got)
	}
	if back, err := root.TerraformPath(pulumi); err != nil || !cmp.Equal(back, terraform) {
		t.Errorf("got %v, %v", back, err)
	}
	if inSet, err := root.TerraformPath(prop.Path{key("tricks"), index(0)}); inSet != nil || err != nil {
		t.Errorf("a position in a set gave %v, %v", inSet, err)
	}
	if _, err := root.TerraformPath(prop.Path{key("trick")}); err == nil || !strings.Contains(err.Error(), `"tricks"`) {
		t.Errorf("got %v", err)
	}
}
