// Package sample is a provider for the adapters' tests, part SDKv2 and part framework.
package sample

import (
	"context"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// SDK returns the part that has sample_actor, whose create does what its action says. Its ID is the
// process's. SAMPLE_PADDING adds that many bytes to the schema.
func SDK() *schema.Provider {
	padding, _ := strconv.Atoi(os.Getenv("SAMPLE_PADDING"))
	return &schema.Provider{
		ConfigureContextFunc: func(context.Context, *schema.ResourceData) (any, diag.Diagnostics) { return "from the SDK", nil },
		ResourcesMap: map[string]*schema.Resource{"sample_actor": {
			Description: strings.Repeat("x", padding),
			Timeouts:    &schema.ResourceTimeout{Create: schema.DefaultTimeout(60e9)},
			Schema: map[string]*schema.Schema{
				"action": {Type: schema.TypeString, Required: true, ForceNew: true, DefaultFunc: schema.EnvDefaultFunc("SAMPLE_ACTION", nil)},
				"keys": {Type: schema.TypeList, Computed: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
					"private": {Type: schema.TypeString, Computed: true, Sensitive: true},
				}}},
			},
			CreateContext: act, ReadContext: schema.NoopContext, DeleteContext: schema.NoopContext,
		}},
	}
}

func act(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
	d.SetId(strconv.Itoa(os.Getpid()))
	action, _ := d.Get("action").(string)
	switch verb, name, _ := strings.Cut(action, " "); verb {
	case "wait":
		tflog.Info(ctx, name+" is waiting")
		<-ctx.Done()
		tflog.Info(ctx, name+" was stopped")
		return diag.FromErr(ctx.Err())
	case "panic":
		panic("boom")
	case "fatal":
		log.Fatal("out of disks")
	case "talk":
		tflog.Warn(ctx, "slow", map[string]any{"id": int64(1<<53 + 1)})
		tflog.Trace(ctx, "detail")
		log.Print("[ERROR] refused")
		log.Print("[WARN] Truncating attribute path of 0 diagnostics for TypeSet")
		fmt.Fprintln(os.Stdout, "printed")
	}
	return nil
}
