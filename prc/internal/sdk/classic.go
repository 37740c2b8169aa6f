package sdk

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"

	"github.com/planbridge/planbridge/internal/seam"
)

// The classic lifecycle diffs the configuration itself against flat state, with Resource.Diff, and
// hands that very diff to Resource.Apply. A delete is the same call on both lifecycles.

// classicPlan is the planned private data: the SDK's own, and the diff that waits for the apply.
type classicPlan struct {
	Timeouts map[string]any                         `json:"e2bfb730-ecaa-11e6-8f88-34363bc7c4c0,omitempty"` // schema.TimeoutKey
	Diff     map[string]*terraform.ResourceAttrDiff `json:"classic_diff"`
}

// classicChange is what a plan and an apply both start from.
type classicChange struct {
	resource *schema.Resource
	valueOf  cty.Type
	// state carries the request's values as RawState, RawConfig and RawPlan.
	state *terraform.InstanceState
}

// classicChangeOf returns nil for a change that takes the SDK's own path.
func (s *Server) classicChangeOf(typeName string, prior, config, planned, meta *tfprotov5.DynamicValue) (*classicChange, error) {
	if s.classic == nil || !s.classic(typeName) {
		return nil, nil
	}
	described, err := s.Catalog.Schema(seam.Managed, typeName)
	if err != nil || !described.HasClassicPath {
		return nil, err
	}
	c := &classicChange{resource: s.Provider.ResourcesMap[typeName]}
	c.valueOf = c.resource.CoreConfigSchema().ImpliedType()
	priorValue, priorErr := decode(prior, c.valueOf)
	configValue, configErr := decode(config, c.valueOf)
	plannedValue, plannedErr := decode(planned, c.valueOf)
	metaValue, metaErr := decode(meta, schema.InternalMap(s.Provider.ProviderMetaSchema).CoreConfigSchema().ImpliedType())
	if err := errors.Join(priorErr, configErr, plannedErr, metaErr); err != nil || plannedValue.IsNull() {
		return nil, err
	}
	if c.state, err = c.resource.ShimInstanceStateFromValue(priorValue); err != nil {
		return nil, err
	}
	c.state.RawState, c.state.RawConfig, c.state.RawPlan, c.state.ProviderMeta = priorValue, configValue, plannedValue, metaValue
	return c, nil
}

// PlanResourceChange plans on the lifecycle that the options choose for the type.
func (s *Server) PlanResourceChange(ctx context.Context, r *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	c, err := s.classicChangeOf(r.TypeName, r.PriorState, r.Config, r.ProposedNewState, r.ProviderMeta)
	if c == nil && err == nil {
		return s.GRPCProviderServer.PlanResourceChange(ctx, r)
	}
	response := &tfprotov5.PlanResourceChangeResponse{PlannedState: r.PriorState, PlannedPrivate: r.PriorPrivate, UnsafeToUseLegacyTypeSystem: true}
	if err == nil {
		err = c.plan(ctx, s.Provider.Meta(), response)
	}
	response.Diagnostics = failure(err)
	return response, nil
}

func (c *classicChange) plan(ctx context.Context, meta any, response *tfprotov5.PlanResourceChangeResponse) error {
	config := terraform.NewResourceConfigShimmed(c.state.RawConfig, c.resource.CoreConfigSchema())
	diff, err := c.resource.Diff(ctx, c.state, config, meta)
	if err != nil || diff.Empty() && !c.state.RawState.IsNull() {
		return err
	}
	if diff == nil { // a create with nothing set
		diff = terraform.NewInstanceDiff()
		var timeouts schema.ResourceTimeout
		if err := errors.Join(timeouts.ConfigDecode(c.resource, config), timeouts.DiffEncode(diff)); err != nil {
			return err
		}
	}
	planned, err := c.plannedValue(diff)
	if err != nil {
		return err
	}
	if response.PlannedState, err = encode(planned, c.valueOf); err != nil {
		return err
	}
	response.RequiresReplace = replacePaths(diff, c.valueOf)
	timeouts, _ := diff.Meta[schema.TimeoutKey].(map[string]any)
	response.PlannedPrivate, err = json.Marshal(classicPlan{Timeouts: timeouts, Diff: diff.Attributes})
	return err
}

