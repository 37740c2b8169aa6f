package sdkv2_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/prc/internal/seamtest"
	"github.com/planbridge/planbridge/prc/protocol"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

type fields = map[string]*schema.Schema

func object(f fields) *schema.Resource { return &schema.Resource{Schema: f} }

// providerOf has one resource, which is named "thing".
func providerOf(thing *schema.Resource) func() *schema.Provider {
	return func() *schema.Provider {
		return &schema.Provider{ResourcesMap: map[string]*schema.Resource{"thing": thing}}
	}
}

// everyShape combines each type with each way to set it, each mode, each bound and each element.
func everyShape(inner fields) fields {
	found := func() (any, error) { return "x", nil }
	missing := func() (any, error) { return nil, nil }
	failing := func() (any, error) { return nil, errors.New("no default") }
	elements := []any{
		nil, schema.TypeInt, &schema.Schema{Type: schema.TypeBool}, object(nil), object(inner),
		&schema.Schema{Type: schema.TypeMap, Elem: object(fields{"a": {Type: schema.TypeString, Optional: true}})},
	}
	shapes := fields{}
	add := func(s schema.Schema) { shapes[fmt.Sprintf("f%04d", len(shapes))] = &s }
	for _, s := range []schema.Schema{
		{Required: true}, {Optional: true}, {Computed: true}, {Optional: true, Computed: true, Description: "d", Deprecated: "old"},
		{Required: true, DefaultFunc: found}, {Required: true, DefaultFunc: missing}, {Required: true, DefaultFunc: failing},
	} {
		for _, s.Type = range []schema.ValueType{schema.TypeString, schema.TypeBool, schema.TypeInt, schema.TypeFloat} {
			add(s)
		}
		for _, s.Type = range []schema.ValueType{schema.TypeList, schema.TypeSet, schema.TypeMap} {
			for _, s.Elem = range elements {
				for _, s.ConfigMode = range []schema.SchemaConfigMode{schema.SchemaConfigModeAuto, schema.SchemaConfigModeAttr, schema.SchemaConfigModeBlock} {
					if _, ok := s.Elem.(*schema.Resource); ok || s.ConfigMode != schema.SchemaConfigModeBlock {
						s.MinItems, s.MaxItems = 0, 0
						add(s)
						s.MinItems, s.MaxItems = 2, 3
						add(s)
					}
				}
			}
		}
	}
	return shapes
}

// asProtocol drops from a node what the protocol does not carry.
func asProtocol(n *tfschema.Node, flagsKept bool) *tfschema.Node {
	plain := &tfschema.Node{Name: n.Name, Kind: n.Kind, Form: n.Form, Timeouts: n.Timeouts}
	if flagsKept && n.Name != "" {
		plain.Description, plain.Deprecated = n.Description, n.Deprecated
		if n.IsBlock() {
			plain.MinItems, plain.MaxItems = n.MinItems, n.MaxItems
		} else {
			plain.Required, plain.Optional, plain.Computed = n.Required, n.Optional, n.Computed
			plain.Sensitive, plain.WriteOnly = n.Sensitive, n.WriteOnly
			flagsKept = false
		}
	}
	if n.Elem != nil {
		plain.Elem = asProtocol(n.Elem, flagsKept)
	}
	for _, field := range n.Fields {
		plain.Fields = append(plain.Fields, asProtocol(field, flagsKept))
	}
	return plain
}

func TestCatalogAgreesWithGetProviderSchemaOnEveryShape(t *testing.T) {
	minute, some := time.Minute, fields{"a": {Type: schema.TypeString, Optional: true}}
	shapes := everyShape(fields{
		"block":   {Type: schema.TypeSet, Required: true, Elem: object(fields{"a": {Type: schema.TypeInt, Optional: true, Sensitive: true}})},
		"strings": {Type: schema.TypeMap, Optional: true, Elem: object(fields{"a": {Type: schema.TypeInt, Optional: true}})},
		"hidden":  {Type: schema.TypeString, Optional: true, WriteOnly: true},
	})
	resources := map[string]*schema.Resource{
		"shapes":   {Schema: shapes, SchemaVersion: 3},
		"timeouts": {Schema: some, Timeouts: &schema.ResourceTimeout{Create: &minute, Read: &minute, Update: &minute, Delete: &minute, Default: &minute}},
		"one":      {Schema: some, Timeouts: &schema.ResourceTimeout{Read: &minute}},
		"none":     {Schema: some, Timeouts: &schema.ResourceTimeout{}},
		"own": {Timeouts: &schema.ResourceTimeout{Read: &minute}, SchemaFunc: func() fields {
			return fields{"id": {Type: schema.TypeString, Computed: true}, "timeouts": {Type: schema.TypeInt, Optional: true}}
		}},
	}
	newProvider := func() *schema.Provider {
		return &schema.Provider{Schema: shapes, ResourcesMap: resources, DataSourcesMap: resources}
	}
	ours := seamtest.Start(t, sdkv2.New(newProvider)).Catalog
	theirs := seamtest.Start(t, protocol.New5(func() tfprotov5.ProviderServer { return newProvider().GRPCProvider() })).Catalog

	compare := func(got, want *tfschema.Node) {
		t.Helper()
		seamtest.Equal(t, got.FieldNames(), fmt.Sprint(want.FieldNames()))
		for _, field := range want.Fields {
			expected := asProtocol(field, true)
			seamtest.Equal(t, got.Field(field.Name).TypeJSON(), field.TypeJSON())
			seamtest.Equal(t, seamtest.Outline(tfschema.NewObject(asProtocol(got.Field(field.Name), true))), seamtest.Outline(tfschema.NewObject(expected)))
		}
	}
	compare(seamtest.Must(ours.Config()), seamtest.Must(theirs.Config()))
	for _, mode := range []seam.Mode{seam.Managed, seam.Data, seam.Ephemeral} {
		seamtest.Equal(t, ours.Names(mode), fmt.Sprint(theirs.Names(mode)))
		for _, name := range theirs.Names(mode) {
			got, want := seamtest.Must(ours.Schema(mode, name)), seamtest.Must(theirs.Schema(mode, name))
			compare(got.Root, want.Root)
			seamtest.Equal(t, got.Version, fmt.Sprint(want.Version))
		}
	}
	seamtest.Equal(t, ours.Capabilities(), fmt.Sprint(theirs.Capabilities()))
}

