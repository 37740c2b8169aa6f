package framework_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	dataschema "github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	ephemeralschema "github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	providerschema "github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// zoo is the framework part of the provider. Protocol 5 has no nested attributes.
type zoo struct {
	protocol int
	journal  *string
}

func (*zoo) Metadata(context.Context, provider.MetadataRequest, *provider.MetadataResponse) {}

func (*zoo) Schema(_ context.Context, _ provider.SchemaRequest, r *provider.SchemaResponse) {
	r.Schema.Attributes = map[string]providerschema.Attribute{"journal": providerschema.StringAttribute{Optional: true}}
}

func (z *zoo) Configure(ctx context.Context, q provider.ConfigureRequest, r *provider.ConfigureResponse) {
	r.Diagnostics.Append(q.Config.GetAttribute(ctx, path.Root("journal"), &z.journal)...)
}

// note tells the test what happened, also from another process.
func (z *zoo) note(words ...string) {
	if z.journal == nil {
		return
	}
	file, err := os.OpenFile(*z.journal, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		panic(err)
	}
	defer file.Close()
	fmt.Fprintln(file, strings.Join(words, " "))
}

func (z *zoo) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		func() resource.Resource { return pen{z} },
		func() resource.Resource { return cage{} },
		func() resource.Resource { return liar{} },
	}
}

func (*zoo) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{func() datasource.DataSource { return census{} }}
}

func (z *zoo) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return []func() ephemeral.EphemeralResource{func() ephemeral.EphemeralResource { return ticket{z} }}
}

func (*zoo) Functions(context.Context) []func() function.Function {
	return []func() function.Function{func() function.Function { return kinds{} }}
}

// census answers with a value whose type its schema leaves open.
type census struct{}

func (census) Metadata(_ context.Context, _ datasource.MetadataRequest, r *datasource.MetadataResponse) {
	r.TypeName = "zoo_census"
}

func (census) Schema(_ context.Context, _ datasource.SchemaRequest, r *datasource.SchemaResponse) {
	r.Schema.Attributes = map[string]dataschema.Attribute{
		"species": dataschema.StringAttribute{Required: true},
		"found":   dataschema.DynamicAttribute{Computed: true},
	}
}

func (census) Read(ctx context.Context, q datasource.ReadRequest, r *datasource.ReadResponse) {
	var species string
	r.Diagnostics.Append(q.Config.GetAttribute(ctx, path.Root("species"), &species)...)
	found := types.MapValueMust(types.Int64Type, map[string]attr.Value{species: types.Int64Value(3)})
	r.Diagnostics.Append(r.State.SetAttribute(ctx, path.Root("found"), types.DynamicValue(found))...)
}

// ticket asks to be renewed once, at once.
type ticket struct{ *zoo }

const ticketCode = "admit-one-7f3a"

func (ticket) Metadata(_ context.Context, _ ephemeral.MetadataRequest, r *ephemeral.MetadataResponse) {
	r.TypeName = "zoo_ticket"
}

func (ticket) Schema(_ context.Context, _ ephemeral.SchemaRequest, r *ephemeral.SchemaResponse) {
	r.Schema.Attributes = map[string]ephemeralschema.Attribute{
		"holder": ephemeralschema.StringAttribute{Required: true},
		"code":   ephemeralschema.StringAttribute{Computed: true},
	}
}

func (t ticket) Open(ctx context.Context, q ephemeral.OpenRequest, r *ephemeral.OpenResponse) {
	var holder string
	r.Diagnostics.Append(q.Config.GetAttribute(ctx, path.Root("holder"), &holder)...)
	r.Diagnostics.Append(r.Result.SetAttribute(ctx, path.Root("code"), ticketCode)...)
	r.Diagnostics.Append(r.Private.SetKey(ctx, "holder", fmt.Appendf(nil, "%q", holder))...)
	if holder == "regular" {
		r.RenewAt = time.Now()
	}
	t.note("open", holder)
}

func (t ticket) Renew(ctx context.Context, _ ephemeral.RenewRequest, r *ephemeral.RenewResponse) {
	r.Diagnostics.Append(r.Private.SetKey(ctx, "holder", []byte(`"renewed"`))...)
	t.note("renew")
}

func (t ticket) Close(ctx context.Context, q ephemeral.CloseRequest, _ *ephemeral.CloseResponse) {
	holder, _ := q.Private.GetKey(ctx, "holder")
	t.note("close", strings.Trim(string(holder), `"`))
}

// kinds joins the Terraform types of its arguments.
type kinds struct{}

func (kinds) Metadata(_ context.Context, _ function.MetadataRequest, r *function.MetadataResponse) {
	r.Name = "kinds_of"
}

func (kinds) Definition(_ context.Context, _ function.DefinitionRequest, r *function.DefinitionResponse) {
	r.Definition = function.Definition{
		Parameters:        []function.Parameter{function.StringParameter{Name: "join_with"}},
		VariadicParameter: function.DynamicParameter{Name: "value"},
		Return:            function.StringReturn{},
	}
}

func (kinds) Run(ctx context.Context, q function.RunRequest, r *function.RunResponse) {
	var glue string
	var values []types.Dynamic
	if r.Error = q.Arguments.Get(ctx, &glue, &values); glue == "" {
		r.Error = function.NewArgumentFuncError(0, "must not be empty")
		return
	}
	var names []string
	for _, v := range values {
		names = append(names, v.UnderlyingValue().Type(ctx).TerraformType(ctx).String())
	}
	r.Error = r.Result.Set(ctx, strings.ReplaceAll(strings.Join(names, glue), "tftypes.", ""))
}

// sdkZoo is the SDKv2 part. Its update breaks the rules that only the legacy type system may break.
func sdkZoo() *sdk.Provider {
	fill := func(_ context.Context, d *sdk.ResourceData, _ any) diag.Diagnostics {
		d.SetId("bowl")
		return diag.FromErr(d.Set("food", strings.ToLower(fmt.Sprint(d.Get("food")))))
	}
	return &sdk.Provider{
		Schema: map[string]*sdk.Schema{"journal": {Type: sdk.TypeString, Optional: true}},
		ResourcesMap: map[string]*sdk.Resource{"zoo_bowl": {
			Schema: map[string]*sdk.Schema{
				"food": {
					Type: sdk.TypeString, Required: true,
					DiffSuppressFunc: func(_, old, next string, _ *sdk.ResourceData) bool { return strings.EqualFold(old, next) },
				},
				"leg": {Type: sdk.TypeList, Optional: true, MaxItems: 2, Elem: &sdk.Resource{
					Schema: map[string]*sdk.Schema{"height": {Type: sdk.TypeInt, Required: true}},
				}},
			},
			CreateContext: fill, UpdateContext: fill, ReadContext: sdk.NoopContext, DeleteContext: sdk.NoopContext,
		}},
	}
}