func (c *classicChange) plannedValue(diff *terraform.InstanceDiff) (cty.Value, error) {
	block := c.resource.CoreConfigSchema()
	flat, err := diff.Apply(c.state.Attributes, block)
	if err != nil {
		return cty.NilVal, err
	}
	planned, err := c.unflatten(&terraform.InstanceState{Attributes: flat}, c.state.RawConfig)
	if err != nil {
		return cty.NilVal, err
	}
	if c.state.RawState.IsNull() {
		return schema.SetUnknowns(planned, block), nil
	}
	// Only what the diff names changes: the way through flat state blurs null and empty in the rest.
	fields := c.state.RawState.AsValueMap()
	for key := range diff.Attributes {
		name, _, _ := strings.Cut(key, ".")
		fields[name] = planned.GetAttr(name)
	}
	return cty.ObjectVal(fields), nil
}

// ApplyResourceChange applies on the lifecycle that the options choose for the type.
func (s *Server) ApplyResourceChange(ctx context.Context, r *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	c, err := s.classicChangeOf(r.TypeName, r.PriorState, r.Config, r.PlannedState, r.ProviderMeta)
	if c == nil && err == nil {
		return s.GRPCProviderServer.ApplyResourceChange(ctx, r)
	}
	response := &tfprotov5.ApplyResourceChangeResponse{NewState: r.PriorState, UnsafeToUseLegacyTypeSystem: true}
	if err == nil {
		err = c.apply(ctx, s.Provider.Meta(), r.PlannedPrivate, response)
	}
	response.Diagnostics = append(response.Diagnostics, failure(err)...)
	return response, nil
}

func (c *classicChange) apply(ctx context.Context, meta any, private []byte, response *tfprotov5.ApplyResourceChangeResponse) error {
	diff, err := c.plannedDiff(private)
	if err != nil {
		return err
	}
	state, diagnostics := c.resource.Apply(ctx, c.state, diff, meta)
	response.Diagnostics = convertDiagnostics(diagnostics)

	value := cty.NullVal(c.valueOf)
	if state != nil && state.ID != "" {
		if value, err = c.unflatten(state, c.state.RawPlan); err != nil {
			return err
		}
		if response.Private, err = json.Marshal(state.Meta); err != nil {
			return err
		}
	}
	response.NewState, err = encode(value, c.valueOf)
	return err
}

func (c *classicChange) plannedDiff(private []byte) (*terraform.InstanceDiff, error) {
	var plan classicPlan
	if err := json.Unmarshal(private, &plan); len(private) > 0 && err != nil {
		return nil, err
	}
	prior, planned := c.state.RawState, c.state.RawPlan
	diff := &terraform.InstanceDiff{Attributes: plan.Diff, RawState: prior, RawPlan: planned, RawConfig: c.state.RawConfig}
	if plan.Timeouts != nil {
		diff.Meta = map[string]any{schema.TimeoutKey: plan.Timeouts}
	}
	if prior.IsNull() {
		return diff, nil
	}
	if diff.RequiresNew() { // Resource.Apply would delete the object and create another
		return nil, errors.New("the classic lifecycle planned a replacement, which an update must not carry out")
	}
	// The caller takes an ignored change back out of the planned state.
	maps.DeleteFunc(diff.Attributes, func(key string, _ *terraform.ResourceAttrDiff) bool {
		name, _, _ := strings.Cut(key, ".")
		return planned.GetAttr(name).RawEquals(prior.GetAttr(name))
	})
	return diff, nil
}

// unflatten returns the value of a flat state, with null and empty as in like.
func (c *classicChange) unflatten(state *terraform.InstanceState, like cty.Value) (cty.Value, error) {
	value, err := state.AttrsAsObjectValue(c.valueOf)
	if err != nil {
		return cty.NilVal, err
	}
	fields := emptyLike(value, like).AsValueMap()
	if c.resource.Timeouts != nil && c.resource.SchemaMap()[schema.TimeoutsConfigKey] == nil {
		fields[schema.TimeoutsConfigKey] = cty.UnknownAsNull(like.GetAttr(schema.TimeoutsConfigKey))
	}
	return cty.ObjectVal(fields), nil
}
