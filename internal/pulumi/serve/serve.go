// Package serve runs a Pulumi provider as the plugin process that the engine starts.
package serve

import (
	"context"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/planbridge/planbridge/internal/pulumi/enginelog"
	"github.com/planbridge/planbridge/internal/pulumi/pending"
)

// Provider is a server that has something to clean up.
type Provider interface {
	pulumirpc.ResourceProviderServer
	Close()
}

// embedding is a Provider whose upstream may run in this process, and print secrets.
type embedding interface {
	Printed(line string)
}

// A provider may ignore that a call is cancelled, or hang as it closes. The plugin ends regardless.
const (
	callGrace  = 2 * time.Second
	closeGrace = 10 * time.Second
)

// Plugin serves a provider on loopback and prints the port, which is how the engine finds it. It
// returns when the engine says so, once the running calls have ended. If the engine is gone, only
// changes that are under way are waited for.
//
// What the process prints after the port goes to the provider's log. After an error, os.Stderr is the real one again.
func Plugin(provider Provider) error {
	err := serve(provider)
	if err != nil {
		enginelog.RestoreStderr()
	}
	return err
}

func serve(provider Provider) error {
	defer within(closeGrace, provider.Close)
	paceCollector()
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	var journal pending.Journal
	server := newServer(grpc.MaxRecvMsgSize(math.MaxInt32), grpc.WaitForHandlers(true), grpc.UnaryInterceptor(
		func(ctx context.Context, req any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
			return handle(journal.With(ctx), req)
		}))
	pulumirpc.RegisterResourceProviderServer(server, provider)

	// A write to the standard error of a dead engine must not end a create that is under way.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(interrupted, func() {
		_, _ = provider.Cancel(context.Background(), &emptypb.Empty{}) // the calls report their own ends
		server.GracefulStop()
	})
	ended := make(chan error, 2)
	if startedByEngine() {
		introduceEngine(provider)
		go func() {
			_, _ = io.Copy(io.Discard, os.Stdin) // an error is an end too
			journal.Abandon()
			within(callGrace, server.GracefulStop)
			ended <- nil
		}()
	}

	_, port, _ := net.SplitHostPort(listener.Addr().String())
	fmt.Println(port)
	if p, ok := provider.(embedding); ok {
		if err := enginelog.CapturePrints(p.Printed); err != nil {
			return err
		}
	}
	go func() { ended <- server.Serve(listener) }()
	return <-ended
}

// startedByEngine reports whether standard input is a pipe. The engine holds one, never writes to it, and
// closes it by dying.
func startedByEngine() bool {
	info, err := os.Stdin.Stat()
	return err == nil && info.Mode()&os.ModeNamedPipe != 0
}

// introduceEngine stands in for the handshake, which an old engine does not send. Its address is the last argument.
func introduceEngine(provider Provider) {
	address := os.Args[len(os.Args)-1]
	if _, _, err := net.SplitHostPort(address); err == nil && len(os.Args) > 1 {
		// Without a connection, messages go to standard error.
		_, _ = provider.Handshake(context.Background(), &pulumirpc.ProviderHandshakeRequest{EngineAddress: address})
	}
}

// within waits for work, but no longer than limit.
func within(limit time.Duration, work func()) {
	done := make(chan struct{})
	go func() {
		work()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(limit):
	}
}
