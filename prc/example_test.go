package prc_test

import (
	"context"
	"errors"
	"fmt"

	sdkdiag "github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// newProvider is an ordinary SDKv2 provider, whose dogs are kept in a map.
func newProvider() *schema.Provider {
	tricks := map[string]string{"fido": "fetch"}
	save := func(_ context.Context, d *schema.ResourceData, _ any) sdkdiag.Diagnostics {
		d.SetId(d.Get("name").(string))
		tricks[d.Id()] = d.Get("trick").(string)
		return nil
	}
	return &schema.Provider{ResourcesMap: map[string]*schema.Resource{"pet_dog": {
		Schema: map[string]*schema.Schema{
			"name":  {Type: schema.TypeString, Required: true, ForceNew: true},
			"trick": {Type: schema.TypeString, Optional: true, Default: "sit"},
		},
		Importer:      &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		CreateContext: save, UpdateContext: save,
		ReadContext: func(_ context.Context, d *schema.ResourceData, _ any) sdkdiag.Diagnostics {
			trick, found := tricks[d.Id()]
			if !found {
				d.SetId("")
			}
			return sdkdiag.FromErr(errors.Join(d.Set("name", d.Id()), d.Set("trick", trick)))
		},
		DeleteContext: func(_ context.Context, d *schema.ResourceData, _ any) sdkdiag.Diagnostics {
			delete(tricks, d.Id())
			return nil
		},
	}}}
}

func must[T any](result T, err error) T {
	check(err)
	return result
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func named(name string) normalize.Value {
	return normalize.Map(map[string]normalize.Value{"name": normalize.String(name)})
}

// The whole life of an object, with no Pulumi and no Terraform.
func Example() {
	ctx := context.Background()
	session := must(prc.Start(ctx, sdkv2.New(newProvider)))
	defer session.Close()
	check(session.Configure(ctx, normalize.Null()))
	dogs := must(session.Resource("pet_dog"))

	plan := must(dogs.Plan(ctx, prc.Change{Config: named("rex")}))
	fmt.Println("planned:", plan.Planned.Value.Get("trick").Text(), plan.Planned.Value.Get("id").IsUnknown())

	rex := must(dogs.Apply(ctx, plan, 0))
	fmt.Println("made:", rex.Value.Get("id").Text())

	check(dogs.Delete(ctx, rex, 0))
	fmt.Println("still there:", must(dogs.Read(ctx, rex, 0)).Exists())
	// Output:
	// planned: sit true
	// made: rex
	// still there: false
}

// start does the first steps of the package's example.
func start(ctx context.Context) (*prc.Session, *prc.Resource) {
	session := must(prc.Start(ctx, sdkv2.New(newProvider)))
	check(session.Configure(ctx, normalize.Null()))
	return session, must(session.Resource("pet_dog"))
}

func ExampleResource_Validate() {
	ctx := context.Background()
	session, dogs := start(ctx)
	defer session.Close()

	fmt.Println(dogs.Validate(ctx, named("rex")))
	fmt.Println(dogs.Validate(ctx, normalize.Map(nil)))
	// Output:
	// <nil>
	// name: missing required property
}

func ExampleResource_Plan() {
	ctx := context.Background()
	session, dogs := start(ctx)
	defer session.Close()
	rex := must(dogs.Apply(ctx, must(dogs.Plan(ctx, prc.Change{Config: named("rex")})), 0))

	taught := prc.Change{Prior: rex, Config: named("rex").With("trick", normalize.String("beg"))}
	fmt.Println(must(dogs.Plan(ctx, taught)).Action == prc.Update)

	taught.Ignore = []normalize.Path{normalize.Path{}.Key("trick")}
	fmt.Println(must(dogs.Plan(ctx, taught)).Action == prc.NoOp)

	renamed := must(dogs.Plan(ctx, prc.Change{Prior: rex, Config: named("max")}))
	fmt.Println(renamed.Action == prc.Replace, renamed.ReplacedBy)
	// Output:
	// true
	// true
	// true [name]
}

func ExampleResource_Import() {
	ctx := context.Background()
	session, dogs := start(ctx)
	defer session.Close()

	stub := must(dogs.Import(ctx, "fido", normalize.Null()))
	fido := must(dogs.Read(ctx, stub, 0))
	fmt.Println(fido.Value.Get("trick").Text())
	// Output: fetch
}

func ExampleResource_Upgrade() {
	ctx := context.Background()
	session, dogs := start(ctx)
	defer session.Close()

	// An older provider stored an attribute that this one has dropped.
	saved := named("fido").With("id", normalize.String("fido")).With("colour", normalize.String("brown"))
	fido := must(dogs.Upgrade(ctx, prc.Stored{Object: prc.Object{Value: saved}}))
	fmt.Println(fido.Value.Keys())
	// Output: [id name trick]
}
