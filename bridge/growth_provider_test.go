package bridge_test

import (
	"context"
	"runtime"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// allocated is an amount of work that does not depend on the machine.
type allocated struct{ bytes, objects int64 }

func allocatedSoFar() allocated {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return allocated{int64(stats.TotalAlloc), int64(stats.Mallocs)}
}

func (a allocated) less(b allocated) allocated {
	return allocated{a.bytes - b.bytes, a.objects - b.objects}
}

// echo is a provider whose settings, resource and data source all have one schema. It keeps what it is sent,
// and counts what it allocates, so that the bridge's own share can be told apart.
type echo struct {
	tfprotov6.ProviderServer

	root *tfschema.Node
	// remote is the object that was applied last, which is what every read finds.
	remote *tfprotov6.DynamicValue
	// refusing makes each property, and each of its parts, fail validation.
	refusing bool
	share    allocated
}

func (e *echo) Start(context.Context, seam.Options) (*seam.Instance, error) {
	return &seam.Instance{Server: e, Catalog: e, Close: func() {}}, nil
}

func (e *echo) Names(seam.Mode) []string                          { return []string{"echo_thing"} }
func (e *echo) Config() (*tfschema.Node, error)                   { return e.root, nil }
func (e *echo) Functions() (map[string]*tfschema.Function, error) { return nil, nil }
func (e *echo) Capabilities() tfprotov6.ServerCapabilities        { return tfprotov6.ServerCapabilities{} }

func (e *echo) Schema(seam.Mode, string) (*tfschema.Resource, error) {
	return &tfschema.Resource{Root: e.root}, nil
}

// working counts all that is allocated until its result is called.
func (e *echo) working() (done func()) {
	rest := allocatedSoFar().less(e.share)
	return func() { e.share = allocatedSoFar().less(rest) }
}

func (e *echo) decode(wire *tfprotov6.DynamicValue) tfvalue.Value {
	return orPanic(tfvalue.FromMsgpack(wire.MsgPack, e.root, tfvalue.Null()))
}

func orPanic[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// filled gives each field that has no value its default, or else the value for computed ones.
func filled(node *tfschema.Node, v, computed tfvalue.Value) tfvalue.Value {
	switch {
	case !v.IsPresent() && node.Description == hasDefault:
		return tfvalue.String("usual")
	case !v.IsPresent() && node.Computed:
		return computed
	case node.Kind == tfschema.Dynamic:
		return v
	}
	return v.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value { return filled(node.Child(i), elem, computed) })
}

const hasDefault = "has a default"

func (e *echo) complete(wire *tfprotov6.DynamicValue) *tfprotov6.DynamicValue {
	defer e.working()()
	v := e.decode(wire)
	return &tfprotov6.DynamicValue{MsgPack: filled(e.root, v, tfvalue.String("made-17")).Msgpack()}
}

func (e *echo) ValidateProviderConfig(
	_ context.Context, req *tfprotov6.ValidateProviderConfigRequest,
) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return &tfprotov6.ValidateProviderConfigResponse{PreparedConfig: req.Config}, nil
}

func (e *echo) ConfigureProvider(context.Context, *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	return &tfprotov6.ConfigureProviderResponse{}, nil
}

func (e *echo) ValidateResourceConfig(
	_ context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	resp := &tfprotov6.ValidateResourceConfigResponse{}
	if !e.refusing {
		return resp, nil
	}
	defer e.working()()
	refuse := func(path *tftypes.AttributePath) {
		resp.Diagnostics = append(resp.Diagnostics,
			&tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityError, Summary: "refused", Attribute: path})
	}
	for i, v := range e.decode(req.Config).Elems() {
		path := tftypes.NewAttributePath().WithAttributeName(e.root.Fields[i].Name)
		refuse(path)
		for j := range v.Len() {
			if v.Kind() == tfschema.Map {
				refuse(path.WithElementKeyString(v.Keys()[j]))
			} else {
				refuse(path.WithElementKeyInt(j))
			}
		}
	}
	return resp, nil
}

func (e *echo) ValidateDataResourceConfig(
	context.Context, *tfprotov6.ValidateDataResourceConfigRequest,
) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	return &tfprotov6.ValidateDataResourceConfigResponse{}, nil
}

func (e *echo) UpgradeResourceState(
	_ context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	defer e.working()()
	v, err := tfvalue.FromJSON(req.RawState.JSON, e.root)
	return &tfprotov6.UpgradeResourceStateResponse{UpgradedState: &tfprotov6.DynamicValue{MsgPack: v.Msgpack()}}, err
}

// PlanResourceChange asks for a replacement by every field that is marked ForceNew.
func (e *echo) PlanResourceChange(
	_ context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	defer e.working()()
	planned := filled(e.root, e.decode(req.ProposedNewState), tfvalue.Unknown())
	resp := &tfprotov6.PlanResourceChangeResponse{PlannedState: &tfprotov6.DynamicValue{MsgPack: planned.Msgpack()}}
	for _, field := range e.root.Fields {
		if field.ForceNew {
			resp.RequiresReplace = append(resp.RequiresReplace, tftypes.NewAttributePath().WithAttributeName(field.Name))
		}
		// As in SDKv2, which can do the same.
		resp.UnsafeToUseLegacyTypeSystem = resp.UnsafeToUseLegacyTypeSystem || field.Description == hasDefault && !field.Computed
	}
	return resp, nil
}

func (e *echo) ApplyResourceChange(
	_ context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	e.remote = e.complete(req.PlannedState)
	return &tfprotov6.ApplyResourceChangeResponse{NewState: e.remote}, nil
}

func (e *echo) ReadResource(context.Context, *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	return &tfprotov6.ReadResourceResponse{NewState: e.remote}, nil
}

func (e *echo) ImportResourceState(
	_ context.Context, req *tfprotov6.ImportResourceStateRequest,
) (*tfprotov6.ImportResourceStateResponse, error) {
	defer e.working()()
	stub, err := tfvalue.Null().With("id", tfvalue.String(req.ID)).As(e.root)
	return &tfprotov6.ImportResourceStateResponse{ImportedResources: []*tfprotov6.ImportedResource{
		{TypeName: req.TypeName, State: &tfprotov6.DynamicValue{MsgPack: stub.Msgpack()}},
	}}, err
}

func (e *echo) ReadDataSource(_ context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	return &tfprotov6.ReadDataSourceResponse{State: e.complete(req.Config)}, nil
}
