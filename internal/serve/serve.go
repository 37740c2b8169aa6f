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

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/planbridge/planbridge/internal/pending"
)

// Provider is a server that has something to clean up.
type Provider interface {
	pulumirpc.ResourceProviderServer
	Close()
}

// Plugin serves a provider on loopback and prints the port, which is how the engine finds it. It
// returns when the engine says so or is gone, once the running calls have ended.
func Plugin(provider Provider) error {
	defer provider.Close()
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
	go func() {
		if awaitEngineExit() {
			journal.Abandon()
			server.GracefulStop()
		}
	}()

	_, port, _ := net.SplitHostPort(listener.Addr().String())
	fmt.Println(port)
	return server.Serve(listener)
}

// awaitEngineExit waits for the end of standard input, a pipe that the engine holds and never writes
// to. It returns false at once if the plugin was started some other way.
func awaitEngineExit() bool {
	if info, err := os.Stdin.Stat(); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
		return false
	}
	_, _ = io.Copy(io.Discard, os.Stdin) // an error is an end too
	return true
}
