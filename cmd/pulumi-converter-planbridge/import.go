package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/spf13/pflag"

	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/address"
	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/plugin"
	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/tfconfig"
	"github.com/planbridge/planbridge/internal/pulumi/handover"
)

type importOptions struct {
	terraformDir, program string
	plugins               []string
}

func (o *importOptions) flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("import", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&o.program, "program", "", "write the program, with its dependencies and providers, to a new `FILE`; use it with --generate-code=false")
	flags.StringVar(&o.terraformDir, "terraform-dir", "", "the `FOLDER` with the lock file and the configuration (default: the state's)")
	flags.StringSliceVar(&o.plugins, "plugin", nil, "an installed plugin to use, as `NAME[@VERSION]`, if it is not named like its Terraform provider")
	return flags
}

// A move is one state on its way into a stack.
type move struct {
	cli      pulumiCLI
	packages packages
	objects  []*object
	// serving has the packages by their providers' source addresses.
	serving map[string]*servingPackage
	notes   notes
	// program is nil unless one is to be written.
	program *program
}

func newMove(cli pulumiCLI) *move { return &move{cli: cli, serving: map[string]*servingPackage{}} }

// importState changes the project only once every object is known to open.
func (m *move) importState(ctx context.Context, req *pulumirpc.ConvertStateRequest) (*pulumirpc.ConvertStateResponse, error) {
	var options importOptions
	flags := options.flags()
	if err := flags.Parse(req.GetArgs()); err != nil {
		return nil, misuse(err.Error())
	} else if flags.NArg() != 1 {
		return nil, misuse("name one state file")
	}
	source := flags.Arg(0)
	defer m.packages.close()
	if err := m.read(source, options); err != nil {
		return nil, err
	}
	if err := m.checkProgram(options.program); err != nil {
		return nil, err
	}
	if err := m.choosePackages(ctx); err != nil {
		return nil, err
	}
	if err := m.addPackages(ctx); err != nil {
		return nil, err
	}
	resources, err := m.convert(ctx)
	if err == nil {
		err = m.checkInputs(options.program)
	}
	if err != nil {
		return nil, err
	}
	if options.program == "" {
		m.notes.addDependencies(graphOf(m.objects))
		keepFromEngine(resources, m.packages.project.Runtime)
	} else if !m.cli.onlyPreviews() {
		m.link(graphOf(m.objects))
		if err := m.generateProgram(ctx, options.program, req.GetLoaderTarget(), resources); err != nil {
			return nil, fmt.Errorf("--program: %w", err)
		}
	}
	for _, o := range m.objects {
		m.notes.addRules(o, options.program != "")
		if names := o.resource.Kept; len(names) > 0 {
			m.notes.add(withheld, "%s: %s", o.static, strings.Join(names, ", "))
		}
	}
	if file := m.cli.Command.Flag("--generate-resources"); file != "" {
		m.notes.add(changed, "Pulumi writes %s with the state's secrets readable; delete it", file)
	}
	resp := &pulumirpc.ConvertStateResponse{Diagnostics: m.notes.diagnostics(filepath.Base(source))}
	for _, r := range resources {
		resp.Resources = append(resp.Resources, r.ResourceImport)
	}
	return resp, nil
}

func (m *move) read(source string, options importOptions) error {
	dir := options.terraformDir
	if dir == "" {
		dir = terraformDir(source)
	} else if _, err := os.ReadDir(dir); err != nil {
		return fmt.Errorf("--terraform-dir: %w", err)
	}
	folder, folderErr := tfconfig.Read(dir)
	project, projectErr := plugin.ReadProject()
	if err := errors.Join(folderErr, projectErr); err != nil {
		return err
	}
	state, err := readState(source)
	if err == nil {
		m.objects, err = objectsOf(state, folder, &m.notes)
	}
	if err == nil && len(m.objects) == 0 {
		err = errors.New("it has no resource that can be moved")
	}
	if isStandardInput(source) {
		source = "standard input"
	}
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	for _, name := range slices.Sorted(maps.Keys(state.Outputs)) {
		m.notes.add(leftBehind, "output.%s: export its value from the program", name)
	}
	if i := slices.IndexFunc(m.objects, func(o *object) bool { return !o.block.Found }); i >= 0 {
		m.notes.add(toCheck, "the blocks of some resources, such as %s, are not in the folder %s, so they get all inputs that "+
			"their state could set; `-- --terraform-dir FOLDER` names another", m.objects[i].static, dir)
	}
	for _, file := range folder.Unread {
		m.notes.add(toCheck, "%s cannot be read as HCL, so its module counts as not found", file)
	}
	m.packages = packages{project: project, folder: folder, started: map[string]*servingPackage{}, refused: map[string]error{}}
	for _, spec := range options.plugins {
		name, _, _ := strings.Cut(spec, "@")
		m.packages.asked = append(m.packages.asked, plugin.Package{Name: name, Source: spec})
	}
	return nil
}

func (m *move) choosePackages(ctx context.Context) (err error) {
	types := map[string][]string{}
	for _, o := range m.objects {
		if source := o.provider.Source; !slices.Contains(types[source], o.address.Type) {
			types[source] = append(types[source], o.address.Type)
		}
	}
	for _, source := range slices.Sorted(maps.Keys(types)) {
		if m.serving[source], err = m.packages.serving(ctx, address.Provider{Source: source}, types[source]); err != nil {
			return fmt.Errorf("provider %s: %w", source, err)
		}
	}
	return nil
}

func (m *move) addPackages(ctx context.Context) (err error) {
	adds := !m.cli.onlyPreviews() && slices.ContainsFunc(slices.Collect(maps.Values(m.serving)), func(pkg *servingPackage) bool { return pkg.isNew })
	if adds {
		if _, err := m.convertObjects(ctx, handover.Object{CheckOnly: true}); err != nil {
			return err
		}
	}
	for _, source := range slices.Sorted(maps.Keys(m.serving)) {
		pkg := m.serving[source]
		if adds && pkg.isNew {
			command, err := m.packages.add(ctx, m.cli, pkg)
			if pkg.isNew = false; err != nil {
				return err
			}
			m.notes.add(changed, "ran `%s`", command)
		}
		if pkg.release, err = pkg.Release(ctx); err != nil {
			return err
		}
		if locked := m.packages.folder.Versions[source]; pkg.release.Parameterization == nil || locked != "" && locked != pkg.release.Version {
			m.notes.add(toCheck, "the package %s %s serves %s", pkg.release.Name, pkg.release.Version, strings.TrimSpace(source+" "+locked))
		}
	}
	return nil
}
