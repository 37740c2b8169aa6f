// Package sdkv2 embeds a provider that is written with terraform-plugin-sdk/v2.
package sdkv2

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/internal/sdk"
)

// New returns the provider that newProvider makes. The function is called once for each instance and
// must return a new *schema.Provider each time; the resources in it may be shared.
func New(newProvider func() *schema.Provider) prc.Provider { return seam.Seal(sdk.Source(newProvider)) }
