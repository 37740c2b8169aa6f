package ask

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// ValidateEphemeral checks an ephemeral resource's configuration, which may hold unknowns.
func (p *Provider) ValidateEphemeral(ctx context.Context, typeName string, root *tfschema.Node, config tfvalue.Value) error {
	return Validate(ctx, root, config, func(wire *tfprotov6.DynamicValue) ([]*tfprotov6.Diagnostic, error) {
		resp, err := p.server.ValidateEphemeralResourceConfig(ctx,
			&tfprotov6.ValidateEphemeralResourceConfigRequest{TypeName: typeName, Config: wire})
		if err != nil {
			return nil, err
		}
		return resp.Diagnostics, nil
	})
}

// OpenEphemeral opens an ephemeral resource, and renews it when it asks to be until CloseEphemerals.
func (p *Provider) OpenEphemeral(
	ctx context.Context, typeName string, root *tfschema.Node, config tfvalue.Value,
) (tfvalue.Value, error) {
	resp, err := p.server.OpenEphemeralResource(ctx, &tfprotov6.OpenEphemeralResourceRequest{
		TypeName:           typeName,
		Config:             Encode(config),
		ClientCapabilities: &tfprotov6.OpenEphemeralResourceClientCapabilities{},
	})
	if err != nil {
		return tfvalue.Null(), err
	}
	if err = diag.Report(ctx, resp.Diagnostics); err == nil {
		p.leases.keep(ctx, &lease{server: p.server, typeName: typeName, private: resp.Private}, resp.RenewAt)
	}
	return answer(resp.Result, root, resp.Deferred, err)
}

// CloseEphemerals closes the ephemeral resources that are open, newest first.
func (p *Provider) CloseEphemerals(ctx context.Context) error {
	p.leases.mutex.Lock()
	open := p.leases.open
	p.leases.open = nil
	p.leases.mutex.Unlock()

	var errs []error
	for _, l := range slices.Backward(open) {
		errs = append(errs, l.close(ctx))
	}
	return diag.Join(errs...)
}

type leases struct {
	mutex sync.Mutex
	open  []*lease
}

type lease struct {
	server   seam.Server
	typeName string
	// private is the open's data. Terraform closes with that, whatever a renewal has returned since.
	private []byte

	stopRenewing context.CancelFunc
	renewing     sync.WaitGroup
}

func (ls *leases) keep(ctx context.Context, l *lease, renewAt time.Time) {
	ctx, l.stopRenewing = context.WithCancel(context.WithoutCancel(ctx))
	l.renewing.Go(func() {
		if err := l.renew(ctx, renewAt); err != nil && ctx.Err() == nil {
			diag.Warn(ctx, diag.Diagnostic{Summary: "renewing " + l.typeName + " failed", Detail: err.Error()})
		}
	})
	ls.mutex.Lock()
	defer ls.mutex.Unlock()
	ls.open = append(ls.open, l)
}

func (l *lease) renew(ctx context.Context, at time.Time) error {
	for private := l.private; !at.IsZero(); {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Until(at)):
		}
		resp, err := l.server.RenewEphemeralResource(ctx,
			&tfprotov6.RenewEphemeralResourceRequest{TypeName: l.typeName, Private: private})
		if err != nil {
			return err
		}
		if err := diag.Report(ctx, resp.Diagnostics); err != nil {
			return err
		}
		private, at = resp.Private, resp.RenewAt
	}
	return nil
}

func (l *lease) close(ctx context.Context) error {
	l.stopRenewing()
	l.renewing.Wait()
	resp, err := l.server.CloseEphemeralResource(ctx,
		&tfprotov6.CloseEphemeralResourceRequest{TypeName: l.typeName, Private: l.private})
	if err != nil {
		return err
	}
	return diag.Report(ctx, resp.Diagnostics)
}
