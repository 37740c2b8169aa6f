package takeover_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os/exec"
	"strings"
	"sync"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/takeover"
)

const (
	peerExecutable = "../../../../tools/upstreambridge/takeover"
	peerVersion    = "1.0.0"
	ourVersion     = "2.0.0"
	deltaKey       = "__pulumi_raw_state_delta"
)

// peerProcess makes instances of pulumi-terraform-bridge, all in one process.
type peerProcess struct {
	mutex     sync.Mutex
	requests  io.Writer
	addresses *bufio.Reader
}

func startPeer(t *testing.T) *peerProcess {
	t.Helper()
	cmd := exec.Command(clitest.Build(t, peerExecutable), "cases")
	requests, inErr := cmd.StdinPipe()
	addresses, outErr := cmd.StdoutPipe()
	var stderr strings.Builder
	cmd.Stderr, cmd.Env = &stderr, append(cmd.Environ(), "GOGC=400")
	clitest.Check(t, errors.Join(inErr, outErr, cmd.Start()))
	t.Cleanup(func() {
		if err := errors.Join(requests.Close(), cmd.Wait()); err != nil {
			t.Errorf("pulumi-terraform-bridge's process: %v\n%s", err, &stderr)
		}
	})
	return &peerProcess{requests: requests, addresses: bufio.NewReader(addresses)}
}

func (p *peerProcess) connect(upstream takeover.Upstream) (*grpc.ClientConn, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if err := json.NewEncoder(p.requests).Encode(upstream); err != nil {
		return nil, err
	}
	address, err := p.addresses.ReadString('\n')
	if err != nil {
		return nil, err
	}
	return grpc.NewClient(strings.TrimSpace(address), grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
}

// peer stands in a cross-test where a planbridge server would, and passes each request on.
type peer struct {
	pulumirpc.UnimplementedResourceProviderServer
	connect func() (*grpc.ClientConn, error)
	// dropDelta makes it write state as older releases did.
	dropDelta bool
	conn      *grpc.ClientConn
}

func (p *peer) Close() {
	if p.conn != nil {
		p.conn.Close()
	}
}

func forward[Response any](ctx context.Context, p *peer, method string, req any) (*Response, error) {
	conn, err := p.connect()
	if err != nil {
		return nil, err
	}
	resp := new(Response)
	if err := conn.Invoke(ctx, "/pulumirpc.ResourceProvider/"+method, req, resp); err != nil {
		return nil, err
	}
	if written, ok := any(resp).(interface{ GetProperties() *structpb.Struct }); ok && p.dropDelta {
		delete(written.GetProperties().GetFields(), deltaKey)
	}
	return resp, nil
}

func (p *peer) CheckConfig(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	return forward[pulumirpc.CheckResponse](ctx, p, "CheckConfig", req)
}

func (p *peer) DiffConfig(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	return forward[pulumirpc.DiffResponse](ctx, p, "DiffConfig", req)
}

func (p *peer) Configure(ctx context.Context, req *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	return forward[pulumirpc.ConfigureResponse](ctx, p, "Configure", req)
}

func (p *peer) Check(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	return forward[pulumirpc.CheckResponse](ctx, p, "Check", req)
}

func (p *peer) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	return forward[pulumirpc.DiffResponse](ctx, p, "Diff", req)
}

func (p *peer) Create(ctx context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	return forward[pulumirpc.CreateResponse](ctx, p, "Create", req)
}

func (p *peer) Read(ctx context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	return forward[pulumirpc.ReadResponse](ctx, p, "Read", req)
}

func (p *peer) Update(ctx context.Context, req *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	return forward[pulumirpc.UpdateResponse](ctx, p, "Update", req)
}
