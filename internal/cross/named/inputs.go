package named

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

func inputs() []Case {
	port := fields{"port": optional(schema.TypeInt)}
	deep := up("rule {\n action {\n block {\n custom {}\n }\n }\n }")
	return []Case{
		steps("absent blocks are empty, bridge 1964 1970 1767",
			thing(fields{
				"rule": blocks(schema.TypeSet, port), "step": blocks(schema.TypeList, port),
				"outer": single(fields{"inner": blocks(schema.TypeSet, port)}), "tags": texts(schema.TypeMap),
			}, onWrite(func(d data) error {
				d.GetRawConfig().GetAttr("rule").LengthInt() // panics on null
				return nil
			})),
			up(""), up("outer {}"), up("")),

		steps("empty is not absent, bridge 1915",
			thing(fields{"step": blocks(schema.TypeList, port), "names": texts(schema.TypeList), "tags": texts(schema.TypeMap)}),
			up("names = []\n tags = {}\n dynamic \"step\" {\n for_each = []\n content {}\n }"), up(""), up("names = []")),

		steps("absent keeps and empty clears, bridge 1762",
			thing(fields{"rule": {
				Type: schema.TypeSet, Optional: true, Computed: true, ConfigMode: schema.SchemaConfigModeAttr,
				Elem: &schema.Resource{Schema: port},
			}}),
			up("rule = [{ port = 80 }]"), up(""), up("rule = []")),

		steps("provider meta is null, bridge 1822", withProviderMeta, up("")),

		steps("defaults stay out of the configuration, bridge 2618",
			thing(fields{
				"size": {Type: schema.TypeInt, Optional: true, Default: 3},
				"rule": blocks(schema.TypeSet, fields{
					"port": optional(schema.TypeInt), "protocol": {Type: schema.TypeString, Optional: true, Default: "tcp"},
				}),
			}),
			up("note = \"a\"\n rule { port = 1 }"), up("note = \"b\"\n rule { port = 2 }")),

		steps("empty blocks deep in a set converge, bridge 1927",
			thing(fields{"rule": blocks(schema.TypeSet, fields{"action": single(fields{"block": single(fields{"custom": single(port)})})})}),
			up("rule {\n action {\n block {}\n }\n }"), up("rule {\n action {\n block {}\n }\n }"), deep),

		steps("odd text stays text",
			thing(fields{"tags": texts(schema.TypeMap)}),
			up(`tags = { "a.b" = "$${x}", "camelCase" = "%%{if}", "snake_case" = "\"\n\\", "é" = "e\u0301", "__x" = "" }`),
			up(`tags = { "a.b" = "1", "snake_case" = "true" }`)),
	}
}

func withProviderMeta() *schema.Provider {
	p := thing(nil, onWrite(func(d data) error {
		var meta struct {
			Module *string `cty:"module"`
		}
		return d.GetProviderMeta(&meta)
	}))()
	p.ProviderMetaSchema = fields{"module": optional(schema.TypeString)}
	return p
}

func unknowns() []Case {
	named := thing(fields{"name": forceNew(), "zone": {Type: schema.TypeString, Optional: true, Computed: true}},
		onWrite(func(d data) error { return d.Set("zone", "near "+d.Get("name").(string)) }))
	const follower = "resource \"x_thing\" \"follower\" {\n note = x_thing.it.zone\n}"
	const dependent = "resource \"x_thing\" \"dependent\" {\n name = x_thing.it.zone\n}"
	return []Case{
		steps("unknown in a map in a list, bridge 1943",
			thing(fields{"spec": blocks(schema.TypeList, fields{"tags": texts(schema.TypeMap)})}),
			up("spec { tags = { Name = unknown(\"a\") } }\n spec { tags = { Name = \"b\" } }")),

		steps("unknown in a set, bridge 2427",
			thing(fields{"names": texts(schema.TypeSet)}),
			up(""), up(`names = [unknown("late")]`), up(`names = [unknown("late"), "late", "b"]`)),

		steps("a replacement forgets computed values, bridge 2660", named, up(`name = "a"`), up(`name = "b"`)),

		steps("a reference follows a replacement", named, up(`name = "a"`).and(follower), up(`name = "b"`).and(follower)),

		steps("a replacement spreads to a dependent", named, up(`name = "a"`).and(dependent), up(`name = "b"`).and(dependent)),

		steps("unknown blocks",
			thing(fields{"rule": blocks(schema.TypeSet, fields{"port": optional(schema.TypeInt)})}),
			up("rule { port = 1 }"),
			up("dynamic \"rule\" {\n for_each = unknown([1, 2])\n content { port = rule.value }\n }")),
	}
}
