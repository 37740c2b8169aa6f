package imports_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// attributes are an object's, as ResourceData.Set takes them.
type attributes = map[string]any

// shelves is a store of objects with all the kinds of field that make imports and refreshes hard.
type shelves struct{ byID sync.Map }

func newShelfStack(t *testing.T) (*clitest.Stack, *shelves) {
	t.Helper()
	t.Parallel()
	stack, store := clitest.New(t), &shelves{}
	stack.Attach("shop", func() (pulumirpc.ResourceProviderServer, error) {
		return bridge.New(bridge.Package{Name: "shop", Version: "1.0.0", Upstream: sdkv2.New(func() *schema.Provider {
			return &schema.Provider{ResourcesMap: map[string]*schema.Resource{"shop_shelf": store.resource(), "shop_peg": store.resource()}}
		})}), nil
	})
	return stack, store
}

func shelfSchema() map[string]*schema.Schema {
	text := func(s schema.Schema) *schema.Schema {
		s.Type, s.Optional = schema.TypeString, true
		return &s
	}
	rule := &schema.Resource{Schema: map[string]*schema.Schema{
		"port":     {Type: schema.TypeInt, Required: true},
		"protocol": text(schema.Schema{Default: "tcp"}),
		"logged":   {Type: schema.TypeBool, Optional: true},
	}}
	return map[string]*schema.Schema{
		"name":        text(schema.Schema{Computed: true, ForceNew: true, ConflictsWith: []string{"name_prefix"}}),
		"name_prefix": text(schema.Schema{Computed: true, ForceNew: true, ConflictsWith: []string{"name"}}),
		"arn":         {Type: schema.TypeString, Computed: true},
		"aisle":       text(schema.Schema{Computed: true}),
		"colour":      text(schema.Schema{Deprecated: "use color", Computed: true, ConflictsWith: []string{"color"}}),
		"color":       text(schema.Schema{ConflictsWith: []string{"colour"}}),
		"wood":        text(schema.Schema{Computed: true, ExactlyOneOf: []string{"wood", "wood_id"}}),
		"wood_id":     text(schema.Schema{Computed: true, ExactlyOneOf: []string{"wood", "wood_id"}}),
		"finish":      text(schema.Schema{Default: "oil"}),
		"password":    text(schema.Schema{Sensitive: true}),
		"motto": text(schema.Schema{DiffSuppressFunc: func(_, old, next string, _ *schema.ResourceData) bool {
			return strings.EqualFold(old, next)
		}}),
		"height":  {Type: schema.TypeInt, Optional: true, ValidateFunc: validation.IntAtLeast(1)},
		"stocked": {Type: schema.TypeBool, Optional: true, Default: true},
		"tags":    {Type: schema.TypeMap, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
		"rule":    {Type: schema.TypeSet, Optional: true, Elem: rule},
		"light": {Type: schema.TypeList, Optional: true, MaxItems: 1, Elem: &schema.Resource{Schema: map[string]*schema.Schema{
			"watts":  {Type: schema.TypeInt, Optional: true, Default: 40},
			"shade":  text(schema.Schema{}),
			"socket": text(schema.Schema{Computed: true}),
			"hours":  {Type: schema.TypeInt, Computed: true},
		}}},
	}
}

// put stores an object that has the defaults, and what the provider computes, where given has nothing.
func (s *shelves) put(id string, given attributes) {
	s.byID.Store(id, []attributes{
		{"name": id, "arn": "arn:" + id, "aisle": "a1", "wood": "oak", "wood_id": "w1", "finish": "oil", "stocked": true}, given,
	})
}

func (s *shelves) resource() *schema.Resource {
	read := func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		layers, ok := s.byID.Load(d.Id())
		if !ok {
			d.SetId("")
			return nil
		}
		var errs []error
		for name, field := range shelfSchema() {
			var value any
			if field.Type != schema.TypeSet {
				value = field.ZeroValue()
			}
			for _, layer := range layers.([]attributes) {
				if set, ok := layer[name]; ok {
					value = set
				}
			}
			errs = append(errs, d.Set(name, value))
		}
		return diag.FromErr(errors.Join(errs...))
	}
	return &schema.Resource{
		Schema: shelfSchema(), ReadContext: read, UpdateContext: schema.NoopContext, DeleteContext: schema.NoopContext,
		CreateContext: func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			d.SetId(d.Get("name").(string))
			return read(ctx, d, nil)
		},
		// An ID can be an ARN, or a list of shelves. A trailing "+" brings a peg along.
		Importer: &schema.ResourceImporter{StateContext: func(_ context.Context, d *schema.ResourceData, _ any) ([]*schema.ResourceData, error) {
			ids, pegged := strings.CutSuffix(strings.TrimPrefix(d.Id(), "arn:"), "+")
			var found []*schema.ResourceData
			for id := range strings.SplitSeq(ids, ",") {
				d.SetId(id)
				found = append(found, (&schema.Resource{Schema: shelfSchema()}).Data(d.State()))
				found[len(found)-1].SetType("shop_shelf")
			}
			if pegged {
				found = append(found, (&schema.Resource{Schema: shelfSchema()}).Data(d.State()))
				found[len(found)-1].SetType("shop_peg")
			}
			return found, nil
		}},
	}
}
