// Package attach finds a provider that runs already, such as under a debugger, in the way that Terraform does.
package attach

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net"
	"os"
	"slices"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/binary"
)

// Variable holds what a provider prints when it is started with -debug.
const Variable = "TF_REATTACH_PROVIDERS"

// Running is an entry of Variable.
type Running struct {
	Protocol        string
	ProtocolVersion int
	Pid             int
	Addr            struct{ Network, String string }
}

// Find returns the entry for a source address, or nil.
func Find(address string) (*Running, error) {
	text := os.Getenv(Variable)
	wanted, err := parse(address)
	if text == "" || err != nil {
		return nil, nil //nolint:nilerr // whoever uses the address reports it
	}
	var entries map[string]Running
	if err := json.Unmarshal([]byte(text), &entries); err != nil {
		return nil, fmt.Errorf("%s is not the JSON that a provider prints for it: %w", Variable, err)
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if given, err := parse(key); err != nil {
			return nil, fmt.Errorf("%s: %q is no provider address: %w", Variable, key, err)
		} else if given == wanted {
			entry := entries[key]
			return &entry, entry.check(key)
		}
	}
	return nil, nil
}

// parse takes the two public registries for one. A provider prints the first, also where OpenTofu fetched it.
func parse(address string) (tfaddr.Provider, error) {
	if !strings.Contains(address, "/") {
		address = "hashicorp/" + address
	}
	return tfaddr.ParseProviderSource(strings.TrimPrefix(address, "registry.opentofu.org/"))
}

func (r *Running) check(key string) error {
	if r.ProtocolVersion == 0 {
		r.ProtocolVersion = 5 // the oldest libraries name none
	}
	switch {
	case r.Protocol != "grpc" || r.ProtocolVersion != 5 && r.ProtocolVersion != 6:
		return fmt.Errorf("%s: %s must have the Protocol grpc and the ProtocolVersion 5 or 6", Variable, key)
	case r.Addr.Network != "unix" && r.Addr.Network != "tcp":
		return fmt.Errorf("%s: %s must have an Addr whose Network is unix or tcp", Variable, key)
	}
	return nil
}

// Connect returns the provider. It goes on running after disconnect.
func (r *Running) Connect(ctx context.Context) (_ prc.Provider, disconnect func(), _ error) {
	dial := func(ctx context.Context, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, r.Addr.Network, r.Addr.String)
	}
	probe, err := dial(ctx, "") // gRPC would not say where the address came from
	if err != nil {
		return prc.Provider{}, nil, fmt.Errorf("the provider in %s does not run; start it again and set the variable anew, or unset it: %w", Variable, err)
	}
	_ = probe.Close()
	conn, err := grpc.NewClient("passthrough:///provider", grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(dial), grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	if err != nil {
		return prc.Provider{}, nil, err
	}
	return binary.Connected(conn, r.ProtocolVersion), func() { _ = conn.Close() }, nil
}
