package pulumiside

import (
	"context"
	"math"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/planbridge/planbridge/crosstest/internal/stock"
	"github.com/planbridge/planbridge/internal/dev/pulumicli"
)

// ServeProgram serves a function as a Pulumi program, at an address for the CLI's --client. Such a program
// registers values exactly as they are, which no language host does.
func ServeProgram(program func(context.Context, pulumirpc.ResourceMonitorClient)) (address string, stop func(), err error) {
	server := grpc.NewServer(grpc.WaitForHandlers(true))
	pulumirpc.RegisterLanguageRuntimeServer(server, host{program: program})
	addr, err := stock.Listen(server)
	if err != nil {
		return "", nil, err
	}
	return addr.String(), server.Stop, nil
}

type host struct {
	pulumirpc.UnimplementedLanguageRuntimeServer
	program func(context.Context, pulumirpc.ResourceMonitorClient)
}

func (host) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{Version: "1.0.0"}, nil
}

func (host) GetRequiredPackages(context.Context, *pulumirpc.GetRequiredPackagesRequest) (*pulumirpc.GetRequiredPackagesResponse, error) {
	return &pulumirpc.GetRequiredPackagesResponse{}, nil
}

func (h host) Run(ctx context.Context, req *pulumirpc.RunRequest) (_ *pulumirpc.RunResponse, err error) {
	defer pulumicli.AsError(&err)
	conn, err := grpc.NewClient(req.GetMonitorAddress(), grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	h.program(ctx, pulumirpc.NewResourceMonitorClient(conn))
	return &pulumirpc.RunResponse{}, nil
}
