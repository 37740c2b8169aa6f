package sample

import (
	"context"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	ephemeralschema "github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// Framework returns the part that has the resource sample_nest, the ephemeral resource sample_lease
// and the function join. Like the large providers, it takes its client from the SDKv2 part.
func Framework(primary *sdk.Provider) tfprotov6.ProviderServer {
	return providerserver.NewProtocol6(&framework{primary: primary})()
}

type framework struct {
	primary *sdk.Provider
	client  string
}

func (*framework) Metadata(context.Context, provider.MetadataRequest, *provider.MetadataResponse) {}
func (*framework) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse)       {}
func (*framework) DataSources(context.Context) []func() datasource.DataSource                     { return nil }

func (f *framework) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {
	f.client, _ = f.primary.Meta().(string)
}

func (f *framework) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return nest{f} }}
}

func (*framework) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return []func() ephemeral.EphemeralResource{func() ephemeral.EphemeralResource { return lease{} }}
}

func (*framework) Functions(context.Context) []func() function.Function {
	return []func() function.Function{func() function.Function { return join{} }}
}

type nest struct{ *framework }

func (nest) Metadata(_ context.Context, _ resource.MetadataRequest, r *resource.MetadataResponse) {
	r.TypeName = "sample_nest"
}

func (nest) Schema(_ context.Context, _ resource.SchemaRequest, r *resource.SchemaResponse) {
	inner := map[string]schema.Attribute{"key": schema.StringAttribute{Optional: true, Sensitive: true}}
	r.Schema = schema.Schema{
		Version: 2,
		Attributes: map[string]schema.Attribute{
			"client": schema.StringAttribute{Computed: true},
			"hidden": schema.StringAttribute{Optional: true, WriteOnly: true, DeprecationMessage: "use one"},
			"any":    schema.DynamicAttribute{Optional: true},
			"pairs":  schema.ListAttribute{Optional: true, ElementType: types.TupleType{ElemTypes: []attr.Type{types.StringType, types.NumberType}}},
			"one":    schema.SingleNestedAttribute{Optional: true, Attributes: inner},
			"list":   schema.ListNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: inner}},
			"set":    schema.SetNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: inner}},
			"map":    schema.MapNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: inner}},
		},
		Blocks: map[string]schema.Block{"timeouts": schema.SingleNestedBlock{Attributes: map[string]schema.Attribute{
			"create": schema.StringAttribute{Optional: true, Description: "A duration."},
		}}},
	}
}

// NestOutline is what seamtest.Outline gives for sample_nest.
const NestOutline = `any dynamic optional
client string computed
hidden string deprecated optional writeonly
list list nested optional
list.*.key string optional sensitive
map map nested optional
map.*.key string optional sensitive
one object nested optional
one.key string optional sensitive
pairs list optional
set set nested optional
set.*.key string optional sensitive
timeouts object block
timeouts.create string described optional`

func (nest) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, r *resource.IdentitySchemaResponse) {
	r.IdentitySchema = identityschema.Schema{Version: 1, Attributes: map[string]identityschema.Attribute{
		"name": identityschema.StringAttribute{RequiredForImport: true},
	}}
}

func (nest) UpgradeIdentity(context.Context) map[int64]resource.IdentityUpgrader {
	return map[int64]resource.IdentityUpgrader{0: {
		IdentityUpgrader: func(ctx context.Context, _ resource.UpgradeIdentityRequest, r *resource.UpgradeIdentityResponse) {
			r.Diagnostics.Append(r.Identity.Set(ctx, struct {
				Name string `tfsdk:"name"`
			}{"upgraded"})...)
		},
	}}
}

func (n nest) Create(ctx context.Context, q resource.CreateRequest, r *resource.CreateResponse) {
	r.State.Raw = q.Plan.Raw
	r.Diagnostics.Append(r.State.SetAttribute(ctx, path.Root("client"), n.client)...)
	r.Diagnostics.Append(r.Identity.SetAttribute(ctx, path.Root("name"), "first")...)
	r.Diagnostics.AddAttributeWarning(path.Root("map").AtMapKey("k").AtListIndex(0), "odd", "very")
}

func (nest) Read(context.Context, resource.ReadRequest, *resource.ReadResponse)       {}
func (nest) Update(context.Context, resource.UpdateRequest, *resource.UpdateResponse) { panic("boom") }
func (nest) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

func (nest) ImportState(ctx context.Context, q resource.ImportStateRequest, r *resource.ImportStateResponse) {
	resource.ImportStatePassthroughWithIdentity(ctx, path.Root("client"), path.Root("name"), q, r)
}

func (nest) MoveState(context.Context) []resource.StateMover {
	return []resource.StateMover{{StateMover: func(ctx context.Context, q resource.MoveStateRequest, r *resource.MoveStateResponse) {
		r.Diagnostics.Append(r.TargetState.SetAttribute(ctx, path.Root("client"), q.SourceTypeName+" "+q.SourceRawState.Flatmap["id"])...)
	}}}
}

type lease struct{}

// RenewAt is when a sample_lease asks to be renewed.
var RenewAt = time.Unix(2e9, 5)

func (lease) Metadata(_ context.Context, _ ephemeral.MetadataRequest, r *ephemeral.MetadataResponse) {
	r.TypeName = "sample_lease"
}

func (lease) Schema(_ context.Context, _ ephemeral.SchemaRequest, r *ephemeral.SchemaResponse) {
	r.Schema = ephemeralschema.Schema{Attributes: map[string]ephemeralschema.Attribute{"name": ephemeralschema.StringAttribute{Required: true}}}
}

func (lease) Open(ctx context.Context, _ ephemeral.OpenRequest, r *ephemeral.OpenResponse) {
	r.RenewAt = RenewAt
	r.Diagnostics.Append(r.Private.SetKey(ctx, "lease", []byte("7"))...)
}

func (lease) Renew(_ context.Context, _ ephemeral.RenewRequest, r *ephemeral.RenewResponse) {
	r.RenewAt = RenewAt.Add(time.Hour)
}

func (lease) Close(ctx context.Context, q ephemeral.CloseRequest, r *ephemeral.CloseResponse) {
	number, _ := q.Private.GetKey(ctx, "lease")
	r.Diagnostics.AddWarning("closed "+string(number), "")
}

type join struct{}

func (join) Metadata(_ context.Context, _ function.MetadataRequest, r *function.MetadataResponse) {
	r.Name = "join"
}

func (join) Definition(_ context.Context, _ function.DefinitionRequest, r *function.DefinitionResponse) {
	r.Definition = function.Definition{
		Summary:           "Joins words.",
		Parameters:        []function.Parameter{function.StringParameter{Name: "glue", AllowNullValue: true}},
		VariadicParameter: function.StringParameter{Name: "word"},
		Return:            function.StringReturn{},
	}
}

func (join) Run(ctx context.Context, q function.RunRequest, r *function.RunResponse) {
	var glue *string
	var words []string
	if r.Error = q.Arguments.Get(ctx, &glue, &words); glue == nil {
		r.Error = function.NewArgumentFuncError(0, "no glue")
		return
	}
	r.Error = r.Result.Set(ctx, strings.Join(words, *glue))
}
