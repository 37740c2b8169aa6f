package sdkv2_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

func ExampleNew() {
	newProvider := func() *schema.Provider {
		return &schema.Provider{ResourcesMap: map[string]*schema.Resource{
			"pet_dog": {Schema: map[string]*schema.Schema{"name": {Type: schema.TypeString, Required: true}}},
		}}
	}
	session, err := prc.Start(context.Background(), sdkv2.New(newProvider)) // or the Upstream of a bridge.Package
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	_, err = session.Resource("pet_cat")
	fmt.Println(err)
	// Output: the provider has no type "pet_cat"
}
