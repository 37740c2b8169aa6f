package lock_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planbridge/planbridge/bridge/override"
	. "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/lock"
	"github.com/planbridge/planbridge/internal/pulumi/published"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

func write(t testing.TB, catalog *Catalog, rules shape.Rules) string {
	t.Helper()
	text, err := lock.Write(catalog.Package(t, rules))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func parse(t testing.TB, text string) *lock.File {
	t.Helper()
	file, err := lock.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

const sample = `planbridge lock 1
# Written by the provider's lock command, which fits new names to every SDK. Each field is: attribute, name, type, use.

[provider]
token token string optional secret

[resource pet_dog pet:index/dog:Dog]
age age number output
collar collar one<@DogCollar> optional
name name string required
@DogCollar
  charm charms list<string> optional
  odd+key oddKey map<string> optional
`

func sampleCatalog() *Catalog {
	catalog := Dog(Required(String("name")), Output(Of("age", tfschema.Number)),
		One(Blocks("collar", Of("charm", tfschema.Set), Of("odd key", tfschema.Map))))
	catalog.Settings = Fields{String("token")}
	return catalog
}

func TestWriteGivesOneLineForEachField(t *testing.T) {
	if diff := cmp.Diff(sample, write(t, sampleCatalog(), shape.Rules{})); diff != "" {
		t.Error(diff)
	}
}

func TestALockIsReadHoweverItWasSaved(t *testing.T) {
	renamed := strings.NewReplacer("charms", "trinkets", "dog:Dog", "hound:Hound").Replace(sample)
	for name, saved := range map[string]string{
		"as written":       renamed,
		"on Windows":       "\ufeff" + strings.ReplaceAll(renamed, "\n", "\r\n"),
		"with empty lines": "\n" + strings.ReplaceAll(renamed, "\n", " \n\n"),
		"realigned":        strings.ReplaceAll(strings.Replace(renamed, "\n[", "\n# see [1]\n  [", 2), "  ", "\t"),
		"with no last end": strings.TrimSpace(renamed),
	} {
		if diff := cmp.Diff(renamed, write(t, sampleCatalog(), shape.Rules{Lock: parse(t, saved)})); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestADamagedLockIsRefusedByLine(t *testing.T) {
	for saved, want := range map[string]string{
		`{"resources": {}}`: "first line",
		strings.Replace(sample, "name name", "<<<<<<< HEAD\nname name", 1): "line 10 of the lock: a merge conflict",
		strings.Replace(sample, "name name", "name", 1):                    `line 10 of the lock: expected ATTRIBUTE NAME TYPE USE, got "name string required"`,
		strings.Replace(sample, " pet:index/dog:Dog", "", 1):               "line 7 of the lock: expected a heading",
		strings.Replace(sample, "[provider]\n", "", 1):                     "line 4 of the lock: expected a heading",
		strings.Replace(carrying, "+autoname", "+autonym", 1):              `line 13 of the lock: the word "+autonym" is not known`,
		strings.Replace(carrying, "+alias=pet:index/pup", "+alias=", 1):    `line 10 of the lock: the word "+alias=:Pup"`,
		strings.Replace(carrying, `pets"}`, `pets"`, 1):                    "line 5 of the lock: expected LANGUAGE SETTING JSON",
		sample + "! name replace\n":                                        `line 14 of the lock: the word "replace"`,
		sample + "[provider]\n":                                            "line 14 of the lock: provider has a section already",
	} {
		if _, err := lock.Compare(saved, saved); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestUpstreamReleases(t *testing.T) {
	list := func(name string) *tfschema.Node { return Of(name, tfschema.List) }
	size := func(unit string) *tfschema.Node { return Blocks("size", String(unit)) }
	returning := func(result *tfschema.Node) *Catalog {
		return &Catalog{Signatures: map[string]*tfschema.Function{"fetch": {Parameters: Fields{String("thing")}, Return: result}}}
	}
	for name, c := range map[string]struct {
		before, after *Catalog
		// unlocked is what breaks when no lock is embedded, and locked what breaks even so.
		unlocked, locked []string
	}{
		"MaxItems 1 goes": {
			before: Dog(One(Blocks("toy", One(list("part"))))), after: Dog(Blocks("toy", list("part"))),
			unlocked: []string{
				"toy is now named toys", "toy was @DogToy and is now list<@DogToy>",
				"toy.part is now named parts", "toy.part was string and is now list<string>",
			},
		},
		"MaxItems 1 comes": {
			before: Dog(list("toy")), after: Dog(One(list("toy"))),
			unlocked: []string{"toys is now named toy", "toys was list<string> and is now string"},
		},
		"a block becomes an object": {before: Dog(One(Blocks("bed", String("a")))), after: Dog(Object("bed", String("a")))},
		"an object becomes a list": {
			before: Dog(Object("bed")), after: Dog(Blocks("bed")),
			unlocked: []string{"bed is now named beds", "bed was @DogBed and is now list<@DogBed>"},
		},
		"a sibling wants the plural": {
			before: Dog(list("toy")), after: Dog(list("toy"), String("toys")), unlocked: []string{"toys is now named toy"},
		},
		"a new block would take over a type": {
			before: Dog(Blocks("toy", size("a"))), after: Dog(Blocks("toy", size("a")), size("a")),
			unlocked: []string{"toys.sizes was list<@DogToySize> and is now list<@DogSize>"},
		},
		"a new type wants the token": {
			before: &Catalog{Resources: Types{"pet_dog": nil}}, after: &Catalog{Resources: Types{"pet__dog": nil, "pet_dog": nil}},
			unlocked: []string{"pet:index/dog:Dog is now pet:index/dog2:Dog2"},
		},
		"a function returns another type": {
			before: returning(String("")), after: returning(list("")),
			locked: []string{"function fetch: result was string and is now list<string>"},
		},
		"a function's result gets a sibling that wants the plural": {
			before: returning(Object("", list("toy"))), after: returning(Object("", list("toy"), String("toys"))),
			unlocked: []string{"function fetch: result.toys is now named toy"},
		},
		"Sensitive goes and comes": {
			before: Dog(Sensitive(String("a")), String("b")), after: Dog(String("a"), Sensitive(String("b"))),
			locked: []string{"a is no longer secret"},
		},
		"a type goes": {before: Dog(), after: &Catalog{}, locked: []string{"pet:index/dog:Dog is gone"}},
		"a type goes, and a new one wants its token": {
			before: Dog(), after: &Catalog{Resources: Types{"pet__dog": nil}},
			locked: []string{"pet:index/dog:Dog is gone, and the resource pet__dog takes its token"},
		},
		"fields change": {
			before: Dog(String("a"), String("b"), String("c"), String("d"), Required(String("e"))),
			after:  Dog(Required(String("b")), Output(String("c")), Of("d", tfschema.Bool), String("e"), Required(String("f")), String("g")),
			locked: []string{"a is gone", "b is now required", "c can no longer be set", "d was string and is now bool", "f is new and required"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			before := write(t, c.before, shape.Rules{})
			check := func(rules shape.Rules, want []string) {
				t.Helper()
				changes, err := lock.Compare(before, write(t, c.after, rules))
				got := strings.ReplaceAll(strings.Join(changes.Breaking, "\n"), "resource pet_dog: ", "")
				if diff := cmp.Diff(strings.Join(want, "\n"), got); err != nil || diff != "" {
					t.Error(err, diff)
				}
			}
			check(shape.Rules{}, append(c.unlocked, c.locked...))
			check(shape.Rules{Lock: parse(t, before)}, c.locked)
		})
	}
}

func TestOverridesWinOverTheLock(t *testing.T) {
	got := write(t, sampleCatalog(), shape.Rules{Lock: parse(t, sample), Resources: map[string]override.Resource{"pet_dog": {
		Token:  "pet:index/pup:Pup",
		Fields: map[string]override.Field{"name": {Name: "title"}, "collar": {Flatten: override.No}},
	}}})
	for _, want := range []string{"pet:index/pup:Pup", "name title string", "collar collars list<@DogCollar>"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in %s", want, got)
		}
	}
}

func TestSeedKeepsThePeersNames(t *testing.T) {
	catalog := &Catalog{
		Settings: Fields{Blocks("endpoint")},
		Resources: Types{
			"pet_vet_visit_v2": {String("ipv6_address"), One(Blocks("note", Of("line", tfschema.List))), Blocks("bill"), String("fee")},
			"pet_db_instance":  {String("engine"), String("size")},
			"pet_instance":     {String("image"), String("size")},
			"pet_left_twin":    {String("a")},
			"pet_right_twin":   {String("a")},
		},
		DataSources: Types{"pet_vet_visit_v2": {String("fee")}},
	}
	seed := seedOf(t, catalog, `{"name": "pet",
	"provider": {"inputProperties": {"endpoint": {"$ref": "#/types/pet:index/ProviderEndpoint:ProviderEndpoint"}}},
	"resources": {
		"pet:vet/visit:Visit": {"properties": {
			"ipV6Address": {"type": "string"}, "price": {"type": "string"},
			"notes": {"type": "array", "items": {"$ref": "#/types/pet:vet%2FMemo:Memo"}},
			"bill": {"$ref": "#/types/pet:vet/VisitBill:VisitBill"}}},
		"pet:sql/instance:Instance": {"properties": {"engine": {}, "size": {}}},
		"pet:compute/instance:Instance": {"properties": {"image": {}, "size": {}}},
		"pet:index/twin:Twin": {"properties": {"a": {}}}},
	"functions": {"pet:vet/getVisit:getVisit": {"outputs": {"properties": {"fee": {}, "id": {}}}}},
	"types": {"pet:vet/Memo:Memo": {"properties": {"line": {"type": "string"}}}}}`)
	got := write(t, catalog, shape.Rules{Lock: seed})
	for _, want := range []string{
		"endpoint endpoint one<", "pet_vet_visit_v2 pet:vet/visit:Visit", "pet_vet_visit_v2 pet:vet/getVisit:getVisit",
		"pet_db_instance pet:sql/instance:Instance", "pet_instance pet:compute/instance:Instance",
		"ipv6_address ipV6Address string", "note notes list<@Memo>", "line line one<string>", "bill bill one<@VisitBill>",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in %s", want, got)
		}
	}
	if strings.Contains(got, ":Twin") {
		t.Errorf("one of two equal types got the token:\n%s", got)
	}
}

func seedOf(t *testing.T, catalog *Catalog, schemaJSON string) *lock.Seed {
	t.Helper()
	schema, err := published.Read("pet", []byte(schemaJSON))
	if err != nil {
		t.Fatal(err)
	}
	seed, err := lock.NewSeed(catalog.Package(t, shape.Rules{}), schema)
	if err != nil {
		t.Fatal(err)
	}
	return seed
}

const carrying = `planbridge lock 1
# Written by the provider's lock command, which fits new names to every SDK. Each field is: attribute, name, type, use.

[language]
csharp namespaces {"pet":"My [own] pets"}

[provider]
token token string optional secret +env=PET_TOKEN +env=TOKEN +default=a+%2B+b

[resource pet_dog pet:index/dog:Dog +csharp=Hound +alias=pet:index/pup:Pup +deprecated=pet:index/pup:Pup]
age age integer output +absent +integer
collar collar one<@DogCollar> optional
name name string optional +autoname
@DogCollar
  charm charms list<string> optional secret +secret +present +csharp=Trinkets
  odd+key oddKey map<string> optional
`

func TestWhatALockCarriesIsInTheNext(t *testing.T) {
	for _, saved := range []string{carrying, strings.ReplaceAll(carrying, "\n", " \r\n\r\n")} {
		if diff := cmp.Diff(carrying, write(t, sampleCatalog(), shape.Rules{Lock: parse(t, saved)})); diff != "" {
			t.Error(diff)
		}
	}
}

func TestANewTypeDoesNotTakeACarriedToken(t *testing.T) {
	catalog := sampleCatalog()
	catalog.Resources["pet_pup"] = nil
	if got := write(t, catalog, shape.Rules{Lock: parse(t, carrying)}); !strings.Contains(got, "pet_pup pet:index/pup2:Pup2") {
		t.Error(got)
	}
}

// BenchmarkStart names 1,500 types of 40 fields and resolves one, with a lock and without.
func BenchmarkStart(b *testing.B) {
	catalog := &Catalog{Resources: Types{}}
	for i := range 1500 * 40 {
		name := fmt.Sprint("pet_dog", i/40)
		catalog.Resources[name] = append(catalog.Resources[name], String(fmt.Sprint("some_field_", i%40)))
	}
	for name, text := range map[string]string{"unlocked": "", "locked": write(b, catalog, shape.Rules{})} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := catalog.Package(b, shape.Rules{Lock: parse(b, text)}).Lookup("pet:index/dog7:Dog7"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestALockFromBeforeASettingWasSecretShowsNoChange(t *testing.T) {
	older := strings.Replace(sample, "token string optional secret", "token string optional", 1)
	changes, err := lock.Compare(older, write(t, sampleCatalog(), shape.Rules{Lock: parse(t, older)}))
	if older == sample || err != nil || len(changes.Breaking)+len(changes.Added) > 0 {
		t.Errorf("got %+v, %v", changes, err)
	}
}
