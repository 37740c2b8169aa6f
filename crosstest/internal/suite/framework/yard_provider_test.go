package framework_test

import (
	"context"
	"fmt"
	"log"
	"math/big"
	"os"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/action"
	actionschema "github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/list"
	listschema "github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5muxserver"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server/translate"
	sdkdiag "github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"
)

// The yard is a provider with lists and an action. It notes what they are handed in the file that this variable names.
const yardJournal = "YARD_JOURNAL"

func noteInYard(format string, args ...any) {
	file, err := os.OpenFile(os.Getenv(yardJournal), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	fmt.Fprintf(file, format+"\n", args...)
}

func yard5(more ...list.ListResource) tfprotov5.ProviderServer {
	return providerserver.NewProtocol5(yard{more})()
}

func yard6(more ...list.ListResource) tfprotov6.ProviderServer {
	return watchedYard{providerserver.NewProtocol6(yard{more})().(wholeServer)}
}

func serveYard(name string) {
	if name == "yard6" {
		plugin.Serve(&plugin.ServeOpts{GRPCProviderV6Func: func() tfprotov6.ProviderServer { return yard6() }})
		return
	}
	mux, err := tf5muxserver.NewMuxServer(context.Background(), sdkYard().GRPCProvider, func() tfprotov5.ProviderServer { return yard5(bins{}) })
	if err != nil {
		log.Fatal(err)
	}
	plugin.Serve(&plugin.ServeOpts{GRPCProviderFunc: mux.ProviderServer})
}

type wholeServer interface {
	tfprotov6.ProviderServer
	tfprotov6.ListResourceServer
	tfprotov6.ActionServer
}

// watchedYard notes the parts of a request that the framework does not pass on.
type watchedYard struct{ wholeServer }

const onlyOnSix = "on protocol 6: "

func (w watchedYard) ValidateListResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateListResourceConfigRequest,
) (*tfprotov6.ValidateListResourceConfigResponse, error) {
	noteInYard(onlyOnSix+"validate list with objects %x, limit %x", req.IncludeResourceObject, req.Limit)
	return w.wholeServer.ValidateListResourceConfig(ctx, req)
}

func (w watchedYard) PlanAction(ctx context.Context, req *tfprotov6.PlanActionRequest) (*tfprotov6.PlanActionResponse, error) {
	noteInYard(onlyOnSix+"plan action with %+v", req.ClientCapabilities)
	return w.wholeServer.PlanAction(ctx, req)
}

func (w watchedYard) InvokeAction(ctx context.Context, req *tfprotov6.InvokeActionRequest) (*tfprotov6.InvokeActionServerStream, error) {
	noteInYard(onlyOnSix+"invoke action with %+v", req.ClientCapabilities)
	return w.wholeServer.InvokeAction(ctx, req)
}

type yard struct{ moreLists []list.ListResource }

func (yard) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "yard"
}
func (yard) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse)          {}
func (yard) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}
func (yard) DataSources(context.Context) []func() datasource.DataSource                        { return nil }

func (yard) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return crate{} }}
}

func (yard) Actions(context.Context) []func() action.Action {
	return []func() action.Action{func() action.Action { return horn{} }}
}

func (y yard) ListResources(context.Context) []func() list.ListResource {
	lists := []func() list.ListResource{func() list.ListResource { return crate{} }}
	for _, more := range y.moreLists {
		lists = append(lists, func() list.ListResource { return more })
	}
	return lists
}

func textIn(ctx context.Context, config tfsdk.Config, name string) string {
	var text types.String
	config.GetAttribute(ctx, path.Root(name), &text)
	return text.ValueString()
}

// A crate has no id, and imports only by its identity. Its serial number is too large for a float.
type crate struct{ resource.Resource }

const firstSerial = 1<<53 + 1

