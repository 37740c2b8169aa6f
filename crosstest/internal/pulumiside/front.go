package pulumiside

import (
	"context"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/seam"
)

// front is one provider instance as the engine sees it. It passes each request on to a bridge, and
// labels the provider calls that follow. An error in a check, a diff or a preview would end the run for
// every case, so it notes the error and gives the engine a harmless answer.
type front struct {
	pulumirpc.UnimplementedResourceProviderServer
	*command
	// some is a package of the right name. Which one it is to be shows only when a URN arrives.
	some      *bridge.Package
	handshake *pulumirpc.ProviderHandshakeRequest
	bind      sync.Once
	server    bridge.Server
	actors    []*trace.Actor
}

func (f *front) Handshake(ctx context.Context, req *pulumirpc.ProviderHandshakeRequest) (*pulumirpc.ProviderHandshakeResponse, error) {
	f.handshake = req
	server := f.side.newServer(*f.some)
	defer server.Close()
	return server.Handshake(ctx, req)
}

func (f *front) Attach(context.Context, *pulumirpc.PluginAttach) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

func (f *front) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{Version: f.some.Version}, nil
}

func (f *front) Cancel(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

// Close ends the bridge.
func (f *front) Close() {
	if f.server != nil {
		f.server.Close()
	}
}

// bridgeFor starts the bridge of the provider that a URN names.
func (f *front) bridgeFor(ctx context.Context, urn string) bridge.Server {
	f.bind.Do(func() {
		_, host := ownerOf(urn)
		f.actors = f.hosts[host]
		own := f.actors[0].Steps[f.run.Step].Package
		pkg := *own
		pkg.Upstream = seam.Seal(trace.Recording{Source: seam.Unseal(own.Upstream), Schemas: f.actors[0].Schemas[own], Configured: func(c *trace.Call) {
			f.lock.Lock()
			defer f.lock.Unlock()
			for _, a := range f.actors {
				f.phases[a].Configure = c
			}
		}})
		f.server = f.side.newServer(pkg)
		if f.handshake != nil {
			_, _ = f.server.Handshake(ctx, f.handshake) // it has succeeded once already
		}
	})
	return f.server
}

// stopped ends the cases for this run if there is an error, and reports whether there was.
func (f *front) stopped(err error, actors ...*trace.Actor) bool {
	for _, a := range actors {
		if err != nil {
			f.stop(a, status.Convert(err).Message())
		}
	}
	return err != nil
}

func (f *front) CheckConfig(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	resp, err := f.bridgeFor(ctx, req.GetUrn()).CheckConfig(ctx, req)
	if f.stopped(Refusal(resp, err), f.actors...) {
		return HarmlessCheck(req), nil
	}
	return resp, nil
}

func (f *front) DiffConfig(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	resp, err := f.bridgeFor(ctx, req.GetUrn()).DiffConfig(ctx, req)
	if f.stopped(err, f.actors...) {
		return HarmlessDiff(), nil
	}
	return resp, nil
}

func (f *front) Configure(ctx context.Context, req *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	resp, err := f.bridgeFor(ctx, req.GetUrn()).Configure(ctx, req)
	if f.stopped(err, f.actors...) {
		return HarmlessConfigure(), nil
	}
	return resp, nil
}

// forward sends a resource's request to the bridge, unless its case has been stopped.
func forward[Request interface{ GetUrn() string }, Response any](
	ctx context.Context, f *front, name string, req Request, handle func(context.Context, Request) (*Response, error),
) (a *trace.Actor, resp *Response, err error) {
	a, address := f.resolve(req.GetUrn())
	if err := f.reasonStopped(a); err != nil {
		return a, nil, err
	}
	rpc := &trace.RPC{Name: name}
	resp, err = handle(trace.WithSink(ctx, func(call *trace.Call) {
		call.RPC = rpc
		f.note(a, address, func(r *trace.Resource) { r.Calls = append(r.Calls, call) })
	}), req)
	return a, resp, err
}

func (f *front) Check(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	a, resp, err := forward(ctx, f, "Check", req, f.server.Check)
	if f.stopped(Refusal(resp, err), a) {
		return HarmlessCheck(req), nil
	}
	return resp, nil
}

func (f *front) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	a, resp, err := forward(ctx, f, "Diff", req, f.server.Diff)
	if f.stopped(err, a) {
		return HarmlessDiff(), nil
	}
	_, address := f.resolve(req.GetUrn())
	of, unknownType := f.shapeAt(a, address)
	f.note(a, address, func(r *trace.Resource) {
		r.DiffRequest, r.DiffResponse = req, resp
		if unknownType == nil {
			r.Shape, r.Forcing = of.Root, Forcing(of.Root, resp)
		}
	})
	return resp, nil
}

func (f *front) Read(ctx context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	a, resp, err := forward(ctx, f, "Read", req, f.server.Read)
	if err == nil && resp.GetId() == "" && f.mode != refreshing {
		err = NotFound(req)
	}
	if f.stopped(err, a) {
		return HarmlessRead(req), nil
	}
	resp.RefreshBeforeUpdate = false // Terraform runs with -refresh=false
	_, address := f.resolve(req.GetUrn())
	if of, err := f.shapeAt(a, address); err == nil && f.mode == refreshing && resp.GetId() != "" {
		f.note(a, address, func(r *trace.Resource) {
			NoteOutputs(r, of.Root, resp.GetProperties())
			NoteExposed(r, of.Root, req.GetProperties(), nil)
		})
	}
	return resp, nil
}

func (f *front) Create(ctx context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	a, resp, err := forward(ctx, f, "Create", req, f.server.Create)
	if req.GetPreview() && f.stopped(err, a) {
		return &pulumirpc.CreateResponse{}, nil
	}
	if err == nil {
		resp.RefreshBeforeUpdate = false
	}
	return resp, f.failed(a, err)
}

func (f *front) Update(ctx context.Context, req *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	a, resp, err := forward(ctx, f, "Update", req, f.server.Update)
	if req.GetPreview() && f.stopped(err, a) {
		return &pulumirpc.UpdateResponse{}, nil
	}
	if err == nil {
		resp.RefreshBeforeUpdate = false
	}
	return resp, f.failed(a, err)
}

func (f *front) Delete(ctx context.Context, req *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	a, resp, err := forward(ctx, f, "Delete", req, f.server.Delete)
	return resp, f.failed(a, err)
}
