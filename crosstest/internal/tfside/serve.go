package tfside

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/mitchellh/go-testing-interface"
	"google.golang.org/grpc"

	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/tf/seam"
)

// reattach is an entry of TF_REATTACH_PROVIDERS.
type reattach struct {
	Protocol        string
	ProtocolVersion int
	Pid             int
	Test            bool
	Addr            struct{ Network, String string }
}

// servers are the providers of one CLI run.
type servers struct {
	lock    sync.Mutex
	entries map[string]reattach
	stops   []func()
}

// start serves a new provider instance to the actors of one host.
func (s *servers) start(ctx context.Context, step int, actors []*trace.Actor, phases trace.Phases) error {
	first := actors[0]
	pkg := first.Steps[step].Package
	h := &host{schemas: first.Schemas[pkg], aliases: map[string]target{}, lock: &s.lock}
	for _, a := range actors {
		for _, address := range a.Addresses {
			h.aliases[alias(a, address)] = target{address, phases[a]}
		}
	}
	instance, err := trace.Start(ctx, trace.Recording{Source: seam.Unseal(pkg.Upstream), Schemas: h.schemas, Configured: func(c *trace.Call) {
		s.lock.Lock()
		defer s.lock.Unlock()
		for _, a := range actors {
			phases[a].Configure = c
		}
	}})
	if err != nil {
		return err
	}
	s.stops = append(s.stops, instance.Close)
	h.Server = instance.Server

	plugin := tf6server.GRPCProviderPlugin{
		Name:         hostName(first),
		GRPCProvider: func() tfprotov6.ProviderServer { return h },
		// With a sink, the server logs nothing unless TF_LOG asks for it.
		Opts: []tf6server.ServeOpt{tf6server.WithLoggingSink(&testing.RuntimeT{})},
	}
	server := grpc.NewServer(grpc.MaxRecvMsgSize(256 << 20))
	if err := plugin.GRPCServer(nil, server); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	go func() { _ = server.Serve(listener) }() // Terraform reports a provider that it cannot reach.
	s.stops = append(s.stops, server.Stop)

	entry := reattach{Protocol: "grpc", ProtocolVersion: 6, Pid: os.Getpid(), Test: true}
	entry.Addr.Network, entry.Addr.String = "tcp", listener.Addr().String()
	s.entries[hostName(first)] = entry
	return nil
}

func (s *servers) variable() string {
	encoded, _ := json.Marshal(s.entries)
	return "TF_REATTACH_PROVIDERS=" + string(encoded)
}

func (s *servers) stop() {
	for _, stop := range slices.Backward(s.stops) {
		stop()
	}
}
