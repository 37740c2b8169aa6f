package binary

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/planbridge/planbridge/internal/tf/seam"
	"github.com/planbridge/planbridge/prc/binary/internal/child"
	"github.com/planbridge/planbridge/prc/binary/internal/wire"
)

// stopInterval is how often a cancelled call repeats its request to stop. One request is not enough:
// it may overtake the call, and it reaches only those that have begun.
const stopInterval = 250 * time.Millisecond

// stopGrace is how long a new call waits for the answer to a stop, which would reach it too.
const stopGrace = 2 * time.Second

// client presents an executable as a seam.Server. The first call starts the process.
type client struct {
	path string
	log  seam.Log
	// wantsSchemaCall is set when the schema came from the cache but the provider counts on the call.
	wantsSchemaCall bool

	life    sync.Mutex // held while the process starts
	process *child.Child
	failure error // why there will be no more calls

	mu      sync.Mutex
	running map[*context.Context]struct{}
	// stopping, unless nil, ends when the latest stop has been answered or is given up on.
	stopping context.Context
}

func (c *client) connect() (*child.Child, error) {
	c.life.Lock()
	defer c.life.Unlock()
	if c.process == nil && c.failure == nil {
		c.process, c.failure = child.Start(c.path, c.log)
		if c.failure == nil && c.wantsSchemaCall {
			_, c.failure = fetchBytes(c.process, "GetProviderSchema")
		}
	}
	return c.process, c.failure
}

func (c *client) close() {
	c.life.Lock()
	defer c.life.Unlock()
	if c.process != nil {
		c.process.Close()
	}
	c.process, c.failure = nil, errors.New("the provider has been closed")
}

// StopProvider cancels the calls that are running. It starts no process.
func (c *client) StopProvider(_ context.Context, r *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	c.life.Lock()
	process := c.process
	c.life.Unlock()
	if process == nil {
		return &tfprotov6.StopProviderResponse{}, nil
	}
	return exchange[tfprotov6.StopProviderResponse](process, "StopProvider", r)
}

// call makes one call, and waits for its answer even if ctx ends: cancelling it in gRPC would lose
// the ID of an object that it created.
func call[Response, Request any](ctx context.Context, c *client, method string, request *Request) (*Response, error) {
	process, err := c.connect()
	if err != nil {
		return nil, err
	}
	defer c.stopWhenCancelled(ctx, process)()
	return exchange[Response](process, method, request)
}

// stopWhenCancelled asks the provider to stop once ctx ends, until the returned function is called.
// A stop reaches every call, so it waits while one that nobody has cancelled is running.
func (c *client) stopWhenCancelled(ctx context.Context, process *child.Child) (answered func()) {
	c.mu.Lock()
	c.running[&ctx] = struct{}{}
	stopping := c.stopping
	c.mu.Unlock()
	if stopping != nil {
		<-stopping.Done()
	}

	done := make(chan struct{})
	detach := context.AfterFunc(ctx, func() {
		for {
			c.stopIfAllCancelled(process)
			select {
			case <-done:
				return
			case <-time.After(stopInterval):
			}
		}
	})
	return func() {
		detach()
		close(done)
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.running, &ctx)
	}
}

// stopIfAllCancelled does not wait for the answer, so that a provider that gives none holds nothing back.
func (c *client) stopIfAllCancelled(process *child.Child) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.running) == 0 || c.stopping != nil && c.stopping.Err() == nil {
		return
	}
	for ctx := range c.running {
		if (*ctx).Err() == nil {
			return
		}
	}
	var answered context.CancelFunc
	c.stopping, answered = context.WithTimeout(context.Background(), stopGrace)
	go func() {
		defer answered()
		// If the process is gone, the cancelled calls say so.
		_, _ = exchange[tfprotov6.StopProviderResponse](process, "StopProvider", &tfprotov6.StopProviderRequest{})
	}()
}

func exchange[Response, Request any](process *child.Child, name string, request *Request) (*Response, error) {
	method, err := wire.Protocol(process.Protocol).Method(name)
	if err != nil {
		return nil, err
	}
	sent, err := wire.Encode(method.Request, request)
	if err != nil {
		return nil, err
	}
	received, err := wire.New(method.Response)
	if err != nil {
		return nil, err
	}
	if err := process.Call(method.Path, sent, received); err != nil {
		return nil, err
	}
	return wire.Decode[Response](received)
}

// fetchBytes makes a call that takes no arguments and returns its answer undecoded.
func fetchBytes(process *child.Child, name string) ([]byte, error) {
	method, err := wire.Protocol(process.Protocol).Method(name)
	if err != nil {
		return nil, err
	}
	var answer emptypb.Empty // to which every field is unknown
	err = process.Call(method.Path, &emptypb.Empty{}, &answer)
	return answer.ProtoReflect().GetUnknown(), err
}
