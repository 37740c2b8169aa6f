package main

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"sync/atomic"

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
	chosen    parameters
	saved     []byte
	// release lets go of the executable or of the connection.
	release func()
	log     *enginelog.Logger
	// fromProgram says that the settings were checked, which those of a stack's saved provider never are.
	fromProgram atomic.Bool
	// commandLine returns the words of the user's command.
	commandLine func() []string
}

var _ bridge.Server = (*plugin)(nil)

func newPlugin() *plugin {
	return &plugin{
		Server:      bridge.New(bridge.Package{Name: pluginName, Version: pluginVersion, Upstream: seam.Seal(noProvider{})}),
		commandLine: enginesCommandLine,
		release:     func() {},
		log:         enginelog.New(func(text string) string { return text }), // these messages hold no values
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
	if address := p.handshake.GetEngineAddress(); address != "" {
		if err := p.log.Connect(address); err != nil {
			return nil, err
		}
	}
	chosen, err := p.parametersOf(ctx, req)
	if err != nil {
		return nil, err
	}
	saved, err := json.Marshal(chosen)
	if err != nil {
		return nil, err
	}
	source, release, err := chosen.source(ctx)
	if err != nil {
		return nil, err
	}
	server := bridge.New(chosen.bridged(source))

	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.Server.Close()
	p.release()
	p.Server, p.chosen, p.saved, p.release = server, chosen, saved, release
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
	if chosen.Overrides, _, err = project.overrides(chosen.Name); err != nil {
		return chosen, err
	}
	if chosen.isUnpinned() && doing != looking {
		p.warn(unpinnedWarning)
	}
	p.warnOfStrayFiles(project, chosen.Name)
	chosen.Names, err = addition{parameters: chosen, args: args, project: project, purpose: doing, warn: p.warn, tell: p.tell}.holdNames(ctx)
	return chosen, err
}

func (p *plugin) warn(text string) { p.say(pulumirpc.LogSeverity_WARNING, text) }

func (p *plugin) tell(text string) { p.say(pulumirpc.LogSeverity_INFO, text) }

func (p *plugin) say(severity pulumirpc.LogSeverity, text string) {
	p.log.Say(severity, "", text)
	p.log.Flush() // an error may end the run next
}

// CheckConfig comes first for each provider that a program uses, and so before anything changes.
func (p *plugin) CheckConfig(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	p.fromProgram.Store(true)
	if err := p.refuseStaleOverrides(); err != nil {
		return nil, err
	}
	resp, err := p.Server.CheckConfig(ctx, req)
	if err == nil {
		resp.Inputs = p.withHidden(resp.GetInputs())
	}
	return resp, err
}

// Configure is the first call that a stack's saved provider gets.
func (p *plugin) Configure(ctx context.Context, req *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	p.warnIfAttached()
	if !p.fromProgram.Load() {
		p.warnOfUnsavedSecrets()
		p.explainOlderVersion(req)
	}
	return p.Server.Configure(ctx, req)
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

// Close ends the provider's process, unless the plugin has attached to it.
func (p *plugin) Close() {
	p.mutex.Lock()
	server, release := p.Server, p.release
	p.mutex.Unlock()
	server.Close()
	release()
	p.log.Close()
}
