package framework_test

import (
	"context"
	"encoding/json"
	"maps"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// pen has every kind of attribute and block, an identity, and no id.
type pen struct{ *zoo }

func (pen) Metadata(_ context.Context, _ resource.MetadataRequest, r *resource.MetadataResponse) {
	r.TypeName = "zoo_pen"
}

func (p pen) Schema(_ context.Context, _ resource.SchemaRequest, r *resource.SchemaResponse) {
	animal := map[string]schema.Attribute{
		"kind_name": schema.StringAttribute{Required: true},
		"chip":      schema.StringAttribute{Optional: true, Sensitive: true},
		"diet":      schema.StringAttribute{Optional: true, Computed: true, Default: stringdefault.StaticString("hay")},
		"tag":       schema.StringAttribute{Computed: true},
	}
	r.Schema.Attributes = map[string]schema.Attribute{
		"name":     schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
		"code_wo":  schema.StringAttribute{Optional: true, WriteOnly: true},
		"anything": schema.DynamicAttribute{Optional: true},
		"place": schema.ObjectAttribute{Optional: true, AttributeTypes: map[string]attr.Type{
			"grid_ref": types.TupleType{ElemTypes: []attr.Type{types.StringType, types.NumberType}},
		}},
		"tag": schema.StringAttribute{Computed: true},
	}
	r.Schema.Blocks = map[string]schema.Block{
		"gate": schema.SingleNestedBlock{Attributes: map[string]schema.Attribute{"width": schema.Int64Attribute{Optional: true}}},
		"visitor": schema.SetNestedBlock{NestedObject: schema.NestedBlockObject{
			Attributes: map[string]schema.Attribute{"name": schema.StringAttribute{Required: true}},
		}},
	}
	if nested := (schema.NestedAttributeObject{Attributes: animal}); p.protocol == 6 {
		maps.Copy(r.Schema.Attributes, map[string]schema.Attribute{
			"leader":  schema.SingleNestedAttribute{Optional: true, Attributes: animal},
			"by_name": schema.MapNestedAttribute{Optional: true, NestedObject: nested},
			"queues":  schema.ListNestedAttribute{Optional: true, NestedObject: nested},
			"herds":   schema.SetNestedAttribute{Optional: true, NestedObject: nested},
		})
	}
}

func (pen) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, r *resource.IdentitySchemaResponse) {
	r.IdentitySchema.Attributes = map[string]identityschema.Attribute{"pen_name": identityschema.StringAttribute{RequiredForImport: true}}
}

func text(ctx context.Context, from tfsdk.Config, name string) string {
	var v types.String
	from.GetAttribute(ctx, path.Root(name), &v)
	return v.ValueString()
}

// tagged fills in what the plan leaves unknown.
func tagged(planned tftypes.Value) tftypes.Value {
	filled, _ := tftypes.Transform(planned, func(_ *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
		if !v.IsKnown() {
			return tftypes.NewValue(tftypes.String, "tagged"), nil
		}
		return v, nil
	})
	return filled
}

func (p pen) Create(ctx context.Context, q resource.CreateRequest, r *resource.CreateResponse) {
	name := text(ctx, q.Config, "name")
	r.State.Raw = tagged(q.Plan.Raw)
	r.Diagnostics.Append(r.Identity.SetAttribute(ctx, path.Root("pen_name"), name)...)
	p.note(strings.TrimSpace("create " + name + " " + text(ctx, q.Config, "code_wo")))
}

func (pen) Read(ctx context.Context, q resource.ReadRequest, r *resource.ReadResponse) {
	r.Diagnostics.Append(r.Identity.SetAttribute(ctx, path.Root("pen_name"), text(ctx, tfsdk.Config(q.State), "name"))...)
}

func (p pen) Update(ctx context.Context, q resource.UpdateRequest, r *resource.UpdateResponse) {
	r.State.Raw = tagged(q.Plan.Raw)
	p.note("update", text(ctx, q.Config, "name"))
}

