package main

import (
	"context"

	"github.com/zclconf/go-cty/cty"

	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

// vars are the values of var.NAME on one side. Every service has an endpoint.
type vars = map[string]string

// A service is what one run differs in. The folder of its name has its provider block and its resources.
type service struct {
	name     string
	provider *toolchain.Tool
	// tools are the servers that start needs.
	tools []*toolchain.Tool
	// start starts an empty instance of the service.
	start func(ctx context.Context, on *servers) (vars, error)
	// drift changes some objects and deletes one, behind the back of whoever manages them.
	drift func(ctx context.Context, at vars) error

	// first has the resources that must exist before the others can be planned.
	first []string
	// unimportable has the types for which the provider has no import.
	unimportable []string
	// importID gives the ID under which an object is imported.
	importID func(typeName string, state cty.Value) string
	// generated has the attributes that the service fills in by chance or by the clock.
	generated []string
	// secrets are texts that Pulumi must neither print nor store in the clear.
	secrets []string
}
