package surface_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planbridge/planbridge/bridge/override"
	. "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

func typeNames(t *testing.T, catalog *Catalog, overrides map[string]override.Resource) []string {
	t.Helper()
	s, err := surface.Of(catalog.Package(t, shape.Rules{Resources: overrides}))
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, m := range s.Members {
		for _, o := range m.Root.Types() {
			_, name := shape.SplitToken(o.Token)
			names = append(names, name)
		}
	}
	return names
}

func TestTypeNames(t *testing.T) {
	size := func() *tfschema.Node { return Blocks("size", String("unit")) }
	for name, c := range map[string]struct {
		types     Types
		overrides map[string]override.Resource
		want      string
	}{
		"a list's type is singular, a flattened one's is not": {
			types: Types{"pet_dog": {Blocks("policies", One(Blocks("settings")))}}, want: "DogPolicy DogPolicySettings",
		},
		"equal blocks of one name share the shallowest's type": {
			types: Types{"pet_dog": {Blocks("bed", size()), size(), Blocks("toy", size())}}, want: "DogBed DogSize DogToy",
		},
		"blocks that differ deep down do not": {
			types: Types{"pet_dog": {Blocks("bed", Blocks("size", Sensitive(String("unit")))), Blocks("toy", size())}},
			want:  "DogBed DogToy DogBedSize DogToySize",
		},
		"descriptions make no difference": {
			types: Types{"pet_dog": {Blocks("bed", Blocks("size", With(String("unit"), func(n *tfschema.Node) { n.Description = "x" }))), size()}},
			want:  "DogBed DogSize",
		},
		"a clash takes a number that no other type wants": {
			types: Types{"pet_dog": {Blocks("house_door", String("a"))}, "pet_dog_house": {Blocks("door", String("b")), One(Blocks("door2"))}},
			want:  "DogHouseDoor DogHouseDoor3 DogHouseDoor2",
		},
		"a TypeName is shared between resources, and chooses first": {
			types: Types{"pet_cat": {Blocks("box", String("a"))}, "pet_dog": {size()}, "pet_fox": {size()}},
			overrides: map[string]override.Resource{
				"pet_dog": {Fields: map[string]override.Field{"size": {TypeName: "CatBox"}}},
				"pet_fox": {Fields: map[string]override.Field{"size": {TypeName: "CatBox"}}},
			},
			want: "CatBox2 CatBox CatBox",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(strings.Fields(c.want), typeNames(t, &Catalog{Resources: c.types}, c.overrides)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestRecursiveBlocksGrowWithDepthNotPaths(t *testing.T) {
	const depth = 6
	statement := Blocks("statement", String("match"))
	for range depth {
		statement = Blocks("statement", Blocks("and", statement), Blocks("or", statement), Blocks("not", statement))
	}
	if names := typeNames(t, Dog(statement), nil); len(names) != 4*depth+1 {
		t.Errorf("got %d types: %v", len(names), names)
	}
}

func TestOneTypeNameForUnlikeBlocksIsRefused(t *testing.T) {
	fields := map[string]override.Field{"bed": {TypeName: "Thing"}, "toy": {TypeName: "Thing"}}
	p := Dog(Blocks("bed", String("a")), Blocks("toy", String("b"))).
		Package(t, shape.Rules{Resources: map[string]override.Resource{"pet_dog": {Fields: fields}}})
	if _, err := surface.Of(p); err == nil || !strings.Contains(err.Error(), `"Thing" of toy`) {
		t.Errorf("got %v", err)
	}
}
