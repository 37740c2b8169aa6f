// Package ask makes a provider's calls that are not about a managed resource: those for its settings, its
// data sources, ephemeral resources, functions, actions and lists. It also has what they share with package prc:
// how values travel, and Terraform's own checks of a configuration, which come before the provider's.
package ask

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Provider is a running provider. It is safe for concurrent use.
type Provider struct {
	server  seam.Server
	streams seam.Streams
	leases  leases
}

// New returns the provider that an instance runs.
func New(instance *seam.Instance) *Provider {
	return &Provider{server: instance.Server, streams: instance.Streams}
}

// Validate makes Terraform's own checks and then the provider's, and returns the errors of both.
func Validate(
	ctx context.Context, root *tfschema.Node, config tfvalue.Value,
	send func(*tfprotov6.DynamicValue) ([]*tfprotov6.Diagnostic, error),
) error {
	sound, faults := CheckConfig(root, config)
	diagnostics, err := send(Encode(sound))
	return diag.Join(faults.Blame(""), err, diag.Report(ctx, diagnostics))
}

// ValidateSettings checks the provider's settings, which may hold unknowns. It also returns them with the
// provider's own defaults filled in. Terraform ignores those, but they hold the credentials from the environment.
func (p *Provider) ValidateSettings(ctx context.Context, root *tfschema.Node, config tfvalue.Value) (prepared tfvalue.Value, err error) {
	err = Validate(ctx, root, config, func(wire *tfprotov6.DynamicValue) ([]*tfprotov6.Diagnostic, error) {
		resp, err := p.server.ValidateProviderConfig(ctx, &tfprotov6.ValidateProviderConfigRequest{Config: wire})
		if err != nil {
			return nil, err
		}
		prepared, _ = Decode(resp.PreparedConfig, root, config) // null if it does not fit
		return resp.Diagnostics, nil
	})
	return prepared, err
}

// Stop asks the provider to end its running calls.
func (p *Provider) Stop(ctx context.Context) error {
	resp, err := p.server.StopProvider(ctx, &tfprotov6.StopProviderRequest{})
	if err == nil && resp.Error != "" {
		err = diag.Foreign(errors.New(resp.Error))
	}
	return err
}
