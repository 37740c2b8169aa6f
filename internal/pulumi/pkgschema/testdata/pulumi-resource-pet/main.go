// Command pulumi-resource-pet is a provider with one of each thing that a generated SDK spells.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// awkward would end a comment or a string in each language, were it not kept as text.
const awkward = "Ends */ \"quotes\" \"\"\" `ticks` ${x} %{y} {{% ref #/types/nothing %}} <b> C:\\new\r\nand \\"

type fields = map[string]*schema.Schema

func text() *schema.Schema { return &schema.Schema{Type: schema.TypeString, Optional: true} }

func blocks(maxItems int, of fields) *schema.Schema {
	return &schema.Schema{Type: schema.TypeList, Optional: true, MaxItems: maxItems, Elem: &schema.Resource{Schema: of}}
}

func size() *schema.Schema {
	return blocks(1, fields{"inches": {Type: schema.TypeInt, Required: true}})
}

func nothing(context.Context, *schema.ResourceData, any) diag.Diagnostics { return nil }

func createDog(_ context.Context, d *schema.ResourceData, settings any) diag.Diagnostics {
	d.SetId("dog-1")
	photo, err := os.ReadFile(d.Get("photo").(string))
	if err != nil {
		return diag.FromErr(err)
	}
	d.Set("summary", settings.(string)+" "+string(photo))
	return diag.FromErr(d.Set("chip", "chip-4711"))
}

// readDog has no importer to lean on: it finds a dog only by the name that it is asked for.
func readDog(_ context.Context, d *schema.ResourceData, settings any) diag.Diagnostics {
	if d.Get("name") != "stray" {
		d.SetId("")
	}
	return diag.FromErr(d.Set("summary", settings))
}

// configure returns the settings as one line, with the lengths of the secret ones.
func configure(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
	return fmt.Sprintf("owner=%s pin=%d token=%d retries=%s strict=%s region=%s",
		d.Get("owner.0.full_name"), len(d.Get("owner.0.pin_code").(string)), len(d.Get("token").(string)),
		given(d, "retries"), given(d, "strict"), d.Get("region")), nil
}

func given(d *schema.ResourceData, setting string) string {
	if d.GetRawConfig().GetAttr(setting).IsNull() {
		return "null"
	}
	return fmt.Sprint(d.Get(setting))
}

func readPassport(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
	d.SetId("passport-1")
	return diag.FromErr(d.Set("number", "passport-0815"))
}

func readBreed(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
	d.SetId("breed-1")
	return diag.FromErr(d.Set("trait", []any{map[string]any{"word": d.Get("nature.0.usual_mood").(string) + " " + d.Get("name").(string)}}))
}

func provider() *schema.Provider {
	dog := fields{
		"name":    {Type: schema.TypeString, Required: true, Description: awkward},
		"legacy":  {Type: schema.TypeString, Optional: true, Deprecated: awkward},
		"photo":   text(),
		"dog":     text(),
		"age":     {Type: schema.TypeInt, Optional: true},
		"tame":    {Type: schema.TypeBool, Optional: true},
		"tags":    {Type: schema.TypeMap, Optional: true},
		"collar":  blocks(1, fields{"size": size(), "old": {Type: schema.TypeBool, Optional: true, Deprecated: awkward}}),
		"toy":     blocks(0, fields{"size": size(), "brand_name": text()}),
		"summary": {Type: schema.TypeString, Computed: true},
		"chip":    {Type: schema.TypeString, Computed: true, Sensitive: true},
	}
	breed := fields{
		"name":   {Type: schema.TypeString, Required: true},
		"nature": blocks(1, fields{"usual_mood": text()}),
		"trait":  {Type: schema.TypeList, Computed: true, Elem: &schema.Resource{Schema: fields{"word": {Type: schema.TypeString, Computed: true}}}},
	}
	return &schema.Provider{
		Schema: fields{
			"owner":   blocks(1, fields{"full_name": text(), "pin_code": {Type: schema.TypeString, Optional: true, Sensitive: true}}),
			"token":   text(),
			"retries": {Type: schema.TypeInt, Optional: true, Deprecated: awkward},
			"strict":  {Type: schema.TypeBool, Optional: true},
			"region":  {Type: schema.TypeString, Required: true, DefaultFunc: schema.EnvDefaultFunc("PET_REGION", nil)},
		},
		ConfigureContextFunc: configure,
		ResourcesMap: map[string]*schema.Resource{
			"pet_dog":        {Schema: dog, Description: awkward, CreateContext: createDog, ReadContext: readDog, UpdateContext: nothing, DeleteContext: nothing},
			"pet_dog_collar": {Schema: fields{"name": text()}, DeprecationMessage: awkward},
			"pet_vet_visit":  {Schema: fields{"id": text(), "urn": text(), "bill": size()}},
		},
		DataSourcesMap: map[string]*schema.Resource{
			"pet_breed":    {Schema: breed, ReadContext: readBreed},
			"pet_passport": {Schema: fields{"number": {Type: schema.TypeString, Computed: true, Sensitive: true}}, ReadContext: readPassport},
			"pet_dog":      {Schema: fields{"name": text()}, DeprecationMessage: awkward},
		},
	}
}

func main() {
	bridge.Main(bridge.Package{
		Name: "pet", Version: "1.0.0", Upstream: sdkv2.New(provider),
		About: bridge.About{
			Description: awkward,
			Language:    map[string]json.RawMessage{"go": []byte(`{"importBasePath": "github.com/planbridge/planbridge/tools/sdktest/generated/pet"}`)},
		},
		Modules: map[string]string{"pet_vet_": "vet"},
		Resources: map[string]override.Resource{"pet_dog": {Fields: map[string]override.Field{
			"name": {AutoName: &override.AutoName{}}, "photo": {File: override.AssetPath}, "tame": {CSharpName: "IsTame"},
		}}, "pet_vet_visit": {CSharpName: "Checkup", Fields: map[string]override.Field{
			"bill": {Flatten: override.No}, "bill.inches": {Name: "length"},
		}}},
	})
}
