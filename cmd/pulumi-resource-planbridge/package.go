package main

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/cmd/pulumi-resource-planbridge/internal/takeover"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/suggest"
)

// bridged returns the package that an author would have written for these parameters.
func (p parameters) bridged(source seam.Source) bridge.Package {
	o := p.Overrides
	pkg := bridge.Package{
		Name: p.Name, Version: p.Version, Address: p.Address, Upstream: seam.Seal(source), Lock: p.Names,
		Prefix: o.Prefix, Modules: o.Modules, Config: p.settingOverrides(), Resources: o.Resources,
		DataSources: o.DataSources, Ephemerals: o.Ephemerals, Functions: o.Functions, Actions: o.Actions, Lists: o.Lists,
		RefreshBeforeUpdate: o.RefreshBeforeUpdate, PlainDataSources: o.PlainDataSources, CreateFirstUnlessNamed: o.CreateFirstUnlessNamed,
	}
	if p.Takeover {
		takeover.Apply(&pkg)
	}
	if pkg.CreateFirst = shape.Chosen(o.CreateFirst, pkg.CreateFirst); o.AutoName != nil {
		pkg.AutoName = o.AutoName
	}
	return pkg
}

// settingOverrides lets the file win over --plain-settings.
func (p parameters) settingOverrides() map[string]override.Field {
	settings := map[string]override.Field{}
	maps.Copy(settings, p.Overrides.Config)
	for _, path := range p.PlainSettings {
		if field := settings[path]; field.Secret == override.Default {
			field.Secret = override.No
			settings[path] = field
		}
	}
	return settings
}

// checked is the server that bridge.New returns.
type checked interface {
	bridge.Server
	// Shapes fails if there is a mistake in any override.
	Shapes() (*shape.Package, error)
}

// shapesUnder runs the provider until done is called, and returns the package under a lock, with its overrides checked.
func (p parameters) shapesUnder(ctx context.Context, lock string) (shapes *shape.Package, done func(), err error) {
	source, release, err := p.source(ctx)
	if err != nil {
		return nil, nil, err
	}
	pkg := p.bridged(source)
	settings := pkg.Config
	pkg.Lock, pkg.Config = lock, p.Overrides.Config // a mistake in the flag is none of the file's
	server := bridge.New(pkg).(checked)
	done = func() {
		server.Close()
		release()
	}
	if shapes, err = server.Shapes(); err == nil {
		err = p.checkPlainSettings(shapes)
	}
	if err == nil {
		rules := shapes.Rules
		rules.Config = settings
		shapes, err = shape.NewPackage(shapes.Catalog, rules)
	}
	if err != nil {
		done()
		return nil, nil, p.Overrides.Locate(err)
	}
	return shapes, done, nil
}

func (p parameters) checkPlainSettings(shapes *shape.Package) error {
	settings, err := shapes.Config()
	if err != nil {
		return err
	}
	var paths []string
	settings.Each(func(path string, _ *shape.Node) { paths = append(paths, path) })
	for _, path := range p.PlainSettings {
		if !slices.Contains(paths, path) {
			return fmt.Errorf("--plain-settings: the provider has no setting %q%s", path, suggest.DidYouMean(path, paths))
		}
	}
	return nil
}
