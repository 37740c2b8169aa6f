package inprocess

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
)

// Upgrade presents a protocol 5 server as a protocol 6 one.
func Upgrade(ctx context.Context, old tfprotov5.ProviderServer) (tfprotov6.ProviderServer, error) {
	watched := &capabilityWatch{ProviderServer: old}
	translated, err := tf5to6server.UpgradeServer(ctx, func() tfprotov5.ProviderServer { return watched })
	return upgraded{translated}, err
}

// tf5to6server drops the GenerateResourceConfig capability. So capabilityWatch, below it, notes the
// flag in the call's context, and upgraded, above it, puts the flag back.
type (
	capabilityWatch struct{ tfprotov5.ProviderServer }
	upgraded        struct{ tfprotov6.ProviderServer }
	generatesKey    struct{}
)

func noteCapabilities(ctx context.Context, capabilities *tfprotov5.ServerCapabilities) {
	if generates, ok := ctx.Value(generatesKey{}).(*bool); ok && capabilities != nil {
		*generates = capabilities.GenerateResourceConfig
	}
}

func (w capabilityWatch) GetMetadata(ctx context.Context, r *tfprotov5.GetMetadataRequest) (*tfprotov5.GetMetadataResponse, error) {
	response, err := w.ProviderServer.GetMetadata(ctx, r)
	if response != nil {
		noteCapabilities(ctx, response.ServerCapabilities)
	}
	return response, err
}

func (w capabilityWatch) GetProviderSchema(ctx context.Context, r *tfprotov5.GetProviderSchemaRequest) (*tfprotov5.GetProviderSchemaResponse, error) {
	response, err := w.ProviderServer.GetProviderSchema(ctx, r)
	if response != nil {
		noteCapabilities(ctx, response.ServerCapabilities)
	}
	return response, err
}

func (u upgraded) GetMetadata(ctx context.Context, r *tfprotov6.GetMetadataRequest) (*tfprotov6.GetMetadataResponse, error) {
	var generates bool
	response, err := u.ProviderServer.GetMetadata(context.WithValue(ctx, generatesKey{}, &generates), r)
	if generates && err == nil {
		response.ServerCapabilities.GenerateResourceConfig = true
	}
	return response, err
}

func (u upgraded) GetProviderSchema(ctx context.Context, r *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	var generates bool
	response, err := u.ProviderServer.GetProviderSchema(context.WithValue(ctx, generatesKey{}, &generates), r)
	if generates && err == nil {
		response.ServerCapabilities.GenerateResourceConfig = true
	}
	return response, err
}
