// Package sdk adapts an embedded terraform-plugin-sdk/v2 provider to the seam.
package sdk

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc/internal/inprocess"
)

// Source is an SDKv2 provider's constructor. It is the dynamic type of what sdkv2.New returns.
type Source func() *schema.Provider

// NewSDK returns the provider as its author made it, for cross-tests.
func (s Source) NewSDK() *schema.Provider { return s() }

// Edited returns a source whose providers pass through edit before they serve. The resources and
// data sources that edit sees are copies, so it may set their fields (but not those of their schemas).
func (s Source) Edited(edit func(*schema.Provider)) seam.Source {
	return Source(func() *schema.Provider {
		provider := s()
		if provider != nil {
			ownResources(provider, func(*schema.Resource) {})
			edit(provider)
		}
		return provider
	})
}

// Start implements seam.Source.
func (s Source) Start(ctx context.Context, options seam.Options) (*seam.Instance, error) {
	var adapted *Server
	return inprocess.Start(options,
		func() (_ tfprotov6.ProviderServer, err error) {
			if adapted, err = s.NewServer(options); err != nil {
				return nil, err
			}
			return inprocess.Upgrade(ctx, adapted)
		},
		func(seam.Server) (seam.Catalog, error) { return adapted.Catalog, nil },
	)
}

// NewServer makes a provider and returns its server, which the caller must guard with inprocess.Start.
func (s Source) NewServer(options seam.Options) (*Server, error) {
	if s == nil {
		return nil, errors.New("the function that makes the SDKv2 provider is nil")
	}
	// The provider itself is not copied: its Configure often reads it through a closure.
	provider := s()
	if provider == nil {
		return nil, errors.New("the function that makes the SDKv2 provider returned nil")
	}
	ownResources(provider, func(r *schema.Resource) {
		memoiseSchema(r)
		recoverCRUD(r, options.Log)
	})
	return &Server{
		GRPCProviderServer: schema.NewGRPCProviderServer(provider),
		Catalog:            &Catalog{provider: provider, log: options.Log},
		Provider:           provider,
		classic:            options.Classic,
	}, nil
}
