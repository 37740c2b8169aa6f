package inprocess

import (
	"context"

	v6 "github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

func (s *server) GetProviderSchema(ctx context.Context, r *v6.GetProviderSchemaRequest) (*v6.GetProviderSchemaResponse, error) {
	return call(ctx, s, s.inner.GetProviderSchema, r)
}

func (s *server) GetResourceIdentitySchemas(ctx context.Context, r *v6.GetResourceIdentitySchemasRequest) (*v6.GetResourceIdentitySchemasResponse, error) {
	return call(ctx, s, s.inner.GetResourceIdentitySchemas, r)
}

func (s *server) ValidateProviderConfig(ctx context.Context, r *v6.ValidateProviderConfigRequest) (*v6.ValidateProviderConfigResponse, error) {
	return call(ctx, s, s.inner.ValidateProviderConfig, r)
}

func (s *server) ConfigureProvider(ctx context.Context, r *v6.ConfigureProviderRequest) (*v6.ConfigureProviderResponse, error) {
	return call(ctx, s, s.inner.ConfigureProvider, r)
}

func (s *server) ValidateResourceConfig(ctx context.Context, r *v6.ValidateResourceConfigRequest) (*v6.ValidateResourceConfigResponse, error) {
	return call(ctx, s, s.inner.ValidateResourceConfig, r)
}

func (s *server) UpgradeResourceState(ctx context.Context, r *v6.UpgradeResourceStateRequest) (*v6.UpgradeResourceStateResponse, error) {
	return call(ctx, s, s.inner.UpgradeResourceState, r)
}

func (s *server) UpgradeResourceIdentity(ctx context.Context, r *v6.UpgradeResourceIdentityRequest) (*v6.UpgradeResourceIdentityResponse, error) {
	return call(ctx, s, s.inner.UpgradeResourceIdentity, r)
}

func (s *server) ReadResource(ctx context.Context, r *v6.ReadResourceRequest) (*v6.ReadResourceResponse, error) {
	return call(ctx, s, s.inner.ReadResource, r)
}

func (s *server) PlanResourceChange(ctx context.Context, r *v6.PlanResourceChangeRequest) (*v6.PlanResourceChangeResponse, error) {
	return call(ctx, s, s.inner.PlanResourceChange, r)
}

func (s *server) ApplyResourceChange(ctx context.Context, r *v6.ApplyResourceChangeRequest) (*v6.ApplyResourceChangeResponse, error) {
	return call(ctx, s, s.inner.ApplyResourceChange, r)
}

func (s *server) ImportResourceState(ctx context.Context, r *v6.ImportResourceStateRequest) (*v6.ImportResourceStateResponse, error) {
	return call(ctx, s, s.inner.ImportResourceState, r)
}

func (s *server) MoveResourceState(ctx context.Context, r *v6.MoveResourceStateRequest) (*v6.MoveResourceStateResponse, error) {
	return call(ctx, s, s.inner.MoveResourceState, r)
}

func (s *server) ValidateDataResourceConfig(ctx context.Context, r *v6.ValidateDataResourceConfigRequest) (*v6.ValidateDataResourceConfigResponse, error) {
	return call(ctx, s, s.inner.ValidateDataResourceConfig, r)
}

func (s *server) ReadDataSource(ctx context.Context, r *v6.ReadDataSourceRequest) (*v6.ReadDataSourceResponse, error) {
	return call(ctx, s, s.inner.ReadDataSource, r)
}

func (s *server) CallFunction(ctx context.Context, r *v6.CallFunctionRequest) (*v6.CallFunctionResponse, error) {
	return call(ctx, s, s.inner.CallFunction, r)
}

func (s *server) ValidateEphemeralResourceConfig(ctx context.Context, r *v6.ValidateEphemeralResourceConfigRequest) (*v6.ValidateEphemeralResourceConfigResponse, error) {
	return call(ctx, s, s.inner.ValidateEphemeralResourceConfig, r)
}

func (s *server) OpenEphemeralResource(ctx context.Context, r *v6.OpenEphemeralResourceRequest) (*v6.OpenEphemeralResourceResponse, error) {
	return call(ctx, s, s.inner.OpenEphemeralResource, r)
}

func (s *server) RenewEphemeralResource(ctx context.Context, r *v6.RenewEphemeralResourceRequest) (*v6.RenewEphemeralResourceResponse, error) {
	return call(ctx, s, s.inner.RenewEphemeralResource, r)
}

func (s *server) CloseEphemeralResource(ctx context.Context, r *v6.CloseEphemeralResourceRequest) (*v6.CloseEphemeralResourceResponse, error) {
	return call(ctx, s, s.inner.CloseEphemeralResource, r)
}
