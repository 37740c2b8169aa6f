package tfside

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net"
	"os"
	"slices"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/stock"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/seam"
)

// Reattach is an entry of TF_REATTACH_PROVIDERS.
type Reattach struct {
	Protocol        string
	ProtocolVersion int
	Pid             int
	Test            bool
	Addr            struct{ Network, String string }
}

// ReattachAt returns the entry of a provider that this process serves.
func ReattachAt(addr net.Addr, protocol int) Reattach {
	entry := Reattach{Protocol: "grpc", ProtocolVersion: protocol, Pid: os.Getpid(), Test: true}
	entry.Addr.Network, entry.Addr.String = addr.Network(), addr.String()
	return entry
}

// Serve serves a package's provider by its stock server, for Terraform to attach to, until stop is called.
func Serve(ctx context.Context, pkg *bridge.Package) (_ Reattach, stop func(), _ error) {
	server, err := stock.Start(ctx, seam.Unseal(pkg.Upstream), nil)
	if err != nil {
		return Reattach{}, nil, err
	}
	return ReattachAt(server.Addr, server.Protocol), server.Stop, nil
}

// description is what a provider says of itself. Terraform asks in every command, and the provider once.
type description struct {
	protocol           int
	schema, identities stock.Message
}

func describe(ctx context.Context, server *stock.Server) (*description, error) {
	ask := func(method string) (stock.Message, error) {
		path := fmt.Sprintf("/tfplugin%d.Provider/%s", server.Protocol, method)
		request, response, err := stock.Messages(path)
		if err != nil {
			return response, err
		}
		return response, server.Conn.Invoke(ctx, path, request.Proto(), response.Proto(), grpc.MaxCallRecvMsgSize(math.MaxInt32))
	}
	schema, err := ask(map[int]string{5: "GetSchema", 6: "GetProviderSchema"}[server.Protocol])
	if err != nil {
		return nil, fmt.Errorf("reading the provider's schema: %w", err)
	}
	identities, err := ask("GetResourceIdentitySchemas")
	if err != nil && status.Code(err) != codes.Unimplemented { // by a provider older than resource identity
		return nil, fmt.Errorf("reading the provider's identity schemas: %w", err)
	}
	return &description{server.Protocol, schema, identities}, nil
}

// servers are the providers of one CLI run.
type servers struct {
	described map[*bridge.Package]*description

	lock    sync.Mutex
	entries map[string]Reattach
	stops   []func()
}

// start serves a new provider instance to the actors of one host.
func (s *servers) start(ctx context.Context, step int, actors []*trace.Actor, phases trace.Phases) error {
	first := actors[0]
	pkg := first.Steps[step].Package
	h := &host{description: s.described[pkg], aliases: map[string]target{}, lock: &s.lock}
	for _, a := range actors {
		for _, address := range a.Addresses {
			h.aliases[alias(a, address)] = target{address, phases[a]}
		}
	}
	h.wire = trace.NewWire(first.Schemas[pkg], func(c *trace.Call) {
		s.lock.Lock()
		defer s.lock.Unlock()
		for _, a := range actors {
			phases[a].Configure = c
		}
	})
	known := h.description
	h.connect = sync.OnceValues(func() (*stock.Server, error) {
		provider, err := stock.Start(ctx, seam.Unseal(pkg.Upstream), h.wire.Watch)
		if err != nil {
			return nil, err
		}
		s.atEnd(provider.Stop)
		if known != nil && !known.schema.Part("server_capabilities").Value("get_provider_schema_optional").Bool() {
			_, err = describe(ctx, provider) // it counts on the call
		}
		return provider, err
	})
	if known == nil {
		provider, err := h.connect()
		if err == nil {
			h.description, err = describe(ctx, provider)
		}
		if err != nil {
			return err
		}
		s.described[pkg] = h.description
	}

	server := grpc.NewServer(grpc.UnknownServiceHandler(h.handle), grpc.MaxRecvMsgSize(math.MaxInt32))
	addr, err := stock.Listen(server)
	if err != nil {
		return err
	}
	s.atEnd(server.Stop)
	s.entries[hostName(first)] = ReattachAt(addr, h.protocol)
	return nil
}

func (s *servers) atEnd(stop func()) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.stops = append(s.stops, stop)
}

func (s *servers) variable() string {
	encoded, _ := json.Marshal(s.entries)
	return "TF_REATTACH_PROVIDERS=" + string(encoded)
}

func (s *servers) stop() {
	s.lock.Lock()
	stops := s.stops
	s.lock.Unlock()
	for _, stop := range slices.Backward(stops) {
		stop()
	}
}
