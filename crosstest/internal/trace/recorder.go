package trace

import (
	"context"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

type sinkKey struct{}

// WithSink returns a context whose provider calls are handed to sink, each before it is made.
func WithSink(ctx context.Context, sink func(*Call)) context.Context {
	return context.WithValue(ctx, sinkKey{}, sink)
}

// Recording is a provider whose calls are recorded.
type Recording struct {
	Source  seam.Source
	Schemas *Schemas
	// Configured takes each ConfigureProvider call.
	Configured func(*Call)
}

// Start implements seam.Source.
func (r Recording) Start(ctx context.Context, options seam.Options) (*seam.Instance, error) {
	recorder := &recorder{Recording: r}
	instance, err := recorder.watchSDK(r.Source).Start(ctx, options)
	if err != nil {
		return nil, err
	}
	recorded := *instance
	recorder.Server, recorded.Server = instance.Server, recorder
	return &recorded, nil
}

type recorder struct {
	seam.Server
	Recording
	embedded bool
	turns    sync.Map // of *turn, by type name
}

// turn lets one call at a time into a resource type. The SDK's older CRUD functions have no context,
// so nothing else could tell which call they belong to.
type turn struct {
	sync.Mutex
	call *Call
}

func (r *recorder) turn(typeName string) *turn {
	if !r.embedded {
		return &turn{}
	}
	t, _ := r.turns.LoadOrStore(typeName, &turn{})
	return t.(*turn)
}

func (r *recorder) begin(ctx context.Context, method Method, typeName string, fields ...Field) (call *Call, end func()) {
	t := r.turn(typeName)
	t.Lock()
	types := r.Schemas.typesOf(typeName)
	t.call = &Call{Method: method, Fields: fields, Timeouts: types.timeouts, Sensitive: types.sensitive}
	if sink, ok := ctx.Value(sinkKey{}).(func(*Call)); ok {
		sink(t.call)
	}
	return t.call, t.Unlock
}

func (r *recorder) state(name, typeName string, v *tfprotov6.DynamicValue) Field {
	return dynamicField(name, v, r.Schemas.typesOf(typeName).state)
}

func (r *recorder) identity(name, typeName string, v *tfprotov6.ResourceIdentityData) Field {
	if v == nil {
		return Field{Name: name}
	}
	return dynamicField(name, v.IdentityData, r.Schemas.typesOf(typeName).identity)
}

// isBlank reports whether an identity is null, or has only nulls in it.
func isBlank(identity cty.Value) bool {
	return identity.IsNull() || identity.CanIterateElements() &&
		!slices.ContainsFunc(identity.AsValueSlice(), func(v cty.Value) bool { return !v.IsNull() })
}

func (r *recorder) meta(v *tfprotov6.DynamicValue) Field {
	return dynamicField("ProviderMeta", v, ctyType(r.Schemas.ProviderMeta.ValueType()))
}

func (r *recorder) ConfigureProvider(
	ctx context.Context, req *tfprotov6.ConfigureProviderRequest,
) (*tfprotov6.ConfigureProviderResponse, error) {
	config := dynamicField(Config, req.Config, ctyType(r.Schemas.Provider.ValueType()))
	r.Configured(&Call{Method: Configure, Fields: []Field{config}})
	return r.Server.ConfigureProvider(ctx, req)
}

func (r *recorder) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	_, end := r.begin(ctx, Validate, req.TypeName, r.state(Config, req.TypeName, req.Config))
	defer end()
	return r.Server.ValidateResourceConfig(ctx, req)
}

func (r *recorder) UpgradeResourceState(
	ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	call, end := r.begin(ctx, Upgrade, req.TypeName,
		Known("Version", cty.NumberIntVal(req.Version)),
		storedField("RawState", req.RawState.JSON, r.Schemas.typesOf(req.TypeName).state))
	defer end()
	resp, err := r.Server.UpgradeResourceState(ctx, req)
	if resp != nil {
		call.State = r.state("UpgradedState", req.TypeName, resp.UpgradedState)
	}
	return resp, err
}

func (r *recorder) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	call, end := r.begin(ctx, Plan, req.TypeName,
		r.state(Config, req.TypeName, req.Config),
		r.state(PriorState, req.TypeName, req.PriorState),
		r.state("ProposedNewState", req.TypeName, req.ProposedNewState),
		jsonField(PriorPrivate, req.PriorPrivate),
		r.identity("PriorIdentity", req.TypeName, req.PriorIdentity),
		r.meta(req.ProviderMeta))
	defer end()
	resp, err := r.Server.PlanResourceChange(ctx, req)
	if resp != nil {
		call.State = r.state(PlannedState, req.TypeName, resp.PlannedState)
		for _, path := range resp.RequiresReplace {
			call.Replaces = append(call.Replaces, pathOf(path))
		}
		call.noteErrors(resp.Diagnostics)
	} else if err != nil {
		call.Errors = []string{err.Error()}
	}
	return resp, err
}

// pathOf stops at the element of a set.
func pathOf(attribute *tftypes.AttributePath) (path tfvalue.Path) {
	for _, step := range attribute.Steps() {
		switch step := step.(type) {
		case tftypes.AttributeName:
			path = path.Key(string(step))
		case tftypes.ElementKeyString:
			path = path.Key(string(step))
		case tftypes.ElementKeyInt:
			path = path.Index(int(step))
		default:
			return path
		}
	}
	return path
}

func (c *Call) noteErrors(diagnostics []*tfprotov6.Diagnostic) {
	for _, d := range diagnostics {
		if d != nil && d.Severity == tfprotov6.DiagnosticSeverityError {
			c.Errors = append(c.Errors, Message(d.Summary, d.Detail))
		}
	}
}

func (r *recorder) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	call, end := r.begin(ctx, Apply, req.TypeName,
		r.state(Config, req.TypeName, req.Config),
		r.state(PriorState, req.TypeName, req.PriorState),
		r.state(PlannedState, req.TypeName, req.PlannedState),
		jsonField(PlannedPrivate, req.PlannedPrivate),
		r.identity("PlannedIdentity", req.TypeName, req.PlannedIdentity),
		r.meta(req.ProviderMeta))
	defer end()
	resp, err := r.Server.ApplyResourceChange(ctx, req)
	if resp != nil {
		call.State = r.state("NewState", req.TypeName, resp.NewState)
		call.noteErrors(resp.Diagnostics)
	}
	return resp, err
}

func (r *recorder) ReadResource(
	ctx context.Context, req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	call, end := r.begin(ctx, Read, req.TypeName,
		r.state("CurrentState", req.TypeName, req.CurrentState),
		jsonField("Private", req.Private),
		r.identity("CurrentIdentity", req.TypeName, req.CurrentIdentity),
		r.meta(req.ProviderMeta))
	defer end()
	call.LacksIdentity = r.Schemas.Identities[req.TypeName] != nil && isBlank(call.Field("CurrentIdentity").Value())
	resp, err := r.Server.ReadResource(ctx, req)
	if resp != nil {
		call.State = r.state("NewState", req.TypeName, resp.NewState)
	}
	return resp, err
}

func (r *recorder) ImportResourceState(
	ctx context.Context, req *tfprotov6.ImportResourceStateRequest,
) (*tfprotov6.ImportResourceStateResponse, error) {
	_, end := r.begin(ctx, Import, req.TypeName,
		Known("ID", cty.StringVal(req.ID)), r.identity("Identity", req.TypeName, req.Identity))
	defer end()
	return r.Server.ImportResourceState(ctx, req)
}
