package main

import (
	"context"
	"os"
	"runtime"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// relay is the plugin as a process of its own. Once it is configured, it mostly passes short messages between two
// other processes, and waking a second thread for each would cost a fifth of its CPU.
type relay struct{ *plugin }

// Configure leaves the threads alone if the operator has set them.
func (r relay) Configure(ctx context.Context, req *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(1)
	}
	return r.plugin.Configure(ctx, req)
}
