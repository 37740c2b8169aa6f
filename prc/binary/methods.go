package binary

import (
	"context"

	v6 "github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

func (c *client) GetProviderSchema(ctx context.Context, r *v6.GetProviderSchemaRequest) (*v6.GetProviderSchemaResponse, error) {
	return call[v6.GetProviderSchemaResponse](ctx, c, "GetProviderSchema", r)
}

func (c *client) GetResourceIdentitySchemas(ctx context.Context, r *v6.GetResourceIdentitySchemasRequest) (*v6.GetResourceIdentitySchemasResponse, error) {
	return call[v6.GetResourceIdentitySchemasResponse](ctx, c, "GetResourceIdentitySchemas", r)
}

func (c *client) ValidateProviderConfig(ctx context.Context, r *v6.ValidateProviderConfigRequest) (*v6.ValidateProviderConfigResponse, error) {
	return call[v6.ValidateProviderConfigResponse](ctx, c, "ValidateProviderConfig", r)
}

func (c *client) ConfigureProvider(ctx context.Context, r *v6.ConfigureProviderRequest) (*v6.ConfigureProviderResponse, error) {
	return call[v6.ConfigureProviderResponse](ctx, c, "ConfigureProvider", r)
}

func (c *client) ValidateResourceConfig(ctx context.Context, r *v6.ValidateResourceConfigRequest) (*v6.ValidateResourceConfigResponse, error) {
	return call[v6.ValidateResourceConfigResponse](ctx, c, "ValidateResourceConfig", r)
}

func (c *client) UpgradeResourceState(ctx context.Context, r *v6.UpgradeResourceStateRequest) (*v6.UpgradeResourceStateResponse, error) {
	return call[v6.UpgradeResourceStateResponse](ctx, c, "UpgradeResourceState", r)
}

func (c *client) UpgradeResourceIdentity(ctx context.Context, r *v6.UpgradeResourceIdentityRequest) (*v6.UpgradeResourceIdentityResponse, error) {
	return call[v6.UpgradeResourceIdentityResponse](ctx, c, "UpgradeResourceIdentity", r)
}

func (c *client) ReadResource(ctx context.Context, r *v6.ReadResourceRequest) (*v6.ReadResourceResponse, error) {
	return call[v6.ReadResourceResponse](ctx, c, "ReadResource", r)
}

func (c *client) PlanResourceChange(ctx context.Context, r *v6.PlanResourceChangeRequest) (*v6.PlanResourceChangeResponse, error) {
	return call[v6.PlanResourceChangeResponse](ctx, c, "PlanResourceChange", r)
}

func (c *client) ApplyResourceChange(ctx context.Context, r *v6.ApplyResourceChangeRequest) (*v6.ApplyResourceChangeResponse, error) {
	return call[v6.ApplyResourceChangeResponse](ctx, c, "ApplyResourceChange", r)
}

func (c *client) ImportResourceState(ctx context.Context, r *v6.ImportResourceStateRequest) (*v6.ImportResourceStateResponse, error) {
	return call[v6.ImportResourceStateResponse](ctx, c, "ImportResourceState", r)
}

func (c *client) MoveResourceState(ctx context.Context, r *v6.MoveResourceStateRequest) (*v6.MoveResourceStateResponse, error) {
	return call[v6.MoveResourceStateResponse](ctx, c, "MoveResourceState", r)
}

func (c *client) ValidateDataResourceConfig(ctx context.Context, r *v6.ValidateDataResourceConfigRequest) (*v6.ValidateDataResourceConfigResponse, error) {
	return call[v6.ValidateDataResourceConfigResponse](ctx, c, "ValidateDataResourceConfig", r)
}

func (c *client) ReadDataSource(ctx context.Context, r *v6.ReadDataSourceRequest) (*v6.ReadDataSourceResponse, error) {
	return call[v6.ReadDataSourceResponse](ctx, c, "ReadDataSource", r)
}

func (c *client) CallFunction(ctx context.Context, r *v6.CallFunctionRequest) (*v6.CallFunctionResponse, error) {
	return call[v6.CallFunctionResponse](ctx, c, "CallFunction", r)
}

func (c *client) ValidateEphemeralResourceConfig(ctx context.Context, r *v6.ValidateEphemeralResourceConfigRequest) (*v6.ValidateEphemeralResourceConfigResponse, error) {
	return call[v6.ValidateEphemeralResourceConfigResponse](ctx, c, "ValidateEphemeralResourceConfig", r)
}

func (c *client) OpenEphemeralResource(ctx context.Context, r *v6.OpenEphemeralResourceRequest) (*v6.OpenEphemeralResourceResponse, error) {
	return call[v6.OpenEphemeralResourceResponse](ctx, c, "OpenEphemeralResource", r)
}

func (c *client) RenewEphemeralResource(ctx context.Context, r *v6.RenewEphemeralResourceRequest) (*v6.RenewEphemeralResourceResponse, error) {
	return call[v6.RenewEphemeralResourceResponse](ctx, c, "RenewEphemeralResource", r)
}

func (c *client) CloseEphemeralResource(ctx context.Context, r *v6.CloseEphemeralResourceRequest) (*v6.CloseEphemeralResourceResponse, error) {
	return call[v6.CloseEphemeralResourceResponse](ctx, c, "CloseEphemeralResource", r)
}
