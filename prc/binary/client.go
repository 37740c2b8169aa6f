package binary

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/prc/binary/internal/wire"
)

// stopInterval is how often a cancelled call repeats its request to stop. One request is not enough:
// it may overtake the call, and it reaches only those that have begun.
const stopInterval = 250 * time.Millisecond

// stopGrace is how long a new call waits for the answer to a stop, which would reach it too.
const stopGrace = 2 * time.Second

// peer is a provider that answers calls.
type peer struct {
	protocol wire.Protocol
	// call ends with the provider's answer, even if ctx ends first.
	call func(ctx context.Context, path string, request, response proto.Message) error
	// conn is for the calls that answer with a stream, and explain words their errors.
	conn    grpc.ClientConnInterface
	explain func(error) error
	close   func()
}

// client presents a peer as a seam.Server. The first call opens it, which for an executable starts the process.
type client struct {
	open func() (*peer, error)
	// wantsSchemaCall is set when the schema came from the cache but the provider counts on the call.
	wantsSchemaCall bool

	life    sync.Mutex // held while the process starts
	process *peer
	failure error // why there will be no more calls

	mu      sync.Mutex
	running map[*context.Context]struct{}
	// stopping, unless nil, ends when the latest stop has been answered or is given up on.
	stopping context.Context
}

func newClient(open func() (*peer, error)) *client {
	return &client{open: open, running: map[*context.Context]struct{}{}}
}

func (c *client) connect() (*peer, error) {
	c.life.Lock()
	defer c.life.Unlock()
	if c.process == nil && c.failure == nil {
		c.process, c.failure = c.open()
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
		c.process.close()
	}
	c.process, c.failure = nil, errors.New("the provider has been closed")
}

// StopProvider cancels the calls that are running. It starts no process.
func (c *client) StopProvider(ctx context.Context, r *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	c.life.Lock()
	process := c.process
	c.life.Unlock()
	if process == nil {
		return &tfprotov6.StopProviderResponse{}, nil
	}
	return exchange[tfprotov6.StopProviderResponse](ctx, process, "StopProvider", r)
}

// call makes one call, and waits for its answer even if ctx ends: cancelling it in gRPC would lose
// the ID of an object that it created.
func call[Response, Request any](ctx context.Context, c *client, method string, request *Request) (*Response, error) {
	process, err := c.connect()
	if err != nil {
		return nil, diag.Foreign(err) // with the last words of the process
	}
	defer c.stopWhenCancelled(ctx, process)()
	response, err := exchange[Response](ctx, process, method, request)
	return response, diag.Foreign(err)
}

// stopWhenCancelled asks the provider to stop once ctx ends, until the returned function is called.
// A stop reaches every call, so it waits while one that nobody has cancelled is running.
func (c *client) stopWhenCancelled(ctx context.Context, process *peer) (answered func()) {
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
func (c *client) stopIfAllCancelled(process *peer) {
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
		_, _ = exchange[tfprotov6.StopProviderResponse](context.Background(), process, "StopProvider", &tfprotov6.StopProviderRequest{})
	}()
}

func exchange[Response, Request any](ctx context.Context, process *peer, name string, request *Request) (*Response, error) {
	method, err := process.protocol.Method(name)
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
	if err := process.call(ctx, method.Path, sent, received); err != nil {
		return nil, err
	}
	return wire.Decode[Response](received)
}

// fetchBytes makes a call that takes no arguments and returns its answer undecoded.
func fetchBytes(process *peer, name string) ([]byte, error) {
	method, err := process.protocol.Method(name)
	if err != nil {
		return nil, err
	}
	var answer emptypb.Empty // to which every field is unknown
	err = process.call(context.Background(), method.Path, &emptypb.Empty{}, &answer)
	return answer.ProtoReflect().GetUnknown(), err
}
