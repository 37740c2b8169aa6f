// Package protocol embeds a provider by its protocol server: one written with
// terraform-plugin-framework or terraform-plugin-go, or a mux of several.
package protocol

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/internal/inprocess"
)

// New5 returns the provider whose protocol 5 server newServer makes. The function is called once for
// each instance.
func New5(newServer func() tfprotov5.ProviderServer) prc.Provider {
	return seam.Seal(source5(newServer))
}

// New6 returns the provider whose protocol 6 server newServer makes. The function is called once for
// each instance.
func New6(newServer func() tfprotov6.ProviderServer) prc.Provider {
	return seam.Seal(source6(newServer))
}

type (
	source5 func() tfprotov5.ProviderServer
	source6 func() tfprotov6.ProviderServer
)

// NewServer5 and NewServer6 return the server as its author made it, for cross-tests.
func (s source5) NewServer5() tfprotov5.ProviderServer { return s() }
func (s source6) NewServer6() tfprotov6.ProviderServer { return s() }

func (s source5) Start(ctx context.Context, options seam.Options) (*seam.Instance, error) {
	return start(ctx, options, func() (tfprotov6.ProviderServer, error) { return inprocess.Upgrade(ctx, s()) })
}

func (s source6) Start(ctx context.Context, options seam.Options) (*seam.Instance, error) {
	return start(ctx, options, func() (tfprotov6.ProviderServer, error) { return s(), nil })
}

func start(ctx context.Context, options seam.Options, build func() (tfprotov6.ProviderServer, error)) (*seam.Instance, error) {
	return inprocess.Start(options, build, func(server seam.Server) (seam.Catalog, error) { return newCatalog(ctx, server) })
}
