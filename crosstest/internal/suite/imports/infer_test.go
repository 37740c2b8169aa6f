package imports_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

const thingURN = "urn:pulumi:test::test::odd:index/thing:Thing::one"

// serveThing serves one resource, whose read finds the attributes.
func serveThing(t *testing.T, r schema.Resource, found attributes) bridge.Server {
	t.Helper()
	r.ReadContext = func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		var errs []error
		for name, value := range found {
			errs = append(errs, d.Set(name, value))
		}
		return diag.FromErr(errors.Join(errs...))
	}
	r.CreateContext, r.UpdateContext, r.DeleteContext = schema.NoopContext, schema.NoopContext, schema.NoopContext
	r.Importer = &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext}
	server := bridge.New(bridge.Package{Name: "odd", Version: "1.0.0", Upstream: sdkv2.New(func() *schema.Provider {
		return &schema.Provider{ResourcesMap: map[string]*schema.Resource{"odd_thing": &r}}
	})})
	t.Cleanup(server.Close)
	_, err := server.Configure(t.Context(), &pulumirpc.ConfigureRequest{})
	clitest.Check(t, err)
	return server
}

func TestImportOfAnObjectThatNoInputsFitGivesTheNearest(t *testing.T) {
	type fields = map[string]*schema.Schema
	text := func(s schema.Schema) *schema.Schema {
		s.Type, s.Optional = schema.TypeString, !s.Required
		return &s
	}
	for name, c := range map[string]struct {
		resource schema.Resource
		found    attributes
		want     string
	}{
		"a default that the read leaves unset": {
			schema.Resource{Schema: fields{"unread": text(schema.Schema{Default: "x"}), "a": text(schema.Schema{}), "b": text(schema.Schema{Default: "y"})}},
			attributes{"a": "set", "b": "y"}, `{"a": "set"}`,
		},
		"a required value that cannot be read": {
			schema.Resource{Schema: fields{"password": text(schema.Schema{Required: true}), "a": text(schema.Schema{}), "b": text(schema.Schema{Default: "y"})}},
			attributes{"a": "set", "b": "y"}, `{"a": "set"}`,
		},
		"a required value in a block that cannot be read": {
			schema.Resource{Schema: fields{"login": {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{Schema: fields{
				"user": text(schema.Schema{}), "password": text(schema.Schema{Required: true, WriteOnly: true}),
			}}}}},
			attributes{"login": []any{attributes{"user": "ann"}}}, `{"login": {"user": "ann"}}`,
		},
		"required collections that the read leaves unset": {
			schema.Resource{Schema: fields{
				"ports": {Type: schema.TypeSet, Required: true, Elem: &schema.Schema{Type: schema.TypeInt}}, "tags": {Type: schema.TypeMap, Required: true},
			}},
			nil, `{"ports": [], "tags": {}}`,
		},
		"two values that conflict": {
			schema.Resource{Schema: fields{
				"a": text(schema.Schema{ConflictsWith: []string{"b"}}), "b": text(schema.Schema{ConflictsWith: []string{"a"}, Deprecated: "use a"}),
			}},
			attributes{"a": "set", "b": "set"}, `{"a": "set"}`,
		},
		"a plan that always fails": {
			schema.Resource{
				Schema:        fields{"a": text(schema.Schema{}), "b": text(schema.Schema{})},
				CustomizeDiff: func(context.Context, *schema.ResourceDiff, any) error { return errors.New("no") },
			},
			attributes{"a": "set", "b": ""}, `{"a": "set"}`,
		},
		"computed values that need each other": {
			schema.Resource{Schema: fields{
				"a": text(schema.Schema{Computed: true, RequiredWith: []string{"b"}}), "b": text(schema.Schema{Computed: true, RequiredWith: []string{"a"}}),
			}},
			attributes{"a": "x", "b": "y"}, `{"a": "x", "b": "y"}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			read, err := serveThing(t, c.resource, c.found).Read(t.Context(), &pulumirpc.ReadRequest{Urn: thingURN, Id: "1"})
			clitest.Check(t, err)
			shapetest.WantProperty(t, structpb.NewStructValue(read.GetInputs()), c.want)
		})
	}
}

func TestImportKeepsWhatACreateWouldMissAndNoMore(t *testing.T) {
	type fields = map[string]*schema.Schema
	chosen := func(s schema.Schema) *schema.Schema {
		s.Type, s.Optional, s.Computed = schema.TypeString, true, true
		return &s
	}
	onlyAtCreate := func(_, _, _ string, d *schema.ResourceData) bool { return d.Id() != "" }
	refusing := func(refuses func(*schema.ResourceDiff) bool) schema.CustomizeDiffFunc {
		return func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			if refuses(d) {
				return errors.New("no")
			}
			return nil
		}
	}
	sets := func(d *schema.ResourceDiff, name string) bool { return !d.GetRawConfig().GetAttr(name).IsNull() }
	for name, c := range map[string]struct {
		resource schema.Resource
		found    attributes
		want     string
	}{
		"a name in a block": {
			schema.Resource{Schema: fields{"metadata": {Type: schema.TypeList, Required: true, MaxItems: 1, Elem: &schema.Resource{Schema: fields{
				"name": chosen(schema.Schema{ForceNew: true}), "unset": chosen(schema.Schema{}), "uid": {Type: schema.TypeString, Computed: true},
			}}}}},
			attributes{"metadata": []any{attributes{"name": "old", "uid": "7"}}}, `{"metadata": {"name": "old"}}`,
		},
		"a name in an address": {
			schema.Resource{
				Schema:        fields{"name": chosen(schema.Schema{}), "arn": {Type: schema.TypeString, Computed: true}},
				CustomizeDiff: refusing(func(d *schema.ResourceDiff) bool { return !sets(d, "name") }),
			},
			attributes{"name": "web", "arn": "things/web/7"}, `{"name": "web"}`,
		},
		"a default in elements that are the same without it": {
			schema.Resource{Schema: fields{"rule": {Type: schema.TypeSet, Optional: true, Elem: &schema.Resource{Schema: fields{
				"port": {Type: schema.TypeInt, Optional: true}, "kind": {Type: schema.TypeString, Optional: true, Default: "tcp"},
			}}}}},
			attributes{"rule": []any{attributes{"port": 1, "kind": "tcp"}, attributes{"port": 2, "kind": "tcp"}}},
			`{"rules": [{"port": 1}, {"port": 2}]}`,
		},
		"empty collections that the service would fill": {
			schema.Resource{Schema: fields{
				"keys": {Type: schema.TypeList, Optional: true, Computed: true, Elem: &schema.Schema{Type: schema.TypeString}},
				"tags": {Type: schema.TypeMap, Optional: true, Computed: true},
			}},
			attributes{"keys": []any{}, "tags": attributes{}}, `{"keys": []}`,
		},
		"a switch that is off": {
			schema.Resource{Schema: fields{"public": {Type: schema.TypeBool, Optional: true, Computed: true}}},
			attributes{"public": false}, `{"public": false}`,
		},
		"a value that only a create reads": {
			schema.Resource{Schema: fields{
				"seed": {Type: schema.TypeString, Optional: true, DiffSuppressFunc: onlyAtCreate},
				"kind": {Type: schema.TypeString, Optional: true, Default: "x", DiffSuppressFunc: onlyAtCreate},
			}},
			attributes{"seed": "s", "kind": "x"}, `{"seed": "s"}`,
		},
		"a value that the provider derives": {
			schema.Resource{
				Schema: fields{"tag": chosen(schema.Schema{}), "tag_all": chosen(schema.Schema{}), "label": {Type: schema.TypeString, Optional: true}},
				CustomizeDiff: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
					return d.SetNew("tag_all", d.Get("label"))
				},
			},
			attributes{"label": "a", "tag": "b", "tag_all": "a"}, `{"label": "a", "tag": "b"}`,
		},
		"a deprecated mirror": {
			schema.Resource{Schema: fields{"old": chosen(schema.Schema{Deprecated: "use a resource"}), "zone": chosen(schema.Schema{})}},
			attributes{"old": "a", "zone": "b"}, `{"zone": "b"}`,
		},
		"a name and its prefix": {
			schema.Resource{Schema: fields{
				"name": chosen(schema.Schema{ConflictsWith: []string{"prefix"}}), "prefix": chosen(schema.Schema{ConflictsWith: []string{"name"}}),
			}},
			attributes{"name": "web-7", "prefix": "web-"}, `{"name": "web-7"}`,
		},
		"a value that a create refuses": {
			schema.Resource{
				Schema:        fields{"status": chosen(schema.Schema{}), "zone": chosen(schema.Schema{})},
				CustomizeDiff: refusing(func(d *schema.ResourceDiff) bool { return d.Id() == "" && sets(d, "status") }),
			},
			attributes{"status": "up", "zone": "b"}, `{"zone": "b"}`,
		},
		"a value that every plan refuses": {
			schema.Resource{
				Schema:        fields{"status": chosen(schema.Schema{}), "zone": chosen(schema.Schema{})},
				CustomizeDiff: refusing(func(d *schema.ResourceDiff) bool { return sets(d, "status") }),
			},
			attributes{"status": "up", "zone": "b"}, `{"zone": "b"}`,
		},
		"a create that cannot be planned while the object exists": {
			schema.Resource{
				Schema:        fields{"zone": chosen(schema.Schema{}), "unset": chosen(schema.Schema{}), "kind": {Type: schema.TypeString, Optional: true, Default: "x"}},
				CustomizeDiff: refusing(func(d *schema.ResourceDiff) bool { return d.Id() == "" }),
			},
			attributes{"zone": "b", "unset": "", "kind": "x"}, `{"zone": "b"}`,
		},
		"a user whose password cannot be read": {
			schema.Resource{Schema: fields{
				"user":     {Type: schema.TypeString, Optional: true, RequiredWith: []string{"password"}},
				"password": {Type: schema.TypeString, Optional: true, Sensitive: true},
			}},
			attributes{"user": "ann"}, `{"user": "ann"}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			read, err := serveThing(t, c.resource, c.found).Read(t.Context(), &pulumirpc.ReadRequest{Urn: thingURN, Id: "1"})
			clitest.Check(t, err)
			shapetest.WantProperty(t, structpb.NewStructValue(read.GetInputs()), c.want)
		})
	}
}

