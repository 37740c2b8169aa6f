package main

import (
	"context"
	"encoding/json"
	"strings"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/pulumi/enginelog"
	"github.com/planbridge/planbridge/internal/pulumi/pkgschema"
	"github.com/planbridge/planbridge/internal/seam"
)

// plugin is the bridge of whichever package Parameterize names.
type plugin struct {
	// Server is replaced by Parameterize. The engine awaits that before any call but Cancel.
	bridge.Server
	mutex sync.Mutex

	handshake *pulumirpc.ProviderHandshakeRequest
	saved     []byte
	// commandLine returns the words of the user's command.
	commandLine func() []string
}

func newPlugin() *plugin {
	return &plugin{
		Server:      bridge.New(bridge.Package{Name: pluginName, Version: pluginVersion, Upstream: seam.Seal(noProvider{})}),
		commandLine: enginesCommandLine,
	}
}

type noProvider struct{}

func (noProvider) Start(context.Context, seam.Options) (*seam.Instance, error) {
	return nil, misuse("no Terraform provider was named")
}

// Handshake is repeated for the bridge that Parameterize makes.
func (p *plugin) Handshake(
	ctx context.Context, req *pulumirpc.ProviderHandshakeRequest,
) (*pulumirpc.ProviderHandshakeResponse, error) {
	p.handshake = req
	return p.Server.Handshake(ctx, req)
}

// GetPluginInfo returns the plugin's version, not the package's.
func (*plugin) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{Version: pluginVersion}, nil
}

// Parameterize gets a user's arguments when the package is added, and the saved parameters ever after.
func (p *plugin) Parameterize(ctx context.Context, req *pulumirpc.ParameterizeRequest) (*pulumirpc.ParameterizeResponse, error) {
	chosen, err := p.parametersOf(ctx, req)
	if err != nil {
		return nil, err
	}
	source, err := chosen.source(ctx)
	if err != nil {
		return nil, err
	}
	saved, err := json.Marshal(chosen)
	if err != nil {
		return nil, err
	}
	server := bridge.New(bridge.Package{
		Name: chosen.Name, Version: chosen.Version, Address: chosen.Address,
		Upstream: seam.Seal(source), Lock: chosen.Names, Config: chosen.settingOverrides(),
	})

	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.Server.Close()
	p.Server, p.saved = server, saved
	_, err = server.Handshake(ctx, p.handshake)
	return &pulumirpc.ParameterizeResponse{Name: chosen.Name, Version: chosen.Version}, err
}

func (p *plugin) parametersOf(ctx context.Context, req *pulumirpc.ParameterizeRequest) (parameters, error) {
	if value := req.GetValue(); value != nil {
		return fromSaved(value.GetValue())
	}
	args := req.GetArgs().GetArgs()
	chosen, err := fromArguments(ctx, "", args)
	if err != nil {
		return chosen, err
	}
	doing := purposeOf(p.commandLine())
	project, found := findProject(doing)
	if !found {
		return chosen, nil
	}
	log := enginelog.New(func(text string) string { return text }) // no secret is known yet
	defer log.Close()
	if address := p.handshake.GetEngineAddress(); address != "" {
		if err := log.Connect(address); err != nil {
			return chosen, err
		}
	}
	chosen.Names, err = addition{
		parameters: chosen, args: args, project: project, purpose: doing,
		warn: func(text string) { log.Say(pulumirpc.LogSeverity_WARNING, "", text) },
		tell: func(text string) { log.Say(pulumirpc.LogSeverity_INFO, "", text) },
	}.holdNames(ctx)
	return chosen, err
}

// GetSchema adds the parameters to the package's schema, which is how Pulumi comes to save them.
func (p *plugin) GetSchema(ctx context.Context, req *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	resp, err := p.Server.GetSchema(ctx, req)
	if err != nil {
		return nil, err
	}
	parameterization := pkgschema.Parameterization{Parameter: p.saved}
	parameterization.BaseProvider.Name, parameterization.BaseProvider.Version = pluginName, pluginVersion
	member, err := json.Marshal(parameterization)
	members := strings.TrimPrefix(resp.GetSchema(), "{")
	return &pulumirpc.GetSchemaResponse{Schema: `{"parameterization":` + string(member) + "," + members}, err
}

func (p *plugin) current() bridge.Server {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.Server
}

// Cancel may come at any time.
func (p *plugin) Cancel(ctx context.Context, req *emptypb.Empty) (*emptypb.Empty, error) {
	return p.current().Cancel(ctx, req)
}

// Close ends the provider's process.
func (p *plugin) Close() { p.current().Close() }
