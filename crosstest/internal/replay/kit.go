package replay

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/crosstest/internal/pulumiside"
	"github.com/planbridge/planbridge/crosstest/internal/recording"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc/binary"
)

// kit is how one provider is bridged, which all steps share.
type kit struct {
	// schemas are the recorded ones.
	schemas *trace.Schemas
	// pkg has no Upstream yet.
	pkg     bridge.Package
	catalog seam.Catalog
	shapes  *shape.Package
	// own is the author's provider, never configured. It is nil for a provider with no package of its own.
	own *seam.Instance
}

type kitKey struct {
	name, schema string
	pkg          *bridge.Package
}

func (s *Session) kitFor(p recording.Provider, pkg *bridge.Package) (*kit, error) {
	load, _ := s.kits.LoadOrStore(kitKey{p.Name(), p.SchemaID, pkg}, sync.OnceValues(func() (*kit, error) { return newKit(p, pkg) }))
	return load.(func() (*kit, error))()
}

func newKit(p recording.Provider, pkg *bridge.Package) (*kit, error) {
	schemas, err := trace.LoadSchemas(context.Background(), seam.Unseal(binary.Connected(&line{schema: p.Schema}, p.Schema.Protocol)))
	if err != nil {
		return nil, err
	}
	k := &kit{schemas: schemas, catalog: schemas.Catalog, pkg: bridge.Package{Name: p.Name(), Version: "1.0.0", Address: p.Address}}
	if pkg != nil {
		own, err := trace.Start(context.Background(), seam.Unseal(pkg.Upstream))
		if err != nil {
			return nil, err
		}
		if shareTypes(own.Catalog, k.catalog) {
			k.pkg, k.catalog, k.own = withoutAutoName(*pkg), own.Catalog, own
		} else {
			own.Close()
		}
	}
	k.shapes, err = pulumiside.ShapesOf(&k.pkg, k.catalog)
	return k, err
}

func (k *kit) close() {
	if k.schemas.Close(); k.own != nil {
		k.own.Close()
	}
}

func shareTypes(a, b seam.Catalog) bool {
	names := func(c seam.Catalog) []string {
		functions, _ := c.Functions()
		return slices.Concat(c.Names(seam.Managed), c.Names(seam.Data), c.Names(seam.Ephemeral), slices.Collect(maps.Keys(functions)))
	}
	theirs := names(b)
	return slices.ContainsFunc(names(a), func(name string) bool { return slices.Contains(theirs, name) })
}

// withoutAutoName keeps the bridge from making up a name that Terraform's provider never got.
func withoutAutoName(pkg bridge.Package) bridge.Package {
	resources := map[string]override.Resource{}
	for typeName, r := range pkg.Resources {
		r.Fields = maps.Clone(r.Fields)
		for path, field := range r.Fields {
			field.AutoName = nil
			r.Fields[path] = field
		}
		resources[typeName] = r
	}
	pkg.AutoName, pkg.Resources = nil, resources
	return pkg
}
