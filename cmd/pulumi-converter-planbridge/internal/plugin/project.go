package plugin

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Package is a package that a project names.
type Package struct {
	Name string `yaml:"-"`
	// Source is a plugin's name or its path.
	Source, Version string
	Parameters      []string
}

// UnmarshalYAML also reads a package that is written as SOURCE@VERSION.
func (p *Package) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		p.Source = node.Value
		return nil
	}
	type fields Package
	return node.Decode((*fields)(p))
}

// Project is the Pulumi project around the working directory.
type Project struct {
	Root, Runtime string
	Packages      []Package
	// HasResources says that the project's file is a YAML program too.
	HasResources bool
}

// ReadProject returns an empty project if there is none.
func ReadProject() (Project, error) {
	dir, err := os.Getwd()
	for ; err == nil; dir = filepath.Dir(dir) {
		for _, name := range []string{"Pulumi.yaml", "Pulumi.yml", "Pulumi.json"} {
			if text, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
				return parseProject(filepath.Join(dir, name), text)
			}
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return Project{}, err
}

func parseProject(path string, text []byte) (Project, error) {
	var file struct {
		Runtime, Resources yaml.Node
		Packages           map[string]Package
		Plugins            struct{ Providers []struct{ Name, Path string } }
	}
	if err := yaml.Unmarshal(text, &file); err != nil {
		return Project{}, fmt.Errorf("%s: %w", path, err)
	}
	var runtime struct{ Name string }
	_ = file.Runtime.Decode(&runtime) // it can be just the name
	project := Project{Root: filepath.Dir(path), Runtime: cmp.Or(runtime.Name, file.Runtime.Value), HasResources: len(file.Resources.Content) > 0}
	for _, name := range slices.Sorted(maps.Keys(file.Packages)) {
		p := file.Packages[name]
		p.Name = name
		project.Packages = append(project.Packages, p)
	}
	for _, local := range file.Plugins.Providers {
		project.Packages = append(project.Packages, Package{Name: local.Name, Source: local.Path + "/pulumi-resource-" + local.Name})
	}
	return project, nil
}

// Executable returns the plugin of one of the project's packages.
func (p Project) Executable(pkg Package) (string, error) {
	if !strings.ContainsAny(pkg.Source, `/\`) {
		if name, version, pinned := strings.Cut(pkg.Source, "@"); pinned {
			return Find(name, version)
		}
		return Find(pkg.Source, pkg.Version)
	}
	path := pkg.Source
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.Root, path)
	}
	if inside, err := exec.LookPath(filepath.Join(path, "pulumi-resource-"+pkg.Name)); err == nil {
		return inside, nil
	}
	return exec.LookPath(path)
}
