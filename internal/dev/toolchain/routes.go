package toolchain

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

const hcInstall = "github.com/hashicorp/hc-install/cmd/hc-install@v0.9.2"

// Tests may change directory before they ask for a tool.
var startDir, _ = os.Getwd()

var root = sync.OnceValues(func() (string, error) {
	out, err := run(startDir, nil, "go", "list", "-m", "-f", "{{.Dir}}", "github.com/planbridge/planbridge")
	return strings.TrimSpace(out), err
})

// Root returns the top of the checkout, from any of its modules.
func Root() (string, error) { return root() }

func run(dir string, env []string, name string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", cmd, err, out, &stderr)
	}
	return string(out), nil
}

// goBuild builds a main package of the module in moduleDir into dir/bin.
func goBuild(moduleDir, dir, pkg string, flags ...string) error {
	args := append([]string{"build", "-o", filepath.Join(dir, "bin") + string(filepath.Separator)}, flags...)
	_, err := run(moduleDir, []string{"GOWORK=off"}, "go", append(args, pkg)...)
	return err
}

func buildPulumi(dir string) error {
	top, err := Root()
	if err != nil {
		return err
	}
	if err := goBuild(filepath.Join(top, "tools", "pulumi"), dir, "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi",
		"-ldflags=-X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version=v"+pulumiVersion); err != nil {
		return err
	}
	return goBuild(filepath.Join(top, "tools", "yaml"), dir, "github.com/pulumi/pulumi-yaml/cmd/pulumi-language-yaml")
}

func conda(specs ...string) route {
	return route{needs: "micromamba", how: "from conda-forge", install: func(dir string) error {
		_, err := run("", nil, "micromamba", append([]string{"create", "--yes", "--quiet", "--prefix", dir,
			"--override-channels", "--channel", "conda-forge"}, specs...)...)
		return err
	}}
}

// goModule builds inside the downloaded module, because go install refuses one
// that has replace directives.
func goModule(module, pkg string, flags ...string) route {
	return route{how: "from source, which takes minutes", install: func(dir string) error {
		out, err := run(os.TempDir(), nil, "go", "mod", "download", "-json", module)
		if err != nil {
			return err
		}
		var downloaded struct{ Dir string }
		if err := json.Unmarshal([]byte(out), &downloaded); err != nil {
			return err
		}
		return goBuild(downloaded.Dir, dir, pkg, flags...)
	}}
}

// signedRelease downloads one of HashiCorp's programs and checks its signature.
func signedRelease(product, version string) route {
	return route{how: "from HashiCorp's signed releases", install: func(dir string) error {
		bin := filepath.Join(dir, "bin")
		if err := os.MkdirAll(bin, 0o755); err != nil {
			return err
		}
		_, err := run(dir, nil, "go", "run", hcInstall, "install", "-version", version, "-path", bin, product)
		return err
	}}
}

// registry has Terraform download a provider and check its signature.
func registry(source, version string) route {
	return route{how: "with terraform init", install: func(dir string) error {
		terraform, err := Terraform.Path()
		if err != nil {
			return err
		}
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		config := fmt.Sprintf(`{"terraform": {"required_providers": {%q: {"source": %q, "version": %q}}}}`,
			filepath.Base(source), source, version)
		if err := os.WriteFile(filepath.Join(dir, "main.tf.json"), []byte(config), 0o644); err != nil {
			return err
		}
		env := []string{"CHECKPOINT_DISABLE=1", "TF_DATA_DIR=" + dir, "TF_PLUGIN_CACHE_DIR="}
		_, err = run(dir, env, terraform, "init", "-input=false", "-no-color")
		return err
	}}
}

// linkingProvider extends a route that leaves a provider in Terraform's layout,
// FOLDER/HOST/NAMESPACE/NAME/VERSION/PLATFORM, to link it into bin.
func linkingProvider(executable string, r route) route {
	unpack := r.install
	r.install = func(dir string) error {
		if err := unpack(dir); err != nil {
			return err
		}
		found, err := filepath.Glob(filepath.Join(dir, "*", "*", "*", "*", "*", "*", executable+"*"))
		if err != nil {
			return err
		}
		if len(found) != 1 {
			return fmt.Errorf("%s holds %d copies of %s, not one", dir, len(found), executable)
		}
		if err := os.MkdirAll(filepath.Join(dir, "bin"), 0o755); err != nil {
			return err
		}
		return os.Symlink(found[0], filepath.Join(dir, "bin", executable))
	}
	return r
}
