package rollout_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// releaseVariable makes the test binary the provider's executable. Release 2 changes the schemas, and
// release 2-no-apply also dies in any call that would change or read an object.
const releaseVariable = "PET_RELEASE"

func TestMain(m *testing.M) {
	if release := os.Getenv(releaseVariable); release != "" {
		bridge.Main(bridge.Package{
			Name: "pet", Version: "1.0.0", Upstream: sdkv2.New(func() *schema.Provider { return petProvider(release) }),
			Resources: map[string]override.Resource{
				"pet_dog": {Fields: map[string]override.Field{"name": {AutoName: &override.AutoName{}}}},
				"pet_cat": {Classic: true},
			},
			Classic: func(typeName string) bool { return typeName == "pet_bird" || typeName == "pet_fish" },
		})
	}
	os.Exit(m.Run())
}

func petStack(t *testing.T) *clitest.Stack {
	t.Helper()
	stack := clitest.New(t)
	stack.Install("pet", "1.0.0", os.Args[0])
	stack.Env = []string{releaseVariable + "=1"}
	return stack
}

func petProvider(release string) *schema.Provider {
	resources := map[string]*schema.Resource{}
	for _, name := range []string{"pet_dog", "pet_cat", "pet_bird", "pet_fish"} {
		resources[name] = pet(strings.HasSuffix(release, "no-apply"))
	}
	resources["pet_fish"].Schema["food_wo"] = &schema.Schema{Type: schema.TypeString, Optional: true, WriteOnly: true}
	if release != "1" {
		resources["pet_cat"].Schema["indoor"] = &schema.Schema{Type: schema.TypeBool, Optional: true, ForceNew: true, Default: false}
		resources["pet_bird"].Schema["size"].Default = 2
	}
	return &schema.Provider{
		ResourcesMap: resources,
		Schema: map[string]*schema.Schema{
			"token":   {Type: schema.TypeString, Optional: true, Sensitive: true},
			"regions": {Type: schema.TypeList, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
		},
		ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			if token := d.Get("token"); token == "expired-token" {
				return nil, diag.Errorf("%s is refused", token)
			}
			return d.Get("regions"), nil
		},
	}
}

func pet(noApply bool) *schema.Resource {
	touch := func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
		if noApply {
			os.Exit(9)
		}
		return nil
	}
	write := func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		touch(ctx, d, meta)
		ranOn := "classic"
		if strings.Contains(string(debug.Stack()), "(*GRPCProviderServer).ApplyResourceChange") {
			ranOn = "PlanResourceChange"
		}
		var err error
		if d.Id() == "" {
			d.SetId(fmt.Sprint(os.Getpid()))
			err = d.Set("chip", "chip-of-"+d.Id())
		}
		return diag.FromErr(errors.Join(err, d.Set("ran_on", ranOn)))
	}
	return &schema.Resource{
		CreateContext: write, UpdateContext: write, ReadContext: touch, DeleteContext: touch,
		CustomizeDiff: func(_ context.Context, d *schema.ResourceDiff, meta any) error {
			if d.Get("mood") == "complain" {
				return fmt.Errorf("cannot use %s in %v", d.Get("password"), meta)
			}
			return nil
		},
		Schema: map[string]*schema.Schema{
			"name":     {Type: schema.TypeString, Optional: true, ForceNew: true},
			"mood":     {Type: schema.TypeString, Optional: true},
			"size":     {Type: schema.TypeInt, Optional: true, Default: 1},
			"password": {Type: schema.TypeString, Optional: true, Sensitive: true},
			"tags":     {Type: schema.TypeMap, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
			"chip":     {Type: schema.TypeString, Computed: true, Sensitive: true},
			"ran_on":   {Type: schema.TypeString, Computed: true},
			"toy": {Type: schema.TypeSet, Optional: true, ForceNew: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
				"kind":  {Type: schema.TypeString, Required: true, ForceNew: true},
				"parts": {Type: schema.TypeList, Optional: true, ForceNew: true, Elem: &schema.Schema{Type: schema.TypeString}},
			}}},
		},
	}
}
