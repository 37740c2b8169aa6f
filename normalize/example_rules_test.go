package normalize_test

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

type object = map[string]normalize.Value

// firewallSchema takes a schema from a provider, which needs no settings for that.
func firewallSchema() normalize.Schema {
	session, err := prc.Start(context.Background(), sdkv2.New(func() *schema.Provider {
		return &schema.Provider{ResourcesMap: map[string]*schema.Resource{"net_firewall": {Schema: map[string]*schema.Schema{
			"name":     {Type: schema.TypeString, Optional: true},
			"zone":     {Type: schema.TypeString, Optional: true, Computed: true},
			"password": {Type: schema.TypeString, Optional: true, WriteOnly: true},
			"aliases":  {Type: schema.TypeList, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
			"rule": {Type: schema.TypeList, Optional: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
				"port": {Type: schema.TypeInt, Optional: true},
			}}},
		}}}}
	}))
	if err != nil {
		panic(err)
	}
	defer session.Close()
	firewalls, err := session.Resource("net_firewall")
	if err != nil {
		panic(err)
	}
	return firewalls.Schema()
}

func ExampleConfig() {
	config, _ := normalize.Config(firewallSchema(), normalize.Map(object{"name": normalize.String("edge")}))
	fmt.Println(config.Keys())

	_, err := normalize.Config(firewallSchema(), normalize.Map(object{
		"rule": normalize.List(normalize.Map(object{"prot": normalize.Number(22)})),
	}))
	fmt.Println(err)
	// Output:
	// [aliases id name password rule zone]
	// the schema has no attribute "rule.0.prot"
}

func ExampleBlocks() {
	config := normalize.Blocks(firewallSchema(), normalize.Map(nil))
	fmt.Println("rule, a block, is an empty list:", config.Get("rule").IsList())
	fmt.Println("aliases, an attribute, is null:", config.Get("aliases").IsNull())
	// Output:
	// rule, a block, is an empty list: true
	// aliases, an attribute, is null: true
}

func ExampleProposedNew() {
	prior := normalize.Map(object{"name": normalize.String("edge"), "zone": normalize.String("north")})
	proposed := normalize.ProposedNew(firewallSchema(), prior, normalize.Map(object{"name": normalize.String("core")}))
	fmt.Println(proposed.Get("name").Text(), proposed.Get("zone").Text())
	// Output: core north
}

func withPort(port float64) normalize.Value {
	return normalize.Map(object{"rule": normalize.List(normalize.Map(object{"port": normalize.Number(port)}))})
}

func ExampleIgnoreInConfig() {
	port := normalize.Path{}.Key("rule").Index(0).Key("port")
	config := normalize.IgnoreInConfig(firewallSchema(), withPort(22), withPort(80), []normalize.Path{port})
	fmt.Println(config.Get("rule").At(0).Get("port").Text())
	// Output: 22
}

func ExampleIgnoreInPlan() {
	everyPort := normalize.Path{}.Key("rule").Key("*").Key("port")
	planned := normalize.IgnoreInPlan(firewallSchema(), withPort(22), withPort(80), []normalize.Path{everyPort})
	fmt.Println(planned.Get("rule").At(0).Get("port").Text())
	// Output: 22
}

func ExampleWithoutWriteOnly() {
	state := normalize.WithoutWriteOnly(firewallSchema(), normalize.Map(object{"password": normalize.String("hunter2")}))
	fmt.Println(state.Get("password").IsNull())
	// Output: true
}

func ExampleWithoutRemoved() {
	stored := normalize.Map(object{"name": normalize.String("edge"), "colour": normalize.String("red")})
	fmt.Println(normalize.WithoutRemoved(firewallSchema(), stored).Keys())
	// Output: [name]
}
