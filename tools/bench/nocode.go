package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/internal/dev/pulumicli"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
	"github.com/planbridge/planbridge/tools/bench/side"
)

// A release is a provider's unmodified executable.
type release struct {
	name, version, path string
	// env keeps it away from the user's account, and off the network.
	env []string
}

// installed finds a provider that the toolchain sets up.
func (b *bench) installed(name string, tool *toolchain.Tool) (release, error) {
	path, err := tool.Path()
	if err != nil {
		return release{}, err
	}
	// pulumi-terraform-bridge takes the name from the path.
	folder, err := os.MkdirTemp(b.scratch, name)
	link := filepath.Join(folder, "terraform-provider-"+name)
	return release{name: name, version: tool.Version(), path: link}, cmp.Or(err, os.Symlink(path, link))
}

// noCode returns a side's plugin that serves any provider's executable.
func (b *bench) noCode(s side.Side) (string, error) {
	switch s {
	case side.Peer:
		return b.plugins.executable(peerNoCode)
	case side.Before:
		return b.plugins.noCodeOf(b.before)
	}
	return b.plugins.executable(ourNoCode)
}

// launchFor starts a no-code plugin and names its provider.
func (b *bench) launchFor(r release, executable, cache string) (*plugin, *pulumirpc.ParameterizeResponse, error) {
	p, err := b.launch(executable, append([]string{"XDG_CACHE_HOME=" + cache}, r.env...)...)
	if err != nil {
		return nil, nil, err
	}
	named, err := p.Parameterize(ctx, &pulumirpc.ParameterizeRequest{
		Parameters: &pulumirpc.ParameterizeRequest_Args{Args: &pulumirpc.ParameterizeRequest_ParametersArgs{Args: []string{r.path}}},
	})
	if err != nil {
		p.stop()
	}
	return p, named, err
}

// packageSchema is what the benchmark reads of one.
type packageSchema struct {
	Name, Version    string
	Resources, Types map[string]struct{}
	Parameterization struct {
		BaseProvider struct{ Name, Version string }
		Parameter    string
	}

	size int
}

// schemaOf asks a new plugin for the package schema.
func (b *bench) schemaOf(r release, executable, cache string) (schema packageSchema, used usage, err error) {
	var text string
	used, err = measureTree(func() error {
		p, named, err := b.launchFor(r, executable, cache)
		if err != nil {
			return err
		}
		defer p.stop()
		resp, err := p.GetSchema(ctx, &pulumirpc.GetSchemaRequest{SubpackageName: named.GetName(), SubpackageVersion: named.GetVersion()})
		text = resp.GetSchema()
		return err
	})
	schema.size = len(text)
	return schema, used, cmp.Or(err, json.Unmarshal([]byte(text), &schema))
}

// noCodeStack returns a stack with empty caches, to which a package has been added.
func (b *bench) noCodeStack(name string, s side.Side, r release, schema packageSchema, program string) (*pulumicli.Stack, error) {
	executable, err := b.noCode(s)
	if err != nil {
		return nil, err
	}
	stack, err := b.newStack(name, s)
	if err != nil {
		return nil, err
	}
	stack.Env = append(append(stack.Env, "XDG_CACHE_HOME="+b.folder("cache", name, string(s))), r.env...)

	// This is the file that `pulumi package add` writes, which would cost one more schema.
	base, folder := schema.Parameterization.BaseProvider, filepath.Join(stack.Dir, "sdks", schema.Name)
	declaration := fmt.Sprintf("packageDeclarationVersion: 1\nname: %q\nversion: %q\nparameterization: {name: %q, version: %q, value: %q}\n",
		base.Name, base.Version, schema.Name, schema.Version, schema.Parameterization.Parameter)
	if err := errors.Join(stack.Install(base.Name, base.Version, executable), stack.WriteProgram(program), os.MkdirAll(folder, 0o755),
		os.WriteFile(filepath.Join(folder, schema.Name+".yaml"), []byte(declaration), 0o644)); err != nil {
		stack.Close()
		return nil, err
	}
	return stack, nil
}
