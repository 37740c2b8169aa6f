package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/address"
	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/plugin"
	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/tfconfig"
)

const noCodePlugin = "planbridge"

// A servingPackage is the Pulumi package that takes one Terraform provider's objects.
type servingPackage struct {
	*plugin.Plugin
	entry plugin.Package
	// isNew says that the project does not have it yet, and needs it.
	isNew   bool
	release plugin.Release
}

// packages starts each plugin at most once.
type packages struct {
	project plugin.Project
	folder  *tfconfig.Folder
	// asked are the plugins that the user named.
	asked   []plugin.Package
	started map[string]*servingPackage
	refused map[string]error
}

func (p *packages) close() {
	for _, pkg := range p.started {
		pkg.Close()
	}
}

func (p *packages) start(ctx context.Context, entry plugin.Package) (*servingPackage, error) {
	if pkg, err := p.started[entry.Name], p.refused[entry.Name]; pkg != nil || err != nil {
		return pkg, err
	}
	pkg := &servingPackage{entry: entry}
	if err := p.launch(ctx, pkg); err != nil {
		p.refused[entry.Name] = err
		return nil, err
	}
	p.started[entry.Name] = pkg
	return pkg, nil
}

func (p *packages) launch(ctx context.Context, pkg *servingPackage) error {
	executable, err := p.project.Executable(pkg.entry)
	if err != nil {
		return err
	}
	running, err := plugin.Start(ctx, executable, plugin.WithArguments(pkg.entry.Parameters...))
	if err == nil {
		pkg.Plugin = running
	}
	return err
}

// serving chooses the package for a provider, of whose types the state has some: one that the user or the project
// names, an installed plugin of the provider's name, or else a new no-code package.
func (p *packages) serving(ctx context.Context, provider address.Provider, types []string) (*servingPackage, error) {
	name := provider.Name()
	isNamed := func(entry plugin.Package) bool { return entry.Name == name }
	inProject := slices.Clone(p.project.Packages)
	if i := slices.IndexFunc(inProject, isNamed); i >= 0 {
		inProject[0], inProject[i] = inProject[i], inProject[0] // spares starting the others
	}
	for i, entry := range slices.Concat(p.asked, inProject, []plugin.Package{{Name: name, Source: name}}) {
		pkg, err := p.start(ctx, entry)
		isOwn := i < len(p.asked) || i < len(p.asked)+len(inProject) && isNamed(entry) && !errors.Is(err, plugin.ErrForeign)
		switch {
		case err != nil && isOwn:
			return nil, fmt.Errorf("package %s: %w", entry.Name, err)
		case err == nil && (pkg.Address == "" || address.SameSource(pkg.Address, provider.Source)) &&
			slices.ContainsFunc(types, func(t string) bool { return slices.Contains(pkg.Types, t) }):
			// Other languages have the plugin's version in its published SDK.
			pkg.isNew = p.project.Runtime == yamlRuntime && !slices.ContainsFunc(inProject, func(has plugin.Package) bool { return has.Name == entry.Name })
			return pkg, nil
		}
	}
	version := p.folder.Versions[provider.Source]
	switch {
	case slices.ContainsFunc(inProject, isNamed) || p.started[name] != nil && p.started[name].entry.Source == noCodePlugin:
		return nil, fmt.Errorf("the name %s is that of another package; add this one under a name of its own, with "+
			"`pulumi package add planbridge %s %s -- --name NAME`", name, provider.Source, version)
	case version == "":
		return nil, fmt.Errorf("there is no version for it in %s of the folder %s; name Terraform's folder with `-- --terraform-dir FOLDER`, "+
			"or first run `pulumi package add planbridge %s VERSION`", tfconfig.LockName, p.folder.Dir, provider.Source)
	}
	if other := p.started[name]; other != nil {
		return nil, fmt.Errorf("the installed plugin %s serves another provider; add this one under a name of its own, with "+
			"`pulumi package add planbridge %s %s -- --name NAME`", name, provider.Source, version)
	}
	delete(p.refused, name)
	pkg, err := p.start(ctx, plugin.Package{Name: name, Source: noCodePlugin, Parameters: []string{provider.Source, version}})
	if err == nil {
		pkg.isNew = true
	}
	return pkg, err
}

// add runs `pulumi package add`, which can give a new package other names, and starts the package with those.
func (p *packages) add(ctx context.Context, cli pulumiCLI, pkg *servingPackage) (command string, _ error) {
	pkg.Close()
	name, _, _ := strings.Cut(pkg.entry.Source, "@")
	args := append([]string{"package", "add", name + "@" + pkg.PluginVersion}, pkg.entry.Parameters...)
	if _, err := cli.run(ctx, "", args...); err != nil {
		return "", err
	}
	return "pulumi " + strings.Join(args, " "), p.launch(ctx, pkg)
}
