// Package workload holds the providers and the inputs that the benchmark measures. It imports only
// the SDK, so that planbridge and pulumi-terraform-bridge can both serve them.
package workload

import (
	"context"
	"fmt"
	"sync"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// Providers are by package name.
var Providers = map[string]func() *schema.Provider{"bench": Bench, "wide": Wide}

type fields = map[string]*schema.Schema

// Bench has one resource type for each shape of value.
func Bench() *schema.Provider {
	var existing sync.Map
	return &schema.Provider{ResourcesMap: map[string]*schema.Resource{
		"bench_flat":   resource(&existing, flatFields()),
		"bench_nested": resource(&existing, fields{"branch": nestedSet(nestedDepth)}),
		"bench_set":    resource(&existing, fields{"rule": ruleSet()}),
		"bench_map":    resource(&existing, fields{"tags": optional(schema.TypeMap)}),
		"bench_string": resource(&existing, fields{"content": optional(schema.TypeString)}),
	}}
}

// Wide has 1,500 resource types, whose schemas are built on demand as those of the AWS provider are.
func Wide() *schema.Provider {
	var existing sync.Map
	types := map[string]*schema.Resource{}
	for i := range 1500 {
		r := resource(&existing, fields{})
		r.Schema, r.SchemaFunc = nil, func() fields {
			all := resource(nil, flatFields()).Schema
			all["rule"], all["branch"], all["tags"] = ruleSet(), nestedSet(2), optional(schema.TypeMap)
			return all
		}
		types[fmt.Sprint("wide_thing", i)] = r
	}
	return &schema.Provider{ResourcesMap: types}
}

// resource adds a name and a status to the fields. Its functions cost next to nothing, but show that
// they ran: create and update in the status, and delete by freeing the name.
func resource(existing *sync.Map, own fields) *schema.Resource {
	own["name"] = &schema.Schema{Type: schema.TypeString, Required: true, ForceNew: true}
	own["status"] = &schema.Schema{Type: schema.TypeString, Computed: true}
	return &schema.Resource{
		Schema: own,
		CreateContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			name := d.Get("name").(string)
			if _, taken := existing.LoadOrStore(name, true); taken {
				return diag.Errorf("%s exists already", name)
			}
			d.SetId(name)
			return diag.FromErr(d.Set("status", "created"))
		},
		ReadContext: schema.NoopContext,
		UpdateContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			return diag.FromErr(d.Set("status", "updated"))
		},
		DeleteContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			existing.Delete(d.Id())
			return nil
		},
	}
}

func optional(kind schema.ValueType) *schema.Schema {
	return &schema.Schema{Type: kind, Optional: true, Description: "A setting of the object, which can be changed in place."}
}

func setOf(element fields) *schema.Schema {
	set := optional(schema.TypeSet)
	set.Elem = &schema.Resource{Schema: element}
	return set
}

// flatFields are 18, which the name and the status make 20.
func flatFields() fields {
	flat := fields{}
	for _, word := range flatWords {
		flat[word+"_text"], flat[word+"_size"], flat[word+"_flag"] =
			optional(schema.TypeString), optional(schema.TypeInt), optional(schema.TypeBool)
	}
	return flat
}

func ruleSet() *schema.Schema {
	return setOf(fields{
		"from_port": optional(schema.TypeInt), "protocol": optional(schema.TypeString), "cidr_block": optional(schema.TypeString),
	})
}

func nestedSet(depth int) *schema.Schema {
	element := fields{"label": optional(schema.TypeString), "weight": optional(schema.TypeInt)}
	if depth > 1 {
		element["branch"] = nestedSet(depth - 1)
	}
	return setOf(element)
}
