package faults_test

import (
	"context"
	"errors"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/clitest"
	"github.com/planbridge/planbridge/internal/shape/shapetest"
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
