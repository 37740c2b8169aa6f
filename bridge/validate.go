package bridge

import (
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/shape"
)

// shape applies the package's overrides to the upstream's catalog.
func (p *Package) shape(catalog seam.Catalog) (*shape.Package, error) {
	return shape.NewPackage(catalog, shape.Rules{
		Name: p.Name, Prefix: p.Prefix, Modules: p.Modules, Config: p.Config, Resources: p.Resources,
		Functions: map[shape.Kind]map[string]override.Function{
			shape.DataSource: p.DataSources, shape.Ephemeral: p.Ephemerals, shape.Function: p.Functions,
		},
	})
}
