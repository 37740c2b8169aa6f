package takeover

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

type fields = map[string]*schema.Schema

// ShopToken is the credential that the shop wants in its settings.
const ShopToken = "open-sesame"

// IdentityVariable, when it is set, gives shelves an identity.
const IdentityVariable = "SHOP_IDENTITY"

// Shop returns a provider that keeps a file for each object, with a line for each write. In its upgraded
// version, an item's old_rule blocks are called rule.
func Shop(upgraded bool) *schema.Provider {
	item := stocked(itemFields("old_rule"))
	if upgraded {
		former := item.CoreConfigSchema().ImpliedType()
		item = stocked(itemFields("rule"))
		item.SchemaVersion, item.StateUpgraders = 1, []schema.StateUpgrader{{Type: former, Upgrade: renameRules}}
	}
	// No shelf has ever had version 0, so to upgrade one is a mistake.
	shelf := stocked(fields{})
	shelf.SchemaVersion, shelf.StateUpgraders = 1, []schema.StateUpgrader{{
		Type: shelf.CoreConfigSchema().ImpliedType(),
		Upgrade: func(context.Context, map[string]any, any) (map[string]any, error) {
			return nil, errors.New("a shelf was upgraded")
		},
	}}
	if os.Getenv(IdentityVariable) != "" {
		identify(shelf)
	}
	return &schema.Provider{
		ResourcesMap: map[string]*schema.Resource{"shop_item": item, "shop_shelf": shelf},
		Schema: fields{
			"dir":     {Type: schema.TypeString, Required: true},
			"retries": {Type: schema.TypeInt, Optional: true},
			"login": {Type: schema.TypeList, Optional: true, Elem: &schema.Resource{Schema: fields{
				"api_token": {Type: schema.TypeString, Optional: true, Sensitive: true},
			}}},
		},
		ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
			if d.Get("login.0.api_token") != ShopToken || d.Get("retries") != 2 {
				return nil, diag.Errorf("the settings did not arrive")
			}
			return d.Get("dir"), nil
		},
	}
}

// identify has a create and a read set an identity. An update counts on being given it.
func identify(r *schema.Resource) {
	r.Identity = &schema.ResourceIdentity{SchemaFunc: func() fields {
		return fields{"name": {Type: schema.TypeString, RequiredForImport: true}}
	}}
	type operation = func(context.Context, *schema.ResourceData, any) diag.Diagnostics
	identifying := func(first operation) operation {
		return func(ctx context.Context, d *schema.ResourceData, dir any) diag.Diagnostics {
			diagnostics := first(ctx, d, dir)
			identity, err := d.Identity()
			if err == nil {
				err = identity.Set("name", d.Id())
			}
			return append(diagnostics, diag.FromErr(err)...)
		}
	}
	r.CreateContext, r.ReadContext = identifying(r.CreateContext), identifying(r.ReadContext)
}

func itemFields(rule string) fields {
	return fields{
		"size":     {Type: schema.TypeInt, Optional: true, ForceNew: true, Default: 3},
		"label":    {Type: schema.TypeSet, Optional: true, ForceNew: true, Elem: &schema.Schema{Type: schema.TypeString}},
		"tags":     {Type: schema.TypeMap, Optional: true, ForceNew: true, Elem: &schema.Schema{Type: schema.TypeString}},
		"password": {Type: schema.TypeString, Optional: true, ForceNew: true, Sensitive: true},
		"manual":   {Type: schema.TypeString, Optional: true, ForceNew: true},
		rule: {Type: schema.TypeList, Optional: true, ForceNew: true, Elem: &schema.Resource{Schema: fields{
			"port_range": {Type: schema.TypeList, Optional: true, ForceNew: true, MaxItems: 1, Elem: &schema.Resource{Schema: fields{
				"from_port": {Type: schema.TypeInt, Optional: true, ForceNew: true},
				"protocol":  {Type: schema.TypeString, Optional: true, ForceNew: true, Default: "tcp"},
			}}},
		}}},
	}
}

func renameRules(_ context.Context, state map[string]any, _ any) (map[string]any, error) {
	state["rule"] = state["old_rule"]
	delete(state, "old_rule")
	return state, nil
}

func stocked(own fields) *schema.Resource {
	maps.Copy(own, fields{
		"name": {Type: schema.TypeString, Required: true, ForceNew: true},
		"note": {Type: schema.TypeString, Optional: true},
	})
	return &schema.Resource{
		Schema:   own,
		Timeouts: &schema.ResourceTimeout{Delete: new(7 * time.Minute)},
		CreateContext: func(_ context.Context, d *schema.ResourceData, dir any) diag.Diagnostics {
			d.SetId(fmt.Sprint(d.Get("name")))
			return record(d, dir, "create")
		},
		ReadContext: func(_ context.Context, d *schema.ResourceData, dir any) diag.Diagnostics {
			_, err := os.Stat(filepath.Join(fmt.Sprint(dir), d.Id()))
			return diag.FromErr(err)
		},
		UpdateContext: func(_ context.Context, d *schema.ResourceData, dir any) diag.Diagnostics {
			var manual []byte
			if path, ok := d.GetOk("manual"); ok {
				manual, _ = os.ReadFile(fmt.Sprint(path)) // the test sees that it is missing
			}
			return record(d, dir, fmt.Sprintf("update(%s%s)", d.Get("note"), manual))
		},
		DeleteContext: func(_ context.Context, d *schema.ResourceData, dir any) diag.Diagnostics {
			return record(d, dir, fmt.Sprintf("delete(%s)", d.Timeout(schema.TimeoutDelete)))
		},
	}
}

func record(d *schema.ResourceData, dir any, line string) diag.Diagnostics {
	file, err := os.OpenFile(filepath.Join(fmt.Sprint(dir), d.Id()), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return diag.FromErr(err)
	}
	_, err = fmt.Fprintln(file, line)
	return diag.FromErr(errors.Join(err, file.Close()))
}
