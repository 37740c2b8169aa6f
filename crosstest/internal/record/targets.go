package record

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os/exec"
	"slices"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/planbridge/planbridge/crosstest/internal/stock"
	"github.com/planbridge/planbridge/crosstest/internal/tfside"
)

// ReattachVariable tells Terraform of providers that run already.
const ReattachVariable = "TF_REATTACH_PROVIDERS"

// target is a provider that Terraform may call.
type target struct {
	address  string
	protocol int
	// connect returns the connection for one more instance.
	connect func() (grpc.ClientConnInterface, error)
	close   func()
}

// runningTargets returns the providers that a test library serves from its own process.
func runningTargets(variable string) (targets []*target, err error) {
	var entries map[string]tfside.Reattach
	if variable != "" {
		if err := json.Unmarshal([]byte(variable), &entries); err != nil {
			return nil, fmt.Errorf("%s: %w", ReattachVariable, err)
		}
	}
	for address, entry := range entries {
		conn, err := grpc.NewClient("passthrough:///provider", grpc.WithTransportCredentials(insecure.NewCredentials()),
			grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
				return (&net.Dialer{}).DialContext(ctx, entry.Addr.Network, entry.Addr.String)
			}))
		if err != nil {
			return targets, err
		}
		targets = append(targets, &target{
			address: address, protocol: max(entry.ProtocolVersion, 5), // the oldest libraries name none
			connect: func() (grpc.ClientConnInterface, error) { return conn, nil },
			close:   func() { conn.Close() },
		})
	}
	return targets, nil
}

// executable runs a process for each instance of a provider, as Terraform would.
type executable struct {
	path string
	in   Invocation

	lock    sync.Mutex
	running []*stock.Server
	// spare is the connection to the process that told the protocol, until an instance takes it.
	spare grpc.ClientConnInterface
}

func executableTarget(address, path string, in Invocation) (_ *target, err error) {
	e := &executable{path: path, in: in}
	if e.spare, err = e.connect(); err != nil {
		return nil, err
	}
	return &target{address: address, protocol: e.running[0].Protocol, connect: e.connect, close: e.close}, nil
}

func (e *executable) connect() (conn grpc.ClientConnInterface, err error) {
	e.lock.Lock()
	defer e.lock.Unlock()
	if conn, e.spare = e.spare, nil; conn != nil {
		return conn, nil
	}
	cmd := exec.Command(e.path)
	cmd.Dir, cmd.Env = e.in.Dir, slices.Clone(e.in.Env)
	server, err := stock.Run(cmd, true)
	if err != nil {
		return nil, err
	}
	e.running = append(e.running, server)
	return server.Conn, nil
}

func (e *executable) close() {
	e.lock.Lock()
	defer e.lock.Unlock()
	var ending sync.WaitGroup
	for _, server := range e.running {
		ending.Go(server.Stop)
	}
	ending.Wait()
}