func TestCatalogKeepsWhatTheProtocolLoses(t *testing.T) {
	inner := object(fields{
		"key":  {Type: schema.TypeString, Computed: true, Sensitive: true},
		"only": {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: object(nil)},
	})
	p := seamtest.Start(t, sdkv2.New(providerOf(object(fields{
		"attr":     {Type: schema.TypeSet, Optional: true, ConfigMode: schema.SchemaConfigModeAttr, MaxItems: 1, Elem: inner},
		"block":    {Type: schema.TypeList, Optional: true, Computed: true, Sensitive: true, ForceNew: true, Elem: object(nil)},
		"computed": {Type: schema.TypeList, Computed: true, Elem: inner},
		"map":      {Type: schema.TypeMap, Computed: true, Elem: inner},
		"pins":     {Type: schema.TypeList, Optional: true, Elem: &schema.Schema{Type: schema.TypeInt, Sensitive: true}},
	}))))
	seamtest.Equal(t, seamtest.Outline(p.Root("thing")), `attr set 0..1 optional
attr.*.key string computed sensitive
attr.*.only list 0..1 optional
block list block computed forcenew optional sensitive
computed list computed
computed.*.key string computed sensitive
computed.*.only list 0..1 optional
id string computed implicit optional
map map computed
map.* string sensitive
pins list optional
pins.* number integer sensitive`)
}

func TestIdentityAndWriteOnlyRuleOutTheClassicPath(t *testing.T) {
	p := seamtest.Start(t, sdkv2.New(func() *schema.Provider {
		return &schema.Provider{ResourcesMap: map[string]*schema.Resource{
			"plain": object(nil),
			"hidden": object(fields{"b": {Type: schema.TypeList, Optional: true, Elem: object(fields{
				"password": {Type: schema.TypeString, Optional: true, WriteOnly: true},
			})}}),
			"identified": {Identity: &schema.ResourceIdentity{Version: 2, SchemaFunc: func() fields {
				return fields{"name": {Type: schema.TypeString, RequiredForImport: true}, "zone": {Type: schema.TypeString, OptionalForImport: true}}
			}}},
		}}
	}))
	for name, want := range map[string]string{"plain": "true", "hidden": "false", "identified": "false"} {
		seamtest.Equal(t, seamtest.Must(p.Catalog.Schema(seam.Managed, name)).HasClassicPath, want)
	}
	identified := seamtest.Must(p.Catalog.Schema(seam.Managed, "identified"))
	seamtest.Equal(t, seamtest.Outline(identified.Identity), "name string required\nzone string optional")
	seamtest.Equal(t, identified.IdentityVersion, "2")
	served := seamtest.Must(p.Server.GetResourceIdentitySchemas(t.Context(), &tfprotov6.GetResourceIdentitySchemasRequest{}))
	seamtest.Equal(t, served.IdentitySchemas["identified"].Version, "2")
}

func TestOnlyLintVisitsAResourceThatNobodyUses(t *testing.T) {
	built := map[string]int{}
	lazy := func(name string, s *schema.Schema) *schema.Resource {
		return &schema.Resource{SchemaFunc: func() fields { built[name]++; return fields{"a": s} }}
	}
	p := seamtest.Start(t, sdkv2.New(func() *schema.Provider {
		return &schema.Provider{
			Schema: fields{"token": {Type: schema.TypeString, Required: true}},
			ResourcesMap: map[string]*schema.Resource{
				"used":   lazy("used", &schema.Schema{Type: schema.TypeString, Optional: true}),
				"broken": lazy("broken", &schema.Schema{Optional: true}),
			},
		}
	}))
	refused := seamtest.Must(p.Server.ValidateProviderConfig(t.Context(), &tfprotov6.ValidateProviderConfigRequest{
		Config: seamtest.Encode(seamtest.Must(p.Catalog.Config()), `{}`),
	}))
	seamtest.Equal(t, refused.Diagnostics[0].Summary, "Missing required argument")
	p.Configure(`{"token":"t"}`)
	p.Succeeds(seamtest.Must(p.Plan(t.Context(), seamtest.Change{Type: "used", Prior: "null", Config: `{"a":"x"}`})).Diagnostics)
	seamtest.Equal(t, built, "map[used:1]")

	seamtest.Contains(t, p.Catalog.(seam.Linter).Lint(), "resource broken: a: Type must be specified")
	_, err := p.Catalog.Schema(seam.Managed, "broken")
	seamtest.Contains(t, err, "invalid Schema.Type")
	_, err = p.Catalog.Schema(seam.Data, "used")
	seamtest.Equal(t, err, `the provider has no type "used"`)
}
