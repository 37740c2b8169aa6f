package bridge_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// shelter is the provider that the tests of the core run. It keeps a diary of what it is asked to do.
type shelter struct {
	schemaVersion int
	upgraders     []schema.StateUpgrader

	mutex sync.Mutex
	diary []string
}

func (k *shelter) note(format string, args ...any) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.diary = append(k.diary, fmt.Sprintf(format, args...))
}

// takeDiary returns what happened since it was last called.
func (k *shelter) takeDiary() string {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	diary := strings.Join(k.diary, "; ")
	k.diary = nil
	return diary
}

func (k *shelter) pkg() bridge.Package {
	return bridge.Package{Name: "shelter", Version: "1.0.0", Upstream: sdkv2.New(k.provider)}
}

const shelterChip = "chip-made-by-the-provider"

func (k *shelter) provider() *schema.Provider {
	text := func() *schema.Schema { return &schema.Schema{Type: schema.TypeString, Optional: true} }
	return &schema.Provider{
		Schema: map[string]*schema.Schema{
			"region": {Type: schema.TypeString, Optional: true, ValidateFunc: validation.StringInSlice([]string{"north", "south"}, false)},
			"api_token": {Type: schema.TypeString, Optional: true, Sensitive: true, ValidateFunc: validation.StringLenBetween(8, 40),
				DefaultFunc: schema.EnvDefaultFunc("SHELTER_TOKEN", nil)},
			"max_tries": {Type: schema.TypeInt, Optional: true},
			"proxy": {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
				"host_name": {Type: schema.TypeString, Required: true},
			}}},
		},
		ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			log.Printf("[WARN] signing in with %q", d.Get("api_token"))
			if d.Get("api_token") == "an-expired-token" {
				return nil, diag.Errorf("%s is refused", d.Get("api_token"))
			}
			return fmt.Sprint(d.Get("api_token"), d.Get("proxy"), d.Get("max_tries")), nil
		},
		ResourcesMap: map[string]*schema.Resource{"shelter_dog": k.dog(text)},
		DataSourcesMap: map[string]*schema.Resource{"shelter_breed": {
			Schema: map[string]*schema.Schema{
				"breed_name": {Type: schema.TypeString, Required: true},
				"motto":      {Type: schema.TypeString, Computed: true},
				"code":       {Type: schema.TypeString, Computed: true, Sensitive: true},
			},
			ReadContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
				d.SetId("breed")
				return diag.FromErr(errors.Join(d.Set("motto", fmt.Sprint("good ", d.Get("breed_name"))), d.Set("code", "breed-code")))
			},
		}},
	}
}

func (k *shelter) dog(text func() *schema.Schema) *schema.Resource {
	write := func(operation string) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
		return func(ctx context.Context, d *schema.ResourceData, settings any) diag.Diagnostics {
			password, _ := d.GetRawConfigAt(cty.GetAttrPath("password_wo"))
			k.note("%s %s with %s in %v", operation, d.Get("given_name"), settings, d.Timeout(operation))
			if !password.IsNull() {
				k.note("password %s", password.AsString())
			}
			d.SetId(d.Get("given_name").(string))
			tflog.Debug(ctx, "writing", map[string]any{"note": d.Get("note"), "pin": d.Get("pin_code"), "tags": d.Get("tags")})
			tflog.Warn(ctx, "the chip is "+shelterChip)
			tflog.Error(ctx, "the first try failed")
			if d.Get("mood") == "bites" {
				return diag.Errorf("refused %v, %v, %v, %#v and %v", d.Get("note"), d.Get("pin_code"), d.Get("tags"), password, settings)
			}
			return append(diag.FromErr(errors.Join(
				d.Set("chip", shelterChip),
				d.Set("poster", fmt.Sprintf("<p>%s</p>", d.Get("note"))),
				d.Set("visit", []any{map[string]any{"vet": "vet-in-the-clear", "finding": "finding-in-a-computed-list"}}),
			)), diag.Diagnostic{Severity: diag.Warning, Summary: "dogs bark", Detail: "even with " + shelterChip, AttributePath: cty.GetAttrPath("given_name")})
		}
	}
	return &schema.Resource{
		SchemaVersion:  k.schemaVersion,
		StateUpgraders: k.upgraders,
		Timeouts:       &schema.ResourceTimeout{Default: new(7 * time.Minute)},
		Schema: map[string]*schema.Schema{
			"given_name": {Type: schema.TypeString, Required: true, ForceNew: true},
			"age_years":  {Type: schema.TypeInt, Optional: true, ValidateFunc: validation.IntBetween(0, 30)},
			"mood":       text(),
			"note":       {Type: schema.TypeString, Optional: true, ValidateFunc: validation.StringDoesNotContainAny("~")},
			"tags":       {Type: schema.TypeMap, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
			"dry_food":   {Type: schema.TypeString, Optional: true, ConflictsWith: []string{"wet_food"}},
			"wet_food":   {Type: schema.TypeString, Optional: true, ConflictsWith: []string{"dry_food"}},
			"old_name":   {Type: schema.TypeString, Optional: true, Deprecated: "use given_name"},
			"pin_code": {Type: schema.TypeString, Optional: true, Sensitive: true, ValidateFunc: func(v any, key string) ([]string, []error) {
				if strings.Contains(v.(string), "bad") {
					return nil, []error{fmt.Errorf("%s cannot be %q", key, v)}
				}
				return nil, nil
			}},
			"password_wo": {Type: schema.TypeString, Optional: true, WriteOnly: true},
			"toy": {Type: schema.TypeSet, Optional: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
				"toy_kind":     {Type: schema.TypeString, Required: true},
				"hiding_place": {Type: schema.TypeString, Optional: true, Sensitive: true},
			}}},
			"collar": {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
				"neck_size": {Type: schema.TypeInt, Optional: true, ValidateFunc: validation.IntAtLeast(1)},
			}}},
			"chip":   {Type: schema.TypeString, Computed: true, Sensitive: true},
			"poster": {Type: schema.TypeString, Computed: true},
			"visit": {Type: schema.TypeList, Computed: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
				"vet":     {Type: schema.TypeString, Computed: true},
				"finding": {Type: schema.TypeString, Computed: true, Sensitive: true},
			}}},
		},
		CreateContext: write(schema.TimeoutCreate),
		UpdateContext: write(schema.TimeoutUpdate),
		ReadContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			k.note("read %s, mood %q", d.Id(), d.Get("mood"))
			return diag.FromErr(errors.Join(d.Set("given_name", d.Id()), d.Set("chip", shelterChip)))
		},
		DeleteContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			k.note("delete %s in %v", d.Id(), d.Timeout(schema.TimeoutDelete))
			return nil
		},
		Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
	}
}
