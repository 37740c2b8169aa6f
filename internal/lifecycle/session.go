// Package lifecycle is Terraform's resource lifecycle, built on PlanResourceChange and ApplyResourceChange:
// validate, upgrade, plan, apply, read and import. It knows nothing of Pulumi.
package lifecycle

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tfrules"
	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// terraformVersion is what providers are told, and what the cross-tests compare with.
const terraformVersion = "1.15.5"

// Session is one running provider with one configuration. It is safe for concurrent use.
type Session struct {
	server  tfprotov6.ProviderServer
	catalog seam.Catalog
	leases  leases
}

// NewSession returns the lifecycle of a started provider.
func NewSession(instance *seam.Instance) *Session {
	return &Session{server: instance.Server, catalog: instance.Catalog}
}

// validate makes Terraform's own checks and then the provider's, and returns the errors of both.
func validate(
	ctx context.Context, root *tfschema.Node, config tfvalue.Value,
	ask func(*tfprotov6.DynamicValue) ([]*tfprotov6.Diagnostic, error),
) error {
	sound, violations := tfrules.CheckConfig(root, config)
	diagnostics, err := ask(encode(sound))
	return join(violated("", violations), err, report(ctx, diagnostics))
}

// CheckRequired makes Terraform's own checks of what no provider validates, such as a function's arguments.
func CheckRequired(root *tfschema.Node, config tfvalue.Value) error {
	_, violations := tfrules.CheckConfig(root, config)
	return violated("", violations)
}

// ValidateConfig checks the provider's settings, which may hold unknowns.
func (s *Session) ValidateConfig(ctx context.Context, config tfvalue.Value) error {
	root, err := s.catalog.Config()
	if err != nil {
		return err
	}
	return validate(ctx, root, config, func(wire *tfprotov6.DynamicValue) ([]*tfprotov6.Diagnostic, error) {
		resp, err := s.server.ValidateProviderConfig(ctx, &tfprotov6.ValidateProviderConfigRequest{Config: wire})
		if err != nil {
			return nil, err
		}
		if prepared, err := decode(resp.PreparedConfig, root, config); err == nil {
			seam.Prepared(ctx, prepared)
		}
		return resp.Diagnostics, nil
	})
}

// Configure hands the provider its settings.
func (s *Session) Configure(ctx context.Context, config tfvalue.Value) error {
	resp, err := s.server.ConfigureProvider(ctx, &tfprotov6.ConfigureProviderRequest{
		TerraformVersion:   terraformVersion,
		Config:             encode(config),
		ClientCapabilities: &tfprotov6.ConfigureProviderClientCapabilities{},
	})
	if err != nil {
		return err
	}
	return report(ctx, resp.Diagnostics)
}

// Stop asks the provider to end its running calls.
func (s *Session) Stop(ctx context.Context) error {
	resp, err := s.server.StopProvider(ctx, &tfprotov6.StopProviderRequest{})
	if err == nil && resp.Error != "" {
		err = errors.New(resp.Error)
	}
	return err
}