type crateIdentity struct {
	ZoneName string     `tfsdk:"zone_name"`
	Serial   *big.Float `tfsdk:"serial"`
	Owner    *string    `tfsdk:"owner"`
}

func (crate) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "yard_crate"
}

func (crate) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{"label": schema.StringAttribute{Required: true}}
}

func (crate) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{
		"zone_name": identityschema.StringAttribute{RequiredForImport: true},
		"serial":    identityschema.NumberAttribute{RequiredForImport: true},
		"owner":     identityschema.StringAttribute{OptionalForImport: true},
	}
}

func (crate) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	var identity crateIdentity
	if resp.Diagnostics = req.Identity.Get(ctx, &identity); !resp.Diagnostics.HasError() {
		resp.Diagnostics = resp.State.SetAttribute(ctx, path.Root("label"), identity.ZoneName+"/"+identity.Serial.Text('f', 0))
	}
}

func (crate) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

func (crate) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema.Attributes = map[string]listschema.Attribute{
		"zone_name": listschema.StringAttribute{Optional: true},
		"stock":     listschema.Int64Attribute{Optional: true},
		"trouble":   listschema.StringAttribute{Optional: true},
	}
	resp.Schema.Blocks = map[string]listschema.Block{"filter": listschema.ListNestedBlock{NestedObject: listschema.NestedBlockObject{
		Attributes: map[string]listschema.Attribute{"tag_name": listschema.StringAttribute{Required: true}},
	}}}
}

func (crate) ValidateListResourceConfig(ctx context.Context, req list.ValidateConfigRequest, resp *list.ValidateConfigResponse) {
	noteInYard("validate list %s", req.Config.Raw)
	if textIn(ctx, req.Config, "zone_name") == "sea" {
		resp.Diagnostics.AddAttributeError(path.Root("zone_name"), "too wet", "")
	}
}

// List finds as many crates as the stock says, or two. Trouble comes after the first.
func (crate) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	noteInYard("list %s with objects %t, limit %d", req.Config.Raw, req.IncludeResource, req.Limit)
	zone, trouble, stock := textIn(ctx, req.Config, "zone_name"), textIn(ctx, req.Config, "trouble"), new(int64)
	if req.Config.GetAttribute(ctx, path.Root("stock"), &stock); stock == nil {
		stock = new(int64(2))
	}
	stream.Results = func(push func(list.ListResult) bool) {
		for i := range *stock {
			result := req.NewListResult(ctx)
			result.DisplayName = fmt.Sprint("crate ", i, " in ", zone)
			result.Diagnostics = result.Identity.Set(ctx, crateIdentity{ZoneName: zone, Serial: new(big.Float).SetInt64(firstSerial + i)})
			if i == req.Limit && trouble != "heedless" || !push(result) {
				return
			}
			switch trouble {
			case "error":
				push(list.ListResult{Diagnostics: diag.Diagnostics{diag.NewAttributeErrorDiagnostic(path.Root("zone_name"), "lost in "+zone, "")}})
				return
			case "warning":
				if i == 0 && !push(list.ListResult{Diagnostics: diag.Diagnostics{diag.NewWarningDiagnostic("one crate is locked", "")}}) {
					return
				}
			case "panic":
				panic("dropped in " + zone)
			case "wait":
				<-ctx.Done()
				return
			}
		}
	}
}

// sdkYard has a resource that only the framework can list.
func sdkYard() *sdk.Provider {
	name := func() map[string]*sdk.Schema {
		return map[string]*sdk.Schema{"bin_name": {Type: sdk.TypeString, RequiredForImport: true}}
	}
	nothing := func(context.Context, *sdk.ResourceData, any) sdkdiag.Diagnostics { return nil }
	return &sdk.Provider{ResourcesMap: map[string]*sdk.Resource{"yard_bin": {
		Schema:        map[string]*sdk.Schema{"label": {Type: sdk.TypeString, Required: true, ForceNew: true}},
		Identity:      &sdk.ResourceIdentity{SchemaFunc: name},
		Importer:      &sdk.ResourceImporter{StateContext: sdk.ImportStatePassthroughWithIdentity("bin_name")},
		CreateContext: nothing, DeleteContext: nothing,
		ReadContext: func(_ context.Context, d *sdk.ResourceData, _ any) sdkdiag.Diagnostics {
			return sdkdiag.FromErr(d.Set("label", "bin "+d.Id()))
		},
	}}}
}

