package lifecycle

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// ValidateEphemeral checks an ephemeral resource's configuration, which may hold unknowns.
func (s *Session) ValidateEphemeral(ctx context.Context, typeName string, root *tfschema.Node, config tfvalue.Value) error {
	return validate(ctx, root, config, func(wire *tfprotov6.DynamicValue) ([]*tfprotov6.Diagnostic, error) {
		resp, err := s.server.ValidateEphemeralResourceConfig(ctx,
			&tfprotov6.ValidateEphemeralResourceConfigRequest{TypeName: typeName, Config: wire})
		if err != nil {
			return nil, err
		}
		return resp.Diagnostics, nil
	})
}

// OpenEphemeral opens an ephemeral resource, and renews it when it asks to be until the session stops.
func (s *Session) OpenEphemeral(
	ctx context.Context, typeName string, root *tfschema.Node, config tfvalue.Value,
) (tfvalue.Value, error) {
	resp, err := s.server.OpenEphemeralResource(ctx, &tfprotov6.OpenEphemeralResourceRequest{
		TypeName:           typeName,
		Config:             encode(config),
		ClientCapabilities: &tfprotov6.OpenEphemeralResourceClientCapabilities{},
	})
	if err != nil {
		return tfvalue.Null(), err
	}
	if err = report(ctx, resp.Diagnostics); err == nil {
		s.leases.keep(ctx, &lease{server: s.server, typeName: typeName, private: resp.Private}, resp.RenewAt)
	}
	return answer(resp.Result, root, resp.Deferred, err)
}

// CloseEphemerals closes the ephemeral resources that are open, newest first.
func (s *Session) CloseEphemerals(ctx context.Context) error {
	s.leases.mutex.Lock()
	open := s.leases.open
	s.leases.open = nil
	s.leases.mutex.Unlock()

	var errs []error
	for _, l := range slices.Backward(open) {
		errs = append(errs, l.close(ctx))
	}
	return join(errs...)
}

type leases struct {
	mutex sync.Mutex
	open  []*lease
}

type lease struct {
	server   tfprotov6.ProviderServer
	typeName string
	private  []byte

	stopRenewing context.CancelFunc
	renewing     sync.WaitGroup
}

func (ls *leases) keep(ctx context.Context, l *lease, renewAt time.Time) {
	ctx, l.stopRenewing = context.WithCancel(context.WithoutCancel(ctx))
	l.renewing.Go(func() {
		if err := l.renew(ctx, renewAt); err != nil && ctx.Err() == nil {
			warn(ctx, Diagnostic{Summary: "renewing " + l.typeName + " failed", Detail: err.Error()})
		}
	})
	ls.mutex.Lock()
	defer ls.mutex.Unlock()
	ls.open = append(ls.open, l)
}

func (l *lease) renew(ctx context.Context, at time.Time) error {
	for !at.IsZero() {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Until(at)):
		}
		resp, err := l.server.RenewEphemeralResource(ctx,
			&tfprotov6.RenewEphemeralResourceRequest{TypeName: l.typeName, Private: l.private})
		if err != nil {
			return err
		}
		if err := report(ctx, resp.Diagnostics); err != nil {
			return err
		}
		l.private, at = resp.Private, resp.RenewAt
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
	return report(ctx, resp.Diagnostics)
}
