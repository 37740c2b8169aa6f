package main

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/address"
	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/plugin"
	"github.com/planbridge/planbridge/internal/pulumi/handover"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/stackexport"
	"github.com/planbridge/planbridge/internal/tf/statefile"
)

// wayBack turns a stack into a Terraform state.
type wayBack struct {
	project plugin.Project
	// locked has the source addresses of a lock file as its keys.
	locked map[string]string
	tell   func(format string, args ...any)
	// plugins are keyed by what it takes to start them.
	plugins map[launch]launched
}

type launch struct{ pkg, version, plugin, pluginVersion, parameters string }

type launched struct {
	*plugin.Plugin
	err error
}

// A returning is a resource on its way back.
type returning struct {
	*stackexport.Record
	provider *stackexport.Record
	plugin   *plugin.Plugin
}

func (w *wayBack) state(ctx context.Context, stack *stackexport.Deployment) (*statefile.File, error) {
	w.plugins = map[launch]launched{}
	defer func() {
		for _, started := range w.plugins {
			if started.err == nil {
				started.Close()
			}
		}
	}()
	for _, operation := range stack.Interrupted {
		w.tell("Check %s: an operation on it was interrupted, so the stack may not know its object.", describe(&operation.Resource))
	}
	resources, err := w.bridged(ctx, stack)
	if err != nil {
		return nil, err
	}
	objects, err := forEach(resources, func(r returning) (placed, error) { return w.convert(ctx, r) })
	if err != nil {
		return nil, err
	}
	return assemble(stack, objects, w.tell), nil
}

func describe(r *stackexport.Record) string { return fmt.Sprintf("%s %q", r.Type, r.Name()) }

// bridged returns the resources that can go back, and names the others.
func (w *wayBack) bridged(ctx context.Context, stack *stackexport.Deployment) (resources []returning, _ error) {
	providers := map[string]*stackexport.Record{}
	for _, r := range stack.Resources {
		switch provider := providers[r.Provider]; {
		case strings.HasPrefix(r.Type, providerTypes):
			providers[r.Reference()] = r
		case !r.Custom || r.External:
		case r.PendingReplacement:
			w.tell("Left behind %s: it was deleted, and not yet created again.", describe(r))
		case provider == nil:
			return nil, fmt.Errorf("%s: the export does not have its provider before it", describe(r))
		default:
			started := w.start(ctx, provider)
			if started.err != nil && r.Outputs.GetFields()["__planbridge"] != nil {
				return nil, fmt.Errorf("%s: %w", describe(provider), started.err)
			} else if started.err != nil {
				w.tell("Left behind %s: planbridge did not store it.", describe(r))
			} else {
				resources = append(resources, returning{r, provider, started.Plugin})
			}
		}
	}
	if len(resources) == 0 {
		return nil, errors.New("the stack has no resource of a planbridge provider")
	}
	return resources, nil
}

// start runs the plugin that the engine would run for a provider.
func (w *wayBack) start(ctx context.Context, provider *stackexport.Record) launched {
	inputs := structpb.NewStructValue(provider.Inputs)
	engines := func(key string) string { return prop.Get(prop.Get(inputs, "__internal"), key).GetStringValue() }
	l := launch{pkg: strings.TrimPrefix(provider.Type, providerTypes), version: prop.Get(inputs, "version").GetStringValue(), parameters: engines("parameterization")}
	l.plugin, l.pluginVersion = cmp.Or(engines("name"), l.pkg), cmp.Or(engines("version"), l.version)
	if started, tried := w.plugins[l]; tried {
		return started
	}
	executable, err := plugin.Find(l.plugin, l.pluginVersion)
	if i := slices.IndexFunc(w.project.Packages, func(p plugin.Package) bool { return p.Name == l.pkg }); i >= 0 && err != nil {
		executable, err = w.project.Executable(w.project.Packages[i])
	}
	var parameters *pulumirpc.ParameterizeRequest
	if l.parameters != "" {
		value, _ := base64.StdEncoding.DecodeString(l.parameters) // the plugin refuses what is left of damaged ones
		parameters = &pulumirpc.ParameterizeRequest{Parameters: &pulumirpc.ParameterizeRequest_Value{
			Value: &pulumirpc.ParameterizeRequest_ParametersValue{Name: l.pkg, Version: l.version, Value: value},
		}}
	}
	started := launched{err: err}
	if err == nil {
		started.Plugin, started.err = plugin.Start(ctx, executable, parameters)
	}
	w.plugins[l] = started
	return started
}

func (w *wayBack) convert(ctx context.Context, r returning) (placed, error) {
	if err := r.OpenSecrets(); err != nil {
		return placed{}, err
	}
	answer, err := plugin.Call[handover.Object](ctx, r.plugin, handover.ToTerraform, handover.Message[handover.Resource]{
		Body: handover.Resource{Token: r.Type, ID: r.ID}, Inputs: r.Inputs, Outputs: r.Outputs,
	})
	if err != nil {
		return placed{}, fmt.Errorf("%q: %w", r.Name(), err)
	}
	if r.Taint {
		answer.Body.Instance.Status = statefile.Tainted
	}
	return placed{r.Record, object{
		address: address.Of(answer.Body.Type, r.Name()), instance: answer.Body.Instance,
		provider: address.ProviderOf(w.source(r.plugin.Address, answer.Body.Provider), r.provider.Name()),
	}}, nil
}

// source returns a provider's address as the lock file has it. A package may state no address, or no registry.
func (w *wayBack) source(stated, implied string) string {
	for _, locked := range slices.Sorted(maps.Keys(w.locked)) {
		if address.SameSource(locked, stated) || stated == "" && path.Base(locked) == path.Base(implied) {
			return locked
		}
	}
	if parts := strings.Split(implied, "/"); strings.Count(stated, "/") == 1 {
		return parts[0] + "/" + stated
	}
	return cmp.Or(stated, implied)
}
