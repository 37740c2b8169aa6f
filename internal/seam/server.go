package seam

import (
	"context"

	v6 "github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// Server has the calls of protocol 6 that planbridge makes. It is not tfprotov6.ProviderServer, which gains
// methods in minor releases: an author's upstream picks that version, and must not stop the build by it.
type Server interface {
	GetProviderSchema(context.Context, *v6.GetProviderSchemaRequest) (*v6.GetProviderSchemaResponse, error)
	GetResourceIdentitySchemas(context.Context, *v6.GetResourceIdentitySchemasRequest) (*v6.GetResourceIdentitySchemasResponse, error)

	ValidateProviderConfig(context.Context, *v6.ValidateProviderConfigRequest) (*v6.ValidateProviderConfigResponse, error)
	ConfigureProvider(context.Context, *v6.ConfigureProviderRequest) (*v6.ConfigureProviderResponse, error)
	StopProvider(context.Context, *v6.StopProviderRequest) (*v6.StopProviderResponse, error)

	ValidateResourceConfig(context.Context, *v6.ValidateResourceConfigRequest) (*v6.ValidateResourceConfigResponse, error)
	UpgradeResourceState(context.Context, *v6.UpgradeResourceStateRequest) (*v6.UpgradeResourceStateResponse, error)
	UpgradeResourceIdentity(context.Context, *v6.UpgradeResourceIdentityRequest) (*v6.UpgradeResourceIdentityResponse, error)
	ReadResource(context.Context, *v6.ReadResourceRequest) (*v6.ReadResourceResponse, error)
	PlanResourceChange(context.Context, *v6.PlanResourceChangeRequest) (*v6.PlanResourceChangeResponse, error)
	ApplyResourceChange(context.Context, *v6.ApplyResourceChangeRequest) (*v6.ApplyResourceChangeResponse, error)
	ImportResourceState(context.Context, *v6.ImportResourceStateRequest) (*v6.ImportResourceStateResponse, error)
	MoveResourceState(context.Context, *v6.MoveResourceStateRequest) (*v6.MoveResourceStateResponse, error)

	ValidateDataResourceConfig(context.Context, *v6.ValidateDataResourceConfigRequest) (*v6.ValidateDataResourceConfigResponse, error)
	ReadDataSource(context.Context, *v6.ReadDataSourceRequest) (*v6.ReadDataSourceResponse, error)
	CallFunction(context.Context, *v6.CallFunctionRequest) (*v6.CallFunctionResponse, error)
	ValidateEphemeralResourceConfig(context.Context, *v6.ValidateEphemeralResourceConfigRequest) (*v6.ValidateEphemeralResourceConfigResponse, error)
	OpenEphemeralResource(context.Context, *v6.OpenEphemeralResourceRequest) (*v6.OpenEphemeralResourceResponse, error)
	RenewEphemeralResource(context.Context, *v6.RenewEphemeralResourceRequest) (*v6.RenewEphemeralResourceResponse, error)
	CloseEphemeralResource(context.Context, *v6.CloseEphemeralResourceRequest) (*v6.CloseEphemeralResourceResponse, error)
}
