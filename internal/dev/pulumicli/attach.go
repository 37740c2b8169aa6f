package pulumicli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"slices"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/peer"
)

// A Factory makes a provider's server. A server with a Close method is closed
// when the command ends.
type Factory func() (pulumirpc.ResourceProviderServer, error)

// Attach serves the named package from this process, in place of a plugin.
// Each provider instance of each command gets a server of its own, as it would
// get a process of its own.
func (s *Stack) Attach(name string, factory Factory) { s.attached[name] = factory }

// An attachment tells provider instances apart by their connections.
type attachment struct {
	factory  Factory
	listener net.Listener
	grpc     *grpc.Server

	mu      sync.Mutex
	servers map[string]pulumirpc.ResourceProviderServer // by the engine's address
}

func attach(factory Factory) (*attachment, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	a := &attachment{
		factory:  factory,
		listener: listener,
		grpc:     grpc.NewServer(grpc.MaxRecvMsgSize(math.MaxInt32), grpc.WaitForHandlers(true)),
		servers:  map[string]pulumirpc.ResourceProviderServer{},
	}
	service := pulumirpc.ResourceProvider_ServiceDesc
	service.Streams = nil
	service.Methods = slices.Clone(service.Methods)
	for i, method := range service.Methods {
		service.Methods[i].Handler = a.dispatch(method.Handler)
	}
	a.grpc.RegisterService(&service, nil)
	go func() { _ = a.grpc.Serve(listener) }() // a failure shows as the CLI's error
	return a, nil
}

func (a *attachment) port() int { return int(a.listener.Addr().(*net.TCPAddr).AddrPort().Port()) }

func (a *attachment) dispatch(handle grpc.MethodHandler) grpc.MethodHandler {
	return func(_ any, ctx context.Context, decode func(any) error, interceptor grpc.UnaryServerInterceptor) (_ any, err error) {
		defer AsError(&err)
		engine, _ := peer.FromContext(ctx)
		server, err := a.serverFor(engine.Addr.String())
		if err != nil {
			return nil, err
		}
		return handle(server, ctx, decode, interceptor)
	}
}

// AsError turns a panic into an error for the engine, so that this process goes on. It must be deferred.
func AsError(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic in the process that the engine is attached to: %v", cause)
	}
}

func (a *attachment) serverFor(address string) (pulumirpc.ResourceProviderServer, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if server, ok := a.servers[address]; ok {
		return server, nil
	}
	server, err := a.factory()
	if err == nil {
		a.servers[address] = server
	}
	return server, err
}

func (a *attachment) stop() error {
	a.grpc.Stop()
	var err error
	for _, server := range a.servers {
		switch server := server.(type) {
		case io.Closer:
			err = errors.Join(err, server.Close())
		case interface{ Close() }:
			server.Close()
		}
	}
	return err
}
