package main

import (
	"context"
	"encoding/base64"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/planbridge/planbridge/cmd/pulumi-resource-planbridge/internal/pin"
)

// project is the folder in which Pulumi keeps a package's SDK.
type project struct {
	root string
	// file is Pulumi.yaml or its like. It is empty outside a project, where `pulumi package add --language` works too.
	file string
}

// findProject looks where Pulumi does. It finds none for a command that might write outside a project unasked.
func findProject(doing purpose) (_ project, found bool) {
	if file := pin.NearestFile("Pulumi", "PulumiPlugin"); file != "" {
		return project{filepath.Dir(file), file}, true
	}
	here, err := os.Getwd()
	return project{root: here}, err == nil && doing != installing
}

func (p project) lockPath(name string) string {
	return filepath.Join(p.root, pluginName+"."+name+".lock")
}

// encodedParameters finds parameters in base64, which start with {"name":".
var encodedParameters = regexp.MustCompile(`eyJuYW1lIjoi[A-Za-z0-9+/]*=*`)

// sdkManifests are the files in which the SDK generators put the parameters.
var sdkManifests = regexp.MustCompile(`^(.*\.yaml|package\.json|pulumi-plugin\.json|Utilities\.java)$`)

// inSDK returns the parameters that a package's generated SDK holds.
func (p project) inSDK(name string) (saved parameters, found bool) {
	found = p.sdkHas(name, func(manifest []byte) bool {
		decoded, _ := base64.StdEncoding.DecodeString(string(encodedParameters.Find(manifest)))
		var err error
		saved, err = fromSaved(decoded)
		return err == nil && saved.Name == name
	})
	return saved, found
}

// sdkHas reports whether a manifest of a package's generated SDK matches.
func (p project) sdkHas(name string, matches func(manifest []byte) bool) (found bool) {
	sdk := os.DirFS(filepath.Join(p.root, "sdks", name))
	_ = fs.WalkDir(sdk, ".", func(path string, entry fs.DirEntry, err error) error { // what cannot be read holds none
		switch {
		case err != nil:
			return fs.SkipDir
		case entry.IsDir() && slices.Contains([]string{"node_modules", "bin", "build"}, entry.Name()):
			return fs.SkipDir // copies, perhaps of an older SDK
		case sdkManifests.MatchString(entry.Name()):
			text, _ := fs.ReadFile(sdk, path)
			if found = matches(text); found {
				return fs.SkipAll
			}
		}
		return nil
	})
	return found
}

// projectFile is what the plugin reads of Pulumi.yaml.
type projectFile struct {
	// Runtime is a name, or an object with one.
	Runtime  yaml.Node
	Packages map[string]struct {
		Source     string
		Parameters []string
	}
}

func (p project) read() (file projectFile) {
	text, _ := os.ReadFile(p.file)
	_ = yaml.Unmarshal(text, &file) // it passes over the packages that are written as one word
	return file
}

func (p project) isYAML() bool {
	runtime := p.read().Runtime
	var long struct{ Name string }
	return runtime.Value == "yaml" || runtime.Decode(&long) == nil && long.Name == "yaml"
}

// arguments returns those with which the project's file says that a package was added.
func (p project) arguments(name string) []string {
	if entry := p.read().Packages[name]; ownSource.MatchString(entry.Source) {
		return entry.Parameters
	}
	return nil
}

var ownSource = regexp.MustCompile(`\b` + pluginName + `(\.exe)?(@.*)?$`)

// earlier returns the parameters that the project has had for a package until now, if it shows any but these arguments.
func (p project) earlier(ctx context.Context, name string, args []string) (_ parameters, found bool, _ error) {
	if saved, found := p.inSDK(name); found {
		return saved, true, nil
	}
	before := p.arguments(name)
	if len(before) == 0 || slices.Equal(before, args) {
		return parameters{}, false, nil
	}
	saved, err := fromArguments(ctx, p.root, before)
	return saved, true, err
}
