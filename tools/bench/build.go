package main

import (
	"cmp"
	"crypto/sha256"
	"debug/buildinfo"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/planbridge/planbridge/tools/bench/side"
)

// A builder makes the executables. They stay in the checkout's .cache, where go build leaves alone
// those that are up to date.
type builder struct {
	root, out string
	built     map[string]bool
}

// A target is a main package. Its executable is named by the last part of name.
type target struct {
	name, module, pkg string
	// generated lists the providers whose schemas pulumi-terraform-bridge's generator must write for it.
	generated []string
}

var (
	ourOpenStack  = target{name: "example/pulumi-resource-openstack", module: "examples/openstack", pkg: "./pulumi-resource-openstack"}
	peerOpenStack = target{"peer/pulumi-resource-openstack", "tools/upstreambridge", "./bench/openstack", []string{"openstack"}}
	ourNoCode     = target{name: "pulumi-resource-planbridge", module: ".", pkg: "./cmd/pulumi-resource-planbridge"}
	ourConverter  = target{name: "pulumi-converter-planbridge", module: ".", pkg: "./cmd/pulumi-converter-planbridge"}
	peerNoCode    = target{
		name: "peer/pulumi-resource-terraform-provider", module: "tools/upstreambridge", pkg: "github.com/pulumi/pulumi-terraform-bridge/v3/dynamic",
	}
	fieldsProvider = target{name: "terraform-provider-fields", module: "tools/bench", pkg: "./plugins/fields"}
	peerGenerator  = target{name: "peer/generate", module: "tools/upstreambridge", pkg: "./bench/generate"}
)

// targetOf returns the plugin that serves a provider as a side.
func targetOf(s side.Side, provider string) target {
	name := "pulumi-resource-" + provider
	switch {
	case s == side.Peer && provider == "openstack":
		return peerOpenStack
	case s == side.Peer:
		return target{"peer/" + name, "tools/upstreambridge", "./bench/workloads", []string{"bench", "wide"}}
	case provider == "openstack":
		return target{name: name, module: "tools/bench", pkg: "./plugins/openstack"}
	}
	return target{name: name, module: "tools/bench", pkg: "./plugins/workloads"}
}

func newBuilder() (*builder, error) {
	root, err := filepath.Abs("../..")
	if _, missing := os.Stat(filepath.Join(root, "tools", "bench", "plugins")); err != nil || missing != nil {
		return nil, errors.New("run the benchmark in its own folder: go run -C tools/bench . FLAGS")
	}
	b := &builder{root: root, out: filepath.Join(root, ".cache", "bench"), built: map[string]bool{}}
	return b, os.MkdirAll(b.out, 0o755)
}

// executable builds a target, once in a run.
func (b *builder) executable(t target) (string, error) {
	path := filepath.Join(b.out, t.name)
	if b.built[t.name] {
		return path, nil
	}
	b.built[t.name] = true
	cmd, err := b.command(t, path)
	if err != nil {
		return "", err
	}
	return path, runQuietly(cmd)
}

// noCodeOf builds the no-code plugin of a commit, from a copy of its files.
func (b *builder) noCodeOf(commit string) (string, error) {
	resolve := exec.Command("git", "rev-parse", "--verify", "--quiet", "--end-of-options", commit+"^{commit}")
	resolve.Dir = b.root
	hash, err := resolve.Output()
	if err != nil {
		return "", fmt.Errorf("-before: the repository has no commit %q", commit)
	}
	name := strings.TrimSpace(string(hash))
	folder := filepath.Join(b.out, name)
	path := filepath.Join(folder, ourNoCode.name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	source, archive := filepath.Join(folder, "source"), filepath.Join(folder, "source.tar")
	defer os.RemoveAll(source)
	defer os.Remove(archive)
	if err := os.MkdirAll(source, 0o755); err != nil {
		return "", err
	}
	build, err := b.command(ourNoCode, path)
	if err != nil {
		return "", err
	}
	build.Dir = source
	for _, cmd := range []*exec.Cmd{
		exec.Command("git", "-C", b.root, "archive", "--output", archive, name), exec.Command("tar", "-xf", archive, "-C", source), build,
	} {
		if err := runQuietly(cmd); err != nil {
			return "", err
		}
	}
	return path, nil
}

// command builds without symbols, as released providers are.
func (b *builder) command(t target, path string) (*exec.Cmd, error) {
	overlay, err := b.overlay(t)
	cmd := exec.Command("go", "build", "-buildvcs=false", "-tags=bench", "-ldflags=-s -w", "-overlay="+overlay, "-o", path, t.pkg)
	cmd.Dir = filepath.Join(b.root, t.module)
	return cmd, err
}

// overlay returns a file that puts generated schemas in the place of a target's empty ones. They are
// generated again when the generator has changed.
func (b *builder) overlay(t target) (string, error) {
	if len(t.generated) == 0 {
		return "", nil
	}
	generator, err := b.executable(peerGenerator)
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(generator)
	if err != nil {
		return "", err
	}
	folder := filepath.Join(b.out, "peer", fmt.Sprintf("generated-%.8x", sha256.Sum256(program)))
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	replace := map[string]string{}
	for _, provider := range t.generated {
		for _, file := range []string{provider + "-metadata.json", provider + "-schema.json"} {
			if _, err := os.Stat(filepath.Join(folder, file)); err != nil {
				if err := runQuietly(exec.Command(generator, provider, folder)); err != nil {
					return "", err
				}
			}
			replace[filepath.Join(b.root, t.module, t.pkg, file)] = filepath.Join(folder, file)
		}
	}
	text, _ := json.Marshal(map[string]map[string]string{"Replace": replace}) // strings always encode
	path := filepath.Join(folder, t.generated[0]+"-overlay.json")
	return path, os.WriteFile(path, text, 0o644)
}

func runQuietly(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}

var shippedOpenStack = map[side.Side]target{side.Planbridge: ourOpenStack, side.Peer: peerOpenStack}

// size weighs OpenStack's provider as each bridge ships it.
func (b *bench) size() error {
	size, modules := samples{}, samples{}
	b.report.add(shipping, "OpenStack: executable", bytesUnit, size)
	b.report.add(shipping, "OpenStack: linked modules", countUnit, modules)
	return each(b.among(side.Planbridge, side.Peer), func(s side.Side) error {
		path, err := b.plugins.executable(shippedOpenStack[s])
		if err != nil {
			return err
		}
		file, statErr := os.Stat(path)
		info, err := buildinfo.ReadFile(path)
		if err = cmp.Or(statErr, err); err == nil {
			size.add(s, float64(file.Size()))
			modules.add(s, float64(len(info.Deps)))
		}
		return err
	})
}

// coldBuild builds OpenStack's provider with an empty build cache. pulumi-terraform-bridge's generation step is not counted.
func (b *bench) coldBuild() error {
	cpu := samples{}
	b.report.add(shipping, "OpenStack: cold build, CPU", timeUnit, cpu)
	return each(b.among(side.Planbridge, side.Peer), func(s side.Side) error {
		if _, err := b.plugins.executable(shippedOpenStack[s]); err != nil { // which downloads the modules
			return err
		}
		cache := b.folder("cache", string(s))
		defer os.RemoveAll(cache)
		cmd, err := b.plugins.command(shippedOpenStack[s], b.folder("built", string(s)))
		if err != nil {
			return err
		}
		cmd.Env = append(os.Environ(), "GOCACHE="+cache)
		if err = runQuietly(cmd); err == nil {
			cpu.add(s, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds())
		}
		return err
	})
}
