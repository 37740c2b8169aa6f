package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/address"
	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/pcl"
	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/plugin"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

// checkProgram refuses a move that would end with no program, or would write over one.
func (m *move) checkProgram(file string) error {
	if _, err := os.Lstat(file); err == nil {
		return fmt.Errorf("--program: %s exists; name a new file", file)
	}
	if _, err := os.ReadDir(filepath.Dir(file)); err != nil {
		return fmt.Errorf("--program: %w", err)
	}
	if m.packages.project.HasResources && filepath.Base(file) == "Main.yaml" {
		return fmt.Errorf("--program: Pulumi would run %s in place of the project's file, and delete the resources of that; "+
			"name another file, and add its resources to the project's", file)
	}
	i := slices.IndexFunc(m.objects, func(o *object) bool { return !o.provider.IsDefault() })
	if i < 0 || !m.engineGenerates(file) {
		return nil
	}
	return fmt.Errorf("%s has the provider %s, and Pulumi cannot generate code for an explicit provider. %s",
		m.objects[i].address, m.objects[i].provider, useOwnProgram)
}

const useOwnProgram = "planbridge can: add `--generate-code=false -- --program FILE` to your command"

func (m *move) engineGenerates(programFile string) bool {
	// Where the command line cannot be read, the flag shows that the user knows.
	return (programFile == "" || slices.Contains(m.cli.Command, "import")) && m.cli.Command.IsOn("--generate-code", true)
}

// checkInputs refuses what the engine would import, and then fail to write code for.
func (m *move) checkInputs(programFile string) error {
	if !m.engineGenerates(programFile) {
		return nil
	}
	var places []string
	for _, o := range m.objects {
		inputs := o.resource.GetInputs().GetFields()
		for _, name := range slices.Sorted(maps.Keys(inputs)) {
			if hasNullElement(inputs[name]) {
				places = append(places, fmt.Sprintf("%s: %s", o.address, name))
			}
		}
	}
	if len(places) == 0 {
		return nil
	}
	return fmt.Errorf("a list with a null is in:\n  %s\nPulumi cannot generate code for that. %s", strings.Join(places, "\n  "), useOwnProgram)
}

func hasNullElement(v *structpb.Value) bool {
	elems := v.GetListValue().GetValues()
	return slices.ContainsFunc(elems, prop.IsNull) || slices.ContainsFunc(elems, hasNullElement) ||
		slices.ContainsFunc(slices.Collect(maps.Values(v.GetStructValue().GetFields())), hasNullElement)
}

// link gives the resource of each object its dependencies.
func (m *move) link(g graph) {
	blocks := map[string][]*object{}
	for _, o := range m.objects {
		blocks[o.static] = append(blocks[o.static], o)
	}
	for block, objects := range blocks {
		needs := g.needs(block)
		for _, other := range slices.Sorted(maps.Keys(needs)) {
			for _, o := range objects {
				group := pcl.Group{Nearest: needs[other], NamedBy: o.inputsNaming(blocks[other][0])}
				for _, member := range blocks[other] {
					if !inOtherInstances(o, member) {
						group.Members = append(group.Members, member.resource)
					}
				}
				o.resource.Needs = append(o.resource.Needs, group)
			}
		}
	}
}

// inputsNaming returns the inputs whose expressions name another object's block.
func (o *object) inputsNaming(other *object) (inputs []string) {
	if address.Static(o.address.Module) != address.Static(other.address.Module) {
		return nil
	}
	for input, argument := range o.arguments {
		if slices.Contains(o.block.Mentions[argument], other.address.Type+"."+other.address.Name) {
			inputs = append(inputs, input)
		}
	}
	return inputs
}

// generateProgram has the host of the project's language generate the code.
func (m *move) generateProgram(ctx context.Context, file, loader string, resources []*pcl.Resource) error {
	name := "pulumi-language-" + m.packages.project.Runtime
	host, err := exec.LookPath(filepath.Join(filepath.Dir(m.cli.Executable), name))
	if err != nil {
		if host, err = plugin.FindOfKind("language", m.packages.project.Runtime, ""); err != nil {
			return err
		}
	}
	texts := standIns{runtime: m.packages.project.Runtime}
	files, err := plugin.Generate(ctx, host, loader, pcl.Program(resources, m.cli.Command.IsOn("--protect", true), texts.literal))
	if err != nil {
		return err
	}
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return strings.HasPrefix(name, "sdks/") })
	var code []byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		code = append(code, files[name]...)
	}
	if len(code) == 0 {
		return errors.New(name + " generated nothing")
	}
	m.program = &program{File: file, Code: []byte(texts.restore(string(code))), CLI: m.cli}
	for _, o := range m.objects {
		m.program.Resources = append(m.program.Resources, resourceKey{o.resource.GetType(), o.resource.GetLogicalName(), o.resource.GetId()})
	}
	return nil
}
