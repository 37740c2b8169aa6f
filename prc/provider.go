// Package prc has the Terraform providers that planbridge runs on PlanResourceChange and ApplyResourceChange.
// Package sdkv2 embeds an SDKv2 provider, protocol embeds any other, and binary runs an executable.
package prc

import "github.com/planbridge/planbridge/internal/seam"

// Provider is a Terraform provider that has not been started. The packages below this one make them,
// one for each way that a provider arrives; no other package can.
type Provider = seam.Sealed
