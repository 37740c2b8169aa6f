package bridge

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge/internal/mapping"
)

// The converter asks by the first key, and older releases of it by the second.
func isTerraformKey(key string) bool { return key == "terraform" || key == "tf" }

// GetMappings names the Terraform provider whose configurations convert to this package.
func (s *server) GetMappings(ctx context.Context, req *pulumirpc.GetMappingsRequest) (*pulumirpc.GetMappingsResponse, error) {
	return handle(ctx, s, "", "package "+s.pkg.Name, func(c *call) (*pulumirpc.GetMappingsResponse, error) {
		if !isTerraformKey(req.GetKey()) {
			return &pulumirpc.GetMappingsResponse{}, nil
		}
		return &pulumirpc.GetMappingsResponse{Providers: []string{mapping.ProviderName(c.shapes)}}, nil
	})
}

// GetMapping tells `pulumi convert --from terraform` how the upstream's names are spelled in Pulumi.
func (s *server) GetMapping(ctx context.Context, req *pulumirpc.GetMappingRequest) (*pulumirpc.GetMappingResponse, error) {
	return handle(ctx, s, "", "package "+s.pkg.Name, func(c *call) (*pulumirpc.GetMappingResponse, error) {
		name := mapping.ProviderName(c.shapes)
		if !isTerraformKey(req.GetKey()) || req.GetProvider() != "" && req.GetProvider() != name {
			return &pulumirpc.GetMappingResponse{}, nil
		}
		shapes, err := s.wholePackage()
		if err != nil {
			return nil, err
		}
		data, err := mapping.Generate(shapes, s.pkg.Version)
		return &pulumirpc.GetMappingResponse{Provider: name, Data: data}, err
	})
}