type bins struct{}

func (bins) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "yard_bin"
}

func (bins) ListResourceConfigSchema(context.Context, list.ListResourceSchemaRequest, *list.ListResourceSchemaResponse) {
}

func (bins) RawV5Schemas(ctx context.Context, _ list.RawV5SchemaRequest, resp *list.RawV5SchemaResponse) {
	bin := sdkYard().ResourcesMap["yard_bin"]
	resp.ProtoV5Schema, resp.ProtoV5IdentitySchema = bin.ProtoSchema(ctx)(), bin.ProtoIdentitySchema(ctx)()
}

type binsOnSix struct{ bins }

func (b binsOnSix) RawV6Schemas(ctx context.Context, _ list.RawV6SchemaRequest, resp *list.RawV6SchemaResponse) {
	var old list.RawV5SchemaResponse
	b.RawV5Schemas(ctx, list.RawV5SchemaRequest{}, &old)
	resp.ProtoV6Schema, resp.ProtoV6IdentitySchema = translate.Schema(old.ProtoV5Schema), translate.ResourceIdentitySchema(old.ProtoV5IdentitySchema)
}

func (bins) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	result := req.NewListResult(ctx)
	result.Diagnostics = result.Identity.SetAttribute(ctx, path.Root("bin_name"), `<a "b">`)
	stream.Results = slices.Values([]list.ListResult{result})
}

type horn struct{}

func (horn) Metadata(_ context.Context, _ action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = "yard_horn"
}

func (horn) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema.Attributes = map[string]actionschema.Attribute{
		"tune_name": actionschema.StringAttribute{Required: true},
		"key_code":  actionschema.StringAttribute{Optional: true},
	}
	resp.Schema.Blocks = map[string]actionschema.Block{"blast": actionschema.ListNestedBlock{NestedObject: actionschema.NestedBlockObject{
		Attributes: map[string]actionschema.Attribute{"seconds": actionschema.Int64Attribute{Optional: true}},
	}}}
}

func (horn) ValidateConfig(ctx context.Context, req action.ValidateConfigRequest, resp *action.ValidateConfigResponse) {
	noteInYard("validate action %s", req.Config.Raw)
	if textIn(ctx, req.Config, "tune_name") == "bad" {
		resp.Diagnostics.AddAttributeError(path.Root("tune_name"), "no such tune", "")
	}
}

func (horn) ModifyPlan(ctx context.Context, req action.ModifyPlanRequest, resp *action.ModifyPlanResponse) {
	noteInYard("plan action %s", req.Config.Raw)
	if textIn(ctx, req.Config, "tune_name") == "loud" {
		resp.Diagnostics.AddAttributeError(path.Root("tune_name"), "not at night", "")
	}
}

func (horn) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	noteInYard("invoke action %s", req.Config.Raw)
	code := textIn(ctx, req.Config, "key_code")
	for _, message := range []string{"toot", "toot", "unlocked by " + code} {
		resp.SendProgress(action.InvokeProgressEvent{Message: message})
	}
	switch textIn(ctx, req.Config, "tune_name") {
	case "flat":
		resp.Diagnostics.AddWarning("a bit rusty", "")
		resp.Diagnostics.AddAttributeError(path.Root("key_code"), "jammed by "+code, "")
	case "long":
		<-ctx.Done()
		resp.Diagnostics.AddError("the action ended, as it was stopped", "")
	case "last":
		os.Exit(3)
	}
}
