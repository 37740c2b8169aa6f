package pin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	tfaddr "github.com/hashicorp/terraform-registry-address"
)

const (
	cliVariable = "PLANBRIDGE_TERRAFORM"
	lockFile    = ".terraform.lock.hcl"
	dataFolder  = "data"
)

var lockedHash = regexp.MustCompile(`\b(?:h\d|zh):[\w+/=]+`)

func findCLI() (string, error) {
	if chosen := os.Getenv(cliVariable); chosen != "" {
		return exec.LookPath(chosen)
	}
	for _, name := range []string{"terraform", "tofu"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("neither terraform nor tofu is on PATH; install one, or name it in " + cliVariable)
}

// terraformInit installs a provider in dir with the user's own CLI settings, and so with their mirrors
// and credentials. The CLI checks signatures, and the pin's hashes if it has any. It runs in a view of the
// project, below viewRoot.
func terraformInit(ctx context.Context, dir, viewRoot string, want Pin) (Pin, error) {
	cli, err := findCLI()
	if err == nil {
		cli, err = filepath.Abs(cli)
	}
	if err != nil {
		return Pin{}, err
	}
	view, err := viewOf(projectRoot(), viewRoot)
	if err == nil {
		err = writeModule(view, want)
	}
	if err != nil {
		return Pin{}, err
	}
	// The CLI looks for terraform.d/plugins before it changes folder, and reads it afterwards.
	command := exec.CommandContext(ctx, cli, "-chdir="+view, "init", "-backend=false", "-input=false", "-no-color")
	command.Dir = projectRoot()
	command.Env = append(command.Environ(), "TF_DATA_DIR="+filepath.Join(dir, dataFolder), "TF_WORKSPACE=", "CHECKPOINT_DISABLE=1",
		onlyPluginDirs("TF_CLI_ARGS"), onlyPluginDirs("TF_CLI_ARGS_init"))
	for _, variable := range []string{"TF_CLI_CONFIG_FILE", "TERRAFORM_CONFIG"} {
		if file, err := filepath.Abs(os.Getenv(variable)); err == nil && os.Getenv(variable) != "" {
			command.Env = append(command.Env, variable+"="+file)
		}
	}
	if _, err := command.Output(); err != nil {
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			err = fmt.Errorf("%w\n%s", err, strings.TrimSpace(string(exit.Stderr)))
		}
		return Pin{}, fmt.Errorf("%s init: %w", filepath.Base(cli), err)
	}
	executable, err := installedIn(dir)
	if err != nil {
		return Pin{}, fmt.Errorf("%s installed no executable; for a provider under dev_overrides, give its path", filepath.Base(cli))
	}
	if err := outliveView(filepath.Dir(executable)); err != nil {
		return Pin{}, err
	}
	// Local would take only a host with a dot for one, and a mirror's may be "localhost".
	steps := strings.Split(filepath.ToSlash(executable), "/")
	steps = steps[len(steps)-6:] // HOST/NAMESPACE/NAME/VERSION/PLATFORM/FILE
	arrived, err := Local(executable, strings.Join(steps[:3], "/"), steps[3])
	if err != nil {
		return Pin{}, err
	}
	lock, err := os.ReadFile(filepath.Join(view, lockFile))
	arrived.Path, arrived.Platform, arrived.Hashes = "", platformOf(executable), lockedHash.FindAllString(string(lock), -1)
	return arrived, err
}

var (
	shellWord     = regexp.MustCompile(`(?s)(?:[^\s"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+`)
	pluginDirFlag = regexp.MustCompile(`^["']?--?plugin-dir["']?(=|$)`)
)

// onlyPluginDirs returns a variable of the CLI's arguments with those that say where providers are, still quoted. The
// others are for the user's own module, backend and lock file: -lockfile=readonly would fail, and -upgrade drop the hashes.
func onlyPluginDirs(variable string) string {
	var kept []string
	isValue := false
	for _, word := range shellWord.FindAllString(os.Getenv(variable), -1) {
		flag := pluginDirFlag.FindStringSubmatch(word)
		if isValue || flag != nil {
			kept = append(kept, word)
		}
		isValue = !isValue && flag != nil && flag[1] == ""
	}
	return variable + "=" + strings.Join(kept, " ")
}

func writeModule(dir string, p Pin) error {
	if _, err := tfaddr.ParseProviderSource(p.Address); err != nil {
		return err
	}
	requirement, _ := json.Marshal(struct { // strings always encode
		Source  string `json:"source"`
		Version string `json:"version,omitempty"`
	}{p.Address, p.Version})
	module := fmt.Appendf(nil, `{"terraform": {"required_providers": {"wanted": %s}}}`, requirement)
	if err := os.WriteFile(filepath.Join(dir, "main.tf.json"), module, 0o600); err != nil || len(p.Hashes) == 0 {
		return err
	}
	hashes, _ := json.Marshal(p.Hashes)
	lock := fmt.Appendf(nil, "provider %q {\n  version = %q\n  hashes = %s\n}\n", p.Address, p.Version, hashes)
	return os.WriteFile(filepath.Join(dir, lockFile), lock, 0o600)
}

// installedIn returns the executable that Terraform would choose in dir: the first by name that is named for the
// provider. The CLI installs for its own platform, which on a machine that runs two may not be ours.
func installedIn(dir string) (string, error) {
	found, _ := fs.Glob(os.DirFS(dir), dataFolder+"/providers/*/*/*/*/*/"+FilePrefix+"*")
	for _, file := range found {
		steps := strings.Split(file, "/") // it ends in NAME/VERSION/PLATFORM/FILE
		rest, isNamed := strings.CutPrefix(steps[len(steps)-1], FilePrefix+steps[len(steps)-4])
		path := filepath.Join(dir, file)
		if info, err := os.Stat(path); err == nil && !info.IsDir() && isNamed && (rest == "" || rest[0] == '_' || rest[0] == '.') {
			return path, nil
		}
	}
	return "", fs.ErrNotExist
}

func platformOf(installed string) string { return filepath.Base(filepath.Dir(installed)) }
