// Package bridged describes a provider to pulumi-terraform-bridge, the way that its provider template does.
package bridged

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/tokens"
	shimv2 "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
)

// Info takes the metadata that an earlier generation wrote, or nil. It asks for the trimmed metadata
// that the largest bridged providers use to start faster.
func Info(name string, provider *schema.Provider, metadata []byte) tfbridge.ProviderInfo {
	info := tfbridge.ProviderInfo{
		P:                       shimv2.NewProvider(provider),
		Name:                    name,
		Version:                 "1.0.0",
		MetadataInfo:            tfbridge.NewProviderMetadata(metadata),
		GenerateRuntimeMetadata: true,
	}
	info.MustComputeTokens(tokens.SingleModule(name+"_", "index", tokens.MakeStandard(name)))
	return info
}

// Main serves a provider with the files that the generate command wrote for it.
func Main(name string, provider *schema.Provider, packageSchema, metadata []byte) {
	info := Info(name, provider, metadata)
	tfbridge.Main(name, info.Version, info, packageSchema)
}
