package replay

import (
	"context"
	"errors"

	v6 "github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc/binary"
)

// newBridge returns a bridge whose provider is at the other end of a line.
func (s *Session) newBridge(k *kit, to *line) bridge.Server {
	pkg := k.pkg
	pkg.Upstream = seam.Seal(upstream{k, to})
	if s.NewServer != nil {
		return s.NewServer(pkg)
	}
	return bridge.New(pkg)
}

// upstream answers by a line, and describes itself as the author's package does, if there is one.
type upstream struct {
	*kit
	line *line
}

func (u upstream) Start(ctx context.Context, options seam.Options) (*seam.Instance, error) {
	instance, err := seam.Unseal(binary.Connected(u.line, u.line.schema.Protocol)).Start(ctx, options)
	if err != nil {
		return nil, err
	}
	if instance.Catalog = u.catalog; u.own != nil {
		instance.Server = withFallback{instance.Server, u.own.Server}
	}
	return instance, nil
}

// withFallback asks the author's provider what the recording cannot answer, if that needs no service.
type withFallback struct {
	seam.Server
	own seam.Server
}

func orElse[Request, Response any](ctx context.Context, request Request, recorded, own func(context.Context, Request) (Response, error)) (Response, error) {
	response, err := recorded(ctx, request)
	if errors.Is(err, errNotRecorded) {
		return own(ctx, request)
	}
	return response, err
}

func (f withFallback) ValidateResourceConfig(ctx context.Context, r *v6.ValidateResourceConfigRequest) (*v6.ValidateResourceConfigResponse, error) {
	return orElse(ctx, r, f.Server.ValidateResourceConfig, f.own.ValidateResourceConfig)
}

func (f withFallback) UpgradeResourceState(ctx context.Context, r *v6.UpgradeResourceStateRequest) (*v6.UpgradeResourceStateResponse, error) {
	return orElse(ctx, r, f.Server.UpgradeResourceState, f.own.UpgradeResourceState)
}

func (f withFallback) PlanResourceChange(ctx context.Context, r *v6.PlanResourceChangeRequest) (*v6.PlanResourceChangeResponse, error) {
	return orElse(ctx, r, f.Server.PlanResourceChange, f.own.PlanResourceChange)
}
