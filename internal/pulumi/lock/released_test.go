package lock_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	. "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/lock"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// The locks in testdata/released were written by released builds, for releasedCatalog. Never change one, nor that
// catalog: add one for each new word or section. Their names are not the defaults, so that only the lock can give them.

// embedded has resources that show their ForceNew and their defaults.
type embedded struct{ *Catalog }

func (e embedded) Schema(mode seam.Mode, typeName string) (*tfschema.Resource, error) {
	schema, err := e.Catalog.Schema(mode, typeName)
	if err == nil {
		schema.Root.FromSDK = mode == seam.Managed
	}
	return schema, err
}

func releasedCatalog() embedded {
	byDefault := func(value string, n *tfschema.Node) *tfschema.Node { n.Default = value; return n }
	catalog := Dog(
		With(Required(String("name")), func(n *tfschema.Node) { n.ForceNew = true }),
		Output(Of("age", tfschema.Number)), With(Of("weight", tfschema.Number), func(n *tfschema.Node) { n.Integer = true }),
		byDefault("1234", Sensitive(String("pin"))), Of("anything", tfschema.Dynamic), Of("calm", tfschema.Bool),
		Blocks("collar", Of("charm", tfschema.Set), Of("odd key", tfschema.Map), byDefault("a b", String("size"))),
		One(Blocks("toy", String("kind"))),
	)
	catalog.Settings = Fields{String("home_town"), Sensitive(String("token"))}
	catalog.DataSources = Types{"pet_dog": {Required(String("name"))}}
	catalog.Ephemerals = Types{"pet_leash": {Output(String("code"))}}
	catalog.Signatures = map[string]*tfschema.Function{"years": {Parameters: Fields{String("born")}, Return: String("")}}
	catalog.Actions = Types{"pet_sit": {Required(String("place"))}}
	catalog.Lists = Types{"pet_dog": {Required(String("town"))}}
	return embedded{catalog}
}

// underReleased returns a released lock, and today's lock of a catalog that is held to it.
func underReleased(t *testing.T, name string, catalog embedded) (released, now string) {
	t.Helper()
	text, err := os.ReadFile("testdata/released/" + name)
	clitest.Check(t, err)
	p, err := shape.NewPackage(catalog, shape.Rules{Name: "pet", Lock: parse(t, string(text))})
	clitest.Check(t, err)
	now, err = lock.Write(p)
	clitest.Check(t, err)
	return string(text), now
}

func TestTheLockOfTheFirstReleaseHoldsItsNames(t *testing.T) {
	released, now := underReleased(t, "1.lock", releasedCatalog())
	changes, err := lock.Compare(released, now)
	if err != nil || len(changes.Breaking) > 0 || !changes.Unrecorded || lock.MendsNewNames(released) {
		t.Errorf("the changes are %+v (%v)", changes, err)
	}
	clitest.WantText(t, now, "home_town city ", "pet_dog pet:index/hound:Hound ", "collar band one<@Band> ", "charm trinkets list<string> ",
		"odd+key oddKey ", "toy toys list<", "pet:index/findDog:findDog]", "pet:index/takeLeash:takeLeash]", "pet:index/dogYears:dogYears]")
}

func TestTheLockOfTheSecondReleaseHoldsEveryWordAndSection(t *testing.T) {
	released, now := underReleased(t, "2.lock", releasedCatalog())
	changes, err := lock.Compare(released, now)
	if err != nil || len(changes.Breaking)+len(changes.Added)+len(changes.Eased) > 0 || !lock.MendsNewNames(released) {
		t.Errorf("the changes are %+v (%v)", changes, err)
	}
	for line := range strings.Lines(released) {
		if !strings.HasPrefix(line, "#") && !slices.Contains(slices.Collect(strings.Lines(now)), line) {
			t.Errorf("the next lock lacks %q", line)
		}
	}

	file := parse(t, released)
	want := func(what string, got, want any) {
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", what, diff)
		}
	}
	want("the language", file.Language(), shape.Language{"csharp": {"rootNamespace": json.RawMessage(`"Acme Pets"`)}})
	want("the resource", file.Carried(shape.Resource, "pet_dog"), &shape.Carried{
		CSharpName: "Canine", Aliases: []string{"pet:index/pup:Pup"}, DeprecatedTokens: []string{"pet:index/pup:Pup"},
	})
	want("the function", file.Carried(shape.Function, "years"), &shape.Carried{Positional: true})
	settings, _ := file.Fields(shape.Resource, "") // it has been read above
	want("the setting", settings["home_town"].Carried, &override.Field{Env: []string{"PET_TOWN", "TOWN"}, Default: "a + b"})
	dog, _ := file.Fields(shape.Resource, "pet_dog")
	want("name", dog["name"].Carried, &override.Field{AutoName: &override.AutoName{MaxLength: 255}})
	want("age", dog["age"].Carried, &override.Field{Present: override.No, Integer: override.Yes})
	want("weight", dog["weight"].Carried, &override.Field{Integer: override.No})
	want("charm", dog["collar"].Fields["charm"].Carried, &override.Field{Secret: override.Yes, Present: override.Yes, CSharpName: "Baubles"})
}

func TestTheLockOfTheSecondReleaseShowsWhatBehavesOtherwise(t *testing.T) {
	catalog := releasedCatalog()
	dog := tfschema.NewObject(catalog.Resources["pet_dog"]...)
	dog.Field("name").ForceNew, dog.Field("pin").Default, dog.Field("collar").Elem.Field("size").Default = false, "", "c"
	changes, err := lock.Compare(underReleased(t, "2.lock", catalog))
	clitest.Check(t, err)
	if diff := cmp.Diff(lock.Changes{
		Breaking: []string{
			"resource pet_dog: band.size had the default a b and now has c", "resource pet_dog: pin had the default secret and now has none",
		},
		Eased: []string{"resource pet_dog: name"},
	}, changes); diff != "" {
		t.Error(diff)
	}
}
