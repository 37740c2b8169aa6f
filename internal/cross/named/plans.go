package named

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

func plans() []Case {
	const ignoring = "\n lifecycle { ignore_changes = [size] }"
	const createFirst = "\n lifecycle { create_before_destroy = true }"
	sized := fields{"name": forceNew(), "size": optional(schema.TypeInt)}
	emptyTags := func(d data) error { return d.Set("tags", map[string]string{}) }
	return []Case{
		steps("CustomizeDiff marks a field computed, aws 3887",
			thing(fields{"version": computed(schema.TypeString)},
				onWrite(func(d data) error { return d.Set("version", "of "+d.Get("note").(string)) }),
				onPlan(func(d *schema.ResourceDiff) error {
					if d.HasChange("note") {
						return d.SetNewComputed("version")
					}
					return nil
				})),
			up(`note = "a"`), up(`note = "b"`)),

		steps("an empty label is copied, gcp 2078 2372",
			thing(fields{
				"labels":     texts(schema.TypeMap),
				"all_labels": {Type: schema.TypeMap, Computed: true, Elem: &schema.Schema{Type: schema.TypeString}},
			}, onPlan(func(d *schema.ResourceDiff) error { return d.SetNew("all_labels", d.Get("labels")) })),
			up(`labels = { a = "" }`), up(`labels = { a = "" }`), up(`labels = { a = "b" }`)),

		steps("a refresh finds an empty map, bridge 2047, gcp 1952",
			thing(fields{"tags": texts(schema.TypeMap)}, onWrite(emptyTags), onRead(emptyTags)),
			up(""), refresh, up("")),

		steps("ignored drift is not reverted, bridge 3140",
			thing(sized, onRead(func(d data) error { return d.Set("size", 9) })),
			up("size = 1"+ignoring), refresh, up("size = 1\n note = \"b\""+ignoring)),

		steps("a replacement ignores nothing", thing(sized),
			up("name = \"a\"\n size = 1"+ignoring), up("name = \"a\"\n size = 2"+ignoring), up("name = \"b\"\n size = 2"+ignoring)),

		steps("a replacement creates first on request", thing(sized), up(`name = "a"`+createFirst), up(`name = "b"`+createFirst)),

		steps("drift is undone", thing(sized, onRead(func(d data) error { return d.Set("size", 9) })),
			up("size = 1"), refresh, up("size = 1")),

		steps("what is gone is made again",
			thing(nil, onRead(func(d data) error { d.SetId(""); return nil })),
			up(""), refresh, up("")),

		steps("StateFunc keeps the given value for the apply",
			thing(fields{"name": forceNew(), "key": {
				Type: schema.TypeString, Optional: true, StateFunc: func(v any) string { return strings.ToUpper(v.(string)) },
			}}),
			up(`key = "a"`), up(`key = "b"`), up("key = \"c\"\n name = \"new\"")),
	}
}

func upgrades() []Case {
	port := fields{"port": optional(schema.TypeInt)}
	sized := func(size int) func() *schema.Provider {
		return thing(fields{"size": {Type: schema.TypeInt, Optional: true, Default: size}})
	}
	list, one, rule := thing(fields{"rule": blocks(schema.TypeList, port)}), thing(fields{"rule": single(port)}), up("rule { port = 1 }")
	return []Case{
		steps("an upgrader runs on the old shape, bridge 2039",
			thing(fields{"hosts": optional(schema.TypeString)}), up(`hosts = "a,b"`),
			up(`hosts = ["a", "b"]`).with(thing(fields{"hosts": texts(schema.TypeList)}, splitHosts)), up(`hosts = ["a"]`)),

		steps("a new ForceNew field has a default, bridge 2915", thing(nil), up(""),
			up("").with(thing(fields{"spot": {Type: schema.TypeBool, Optional: true, ForceNew: true, Default: false}})), up(`note = "b"`)),

		steps("a default changes, bridge 3060", sized(1), up(""), up("").with(sized(2))),

		steps("a list gains MaxItems 1, bridge 2914", list, rule, rule.with(one), up("rule { port = 2 }")),
		steps("a list gains MaxItems 1 before a refresh, bridge 2914", list, rule, refresh.with(one), rule),
		steps("a list loses MaxItems 1", one, rule, rule.with(list), up("rule { port = 1 }\n rule { port = 2 }")),
	}
}

func splitHosts(r *schema.Resource) {
	before := &schema.Resource{Schema: fields{"note": optional(schema.TypeString), "hosts": optional(schema.TypeString)}}
	r.SchemaVersion = 1
	r.StateUpgraders = []schema.StateUpgrader{{
		Type: before.CoreConfigSchema().ImpliedType(),
		Upgrade: func(_ context.Context, state map[string]any, _ any) (map[string]any, error) {
			var hosts []any
			for host := range strings.SplitSeq(state["hosts"].(string), ",") {
				hosts = append(hosts, host)
			}
			state["hosts"] = hosts
			return state, nil
		},
	}}
}

// Classic returns cases that match Terraform, but not under the SDK's older lifecycle.
func Classic() []Case {
	return []Case{
		steps("a new ForceNew field with a zero default", thing(nil), up(""),
			up("").with(thing(fields{"spot": {Type: schema.TypeBool, Optional: true, ForceNew: true, Default: false}}))),

		steps("an unset Optional and Computed field in a set element",
			thing(fields{"rule": blocks(schema.TypeSet, fields{
				"port": optional(schema.TypeInt), "zone": {Type: schema.TypeString, Optional: true, Computed: true},
			})}, onWrite(func(d data) error { return d.Set("rule", []any{map[string]any{"port": 1, "zone": "near"}}) })),
			up("rule { port = 1 }"), up("rule { port = 1 }")),

		steps("CustomizeDiff on a replacement",
			thing(fields{"name": forceNew()}, onPlan(func(*schema.ResourceDiff) error { return nil })),
			up(`name = "a"`), up(`name = "b"`)),
	}
}
