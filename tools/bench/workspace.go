package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

// A workspace is a Terraform configuration after `terraform init`, with local state.
type workspace struct {
	cli, dir string
	env      []string
}

// newWorkspace installs a provider from a mirror, so Terraform has the lock file that a user's has.
func (b *bench) newWorkspace(name string, r release, configuration string) (*workspace, error) {
	cli, err := toolchain.Terraform.Path()
	if err != nil {
		return nil, err
	}
	w := &workspace{cli: cli, dir: b.folder(name, "terraform")}
	mirror, settings := filepath.Join(w.dir, "mirror"), w.settingsPath()
	folder := filepath.Join(mirror, "registry.terraform.io", "hashicorp", r.name, r.version, runtime.GOOS+"_"+runtime.GOARCH)
	ambient := slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "TF_") })
	w.env = slices.Concat(ambient, defaultSettings, r.env, []string{"TF_CLI_CONFIG_FILE=" + settings, "TF_INPUT=0"})
	if err := errors.Join(
		os.MkdirAll(folder, 0o755),
		os.Symlink(r.path, filepath.Join(folder, "terraform-provider-"+r.name+"_v"+r.version)),
		os.WriteFile(settings, fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror { path = %q }\n}\n", mirror), 0o644),
		os.WriteFile(filepath.Join(w.dir, "main.tf"), []byte(configuration), 0o644),
	); err != nil {
		return nil, err
	}
	return w, w.run("successfully initialized", "init")
}

// run fails unless the command says what is wanted.
func (w *workspace) run(want string, args ...string) error {
	cmd := exec.Command(w.cli, append(args, "-no-color")...)
	cmd.Dir, cmd.Env = w.dir, w.env
	output, err := cmd.CombinedOutput()
	if err == nil && !strings.Contains(string(output), want) {
		err = fmt.Errorf("it did not say %q", want)
	}
	if err != nil {
		return fmt.Errorf("terraform %s: %w\n%s", args[0], err, output)
	}
	return nil
}

func (w *workspace) settingsPath() string { return filepath.Join(w.dir, "settings.tfrc") }

func (w *workspace) statePath() string { return filepath.Join(w.dir, "terraform.tfstate") }
