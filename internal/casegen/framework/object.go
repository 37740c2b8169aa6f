package framework

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/planbridge/planbridge/internal/casegen"
)

// object is the behaviour of a resource. Each answer follows from the request alone.
type object struct {
	casegen.Case
	root *casegen.Field
}

type identified struct{ object }

func (identified) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, resp *resource.IdentitySchemaResponse) {
	resp.IdentitySchema.Attributes = map[string]identityschema.Attribute{"key": identityschema.StringAttribute{RequiredForImport: true}}
}

func (o object) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = o.Type()
}

func (o object) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	attributes, blocks := members(o.root)
	resp.Schema = schema.Schema{Attributes: attributes, Blocks: blocks}
	if o.root.Is.Any(casegen.Versioned) {
		resp.Schema.Version = 1
	}
}

func (o object) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.State.Raw = rewrite(o.root, req.Plan.Raw, fill)
	resp.Diagnostics.Append(o.note(ctx, "create", resp.Private, resp.Identity)...)
}

func (o object) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.State.Raw = rewrite(o.root, req.Plan.Raw, fill)
	resp.Diagnostics.Append(o.note(ctx, "update", resp.Private, resp.Identity)...)
}

func (o object) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	if o.Is.Any(casegen.Vanishes) {
		resp.State.RemoveResource(ctx)
		return
	}
	resp.State.Raw = rewrite(o.root, req.State.Raw, drift)
	resp.Diagnostics.Append(o.note(ctx, "read", resp.Private, resp.Identity)...)
}

func (object) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

type privateData interface {
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

// note leaves a trace of an operation in the private data, and sets the identity.
func (o object) note(ctx context.Context, operation string, private privateData, identity *tfsdk.ResourceIdentity) (diags diag.Diagnostics) {
	if o.Is.Any(casegen.Private) {
		diags = private.SetKey(ctx, operation, []byte("true"))
	}
	if identity != nil {
		diags.Append(identity.SetAttribute(ctx, path.Root("key"), "it")...)
	}
	return diags
}

func (o object) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		resp.Diagnostics.Append(o.note(ctx, "plan_delete", resp.Private, nil)...)
		return
	}
	config, prior, planned := entries(req.Config.Raw), entries(req.State.Raw), entries(resp.Plan.Raw)
	differs := func(f *casegen.Field) bool { return !req.State.Raw.IsNull() && !prior[f.Name].Equal(planned[f.Name]) }
	changed := slices.ContainsFunc(o.root.Fields, func(f *casegen.Field) bool { return f.Configurable() && differs(f) })
	for _, f := range o.root.Fields {
		switch unset := config[f.Name].IsNull(); {
		case f.Is.Any(casegen.Recomputed) && unset && changed:
			planned[f.Name] = tftypes.NewValue(wireType(f), tftypes.UnknownValue)
		case f.Is.Any(casegen.Planned) && unset:
			planned[f.Name] = computed(f)
		case f.Is.Any(casegen.Guarded) && differs(f):
			resp.RequiresReplace.Append(path.Root(f.Name))
		}
	}
	resp.Plan.Raw = tftypes.NewValue(wireType(o.root), planned)
	if changed {
		resp.Diagnostics.Append(o.note(ctx, "plan", resp.Private, nil)...)
	}
}

func (o object) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	return map[int64]resource.StateUpgrader{0: {
		StateUpgrader: func(_ context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
			var err error
			if resp.State.Raw, err = o.upgrade(req.RawState.JSON); err != nil {
				resp.Diagnostics.AddError("the state cannot be upgraded", err.Error())
			}
		},
	}}
}

func (o object) upgrade(stored []byte) (tftypes.Value, error) {
	var state map[string]json.RawMessage
	if err := json.Unmarshal(stored, &state); err != nil {
		return tftypes.Value{}, err
	}
	renamed, err := json.Marshal(casegen.Rename(o.root, state))
	if err != nil {
		return tftypes.Value{}, err
	}
	lenient := tfprotov6.UnmarshalOpts{ValueFromJSONOpts: tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true}}
	return tfprotov6.RawState{JSON: renamed}.UnmarshalWithOpts(wireType(o.root), lenient)
}
