package sdk

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/prc/internal/inprocess"
)

// Catalog describes a provider from the SDK's own Schema values. It is a seam.Linter too.
type Catalog struct {
	provider  *schema.Provider
	log       seam.Log
	converted sync.Map // *schema.Resource to *tfschema.Resource
}

func (c *Catalog) resources(mode seam.Mode) map[string]*schema.Resource {
	switch mode {
	case seam.Managed:
		return c.provider.ResourcesMap
	case seam.Data:
		return c.provider.DataSourcesMap
	default:
		return nil
	}
}

func lookUp(resources map[string]*schema.Resource, typeName string) (*schema.Resource, error) {
	if resource := resources[typeName]; resource != nil {
		return resource, nil
	}
	return nil, fmt.Errorf("the provider has no type %q", typeName)
}

// Names implements seam.Catalog.
func (c *Catalog) Names(mode seam.Mode) []string { return slices.Sorted(maps.Keys(c.resources(mode))) }

// Has reports whether typeName is one of Names.
func (c *Catalog) Has(mode seam.Mode, typeName string) bool {
	return c.resources(mode)[typeName] != nil
}

// Schema implements seam.Catalog.
func (c *Catalog) Schema(mode seam.Mode, typeName string) (_ *tfschema.Resource, err error) {
	resource, err := lookUp(c.resources(mode), typeName)
	if err != nil {
		return nil, err
	}
	converted, ok := c.converted.Load(resource)
	if !ok {
		defer inprocess.Recover(c.log, &err)
		converted, _ = c.converted.LoadOrStore(resource, convertResource(resource, mode))
	}
	return converted.(*tfschema.Resource), nil // nothing else is stored
}

// Config implements seam.Catalog.
func (c *Catalog) Config() (_ *tfschema.Node, err error) {
	defer inprocess.Recover(c.log, &err)
	root := tfschema.NewObject(convertFields(c.provider.Schema, true)...)
	root.FromSDK = true
	return root, nil
}

// Functions implements seam.Catalog. SDKv2 has none.
func (c *Catalog) Functions() (map[string]*tfschema.Function, error) {
	return map[string]*tfschema.Function{}, nil
}

// Capabilities implements seam.Catalog.
func (c *Catalog) Capabilities() tfprotov6.ServerCapabilities {
	return tfprotov6.ServerCapabilities{GetProviderSchemaOptional: true}
}

// Lint implements seam.Linter.
func (c *Catalog) Lint() (err error) {
	defer inprocess.Recover(c.log, &err)
	return c.provider.InternalValidate()
}
