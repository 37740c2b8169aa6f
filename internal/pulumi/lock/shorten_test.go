package lock_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	. "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/fixture/shapetest/draw"
	"github.com/planbridge/planbridge/internal/pulumi/lock"
	"github.com/planbridge/planbridge/internal/pulumi/pkgschema"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

func TestAShortLockHasOnlyWhatTheDefaultsWouldChange(t *testing.T) {
	later := sampleCatalog()
	if short, whole, err := lock.Shorten(later.Package(t, shape.Rules{Lock: parse(t, sample)})); short != "" || whole != sample || err != nil {
		t.Errorf("with nothing changed, got %v and\n%s\n%s", err, short, whole)
	}

	later = Dog(Required(String("name")), One(Blocks("collar", One(Of("charm", tfschema.Set)), Of("odd key", tfschema.Map))))
	later.Resources["pet_cat"] = Fields{String("name")}
	short, _, err := lock.Shorten(later.Package(t, shape.Rules{Lock: parse(t, sample)}))
	const want = `planbridge lock 1
[resource pet_dog pet:index/dog:Dog]
collar collar one<@DogCollar> optional
@DogCollar
charm charms list<string> optional
`
	if diff := cmp.Diff(want, short); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

// laterRelease changes limits and adds fields at any depth, in a copy.
func laterRelease(t *rapid.T, node *tfschema.Node) *tfschema.Node {
	later := *node
	if node.Elem != nil {
		later.Elem = laterRelease(t, node.Elem)
	}
	if node.Kind == tfschema.List || node.Kind == tfschema.Set {
		later.MaxItems = rapid.IntRange(0, 1).Draw(t, "max")
	}
	if node.Kind == tfschema.Object {
		fields := draw.Object(t, 2, false).Fields
		fields = slices.DeleteFunc(fields, func(f *tfschema.Node) bool { return node.Field(f.Name) != nil })
		for _, field := range node.Fields {
			fields = append(fields, laterRelease(t, field))
		}
		later = *tfschema.NewObject(fields...)
		later.Name, later.Optional, later.Sensitive = node.Name, node.Optional, node.Sensitive
	}
	return &later
}

func TestAShortLockGivesTheSamePackageAsTheWholeOne(t *testing.T) {
	shortened := 0
	draw.Check(t, func(r *rapid.T) {
		before, after := &Catalog{Resources: Types{}}, &Catalog{Resources: Types{}}
		for _, name := range []string{"pet_dog", "pet__dog", "pet_dog_rule"} {
			root := draw.Object(r, 3, true)
			if rapid.Bool().Draw(r, "old") {
				before.Resources[name] = root.Fields
			}
			after.Resources[name] = laterRelease(r, root).Fields
		}
		schemaUnder := func(text string) string {
			schema, err := pkgschema.Generate(after.Package(t, shape.Rules{Lock: parse(t, text)}), pkgschema.Info{})
			if err != nil {
				r.Fatal(err)
			}
			return string(schema)
		}
		old := write(t, before, shape.Rules{})
		short, whole, err := lock.Shorten(after.Package(t, shape.Rules{Lock: parse(t, old)}))
		if err != nil {
			r.Fatal(err)
		}
		if want := schemaUnder(old); schemaUnder(short) != want || schemaUnder(whole) != want {
			r.Fatalf("the package differs under\n%s\n%s", short, cmp.Diff(write(t, after, shape.Rules{Lock: parse(t, old)}), whole))
		}
		// The next install starts from the whole lock, and must save the same parameters.
		if again, _, _ := lock.Shorten(after.Package(t, shape.Rules{Lock: parse(t, whole)})); again != short {
			r.Fatal(cmp.Diff(short, again))
		}
		if strings.Contains(short, "\n@") {
			shortened++
		}
	})
	if shortened == 0 {
		t.Error("no case held a name below the top level")
	}
}
