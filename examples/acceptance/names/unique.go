package names

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// unique is a prefix with a random ending.
type unique struct{}

type uniqueModel struct {
	ID     types.String `tfsdk:"id"`
	Prefix types.String `tfsdk:"prefix"`
	Note   types.String `tfsdk:"note"`
	Salt   types.String `tfsdk:"salt"`
}

func (unique) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "names_unique"
}

func (unique) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id":     schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}},
		"prefix": schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
		"note":   schema.StringAttribute{Optional: true},
		"salt":   schema.StringAttribute{Optional: true, WriteOnly: true},
	}
}

func (unique) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var name uniqueModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &name)...)
	name.ID = types.StringValue(name.Prefix.ValueString() + "-" + randomText())
	resp.Diagnostics.Append(resp.State.Set(ctx, name)...)
}

func (unique) Update(_ context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.State.Raw = req.Plan.Raw
}

func (unique) Read(context.Context, resource.ReadRequest, *resource.ReadResponse)       {}
func (unique) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
