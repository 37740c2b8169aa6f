package sdk

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// Server is the SDK's own server, without its passes over the whole provider.
type Server struct {
	*schema.GRPCProviderServer
	Catalog  *Catalog
	Provider *schema.Provider

	classic func(typeName string) bool
}

// PrepareProviderConfig validates the configuration on a provider with no resources, since the SDK
// would first run InternalValidate on every one.
func (s *Server) PrepareProviderConfig(ctx context.Context, r *tfprotov5.PrepareProviderConfigRequest) (*tfprotov5.PrepareProviderConfigResponse, error) {
	return schema.NewGRPCProviderServer(&schema.Provider{
		Schema:               s.Provider.Schema,
		ProviderMetaSchema:   s.Provider.ProviderMetaSchema,
		ConfigureFunc:        s.Provider.ConfigureFunc,
		ConfigureContextFunc: s.Provider.ConfigureContextFunc,
	}).PrepareProviderConfig(ctx, r)
}
