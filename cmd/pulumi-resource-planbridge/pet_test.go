package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	sdkplugin "github.com/hashicorp/terraform-plugin-sdk/v2/plugin"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/bank"
)

// The releases of the provider pet, which the test's own executable serves.
const (
	first = "1.0.0"
	// renaming would by default flatten, name and number things otherwise, and removes nothing.
	renaming = "2.0.0"
	// removing is renaming less a field.
	removing = "3.0.0"
	// clashing is the first with a type and a field whose default names break SDKs.
	clashing = "1.1.0"
	// feline and its successor are the first with pet_cat, and with types that terraform-provider names otherwise.
	feline, laterFeline = "5.0.0", "5.1.0"
)

func TestMain(m *testing.M) {
	if release := os.Getenv("PET_RELEASE"); release != "" {
		sdkplugin.Serve(&sdkplugin.ServeOpts{ProviderFunc: func() *schema.Provider { return pet(release) }})
		return
	}
	if os.Getenv("SERVE_BANK") != "" {
		sdkplugin.Serve(&sdkplugin.ServeOpts{ProviderFunc: bank.Provider})
		return
	}
	m.Run()
}

type fields = map[string]*schema.Schema

func pet(release string) *schema.Provider {
	text := func() *schema.Schema { return &schema.Schema{Type: schema.TypeString, Optional: true} }
	dog := fields{
		"age":    text(),
		"collar": {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{Schema: fields{"color": text()}}},
		"toy":    {Type: schema.TypeList, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
	}
	types := map[string]fields{"pet_dog": dog, "pet_doghouse": {"size": text()}}
	hasCats := release == feline || release == laterFeline
	if hasCats {
		for _, name := range []string{"pet_dog_house", "pet_provider", "pet_pet_provider"} {
			types[name] = fields{"size": text()}
		}
		types["pet_3d_bone"] = fields{"bone_id": text(), "urn": text()}
	} else if release == clashing {
		types["pet_dog_state"] = fields{"2fa": text()}
	} else if release != first {
		dog["collar"].MaxItems, dog["toys"], types["pet_dog_house"] = 0, text(), fields{"size": text()}
	}
	if release == removing {
		delete(dog, "age")
	}
	provider := &schema.Provider{
		Schema: fields{
			"owner": {Type: schema.TypeString, Required: true, DefaultFunc: schema.EnvDefaultFunc("PET_OWNER", nil)},
			"token": text(),
			"vet":   {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{Schema: fields{"password": text()}}},
		},
		ResourcesMap: map[string]*schema.Resource{},
	}
	for name, attributes := range types {
		keep := func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics { d.SetId(name); return nil }
		provider.ResourcesMap[name] = &schema.Resource{
			Schema: attributes, CreateContext: keep, ReadContext: keep, UpdateContext: keep, DeleteContext: schema.NoopContext,
		}
	}
	if hasCats {
		provider.ResourcesMap["pet_cat"] = cat()
		provider.DataSourcesMap = map[string]*schema.Resource{"pet": {Schema: fields{"kind": text()}, ReadContext: schema.NoopContext}}
	}
	return provider
}

// cat has its name for its ID, and tells how long its create could take.
func cat() *schema.Resource {
	block := func(of fields) *schema.Schema {
		return &schema.Schema{Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{Schema: of}}
	}
	paw := func() *schema.Schema {
		return block(fields{"claw": block(fields{"length": {Type: schema.TypeInt, Optional: true}})})
	}
	return &schema.Resource{
		SchemaVersion: 1,
		Schema: fields{
			"name":     {Type: schema.TypeString, Optional: true, ForceNew: true},
			"breed":    {Type: schema.TypeString, Optional: true, ForceNew: true},
			"chip":     {Type: schema.TypeString, Optional: true},
			"patience": {Type: schema.TypeString, Computed: true},
			"left_paw": paw(), "right_paw": paw(),
		},
		Timeouts: &schema.ResourceTimeout{Create: schema.DefaultTimeout(time.Minute)},
		Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		CreateContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			d.SetId(fmt.Sprint("cat/", d.Get("name")))
			return diag.FromErr(d.Set("patience", d.Timeout(schema.TimeoutCreate).String()))
		},
		ReadContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			return diag.FromErr(d.Set("name", strings.TrimPrefix(d.Id(), "cat/")))
		},
		UpdateContext: schema.NoopContext, DeleteContext: schema.NoopContext,
	}
}

func petScript(t *testing.T, release string) string {
	t.Helper()
	self, err := os.Executable()
	clitest.Check(t, err)
	return fmt.Sprintf("#!/bin/sh\nPET_RELEASE=%s exec '%s'\n", release, self)
}

// petIn writes a release's executable into a folder, and returns its path.
func petIn(t *testing.T, dir, release string) string {
	t.Helper()
	return write(t, filepath.Join(dir, "terraform-provider-pet_v"+release), petScript(t, release))
}
