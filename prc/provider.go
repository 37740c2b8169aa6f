// Package prc is Terraform's resource lifecycle, built on PlanResourceChange and ApplyResourceChange:
// validate, upgrade, plan, apply, read and import. It knows nothing of Pulumi.
package prc

import "github.com/planbridge/planbridge/internal/seam"

// Provider is a Terraform provider that has not been started. The packages below this one make them,
// one for each way that a provider arrives; no other package can.
type Provider interface {
	seam.Source
}
