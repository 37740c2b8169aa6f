package named

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

func states() []Case {
	bigNumber := func(exact bool) func() *schema.Provider {
		return thing(fields{"serial": computed(schema.TypeInt)},
			onWrite(func(d data) error { return d.Set("serial", int64(2961068737224365485)) }),
			func(r *schema.Resource) { r.UseJSONNumber = exact })
	}
	const timeouts = "\n timeouts {\n create = \"1h\"\n update = \"4h\"\n delete = \"2h\"\n }"
	const importIt = "import {\n to = x_thing.it\n id = \"thing-7\"\n}"
	password := func(text string) string { return fmt.Sprintf("provider \"x\" {\n password = %q\n}", text) }
	return append(secrets(),
		steps("a big integer, bridge 1342", bigNumber(false), up(""), up(`note = "b"`)),
		steps("a big integer with UseJSONNumber, bridge 1342", bigNumber(true), up(""), up(`note = "b"`)),

		steps("an update changes the ID",
			thing(fields{"name": optional(schema.TypeString)}, onWrite(func(d data) error { d.SetId(d.Get("name").(string)); return nil })),
			up(`name = "a"`), up(`name = "b"`), up("name = \"b\"\n note = \"c\"")),

		steps("a sensitive setting is rotated, bridge 1051, aws 2820", withPassword,
			up("").and(password("first-password")), up("").and(password("other-password")), up(`note = "b"`).and(password("other-password")),
		).keeping("first-password", "other-password"),

		steps("identity is stored", thing(nil, withIdentity), up(""), up(`note = "b"`), refresh),

		steps("timeouts override the declared ones, bridge 2386",
			thing(nil, func(r *schema.Resource) {
				declared := schema.DefaultTimeout(7 * time.Minute)
				r.Timeouts = &schema.ResourceTimeout{Create: declared, Read: declared, Update: declared, Delete: declared}
			}),
			up(timeouts), up(`note = "b"`+timeouts)),

		steps("an import leaves nothing to do, aws 4457 5268, bridge 2272", importable, up(`name = "found"`).and(importIt), up(`name = "found"`)),
		steps("an import is followed by an update", importable, up("name = \"found\"\n note = \"b\"").and(importIt)),
	)
}

var importable = thing(fields{
	"name":        {Type: schema.TypeString, Optional: true, Computed: true, ForceNew: true, ConflictsWith: []string{"name_prefix"}},
	"name_prefix": {Type: schema.TypeString, Optional: true, Computed: true, ForceNew: true, ConflictsWith: []string{"name"}},
	"size":        {Type: schema.TypeInt, Optional: true, Default: 3},
	"tags":        texts(schema.TypeMap),
}, onRead(func(d data) error {
	return errors.Join(d.Set("name", "found"), d.Set("name_prefix", "fo"), d.Set("size", 3), d.Set("tags", nil))
}), func(r *schema.Resource) {
	r.Importer = &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext}
})

// withPassword is a provider whose objects tell which password they were written with.
func withPassword() *schema.Provider {
	p := thing(fields{"initial": computed(schema.TypeString)})()
	p.Schema = fields{"password": {Type: schema.TypeString, Optional: true, Sensitive: true}}
	p.ConfigureContextFunc = func(_ context.Context, d data) (any, diag.Diagnostics) { return d.Get("password"), nil }
	p.ResourcesMap["x_thing"].UpdateContext = func(_ context.Context, d data, password any) diag.Diagnostics {
		return diag.FromErr(d.Set("initial", password.(string)[:1]))
	}
	return p
}

func withIdentity(r *schema.Resource) {
	r.Identity = &schema.ResourceIdentity{SchemaFunc: func() fields {
		return fields{"region": {Type: schema.TypeString, RequiredForImport: true}}
	}}
	onWrite(setIdentity)(r)
	onRead(setIdentity)(r)
}

func setIdentity(d data) error {
	identity, err := d.Identity()
	if err != nil {
		return err
	}
	return identity.Set("region", "north")
}

func secrets() []Case {
	token := &schema.Schema{Type: schema.TypeString, Computed: true, Sensitive: true}
	const ann, bob = "user {\n name = \"ann\"\n key = \"key-of-ann\"\n }\n", "user {\n name = \"bob\"\n key = \"key-of-bob\"\n }\n"
	return []Case{
		steps("a sensitive field in a computed list",
			thing(fields{"keys": {Type: schema.TypeList, Computed: true, Elem: &schema.Resource{Schema: fields{"token": token}}}},
				onWrite(func(d data) error { return d.Set("keys", []any{map[string]any{"token": "listed-token"}}) })),
			up(""), up(`note = "b"`),
		).keeping("listed-token"),

		steps("sensitive fields in a set, bridge 1864",
			thing(fields{"token": token, "user": blocks(schema.TypeSet, fields{
				"name": optional(schema.TypeString), "key": {Type: schema.TypeString, Optional: true, Sensitive: true},
			})}, onWrite(func(d data) error { return d.Set("token", "made-token") })),
			up(ann+bob), up(bob+ann), up(bob),
		).keeping("made-token", "key-of-ann", "key-of-bob"),

		steps("a write-only password, bridge 3201",
			thing(fields{
				"password_wo": {Type: schema.TypeString, Optional: true, WriteOnly: true},
				"version":     optional(schema.TypeInt), "length": computed(schema.TypeInt),
			}, onWrite(func(d data) error {
				password, _ := d.GetRawConfigAt(cty.GetAttrPath("password_wo"))
				return d.Set("length", len(password.AsString()))
			})),
			up("password_wo = \"written-once\"\n version = 1"), up("password_wo = \"written-later\"\n version = 1"),
			up("password_wo = \"written-later\"\n version = 2"),
		).keeping("written-once", "written-later"),

		steps("a secret input", thing(nil), up(`note = sensitive("marked-once")`), up(`note = sensitive("marked-later")`)).
			keeping("marked-once", "marked-later"),
	}
}
