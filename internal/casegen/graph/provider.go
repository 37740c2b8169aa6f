// Package graph draws resources that refer to each other, to show that a replacement takes with it only
// what Terraform's takes. Values come from a small vocabulary, so that they often match by chance.
package graph

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// Prefix is the provider's name.
const Prefix = "g"

// A kind is a resource type. The kinds differ only in how they make an ID.
type kind struct {
	name string
	id   func(name, zone, fresh string) string
}

var kinds = []kind{
	{"random", func(_, _, fresh string) string { return "r-7" + fresh }},
	{"named", func(name, _, _ string) string { return name }},
	{"path", func(name, zone, _ string) string { return zone + "/" + name }},
	{"suffixed", func(name, _, fresh string) string { return name + "-7" + fresh }},
}

// Provider returns the provider for one step. It keeps nothing: what it makes up depends on the step and
// the configuration, so that Terraform and Pulumi get the same.
func Provider(step int) *schema.Provider {
	p := &schema.Provider{ResourcesMap: map[string]*schema.Resource{}}
	for _, k := range kinds {
		p.ResourcesMap[Prefix+"_"+k.name] = &schema.Resource{
			Schema:      fields(),
			ReadContext: schema.NoopContext, UpdateContext: schema.NoopContext, DeleteContext: schema.NoopContext,
			CreateContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
				name, zone := d.Get("name").(string), d.Get("zone").(string)
				fresh := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, step, d.Get("label"))))
				d.SetId(k.id(name, zone, fresh[:6]))
				return diag.FromErr(errors.Join(d.Set("arn", "arn:g:"+name), d.Set("token", fresh[6:16]), d.Set("status", "active")))
			},
		}
	}
	return p
}

func fields() map[string]*schema.Schema {
	optional := func(t schema.ValueType, forceNew bool) *schema.Schema {
		return &schema.Schema{Type: t, Optional: true, ForceNew: forceNew}
	}
	computed := func() *schema.Schema { return &schema.Schema{Type: schema.TypeString, Computed: true} }
	collection := func(t schema.ValueType, forceNew bool, elem any) *schema.Schema {
		return &schema.Schema{Type: t, Optional: true, ForceNew: forceNew, Elem: elem}
	}
	text := func() *schema.Schema { return &schema.Schema{Type: schema.TypeString} }
	folded := optional(schema.TypeString, true)
	folded.DiffSuppressFunc = func(_, before, after string, _ *schema.ResourceData) bool { return strings.EqualFold(before, after) }
	return map[string]*schema.Schema{
		"label": optional(schema.TypeString, true),
		"name":  optional(schema.TypeString, true),
		"zone":  optional(schema.TypeString, true),
		"size":  optional(schema.TypeInt, true),
		"note":  optional(schema.TypeString, false),
		"tier":  {Type: schema.TypeString, Optional: true, Default: "basic"},

		"source": optional(schema.TypeString, true),
		"folded": folded,
		"about":  optional(schema.TypeString, false),
		"tags":   collection(schema.TypeMap, true, text()),
		"peers":  collection(schema.TypeSet, true, text()),
		"link": collection(schema.TypeList, false, &schema.Resource{Schema: map[string]*schema.Schema{
			"fixed": optional(schema.TypeString, true), "loose": optional(schema.TypeString, false),
		}}),

		"arn": computed(), "token": computed(), "status": computed(),
	}
}
