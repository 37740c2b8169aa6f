// Serve is the sample provider as an executable: all of it on protocol 6 if SAMPLE_PROTOCOL is 6, and
// otherwise its SDKv2 part on protocol 5.
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"sync/atomic"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
	"github.com/hashicorp/terraform-plugin-mux/tf6muxserver"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/planbridge/planbridge/prc/internal/seamtest/sample"
)

func main() {
	log.Print("sample started")
	primary := sample.SDK()
	options := &plugin.ServeOpts{}
	switch os.Getenv("SAMPLE_PROTOCOL") {
	case "6":
		upgraded, upgradeErr := tf5to6server.UpgradeServer(context.Background(), primary.GRPCProvider)
		mux, muxErr := tf6muxserver.NewMuxServer(context.Background(),
			func() tfprotov6.ProviderServer { return upgraded },
			func() tfprotov6.ProviderServer { return sample.Framework(primary) })
		if err := errors.Join(upgradeErr, muxErr); err != nil {
			log.Fatal(err)
		}
		options.GRPCProviderV6Func = mux.ProviderServer
	case "old":
		options.GRPCProviderFunc = func() tfprotov5.ProviderServer { return &old{ProviderServer: primary.GRPCProvider()} }
	case "stuck":
		options.GRPCProviderFunc = func() tfprotov5.ProviderServer { return &stuck{ProviderServer: primary.GRPCProvider()} }
	default:
		options.GRPCProviderFunc = primary.GRPCProvider
	}
	plugin.Serve(options)
}

// stuck stops its running apply, and never says so.
type stuck struct {
	tfprotov5.ProviderServer
	stopApply atomic.Pointer[context.CancelFunc]
}

func (s *stuck) ApplyResourceChange(ctx context.Context, r *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.stopApply.Store(&cancel)
	return s.ProviderServer.ApplyResourceChange(ctx, r)
}

func (s *stuck) StopProvider(ctx context.Context, _ *tfprotov5.StopProviderRequest) (*tfprotov5.StopProviderResponse, error) {
	if cancel := s.stopApply.Load(); cancel != nil {
		(*cancel)()
	}
	<-ctx.Done()
	return nil, ctx.Err()
}

// old is a provider from before capabilities and identities, which sets itself up in the schema call.
type old struct {
	tfprotov5.ProviderServer
	asked bool
}

func (o *old) GetProviderSchema(ctx context.Context, r *tfprotov5.GetProviderSchemaRequest) (*tfprotov5.GetProviderSchemaResponse, error) {
	response, err := o.ProviderServer.GetProviderSchema(ctx, r)
	response.ServerCapabilities, o.asked = nil, true
	return response, err
}

func (o *old) GetResourceIdentitySchemas(context.Context, *tfprotov5.GetResourceIdentitySchemasRequest) (*tfprotov5.GetResourceIdentitySchemasResponse, error) {
	return nil, status.Error(codes.Unimplemented, "unknown method")
}

func (o *old) ConfigureProvider(ctx context.Context, r *tfprotov5.ConfigureProviderRequest) (*tfprotov5.ConfigureProviderResponse, error) {
	if !o.asked {
		return nil, errors.New("nobody asked for the schema")
	}
	return o.ProviderServer.ConfigureProvider(ctx, r)
}
