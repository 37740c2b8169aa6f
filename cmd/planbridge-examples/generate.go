package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/blang/semver"
	"github.com/hashicorp/hcl/v2"
	dotnet "github.com/pulumi/pulumi-dotnet/pulumi-language-dotnet/v3/codegen"
	"github.com/pulumi/pulumi-java/pkg/codegen/java"
	yaml "github.com/pulumi/pulumi-yaml/pkg/pulumiyaml/codegen"
	golang "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/hcl2/syntax"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/pcl"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/planbridge/planbridge/cmd/planbridge-examples/internal/translate"
)

type generator struct {
	language string
	generate generateFunc
}

type generateFunc func(*pcl.Program) (map[string][]byte, hcl.Diagnostics, error)

// withoutLoops is for a generator that reports no error for a repeated resource. YAML's makes it once, and Java's uses
// variables that it does not declare.
func withoutLoops(generate generateFunc) generateFunc {
	return func(p *pcl.Program) (map[string][]byte, hcl.Diagnostics, error) {
		for _, node := range p.Nodes {
			if r, ok := node.(*pcl.Resource); ok && r.Options != nil && r.Options.Range != nil {
				return nil, nil, errors.New("its generator cannot repeat a resource")
			}
		}
		return generate(p)
	}
}

// converter converts the examples of one package.
type converter struct {
	pkg        *schema.Package
	names      translate.Names
	bound      *pcl.PackageCache
	generators []generator
}

func newConverter(schemaJSON []byte, names translate.Names) (*converter, error) {
	var spec schema.PackageSpec
	if err := json.Unmarshal(schemaJSON, &spec); err != nil {
		return nil, err
	}
	c := &converter{names: names, bound: pcl.NewPackageCache()}
	pkg, diagnostics, err := schema.BindSpec(spec, c, schema.ValidationOptions{})
	if err := errors.Join(err, firstError(diagnostics)); err != nil {
		return nil, err
	}
	goPackages := golang.NewCache()
	c.pkg, c.generators = pkg, []generator{
		{"typescript", nodejs.GenerateProgram},
		{"python", python.GenerateProgram},
		{"go", func(p *pcl.Program) (map[string][]byte, hcl.Diagnostics, error) {
			pcl.MapProvidersAsResources(p)
			return golang.GenerateProgramWithOptions(p, golang.GenerateProgramOptions{ExternalCache: goPackages})
		}},
		{"csharp", dotnet.GenerateProgram},
		{"java", withoutLoops(java.GenerateProgram)},
		{"yaml", withoutLoops(yaml.GenerateProgram)},
	}
	return c, nil
}

// LoadPackage gives the binder the one package that there is, and never starts or fetches a plugin.
func (c *converter) LoadPackage(name string, _ *semver.Version) (*schema.Package, error) {
	if c.pkg == nil || name != c.pkg.Name {
		return nil, fmt.Errorf("there is no package %s", name)
	}
	return c.pkg, nil
}

// LoadPackageV2 is LoadPackage.
func (c *converter) LoadPackageV2(_ context.Context, descriptor *schema.PackageDescriptor) (*schema.Package, error) {
	return c.LoadPackage(descriptor.Name, nil)
}

func (c *converter) convert(example string) conversion {
	translated, err := guarded(func() (translate.Example, error) { return translate.Translate(example, c.pkg, c.names) })
	if err != nil {
		return conversion{Problems: []string{err.Error()}}
	}
	result := conversion{Code: map[string]string{}, Problems: translated.Departures}
	if translated.Program != "" {
		if _, err := guarded(func() (*pcl.Program, error) { return c.bind(translated.Program) }); err != nil {
			return conversion{Problems: []string{"it does not fit the schema: " + err.Error()}}
		}
		for _, g := range c.generators {
			source := translated.Program
			if g.language == "typescript" {
				source = translated.NullSafe
			}
			if code, err := guarded(func() (string, error) { return c.generate(g, source) }); err != nil {
				result.Problems = append(result.Problems, fmt.Sprintf("no %s: %v", g.language, err))
			} else {
				result.Code[g.language] = code
			}
		}
	}
	if translated.Settings != "" {
		result.Code["sh"] = translated.Settings
	}
	return result
}

// guarded is for the binder and the generators, which panic on much that they do not support.
func guarded[T any](step func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = errors.New(brief(fmt.Sprint(cause)))
		}
	}()
	return step()
}

// bind is strict: a missing input, an unknown one and a wrong type are all errors.
func (c *converter) bind(source string) (*pcl.Program, error) {
	parser := syntax.NewParser()
	if err := errors.Join(parser.ParseFile(strings.NewReader(source), "main.pp"), firstError(parser.Diagnostics)); err != nil {
		return nil, err
	}
	program, diagnostics, err := pcl.BindProgram(parser.Files, pcl.Loader(c), pcl.Cache(c.bound))
	if fault := firstError(diagnostics); fault != nil {
		return nil, fault
	}
	return program, err
}

// stubs are what a generator writes, with no error, where it has no code that works.
var stubs = []string{"TODO: ", "notImplemented", "not_implemented", "NotImplemented", "PANIC=", "%!", " output("}

// generate binds the program anew, since generators change it.
func (c *converter) generate(g generator, source string) (string, error) {
	program, err := c.bind(source)
	if err != nil {
		return "", err
	}
	files, diagnostics, err := g.generate(program)
	if err != nil {
		return "", errors.New(brief(err.Error()))
	}
	if err := firstError(diagnostics); err != nil {
		return "", err
	}
	if len(files) != 1 {
		return "", fmt.Errorf("the generator wrote %d files", len(files))
	}
	var code string
	for _, content := range files {
		code = strings.TrimSpace(strings.ReplaceAll(string(content), translate.Nothing, ""))
	}
	for _, stub := range stubs {
		if at := strings.Index(code, stub); at >= 0 && !strings.Contains(source, stub) {
			return "", fmt.Errorf("the generator left a stub: %s", brief(code[at:]))
		}
	}
	return code, nil
}

// firstError leaves out the position, which is in a program that the author never sees.
func firstError(diagnostics hcl.Diagnostics) error {
	for _, d := range diagnostics {
		if d.Severity == hcl.DiagError {
			return errors.New(brief(strings.Join(strings.Fields(cmp.Or(d.Summary, d.Detail)), " ")))
		}
	}
	return nil
}

func brief(message string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return fmt.Sprintf("%.160s", line)
}
