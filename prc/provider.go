// Package prc is Terraform's resource lifecycle, built on PlanResourceChange and ApplyResourceChange. It knows
// nothing of Pulumi.
//
// Start a Provider, configure it, and take a Resource from it. Its methods hand the provider what Terraform
// would, and hold its answers to Terraform's rules:
//
//	Validate             checks a configuration
//	Plan, Apply, Delete  create, update and destroy an object
//	Read                 refreshes one
//	Import, then Read    finds one that exists already
//	Upgrade              opens one that was stored
//
// No panic of the provider's gets out, and an object that was made is returned also with an error. Errors may
// quote secrets. The provider's warnings and its log are dropped.
//
// Package sdkv2 embeds an SDKv2 provider, protocol embeds any other, and binary runs an executable.
package prc

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/normalize"
)

// Provider is a Terraform provider that has not been started. The packages below this one make them,
// one for each way that a provider arrives; no other package can.
type Provider = seam.Sealed

// terraformVersion is what providers are told, and what the cross-tests compare with.
const terraformVersion = "1.15.5"

// Session is one running provider with one configuration. It is safe for concurrent use.
type Session struct{ instance *seam.Instance }

// Start runs a provider. Close the session when it is no longer needed.
func Start(ctx context.Context, provider Provider) (*Session, error) {
	source := seam.Unseal(provider)
	if source == nil {
		return nil, errors.New("there is no provider to start")
	}
	instance, err := source.Start(ctx, seam.Options{Log: seam.Discard})
	if err != nil {
		return nil, err
	}
	return &Session{instance}, nil
}

// Configure hands the provider its settings, which may be null. It comes before all but Validate.
func (s *Session) Configure(ctx context.Context, settings normalize.Value) error {
	root, err := s.instance.Catalog.Config()
	if err != nil {
		return err
	}
	if settings, err = asConfig(tfschema.Seal(root), settings); err != nil {
		return err
	}
	resp, err := s.instance.Server.ConfigureProvider(ctx, &tfprotov6.ConfigureProviderRequest{
		TerraformVersion:   terraformVersion,
		Config:             encode(settings),
		ClientCapabilities: &tfprotov6.ConfigureProviderClientCapabilities{},
	})
	if err != nil {
		return err
	}
	return diag.Report(ctx, resp.Diagnostics)
}

// asConfig takes null for a configuration that sets nothing. A provider would take it for a delete.
func asConfig(schema normalize.Schema, config normalize.Value) (normalize.Value, error) {
	if config.IsNull() {
		config = normalize.Map(nil)
	}
	return normalize.Config(schema, config)
}

// Close ends the provider, and any process that it runs in.
func (s *Session) Close() { s.instance.Close() }
