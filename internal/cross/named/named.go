// Package named holds the named cross-tests: small SDKv2 providers, and the configurations that once
// broke a bridge. None has expected values, since Terraform supplies them.
//
// A name ends in the public report that the case is reduced from, if there is one. The providers keep
// no state, so any number of instances can serve a case.
package named

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// Case is a sequence of configurations. None ends by destroying its resources.
type Case struct {
	Name  string
	Steps []Step
	// Secrets are texts that must not be readable in Pulumi's state or output.
	Secrets []string
}

// Step is one configuration.
type Step struct {
	// Provider is the provider from this step on. Its one type is x_thing.
	Provider func() *schema.Provider
	// HCL has whole blocks. A refresh has none of its own.
	HCL     string
	Refresh bool
	// Fails is text that the step's error holds.
	Fails string
}

// Cases returns every case.
func Cases() []Case {
	return slices.Concat(inputs(), unknowns(), plans(), upgrades(), states(), failures())
}

type (
	fields = map[string]*schema.Schema
	data   = *schema.ResourceData
	// crud is the body of a create, a read or an update.
	crud func(d data) error
)

func (f crud) inContext(_ context.Context, d data, _ any) diag.Diagnostics {
	if d.IsNewResource() {
		d.SetId("thing-1")
	}
	return diag.FromErr(f(d))
}

func nothing(data) error { return nil }

// thing returns a provider of one type, whose functions do nothing until edits say otherwise.
func thing(own fields, edits ...func(*schema.Resource)) func() *schema.Provider {
	return func() *schema.Provider {
		all := fields{"note": optional(schema.TypeString)}
		maps.Copy(all, own)
		r := &schema.Resource{Schema: all, ReadContext: schema.NoopContext, DeleteContext: schema.NoopContext}
		onWrite(nothing)(r)
		for _, edit := range edits {
			edit(r)
		}
		return &schema.Provider{ResourcesMap: map[string]*schema.Resource{"x_thing": r}}
	}
}

func onWrite(f crud) func(*schema.Resource) {
	return func(r *schema.Resource) { r.CreateContext, r.UpdateContext = f.inContext, f.inContext }
}

func onRead(f crud) func(*schema.Resource) {
	return func(r *schema.Resource) { r.ReadContext = f.inContext }
}

func onPlan(f func(d *schema.ResourceDiff) error) func(*schema.Resource) {
	return func(r *schema.Resource) {
		r.CustomizeDiff = func(_ context.Context, d *schema.ResourceDiff, _ any) error { return f(d) }
	}
}

func optional(kind schema.ValueType) *schema.Schema {
	return &schema.Schema{Type: kind, Optional: true}
}
func computed(kind schema.ValueType) *schema.Schema {
	return &schema.Schema{Type: kind, Computed: true}
}

func forceNew() *schema.Schema {
	return &schema.Schema{Type: schema.TypeString, Optional: true, ForceNew: true}
}

func texts(kind schema.ValueType) *schema.Schema {
	return &schema.Schema{Type: kind, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}}
}

func blocks(kind schema.ValueType, inner fields) *schema.Schema {
	return &schema.Schema{Type: kind, Optional: true, Elem: &schema.Resource{Schema: inner}}
}

func single(inner fields) *schema.Schema {
	return &schema.Schema{Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{Schema: inner}}
}

// up returns a step with one resource that has the given body.
func up(body string) Step { return Step{HCL: "resource \"x_thing\" \"it\" {\n" + body + "\n}\n"} }

func (s Step) with(provider func() *schema.Provider) Step {
	s.Provider = provider
	return s
}

func (s Step) failing(text string) Step {
	s.Fails = text
	return s
}

// and adds other blocks to the step.
func (s Step) and(hcl string) Step {
	s.HCL += hcl + "\n"
	return s
}

var refresh = Step{Refresh: true}

func steps(name string, provider func() *schema.Provider, first Step, rest ...Step) Case {
	return Case{Name: name, Steps: append([]Step{first.with(provider)}, rest...)}
}

func (c Case) keeping(secrets ...string) Case {
	c.Secrets = secrets
	return c
}
