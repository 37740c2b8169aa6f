// Package sdkv2 embeds a provider that is written with terraform-plugin-sdk/v2.
package sdkv2

import (
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/internal/sdk"
)

// New returns the provider that newProvider makes. The function is called once for each instance and must return a
// new *schema.Provider each time; the resources in it may be shared.
//
// A type's schema is built when it is first used, and its SchemaFunc runs once. InternalValidate does not run over
// the resources at start, as it does under Terraform, but in the lock command. After a panic in a create, an ID
// that was set is kept, and after one in an update, the old values are.
func New(newProvider func() *schema.Provider) prc.Provider { return seam.Seal(sdk.Source(newProvider)) }
