package lock_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planbridge/planbridge/bridge/override"
	. "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/lock"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// crowded has, before it has any action or list, the names that those would want.
func crowded() (*Catalog, shape.Rules) {
	catalog := Dog(Output(Blocks("list_tag", Output(String("a")))), Blocks("list_toy", String("b")), Blocks("list", Blocks("toy", String("c"))))
	catalog.Resources["pet_run_bark"] = nil
	catalog.Signatures = map[string]*tfschema.Function{"run_sit": {Return: String("")}}
	return catalog, shape.Rules{Resources: map[string]override.Resource{"pet_dog": {Aliases: []string{"pet:index/runBeg:RunBeg"}}}}
}

func withActionsAndAList(catalog *Catalog) *Catalog {
	catalog.Actions = Types{"pet_bark": nil, "pet_beg": nil, "pet_sit": {Required(String("place"))}}
	catalog.Lists = Types{
		"pet_dog":  {Required(String("town")), Blocks("tag", Output(String("a"))), Blocks("toy2", String("d"))},
		"pet_gone": nil,
	}
	return catalog
}

const laterSections = `
[action pet_bark pet:index/runBark2:runBark2]

[action pet_beg pet:index/runBeg2:runBeg2]

[action pet_sit pet:index/runSit2:runSit2]
place place string required

[list pet_dog pet:index/dog:Dog]
tag tags list<@DogListTag2> optional
town town string required
toy2 toy2s list<@DogListToy22> optional
@DogListTag2
  a a string output
@DogListToy22
  d d string optional
`

func TestActionsAndListsMoveNoNameOfAReleaseThatHadNone(t *testing.T) {
	catalog, rules := crowded()
	released := write(t, catalog, rules)
	withActionsAndAList(catalog)
	for _, text := range []string{"", released, released + laterSections} {
		rules.Lock = parse(t, text)
		if diff := cmp.Diff(released+laterSections, write(t, catalog, rules)); diff != "" {
			t.Error(diff)
		}
		if short, _, err := lock.Shorten(catalog.Package(t, rules)); short != "" || err != nil {
			t.Errorf("the names that are not the defaults are %q (%v)", short, err)
		}
	}
	changes, err := lock.Compare(released, released+laterSections)
	if err != nil || len(changes.Breaking) > 0 || len(changes.Added) != 4 {
		t.Errorf("the changes are %+v (%v)", changes, err)
	}
}

func TestALockHoldsTheNamesOfActionsAndLists(t *testing.T) {
	catalog, rules := crowded()
	held := strings.NewReplacer("runSit2", "sitDown", "town town", "town city").Replace(write(t, withActionsAndAList(catalog), rules))
	rules.Lock = parse(t, held)
	short, _, err := lock.Shorten(catalog.Package(t, rules))
	if err != nil {
		t.Fatal(err)
	}
	rules.Lock = parse(t, short)
	if diff := cmp.Diff(held, write(t, catalog, rules)); diff != "" {
		t.Error(diff)
	}
	catalog.Lists = nil
	changes, err := lock.Compare(held, write(t, catalog, rules))
	if diff := cmp.Diff([]string{"list pet_dog: pet:index/dog:Dog can no longer be listed"}, changes.Breaking); diff != "" || err != nil {
		t.Error(diff, err)
	}
}
