package inprocess

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
)

// Upgrade presents a protocol 5 server as a protocol 6 one.
func Upgrade(ctx context.Context, old tfprotov5.ProviderServer) (tfprotov6.ProviderServer, error) {
	server, err := tf5to6server.UpgradeServer(ctx, func() tfprotov5.ProviderServer { return old })
	whole, isWhole := server.(wholeServer)
	if lister, lists := old.(oldLister); lists && isWhole {
		return upgraded{whole, lister}, err
	}
	return server, err
}

type (
	wholeServer interface {
		tfprotov6.ProviderServer
		tfprotov6.ListResourceServer
		tfprotov6.ActionServer
	}
	oldLister interface {
		tfprotov5.ProviderServer
		tfprotov5.ListResourceServer
	}
)

// upgraded mends tf5to6server, which drops a list's options. A provider that heeds a limit of zero finds nothing.
type upgraded struct {
	wholeServer
	old oldLister
}

func (u upgraded) ListResource(ctx context.Context, r *tfprotov6.ListResourceRequest) (*tfprotov6.ListResourceServerStream, error) {
	server, err := tf5to6server.UpgradeServer(ctx, func() tfprotov5.ProviderServer { return withOptions{u.old, r} })
	if err != nil {
		return nil, err
	}
	return server.(wholeServer).ListResource(ctx, r) // as Upgrade has found
}

type withOptions struct {
	oldLister
	of *tfprotov6.ListResourceRequest
}

func (w withOptions) ListResource(ctx context.Context, r *tfprotov5.ListResourceRequest) (*tfprotov5.ListResourceServerStream, error) {
	r.Limit, r.IncludeResource = w.of.Limit, w.of.IncludeResource
	return w.oldLister.ListResource(ctx, r)
}
