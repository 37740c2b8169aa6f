// Package names is a Terraform provider, written on the plugin framework, that makes up names.
package names

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

// Provider returns the Terraform provider.
func Provider() provider.Provider { return names{} }

type names struct{}

func (names) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "names"
}

func (names) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse)          {}
func (names) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}
func (names) DataSources(context.Context) []func() datasource.DataSource                        { return nil }

func (names) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return unique{} }}
}

func (names) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return []func() ephemeral.EphemeralResource{func() ephemeral.EphemeralResource { return token{} }}
}

func (names) Functions(context.Context) []func() function.Function {
	return []func() function.Function{func() function.Function { return slug{} }}
}

func randomText() string { return strings.ToLower(rand.Text()[:10]) }
