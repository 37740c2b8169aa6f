package record

import (
	"context"
	"errors"
	"io"
	"math"
	"net"
	"strings"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/stats"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/planbridge/planbridge/crosstest/internal/recording"
)

// tape collects the calls of one command, to all of its providers.
type tape struct {
	lock  sync.Mutex
	calls []*recording.Call
	// instances has the way to the provider behind each of Terraform's connections, by its number less one.
	instances []func() (grpc.ClientConnInterface, error)
}

// proxy stands between Terraform and one provider. It passes bytes on and decodes none, so that Terraform and
// the provider get from each other just what they would without it.
type proxy struct {
	*tape
	target *target
	server *grpc.Server
}

func (t *tape) serve(to *target, socket string) (*proxy, error) {
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, err
	}
	p := &proxy{tape: t, target: to}
	p.server = grpc.NewServer(grpc.UnknownServiceHandler(p.forward), grpc.StatsHandler(p),
		grpc.MaxRecvMsgSize(math.MaxInt32), grpc.WaitForHandlers(true))
	go func() { _ = p.server.Serve(listener) }() // Terraform reports a provider that it cannot reach.
	return p, nil
}

type instanceKey struct{}

// TagConn numbers a connection. Terraform makes one for each instance of a provider.
func (p *proxy) TagConn(ctx context.Context, _ *stats.ConnTagInfo) context.Context {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.instances = append(p.instances, sync.OnceValues(p.target.connect))
	return context.WithValue(ctx, instanceKey{}, len(p.instances))
}

func (p *proxy) TagRPC(ctx context.Context, _ *stats.RPCTagInfo) context.Context { return ctx }
func (p *proxy) HandleRPC(context.Context, stats.RPCStats)                       {}
func (p *proxy) HandleConn(context.Context, stats.ConnStats)                     {}

func (p *proxy) forward(_ any, terraform grpc.ServerStream) error {
	path, _ := grpc.MethodFromServerStream(terraform)
	if !strings.HasPrefix(path, "/tfplugin") {
		return status.Error(codes.Unimplemented, "only the provider's own calls are passed on")
	}
	call := &recording.Call{Provider: p.target.address, Instance: terraform.Context().Value(instanceKey{}).(int), Path: path}
	p.lock.Lock()
	p.calls = append(p.calls, call)
	connect := p.instances[call.Instance-1]
	p.lock.Unlock()

	conn, err := connect()
	if err == nil {
		err = relay(terraform, conn, call)
	}
	if err != nil {
		call.Error = status.Convert(err).Message()
	}
	return err
}

// relay treats every call as a stream each way. Terraform sends all of its messages before it reads one.
func relay(terraform grpc.ServerStream, conn grpc.ClientConnInterface, call *recording.Call) error {
	provider, err := conn.NewStream(terraform.Context(), &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, call.Path,
		grpc.MaxCallRecvMsgSize(math.MaxInt32))
	if err != nil {
		return err
	}
	// A provider that has ended the call refuses further messages with io.EOF, and says why below.
	if err := pump(terraform.RecvMsg, provider.SendMsg, &call.Request); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if err := provider.CloseSend(); err != nil {
		return err
	}
	return pump(provider.RecvMsg, terraform.SendMsg, &call.Response)
}

func pump(receive, send func(any) error, last *[]byte) error {
	for {
		var message emptypb.Empty // to which every field is unknown, and so is kept as it came
		if err := receive(&message); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		*last = message.ProtoReflect().GetUnknown()
		if err := send(&message); err != nil {
			return err
		}
	}
}