func TestImportMakesAFewPlansHoweverManyFieldsAreSet(t *testing.T) {
	const each = 20
	text := func(s schema.Schema) schema.Schema {
		s.Type, s.Optional = schema.TypeString, true
		return s
	}
	block := schema.Schema{Type: schema.TypeList, Optional: true, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
		"size": {Type: schema.TypeInt, Optional: true, Default: 1},
	}}}
	own := func(name string) any { return name }
	type kind struct {
		field schema.Schema
		value func(name string) any
		kept  bool
	}
	kinds := map[string]kind{
		"computed": {text(schema.Schema{Computed: true}), own, true},
		"default":  {text(schema.Schema{Default: "x"}), func(string) any { return "x" }, false},
		"plain":    {text(schema.Schema{}), own, true},
		"empty":    {text(schema.Schema{Computed: true}), func(string) any { return "" }, false},
		"set": {
			schema.Schema{Type: schema.TypeSet, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
			func(string) any { return []any{"a", "b"} }, true,
		},
		"block": {block, func(string) any { return []any{attributes{"size": 1}, attributes{"size": 2}} }, true},
	}
	for name, c := range map[string]struct {
		kinds []string
		edit  func(map[string]*schema.Schema)
		plans int
	}{
		"no field that can have a default": {[]string{"set", "empty"}, nil, 2},
		"defaults":                         {[]string{"default", "plain", "set", "block"}, nil, 3},
		"values that the service chose":    {[]string{"computed", "default", "plain"}, nil, 4},
		"fields of which one is needed": {[]string{"default", "plain"}, func(fields map[string]*schema.Schema) {
			fields["plain7"].AtLeastOneOf = []string{"plain7"}
		}, 3},
		"a change that no inputs avoid": {[]string{"default", "plain", "set"}, func(fields map[string]*schema.Schema) {
			fields["unread"] = &schema.Schema{Type: schema.TypeString, Optional: true, Default: "x"}
		}, 5},
	} {
		t.Run(name, func(t *testing.T) {
			plans, kept, found, fields := 0, 0, attributes{}, map[string]*schema.Schema{}
			for i := range each {
				for _, kind := range c.kinds {
					name, field := fmt.Sprint(kind, i), kinds[kind].field
					if fields[name], found[name] = &field, kinds[kind].value(name); kinds[kind].kept {
						kept++
					}
				}
			}
			if c.edit != nil {
				c.edit(fields)
			}
			count := func(context.Context, *schema.ResourceDiff, any) error {
				plans++
				return nil
			}
			read, err := serveThing(t, schema.Resource{Schema: fields, CustomizeDiff: count}, found).Read(t.Context(), &pulumirpc.ReadRequest{Urn: thingURN, Id: "1"})
			clitest.Check(t, err)
			if inputs := len(read.GetInputs().GetFields()); inputs != kept || plans > c.plans {
				t.Errorf("%d plans gave %d inputs, and %d should give %d", plans, inputs, c.plans, kept)
			}
			if slices.Contains(c.kinds, "block") {
				shapetest.WantProperty(t, read.GetInputs().GetFields()["block0s"], `[{}, {"size": 2}]`)
			}
		})
	}
}

func TestRefreshOfAResourceWithNoInputsAddsOnlyDrift(t *testing.T) {
	found := attributes{"computed": "old", "plain": "", "kept": "x"}
	server := serveThing(t, schema.Resource{Schema: map[string]*schema.Schema{
		"computed": {Type: schema.TypeString, Optional: true, Computed: true},
		"plain":    {Type: schema.TypeString, Optional: true},
		"kept":     {Type: schema.TypeString, Optional: true, Default: "x"},
		"flag":     {Type: schema.TypeBool, Optional: true},
	}}, found)
	imported, err := server.Read(t.Context(), &pulumirpc.ReadRequest{Urn: thingURN, Id: "1"})
	clitest.Check(t, err)
	found["computed"], found["plain"], found["flag"] = "new", "new", false
	// The engine leaves empty inputs out of the request.
	read, err := server.Read(t.Context(), &pulumirpc.ReadRequest{Urn: thingURN, Id: "1", Properties: imported.GetProperties()})
	clitest.Check(t, err)
	shapetest.WantProperty(t, structpb.NewStructValue(read.GetInputs()), `{"plain": "new"}`)
}
