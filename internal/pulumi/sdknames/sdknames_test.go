package sdknames_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/hardnames"
	. "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/lock"
	"github.com/planbridge/planbridge/internal/pulumi/sdknames"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// relocked writes the next lock, and returns the package under it.
func relocked(t *testing.T, catalog *Catalog, rules shape.Rules) (*shape.Package, []sdknames.Change) {
	t.Helper()
	mended, changes, err := sdknames.Mend(catalog.Package(t, rules))
	clitest.Check(t, err)
	rules.Lock = lockOf(t, mended)
	return catalog.Package(t, rules), changes
}

func textOf(t *testing.T, p *shape.Package) string {
	t.Helper()
	text, err := lock.Write(p)
	clitest.Check(t, err)
	return text
}

func lockOf(t *testing.T, p *shape.Package) *lock.File {
	t.Helper()
	file, err := lock.Parse(textOf(t, p))
	clitest.Check(t, err)
	return file
}

func warningOf(t *testing.T, p *shape.Package) string {
	t.Helper()
	s, err := surface.Of(p)
	clitest.Check(t, err)
	return sdknames.Warning(s)
}

func part(name string, fields ...*tfschema.Node) *tfschema.Node { return One(Blocks(name, fields...)) }

func TestWhichNamesChange(t *testing.T) {
	function := &tfschema.Function{Return: String("")}
	for name, c := range map[string]struct {
		catalog *Catalog
		want    string
	}{
		"what Go's generator gets round stays": {catalog: &Catalog{
			Resources: Types{
				"pet_dog":        {part("collar"), part("state"), part("input"), String("resource_name"), String("lambda"), String("element_type")},
				"pet_dog_collar": nil, "pet_dog_array": nil, "pet_config": nil, "pet_index": nil,
			},
			DataSources: Types{"pet_dog": {Output(Blocks("results"))}, "pet_cat": {Output(Blocks("results"))}},
		}},
		"a resource beside its state and its arguments": {
			&Catalog{Resources: Types{"pet_dog": nil, "pet_dog_state": {part("toy", part("args"))}, "pet_dog_args": nil}},
			"PetDogArgs PetDogState PetDogStateToyArgs2",
		},
		"a data source beside its Output form": {&Catalog{DataSources: Types{"pet_dog": nil, "pet_dog_output": nil}}, "getPetDogOutput"},
		"a type gives way to a resource":       {&Catalog{Resources: Types{"pet_dog": {part("toy")}, "pet_dog_toy_args": nil}}, "DogToy2"},
		"the generators' own files and words": {
			&Catalog{Resources: Types{"pet_outputs": nil, "pet_error": nil}, Signatures: map[string]*tfschema.Function{"delete": function}},
			"PetError PetOutputs petDelete",
		},
		"fields that Go cannot export": {
			Dog(String("2fa_method"), part("icon", String("32x32"), String("_id"), String("_size"))), "field32x32 idValue size twoFaMethod",
		},
		"fields that a language has taken":  {Dog(String("exists"), String("to_string"), part("toy", String("exists"))), "existsValue toStringValue"},
		"fields that are one in a language": {Dog(String("lambda"), String("lambda_")), "lambdaValue"},
		"settings":                          {&Catalog{Settings: Fields{String("default"), String("api-url"), part("none")}}, "apiUrl defaultValue noneValue"},
		"types with no common prefix": {
			&Catalog{Resources: Types{"cat_house": nil, "dog_house": nil, "pet_bowl": nil}, DataSources: Types{"dog_house": nil, "bone": nil}},
			"CatHouse DogHouse getDogHouse",
		},
		"the prefix of most types is the provider's": {&Catalog{Resources: Types{"zoo_cat": nil, "zoo_dog": nil, "farm_dog": nil}}, "FarmDog"},
	} {
		t.Run(name, func(t *testing.T) {
			p, changes := relocked(t, c.catalog, shape.Rules{})
			var got []string
			for _, change := range changes {
				got = append(got, change.To[strings.LastIndex(change.To, ":")+1:])
			}
			slices.Sort(got)
			if diff := cmp.Diff(c.want, strings.Join(got, " ")); diff != "" {
				t.Error(diff, sdknames.Lines(changes))
			}
			if warning := warningOf(t, p); warning != "" {
				t.Error(warning)
			}
		})
	}
}

func TestANewNameGivesWayToAHeldOne(t *testing.T) {
	held := lockOf(t, (&Catalog{Resources: Types{"pet_dog_state": nil}}).Package(t, shape.Rules{}))
	_, changes := relocked(t, &Catalog{Resources: Types{"pet_dog": nil, "pet_dog_state": nil}}, shape.Rules{Lock: held})
	if len(changes) != 1 || changes[0].To != "pet:index/petDog:PetDog" {
		t.Errorf("got %v", sdknames.Lines(changes))
	}
}

func TestHeldNamesStayWithAWarning(t *testing.T) {
	catalog := Dog(String("2fa"), part("toy", part("args")), String("nick"))
	rules := shape.Rules{Resources: map[string]override.Resource{"pet_dog": {Fields: map[string]override.Field{"nick": {Name: "get"}}}}}
	rules.Lock = lockOf(t, catalog.Package(t, rules))
	p, changes := relocked(t, catalog, rules)
	want := []string{
		"  resource pet_dog, 2fa: 2fa cannot be exported in Go; give it the Name twoFa",
		"  resource pet_dog, nick: get is reserved in Python; give it the Name getValue",
		"  resource pet_dog, toy.args: DogToyArgs clashes over DogToyArgs in Go; give it the TypeName DogToyArgs2",
	}
	lines := strings.Split(warningOf(t, p), "\n")
	if diff := cmp.Diff(want, lines[1:len(lines)-1]); diff != "" || len(changes) > 0 {
		t.Error(diff, changes)
	}
}

func TestAnUpgradeMendsEveryNewNameAndMovesNoOldOne(t *testing.T) {
	for seed := range uint64(50) {
		random, rules := rand.New(rand.NewPCG(seed, 0)), shape.Rules{}
		catalog := hardnames.WithTypes(nil, nil)
		hardnames.AddFamily(catalog, random, "dog", 8)
		first, _ := relocked(t, catalog, rules)
		before := textOf(t, first)

		rules.Lock = first.Rules.Lock
		added := hardnames.WithTypes(nil, nil)
		hardnames.AddFamily(added, random, "dog", 8)
		for name, fields := range added.Resources {
			if catalog.Resources[name] == nil {
				catalog.Resources[name] = fields
			}
		}
		next, _ := relocked(t, catalog, rules)
		changes, err := lock.Compare(before, textOf(t, next))
		if problems := fmt.Sprint(changes.Breaking, err, warningOf(t, next)); problems != "[] <nil>" {
			t.Errorf("seed %d: %s", seed, problems)
		}
	}
}

func TestASharedTypeIsMendedOnceHoweverManyPathsLeadToIt(t *testing.T) {
	statement := Blocks("statement", String("2fa"))
	for range 6 {
		statement = Blocks("statement", Blocks("and", statement), Blocks("or", statement))
	}
	if p, changes := relocked(t, Dog(statement), shape.Rules{}); len(changes) != 1 || warningOf(t, p) != "" {
		t.Errorf("got %v, %s", sdknames.Lines(changes), warningOf(t, p))
	}
}
