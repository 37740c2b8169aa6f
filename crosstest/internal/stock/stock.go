// Package stock serves a provider as its own main function would, with none of planbridge's adapters. Terraform
// talks to that, so a fault in an adapter shows on Pulumi's side alone.
package stock

import (
	"context"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"os/exec"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/mitchellh/go-testing-interface"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/planbridge/planbridge/internal/seam"
)

// Server is a running provider.
type Server struct {
	// Protocol is 5 or 6.
	Protocol int
	Addr     net.Addr
	Conn     grpc.ClientConnInterface
	Stop     func()
}

// What the adapters' sources tell of the provider that they were given.
type (
	sdk interface{ NewSDK() *schema.Provider }
	mux interface {
		sdk
		NewRest(*schema.Provider) tfprotov6.ProviderServer
	}
	protocol5 interface {
		NewServer5() tfprotov5.ProviderServer
	}
	protocol6 interface {
		NewServer6() tfprotov6.ProviderServer
	}
	executable interface{ Executable() string }
)

// Starter is a source that is no adapter's own, and so has to start its stock server itself.
type Starter interface {
	StartStock(ctx context.Context) (*Server, error)
}

// Start serves a source's provider. Edit, unless nil, may change one that is all SDKv2.
func Start(ctx context.Context, source seam.Source, edit func(*schema.Provider)) (*Server, error) {
	switch source := source.(type) {
	case Starter:
		return source.StartStock(ctx)
	case mux:
		return startMux(ctx, source)
	case sdk:
		provider := source.NewSDK()
		if edit != nil {
			edit(provider)
		}
		return serve5(schema.NewGRPCProviderServer(provider))
	case protocol5:
		return serve5(source.NewServer5())
	case protocol6:
		return serve6(source.NewServer6())
	case executable:
		cmd := exec.Command(source.Executable())
		cmd.Env = append([]string{"TF_LOG_SDK=off"}, os.Environ()...)
		return Run(cmd, false)
	}
	return nil, fmt.Errorf("a %T has no server that Terraform could talk to", source)
}

func startMux(ctx context.Context, source mux) (*Server, error) {
	provider := source.NewSDK()
	first, err := tf5to6server.UpgradeServer(ctx, provider.GRPCProvider)
	if err != nil {
		return nil, err
	}
	rest := source.NewRest(provider)
	both, err := tf6muxserver.NewMuxServer(ctx, func() tfprotov6.ProviderServer { return first }, func() tfprotov6.ProviderServer { return rest })
	if err != nil {
		return nil, err
	}
	return serve6(both)
}

// With a sink, a server logs nothing unless TF_LOG asks for it.
var sink = &testing.RuntimeT{}

func serve5(provider tfprotov5.ProviderServer) (*Server, error) {
	return serve(5, &tf5server.GRPCProviderPlugin{
		Name: "crosstest", GRPCProvider: func() tfprotov5.ProviderServer { return provider }, Opts: []tf5server.ServeOpt{tf5server.WithLoggingSink(sink)},
	})
}

func serve6(provider tfprotov6.ProviderServer) (*Server, error) {
	return serve(6, &tf6server.GRPCProviderPlugin{
		Name: "crosstest", GRPCProvider: func() tfprotov6.ProviderServer { return provider }, Opts: []tf6server.ServeOpt{tf6server.WithLoggingSink(sink)},
	})
}

func serve(protocol int, provider plugin.GRPCPlugin) (*Server, error) {
	server := grpc.NewServer(grpc.MaxRecvMsgSize(math.MaxInt32), grpc.UnaryInterceptor(SurvivePanic))
	if err := provider.GRPCServer(nil, server); err != nil {
		return nil, err
	}
	addr, err := Listen(server)
	if err != nil {
		return nil, err
	}
	conn, err := grpc.NewClient("passthrough:///"+addr.String(), grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	if err != nil {
		server.Stop()
		return nil, err
	}
	return &Server{Protocol: protocol, Addr: addr, Conn: conn, Stop: func() {
		_ = conn.Close() // it fails only the second time
		server.Stop()
	}}, nil
}

// Listen serves on loopback until the server is stopped.
func Listen(server *grpc.Server) (net.Addr, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	go func() { _ = server.Serve(listener) }() // A CLI reports a server that it cannot reach.
	return listener.Addr(), nil
}

// SurvivePanic makes a panic the error of its call, for a provider whose process serves other cases too.
func SurvivePanic(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (_ any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the provider panicked: %v", cause)
		}
	}()
	return handle(ctx, request)
}

// Run starts a provider's executable. A private one takes no connection but Conn.
func Run(cmd *exec.Cmd, private bool) (*Server, error) {
	client := plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: plugin.HandshakeConfig{
			MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
			MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		},
		VersionedPlugins: map[int]plugin.PluginSet{5: {}, 6: {}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		Cmd:              cmd,
		SkipHostEnv:      true,
		AutoMTLS:         private,
		Logger:           hclog.New(&hclog.LoggerOptions{Level: hclog.Off, Output: io.Discard}),
	})
	connected, err := client.Client()
	if err != nil {
		client.Kill()
		return nil, fmt.Errorf("starting %s: %w", cmd.Path, err)
	}
	conn := connected.(*plugin.GRPCClient).Conn // the only allowed protocol
	return &Server{Protocol: client.NegotiatedVersion(), Addr: client.ReattachConfig().Addr, Conn: conn, Stop: client.Kill}, nil
}
