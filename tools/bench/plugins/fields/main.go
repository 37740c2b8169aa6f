// Fields is a Terraform provider's executable, whose objects have very many fields that are all set.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strconv"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"

	"github.com/planbridge/planbridge/tools/bench/side"
)

func main() {
	count, err := strconv.Atoi(os.Getenv(side.FieldsVariable))
	if err != nil {
		log.Fatal(side.FieldsVariable, ": ", err)
	}
	plugin.Serve(&plugin.ServeOpts{ProviderFunc: func() *schema.Provider {
		return &schema.Provider{ResourcesMap: map[string]*schema.Resource{"fields_texts": texts(count), "fields_sets": sets(count)}}
	}})
}

// texts has a default for every other field, and half of those are at it.
func texts(count int) *schema.Resource {
	fields, found := map[string]*schema.Schema{}, map[string]string{}
	for i := range count {
		name := fmt.Sprint("field", i)
		fields[name], found[name] = &schema.Schema{Type: schema.TypeString, Optional: true}, fmt.Sprint("value ", i)
		if i%2 == 0 {
			fields[name].Default = fmt.Sprint("value ", i+i%4)
		}
	}
	return importable(fields, found)
}

func sets(count int) *schema.Resource {
	fields, found := map[string]*schema.Schema{}, map[string][]string{}
	for i := range count {
		name := fmt.Sprint("field", i)
		fields[name] = &schema.Schema{Type: schema.TypeSet, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}}
		found[name] = []string{fmt.Sprint("one of ", i), fmt.Sprint("another of ", i)}
	}
	return importable(fields, found)
}

func importable[Value string | []string](fields map[string]*schema.Schema, found map[string]Value) *schema.Resource {
	fields["name"] = &schema.Schema{Type: schema.TypeString, Required: true}
	fields["id"] = &schema.Schema{Type: schema.TypeString, Computed: true} // or Terraform generates a value for it, which is refused
	return &schema.Resource{
		Schema: fields, Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		CreateContext: schema.NoopContext, UpdateContext: schema.NoopContext, DeleteContext: schema.NoopContext,
		ReadContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			err := d.Set("name", d.Id())
			for name, value := range found {
				err = errors.Join(err, d.Set(name, value))
			}
			return diag.FromErr(err)
		},
	}
}
