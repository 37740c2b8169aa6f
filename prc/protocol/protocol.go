// Package protocol embeds a provider by its protocol server: one written with
// terraform-plugin-framework or terraform-plugin-go, or a mux of several.
package protocol

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/tf/seam"
	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/internal/inprocess"
)

// New5 returns the provider whose protocol 5 server newServer makes. The function is called once for
// each instance.
func New5(newServer func() tfprotov5.ProviderServer) prc.Provider {
	return seam.Seal(source(func(ctx context.Context) (tfprotov6.ProviderServer, error) {
		return inprocess.Upgrade(ctx, newServer())
	}))
}

// New6 returns the provider whose protocol 6 server newServer makes. The function is called once for
// each instance.
func New6(newServer func() tfprotov6.ProviderServer) prc.Provider {
	return seam.Seal(source(func(context.Context) (tfprotov6.ProviderServer, error) { return newServer(), nil }))
}

type source func(context.Context) (tfprotov6.ProviderServer, error)

func (s source) Start(ctx context.Context, options seam.Options) (*seam.Instance, error) {
	return inprocess.Start(options,
		func() (tfprotov6.ProviderServer, error) { return s(ctx) },
		func(server seam.Server) (seam.Catalog, error) { return newCatalog(ctx, server) },
	)
}
