// Package roundtrip moves a state from the real Terraform CLI to the real Pulumi CLI and back, as a user would.
package roundtrip

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/dev/pulumicli"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

const (
	commands  = "github.com/planbridge/planbridge/cmd/"
	converter = commands + "pulumi-converter-planbridge"
	noCode    = commands + "pulumi-resource-planbridge"
)

// Build builds both plugins. Prepare does too, but may run where Go's caches are out of reach.
func Build() error {
	_, converterErr := toolchain.Build(converter)
	_, noCodeErr := toolchain.Build(noCode)
	return errors.Join(converterErr, noCodeErr)
}

// A Folder is Terraform's side of a move.
type Folder struct {
	Dir string
	cli string
	// env is what a stack needs to fetch the same providers.
	env []string
}

// NewFolder makes a folder inside root, whose CLI finds some of HashiCorp's providers in a mirror.
func NewFolder(root string, cli *toolchain.Tool, providers ...*toolchain.Tool) (*Folder, error) {
	executable, err := cli.Path()
	mirror, settings := filepath.Join(root, "mirror"), filepath.Join(root, "terraformrc")
	f := &Folder{Dir: filepath.Join(root, "terraform"), cli: executable, env: []string{
		"TF_CLI_CONFIG_FILE=" + settings, "PLANBRIDGE_TERRAFORM=" + executable, "XDG_CACHE_HOME=" + filepath.Join(root, "cache"),
	}}
	err = errors.Join(err, os.MkdirAll(f.Dir, 0o755), os.MkdirAll(mirror, 0o755),
		os.WriteFile(settings, fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", mirror), 0o600))
	for _, provider := range providers {
		source, pathErr := provider.Path()
		name := strings.TrimPrefix(provider.Name(), "terraform-provider-")
		name, _, _ = strings.Cut(name, "_")
		for _, registry := range []string{"registry.terraform.io", "registry.opentofu.org"} {
			dir := filepath.Join(mirror, registry, "hashicorp", name, provider.Version(), runtime.GOOS+"_"+runtime.GOARCH)
			err = errors.Join(err, pathErr, os.MkdirAll(dir, 0o755), os.Symlink(source, filepath.Join(dir, filepath.Base(source))))
		}
	}
	return f, err
}

// Attach has both sides use a provider that runs already. Entries is the value of TF_REATTACH_PROVIDERS.
func (f *Folder) Attach(entries string) { f.env = append(f.env, "TF_REATTACH_PROVIDERS="+entries) }

// Env returns the settings under which a stack finds the same providers.
func (f *Folder) Env() []string { return slices.Clone(f.env) }

// Write writes a file of the folder's.
func (f *Folder) Write(name, text string) error {
	path := filepath.Join(f.Dir, name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o600))
}

// StatePath is Terraform's own state.
func (f *Folder) StatePath() string { return filepath.Join(f.Dir, "terraform.tfstate") }

// Prepare gives a stack both plugins and an empty project.
func (f *Folder) Prepare(stack *pulumicli.Stack) error {
	converterPath, converterErr := toolchain.Build(converter)
	noCodePath, noCodeErr := toolchain.Build(noCode)
	if err := errors.Join(converterErr, noCodeErr); err != nil {
		return err
	}
	stack.Env = append(stack.Env, f.env...)
	return errors.Join(stack.InstallConverter("planbridge", converterPath), stack.Install("planbridge", "1.0.0", noCodePath), stack.WriteProgram(""))
}

// Run runs Terraform, confined as a stack's commands are. An error holds the output.
func (f *Folder) Run(stack *pulumicli.Stack, args ...string) (string, error) {
	cmd := stack.Command(f.cli, args...)
	cmd.Dir, cmd.Env = f.Dir, append(append(cmd.Env, f.env...), "TF_CLI_ARGS=-no-color", "TF_INPUT=0")
	out, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, out)
	}
	return string(out), err
}

// Program is the file in which Import leaves the generated code, and which the YAML host runs.
const Program = "Main.yaml"

// ImportWithProgram moves a state, and has the converter write the program.
func ImportWithProgram(stack *pulumicli.Stack, state string, flags ...string) (pulumicli.Result, error) {
	return stack.Run(append([]string{"import", "--from", "planbridge", state, "--generate-code=false", "--", "--program", Program}, flags...)...)
}

// Import moves a state, and has the engine write the program. The flags are the converter's.
func Import(stack *pulumicli.Stack, state string, flags ...string) (pulumicli.Result, error) {
	// The engine empties its file first, which the YAML host would then refuse to read.
	generated := filepath.Join(stack.Dir, "generated.yaml")
	result, err := stack.Run(append([]string{"import", "--from", "planbridge", state, "--out", generated, "--"}, flags...)...)
	if err != nil {
		return result, err
	}
	return result, os.Rename(generated, filepath.Join(stack.Dir, Program))
}

// Export runs the way back, and returns the state and what the command said.
func Export(stack *pulumicli.Stack, args ...string) (state []byte, said string, _ error) {
	executable, err := toolchain.Build(converter)
	var stderr strings.Builder
	cmd := stack.Command(executable, append([]string{"export", "--out", "-"}, args...)...)
	cmd.Stderr = &stderr
	state, runErr := cmd.Output()
	if err = cmp.Or(err, runErr); err != nil {
		err = fmt.Errorf("export: %w\n%s", err, &stderr)
	}
	return state, stderr.String(), err
}
