package bridge_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/prc/protocol"
)

// attic is a framework provider of boxes. A stack in testdata/released was made with it.
type attic struct {
	// content is what a new box holds.
	content tftypes.Value
	// identifies says that boxes have an identity, which an update leaves as it is.
	identifies bool
	// types are the names of its resources, which are all alike and accept each other's state.
	types []string
	// deleted gets what the provider knew of each box that it deleted.
	deleted chan deletedBox
}

type deletedBox struct {
	id, identity, private string
	content               tftypes.Value
}

func newAttic() *attic {
	return &attic{content: tftypes.NewValue(tftypes.String, "toys"), types: []string{"attic_box"}, deleted: make(chan deletedBox, 100)}
}

func (a *attic) pkg() bridge.Package {
	return bridge.Package{Name: "attic", Version: "1.0.0", Upstream: protocol.New6(providerserver.NewProtocol6(a))}
}

func (*attic) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "attic"
}

func (*attic) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse)          {}
func (*attic) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}
func (*attic) DataSources(context.Context) []func() datasource.DataSource                        { return nil }

func (a *attic) Resources(context.Context) (all []func() resource.Resource) {
	for _, name := range a.types {
		all = append(all, func() resource.Resource {
			if a.identifies {
				return identifiedBox{box{a, name}}
			}
			return box{a, name}
		})
	}
	return all
}

type box struct {
	attic    *attic
	typeName string
}

type identifiedBox struct{ box }

func (identifiedBox) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{"shelf": identityschema.StringAttribute{RequiredForImport: true}}
}

func (b box) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = b.typeName
}

// Schema has a timeouts block that looks just like SDKv2's.
func (box) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id":      schema.StringAttribute{Computed: true},
		"label":   schema.StringAttribute{Required: true},
		"content": schema.DynamicAttribute{Computed: true},
	}
	resp.Schema.Blocks = map[string]schema.Block{
		"timeouts": schema.SingleNestedBlock{Attributes: map[string]schema.Attribute{"delete": schema.StringAttribute{Optional: true}}},
	}
}

func boxFields(v tftypes.Value) map[string]tftypes.Value {
	fields := map[string]tftypes.Value{}
	_ = v.As(&fields) // it is an object
	return fields
}

func (b box) filled(planned tftypes.Value) tftypes.Value {
	fields := boxFields(planned)
	return tftypes.NewValue(planned.Type(), map[string]tftypes.Value{
		"id": tftypes.NewValue(tftypes.String, "box-1"), "label": fields["label"], "content": b.attic.content, "timeouts": fields["timeouts"],
	})
}

func (b box) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.State.Raw = b.filled(req.Plan.Raw)
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, "key", []byte(`"brass"`))...)
}

func (box) Read(ctx context.Context, _ resource.ReadRequest, resp *resource.ReadResponse) {
	if resp.Identity != nil {
		resp.Diagnostics.Append(resp.Identity.SetAttribute(ctx, path.Root("shelf"), "top")...)
	}
}

func (b box) Update(_ context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.State.Raw = b.filled(req.Plan.Raw)
}

func (b box) Delete(ctx context.Context, req resource.DeleteRequest, _ *resource.DeleteResponse) {
	fields := boxFields(req.State.Raw)
	private, _ := req.Private.GetKey(ctx, "key")
	b.attic.deleted <- deletedBox{textOf(fields["id"]), shelfOf(req.Identity), strings.Trim(string(private), `"`), fields["content"]}
}

func textOf(v tftypes.Value) (text string) {
	if err := v.As(&text); err != nil {
		return fmt.Sprint(v)
	}
	return text
}

func shelfOf(identity *tfsdk.ResourceIdentity) string {
	if identity == nil || identity.Raw.IsNull() {
		return ""
	}
	return textOf(boxFields(identity.Raw)["shelf"])
}

func (b box) MoveState(ctx context.Context) []resource.StateMover {
	var described resource.SchemaResponse
	b.Schema(ctx, resource.SchemaRequest{}, &described)
	return []resource.StateMover{{
		SourceSchema: &described.Schema,
		StateMover: func(_ context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
			resp.TargetState.Raw = req.SourceState.Raw
		},
	}}
}
