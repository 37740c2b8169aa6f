// Package inprocess gives a provider that is linked into the bridge what a process of its own would:
// loggers, a way to stop its calls, and a boundary that its panics do not cross.
package inprocess

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/prc/internal/providerlog"
)

// stopGrace is how long Close waits for a provider to stop.
const stopGrace = 2 * time.Second

// Start returns an instance of the server that build makes, behind Guard. The guarded server is also
// the one that catalog receives.
func Start(
	options seam.Options,
	build func() (tfprotov6.ProviderServer, error),
	catalog func(seam.Server) (seam.Catalog, error),
) (instance *seam.Instance, err error) {
	release := providerlog.FromEnv().CaptureStandard(options.Log)
	defer func() {
		if err != nil {
			release()
		}
	}()
	defer Recover(options.Log, &err)

	inner, err := build()
	if err != nil {
		return nil, err
	}
	guarded := guard(inner, options.Log)
	instance = &seam.Instance{Server: guarded, Streams: guarded}
	if instance.Catalog, err = catalog(guarded); err != nil {
		return nil, err
	}
	instance.Close = sync.OnceFunc(func() {
		ctx, answered := context.WithTimeout(context.Background(), stopGrace)
		go func() {
			defer answered()
			_, _ = guarded.StopProvider(ctx, &tfprotov6.StopProviderRequest{}) // nobody is left to tell
		}()
		<-ctx.Done()
		release()
	})
	return instance, nil
}

// Guard returns a server whose calls have loggers, end at StopProvider and never panic.
func Guard(inner seam.Server, log seam.Log) seam.Server { return guard(inner, log) }

func guard(inner seam.Server, log seam.Log) *server {
	guarded := &server{inner: inner, log: log, filter: providerlog.FromEnv()}
	guarded.running, guarded.stop = context.WithCancel(context.Background())
	return guarded
}

// Recover turns a panic into a short error, and sends the trace to the debug log. Defer it.
func Recover(log seam.Log, err *error) {
	if cause := recover(); cause != nil {
		*err = Panicked(log, cause)
	}
}

// Panicked returns the error for a recovered panic. Call it from the deferred function, while the
// stack still shows where the panic began.
func Panicked(log seam.Log, cause any) error {
	log(seam.Debug, fmt.Sprintf("panic: %v\n%s", cause, debug.Stack()))
	return diag.Foreign(fmt.Errorf("the provider panicked: %v (this is a bug in the provider; the debug log has the trace)", cause))
}

type server struct {
	inner  seam.Server
	log    seam.Log
	filter providerlog.Filter

	mu      sync.Mutex
	running context.Context // ends at the next StopProvider
	stop    context.CancelFunc
}

// call runs one method. Its context ends when it returns, as a gRPC request's does.
func call[Request, Response any](
	ctx context.Context, s *server, method func(context.Context, *Request) (*Response, error), request *Request,
) (_ *Response, err error) {
	log := seam.LogTo(ctx, s.log)
	defer Recover(log, &err)

	ctx, cancel := context.WithCancel(s.filter.Install(ctx, log))
	defer cancel()
	s.mu.Lock()
	detach := context.AfterFunc(s.running, cancel)
	s.mu.Unlock()
	defer detach()

	response, err := method(ctx, request)
	if response == nil && err == nil {
		return nil, fmt.Errorf("the provider gave no answer to a %T", request)
	}
	return response, diag.Foreign(err)
}

// StopProvider cancels the calls that are running. Later ones run as usual.
func (s *server) StopProvider(ctx context.Context, r *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	s.mu.Lock()
	s.stop()
	s.running, s.stop = context.WithCancel(context.Background())
	s.mu.Unlock()
	return call(ctx, s, s.inner.StopProvider, r)
}
