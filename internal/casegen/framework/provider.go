// Package framework makes terraform-plugin-framework providers of generated cases.
package framework

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/casegen"
)

// Server returns a provider with the resource of each case, in the version that a step runs on. It
// keeps nothing between calls.
func Server(step int, cases ...casegen.Case) tfprotov6.ProviderServer {
	var p resources
	for _, c := range cases {
		plain := object{c, c.RootAt(step)}
		p = append(p, func() resource.Resource {
			if c.Is.Any(casegen.Identity) {
				return identified{plain}
			}
			return plain
		})
	}
	return providerserver.NewProtocol6(p)()
}

type resources []func() resource.Resource

func (resources) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = casegen.Prefix
}

func (resources) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (resources) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}

func (resources) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p resources) Resources(context.Context) []func() resource.Resource { return p }
