package sdkv2_test

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/prc/sdkv2"
)

func ExampleNew() {
	newProvider := func() *schema.Provider {
		return &schema.Provider{ResourcesMap: map[string]*schema.Resource{
			"pet_dog": {Schema: map[string]*schema.Schema{"name": {Type: schema.TypeString, Required: true}}},
		}}
	}
	_ = sdkv2.New(newProvider) // the Upstream of a bridge.Package
}
