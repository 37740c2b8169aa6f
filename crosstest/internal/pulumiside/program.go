package pulumiside

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/crosstest/internal/hclstep"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

// runProgram registers the cases of one CLI run.
func (c *command) runProgram(ctx context.Context, client pulumirpc.ResourceMonitorClient) {
	m := monitor{c, client}
	var running sync.WaitGroup
	for _, actors := range c.hosts {
		provider := sync.OnceValues(func() (*registeredProvider, error) { return m.registerProvider(ctx, actors[0]) })
		for _, a := range actors {
			running.Go(func() {
				p, err := provider()
				if err == nil {
					err = m.registerCase(ctx, a, p)
				}
				if err != nil {
					m.stop(a, err.Error())
				}
			})
		}
	}
	running.Wait()
}

type monitor struct {
	*command
	client pulumirpc.ResourceMonitorClient
}

// register returns nil if the engine refuses the request, or has given up on all.
func (m monitor) register(ctx context.Context, a *trace.Actor, req *pulumirpc.RegisterResourceRequest) *pulumirpc.RegisterResourceResponse {
	req.Custom, req.AcceptSecrets, req.SupportsPartialValues, req.SupportsResultReporting = true, true, true, true
	resp, err := m.client.RegisterResource(ctx, req)
	if err != nil {
		m.lock.Lock()
		defer m.lock.Unlock()
		m.refused[a] = err
	}
	return resp
}

type registeredProvider struct {
	token, reference string
	inputs           *structpb.Struct
}

func (m monitor) registerProvider(ctx context.Context, a *trace.Actor) (*registeredProvider, error) {
	shapes, err := m.side.shapesOf(a, m.run.Step)
	if err != nil {
		return nil, err
	}
	config, err := shapes.Config()
	if err != nil {
		return nil, err
	}
	pkg := a.Steps[m.run.Step].Package
	p := &registeredProvider{token: "pulumi:providers:" + pkg.Name}
	if p.inputs, err = hclstep.NewScope(a.Trace.Vars, false).Inputs(config, a.Files[m.run.Step].Provider); err != nil {
		return nil, err
	}
	resp := m.register(ctx, a, &pulumirpc.RegisterResourceRequest{
		Type: p.token, Name: fmt.Sprintf("p%d", a.Host), Version: pkg.Version, Object: p.inputs,
	})
	p.reference = resp.GetUrn() + "::" + cmp.Or(resp.GetId(), prop.Unknown().GetStringValue())
	return p, nil
}

func (m monitor) registerCase(ctx context.Context, a *trace.Actor, provider *registeredProvider) error {
	step := m.run.Step
	scope := hclstep.NewScope(a.Trace.Vars, m.mode == planning)
	written, urns := Program{}, map[string]string{}
	written.Add("provider", provider.token, "", hclstep.Registration{Inputs: provider.inputs}, nil)
	if m.mode != replanning || a.Steps[step].Refresh {
		a.Trace.Steps[step].Program = written.String
	}
	for _, r := range a.Files[step].Resources {
		of, err := m.side.shapeOf(a, step, r.Type)
		if err != nil {
			return err
		}
		token, given, err := m.derive(a, scope, of, r)
		if err != nil {
			return err
		}
		written.Add(r.Address(), token, "provider", given, r.Needs)
		req := Request(token, fmt.Sprintf("c%d-%s", a.Index, r.Name), given, of.Override.Aliases)
		req.Provider = provider.reference
		dependOn(req, r, of.Root, urns)
		m.side.addresses.Store(req.GetType()+"::"+req.GetName(), r.Address())

		resp := m.register(ctx, a, req)
		urns[r.Address()] = resp.GetUrn()
		value := cty.DynamicVal
		m.note(a, r.Address(), func(into *trace.Resource) {
			into.Unknowns = HasUnknown(structpb.NewStructValue(given.Inputs))
			if resp != nil && resp.GetResult() == pulumirpc.Result_SUCCESS {
				NoteOutputs(into, of.Root, resp.GetObject())
				NoteExposed(into, of.Root, given.Inputs, given.IgnoreChanges)
				value = reference(of.Root, resp)
			}
		})
		scope.Set(r, value)
	}
	return nil
}

