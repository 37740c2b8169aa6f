package prc_test

import (
	"context"
	"slices"
	"testing"
	"time"

	sdkdiag "github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/protocol"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// Such a resource's plans are not marked as the SDK's, but it still takes its timeouts from the private data.
func TestTimeoutsReachAnSDKResourceThatAsksForStrictChecks(t *testing.T) {
	var got []time.Duration
	noting := func(operation string) func(context.Context, *schema.ResourceData, any) sdkdiag.Diagnostics {
		return func(_ context.Context, d *schema.ResourceData, _ any) sdkdiag.Diagnostics {
			d.SetId("dog")
			got = append(got, d.Timeout(operation))
			return nil
		}
	}
	strict := func() *schema.Provider {
		own := schema.DefaultTimeout(time.Minute)
		return &schema.Provider{ResourcesMap: map[string]*schema.Resource{"pet_dog": {
			EnableLegacyTypeSystemPlanErrors: true,
			Schema:                           map[string]*schema.Schema{"name": {Type: schema.TypeString, Required: true}},
			Timeouts:                         &schema.ResourceTimeout{Create: own, Read: own, Update: own, Delete: own},
			CreateContext:                    noting(schema.TimeoutCreate), ReadContext: noting(schema.TimeoutRead),
			UpdateContext: noting(schema.TimeoutUpdate), DeleteContext: noting(schema.TimeoutDelete),
		}}}
	}
	for name, provider := range map[string]prc.Provider{"embedded": sdkv2.New(strict), "by the protocol": protocol.New5(strict().GRPCProvider)} {
		t.Run(name, func(t *testing.T) {
			got = nil
			ctx := t.Context()
			session := must(prc.Start(ctx, provider))
			defer session.Close()
			check(session.Configure(ctx, normalize.Null()))
			dogs := must(session.Resource("pet_dog"))
			dog := must(dogs.Apply(ctx, must(dogs.Plan(ctx, prc.Change{Config: named("rex")})), time.Hour))
			dog = must(dogs.Read(ctx, dog, 2*time.Hour))
			dog = must(dogs.Apply(ctx, must(dogs.Plan(ctx, prc.Change{Prior: dog, Config: named("max")})), 3*time.Hour))
			check(dogs.Delete(ctx, dog, 4*time.Hour))
			if want := []time.Duration{time.Hour, 2 * time.Hour, 3 * time.Hour, 4 * time.Hour}; !slices.Equal(got, want) {
				t.Errorf("the create, read, update and delete had %v", got)
			}
		})
	}
}
