package imports_test

import (
	"context"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/types"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/prc/protocol"
)

func TestFrameworkImportKeepsTheZeroValuesThatMatter(t *testing.T) {
	server := bridge.New(bridge.Package{Name: "odd", Version: "1.0.0", Upstream: protocol.New6(providerserver.NewProtocol6(framework{}))})
	defer server.Close()
	_, err := server.Configure(t.Context(), &pulumirpc.ConfigureRequest{})
	clitest.Check(t, err)
	for _, id := range []string{"one", `{"key": "one"}`} {
		read, err := server.Read(t.Context(), &pulumirpc.ReadRequest{Urn: thingURN, Id: id})
		clitest.Check(t, err)
		if read.GetId() != "one" {
			t.Errorf("%s gave the ID %q", id, read.GetId())
		}
		shapetest.WantProperty(t, structpb.NewStructValue(read.GetInputs()), `{"chosen": "y", "changed": "", "flag": false, "words": []}`)
	}
	_, err = server.Read(t.Context(), &pulumirpc.ReadRequest{Urn: thingURN, Id: `{"kay": "one"}`})
	if err == nil {
		t.Fatal("a wrong identity was imported")
	}
	clitest.WantText(t, err.Error(), `did you mean "key"`, "in the identity to import")
}

func TestImportTakesARequiredDocumentFromItsTwinOnlyIfThePlanAgrees(t *testing.T) {
	server := bridge.New(bridge.Package{Name: "odd", Version: "1.0.0", Upstream: protocol.New6(providerserver.NewProtocol6(framework{}))})
	defer server.Close()
	_, err := server.Configure(t.Context(), &pulumirpc.ConfigureRequest{})
	clitest.Check(t, err)
	for _, id := range []string{"twin", "stranger"} {
		read, err := server.Read(t.Context(), &pulumirpc.ReadRequest{Urn: "urn:pulumi:test::test::odd:index/paper:Paper::one", Id: id})
		clitest.Check(t, err)
		if id == "twin" {
			shapetest.WantProperty(t, structpb.NewStructValue(read.GetInputs()), `{"draft": {"title": "a"}}`)
		} else if draft, made := read.GetInputs().GetFields()["draft"]; made {
			t.Errorf("the draft %v was made up", draft)
		}
	}
}

// paper reads its required draft back only as the print, and plans one print whatever the draft is.
type paper struct{ resource.Resource }

func (paper) Metadata(_ context.Context, _ resource.MetadataRequest, r *resource.MetadataResponse) {
	r.TypeName = "odd_paper"
}

func (paper) Schema(_ context.Context, _ resource.SchemaRequest, r *resource.SchemaResponse) {
	r.Schema.Attributes = map[string]schema.Attribute{
		"draft": schema.DynamicAttribute{Required: true}, "print": schema.DynamicAttribute{Optional: true, Computed: true},
	}
}

func titled(title string) types.Dynamic {
	return types.DynamicValue(types.ObjectValueMust(
		map[string]attr.Type{"title": types.StringType, "unset": types.StringType},
		map[string]attr.Value{"title": types.StringValue(title), "unset": types.StringNull()}))
}

func (paper) ImportState(ctx context.Context, q resource.ImportStateRequest, r *resource.ImportStateResponse) {
	r.Diagnostics.Append(r.State.SetAttribute(ctx, path.Root("print"), titled(map[string]string{"twin": "a", "stranger": "b"}[q.ID]))...)
}

func (paper) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

func (paper) ModifyPlan(ctx context.Context, _ resource.ModifyPlanRequest, r *resource.ModifyPlanResponse) {
	var planned types.Dynamic
	if r.Diagnostics.Append(r.Plan.GetAttribute(ctx, path.Root("print"), &planned)...); planned.IsUnknown() {
		r.Diagnostics.Append(r.Plan.SetAttribute(ctx, path.Root("print"), titled("a"))...)
	}
}

type framework struct{}

func (framework) Metadata(context.Context, provider.MetadataRequest, *provider.MetadataResponse)    {}
func (framework) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse)          {}
func (framework) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}
func (framework) DataSources(context.Context) []func() datasource.DataSource                        { return nil }

func (framework) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return thing{} }, func() resource.Resource { return paper{} }}
}

// thing can only be imported.
type thing struct{ resource.Resource }

func (thing) Metadata(_ context.Context, _ resource.MetadataRequest, r *resource.MetadataResponse) {
	r.TypeName = "odd_thing"
}

func (thing) Schema(_ context.Context, _ resource.SchemaRequest, r *resource.SchemaResponse) {
	withDefault := schema.StringAttribute{Optional: true, Computed: true, Default: stringdefault.StaticString("x")}
	r.Schema.Attributes = map[string]schema.Attribute{
		"id": schema.StringAttribute{Computed: true}, "chosen": schema.StringAttribute{Optional: true, Computed: true},
		"same": withDefault, "changed": withDefault,
		"flag": schema.BoolAttribute{Optional: true}, "words": schema.ListAttribute{Optional: true, ElementType: types.StringType},
	}
}

func (thing) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, r *resource.IdentitySchemaResponse) {
	r.IdentitySchema.Attributes = map[string]identityschema.Attribute{"key": identityschema.StringAttribute{RequiredForImport: true}}
}

func (thing) ImportState(ctx context.Context, q resource.ImportStateRequest, r *resource.ImportStateResponse) {
	resource.ImportStatePassthroughWithIdentity(ctx, path.Root("id"), path.Root("key"), q, r)
}

func (thing) Read(ctx context.Context, _ resource.ReadRequest, r *resource.ReadResponse) {
	for name, value := range (attributes{"chosen": "y", "same": "x", "changed": "", "flag": false, "words": []string{}}) {
		r.Diagnostics.Append(r.State.SetAttribute(ctx, path.Root(name), value)...)
	}
	r.Diagnostics.Append(r.Identity.SetAttribute(ctx, path.Root("key"), "one")...)
}