// derive returns what the program says of a resource. One given by hand falls back on the derived type
// and import.
func (m monitor) derive(a *trace.Actor, scope *hclstep.Scope, of *shape.Shape, r *hclstep.Resource) (string, hclstep.Registration, error) {
	var token string
	given, err := scope.Resource(of.Root, r)
	if text, ok := a.Steps[m.run.Step].Pulumi[r.Address()]; ok {
		derivedImport := given.Import
		token, given, err = readByHand(text, m.mode == planning)
		given.Import = cmp.Or(given.Import, derivedImport)
	}
	if m.mode == replanning {
		given.Import = ""
	}
	// The engine logs an import before any Check, so there it matters that an SDK marks Sensitive inputs.
	for name, input := range given.Inputs.GetFields() {
		if field := of.Root.Field(name); given.Import != "" && field != nil && field.Secret {
			given.Inputs.Fields[name] = prop.Secret(input)
		}
	}
	return cmp.Or(token, of.Token), given, err
}

// Request returns the registration of a resource, less its provider and dependencies.
func Request(token, name string, given hclstep.Registration, aliases []string) *pulumirpc.RegisterResourceRequest {
	req := &pulumirpc.RegisterResourceRequest{
		Type: token, Name: name, Object: given.Inputs, ImportId: given.Import, IgnoreChanges: given.IgnoreChanges, AliasSpecs: true,
	}
	if first := given.DeleteBeforeReplace; first != nil {
		req.DeleteBeforeReplaceDefined, req.DeleteBeforeReplace = true, *first
	}
	if t := given.Timeouts; t != nil {
		req.CustomTimeouts = &pulumirpc.RegisterResourceRequest_CustomTimeouts{
			Create: t["create"], Read: t["read"], Update: t["update"], Delete: t["delete"],
		}
	}
	for _, former := range aliases {
		req.Aliases = append(req.Aliases, &pulumirpc.Alias{Alias: &pulumirpc.Alias_Spec_{Spec: &pulumirpc.Alias_Spec{Type: former}}})
	}
	return req
}

// dependOn tells the engine which resources each input comes from, as an SDK does.
func dependOn(req *pulumirpc.RegisterResourceRequest, r *hclstep.Resource, root *shape.Node, urns map[string]string) {
	req.PropertyDependencies = map[string]*pulumirpc.RegisterResourceRequest_PropertyDependencies{}
	for _, need := range r.Needs {
		req.Dependencies = append(req.Dependencies, urns[need])
	}
	for _, field := range root.Fields {
		if req.GetObject().GetFields()[field.Name] != nil {
			from := &pulumirpc.RegisterResourceRequest_PropertyDependencies{}
			for _, need := range r.NeedsOf[field.Schema.Name] {
				from.Urns = append(from.Urns, urns[need])
			}
			req.PropertyDependencies[field.Name] = from
		}
	}
}

// reference returns what an expression sees of a resource.
func reference(root *shape.Node, resp *pulumirpc.RegisterResourceResponse) cty.Value {
	fields := (&reader{}).fields(root, resp.GetObject().GetFields(), "", true)
	if _, renamed := fields["id"]; !renamed {
		fields["id"] = cty.UnknownVal(cty.String)
		if id := structpb.NewStringValue(resp.GetId()); resp.GetId() != "" && !prop.IsUnknown(id) {
			fields["id"] = cty.StringVal(resp.GetId())
		}
	}
	return cty.ObjectVal(fields)
}

// HasUnknown reports whether a value is unknown or holds one.
func HasUnknown(v *structpb.Value) bool {
	return prop.IsUnknown(v) || slices.ContainsFunc(v.GetListValue().GetValues(), HasUnknown) ||
		slices.ContainsFunc(slices.Collect(maps.Values(v.GetStructValue().GetFields())), HasUnknown)
}
