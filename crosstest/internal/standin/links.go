package standin

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

// findCLIs returns the real CLIs by name. They are the user's own, whatever their versions, since they write the
// user's state. Only where there is none is Terraform set up.
func findCLIs(chosen string) (clis map[string]string, err error) {
	clis = map[string]string{}
	for _, name := range []string{"terraform", "tofu"} {
		if path, err := exec.LookPath(name); err == nil {
			clis[name] = path
		}
	}
	if chosen = cmp.Or(chosen, os.Getenv("TF_ACC_TERRAFORM_PATH"), os.Getenv(toolchain.Terraform.Variable()), clis["terraform"], clis["tofu"]); chosen == "" {
		clis["terraform"], err = toolchain.Terraform.Path()
	} else {
		clis["terraform"], err = exec.LookPath(chosen)
	}
	return clis, err
}

// link fills a run's folder.
func link(dir, self, terraform string) error {
	clis, err := findCLIs(terraform)
	if err != nil {
		return err
	}
	err = errors.Join(os.Mkdir(filepath.Join(dir, standIns), 0o700), os.Mkdir(filepath.Join(dir, realCLIs), 0o700))
	for name, cli := range clis {
		cli, absErr := filepath.Abs(cli)
		err = errors.Join(err, absErr, os.Symlink(cli, filepath.Join(dir, realCLIs, name)), os.Symlink(self, filepath.Join(dir, standIns, name)))
	}
	return err
}