// Delete goes by the identity, which shows that it was stored.
func (p pen) Delete(ctx context.Context, q resource.DeleteRequest, r *resource.DeleteResponse) {
	var name string
	r.Diagnostics.Append(q.Identity.GetAttribute(ctx, path.Root("pen_name"), &name)...)
	p.note("delete", name)
}

func (pen) ImportState(ctx context.Context, q resource.ImportStateRequest, r *resource.ImportStateResponse) {
	resource.ImportStatePassthroughWithIdentity(ctx, path.Root("name"), path.Root("pen_name"), q, r)
}

func (pen) MoveState(context.Context) []resource.StateMover {
	return []resource.StateMover{{StateMover: func(ctx context.Context, q resource.MoveStateRequest, r *resource.MoveStateResponse) {
		var old struct {
			Title string `json:"cage_title"`
		}
		if q.SourceTypeName != "zoo_cage" || q.SourceProviderAddress != "registry.terraform.io/"+zooAddress ||
			json.Unmarshal(q.SourceRawState.JSON, &old) != nil {
			return
		}
		r.Diagnostics.Append(r.TargetState.SetAttribute(ctx, path.Root("name"), old.Title)...)
		r.Diagnostics.Append(r.TargetState.SetAttribute(ctx, path.Root("tag"), "moved")...)
		r.Diagnostics.Append(r.TargetIdentity.SetAttribute(ctx, path.Root("pen_name"), old.Title)...)
	}}}
}

// cage is the type that pen has taken over from.
type cage struct{}

func (cage) Metadata(_ context.Context, _ resource.MetadataRequest, r *resource.MetadataResponse) {
	r.TypeName = "zoo_cage"
}

func (cage) Schema(_ context.Context, _ resource.SchemaRequest, r *resource.SchemaResponse) {
	r.Schema.Attributes = map[string]schema.Attribute{"cage_title": schema.StringAttribute{Required: true}}
}

func (cage) Create(_ context.Context, q resource.CreateRequest, r *resource.CreateResponse) {
	r.State.Raw = q.Plan.Raw
}

func (cage) Update(_ context.Context, q resource.UpdateRequest, r *resource.UpdateResponse) {
	r.State.Raw = q.Plan.Raw
}

func (cage) Read(context.Context, resource.ReadRequest, *resource.ReadResponse)       {}
func (cage) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

// liar changes its configured value in the step that lies_in names.
type liar struct{ cage }

func (liar) Metadata(_ context.Context, _ resource.MetadataRequest, r *resource.MetadataResponse) {
	r.TypeName = "zoo_liar"
}

func (liar) Schema(_ context.Context, _ resource.SchemaRequest, r *resource.SchemaResponse) {
	r.Schema.Attributes = map[string]schema.Attribute{"lies_in": schema.StringAttribute{Required: true}}
}

func (liar) ModifyPlan(ctx context.Context, q resource.ModifyPlanRequest, r *resource.ModifyPlanResponse) {
	if !q.Plan.Raw.IsNull() && text(ctx, q.Config, "lies_in") == "plan" {
		r.Diagnostics.Append(r.Plan.SetAttribute(ctx, path.Root("lies_in"), "a lie")...)
	}
	if !q.Plan.Raw.IsNull() && text(ctx, q.Config, "lies_in") == "replace" {
		r.RequiresReplace.Append(path.Root("lies_inn"))
	}
}

func (liar) Create(ctx context.Context, q resource.CreateRequest, r *resource.CreateResponse) {
	if r.State.Raw = q.Plan.Raw; text(ctx, q.Config, "lies_in") == "create" {
		r.Diagnostics.Append(r.State.SetAttribute(ctx, path.Root("lies_in"), "a lie")...)
	}
}

func (liar) Update(ctx context.Context, q resource.UpdateRequest, r *resource.UpdateResponse) {
	if r.State.Raw = q.Plan.Raw; text(ctx, q.Config, "lies_in") == "update" {
		r.Diagnostics.Append(r.State.SetAttribute(ctx, path.Root("lies_in"), "a lie")...)
	}
}
