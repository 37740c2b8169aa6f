package toolchain

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hashicorp/go-version"
)

var versionNumber = regexp.MustCompile(`\d+(\.\d+)+`)

// atLeast accepts an executable that prints the minimum version or a later one.
func atLeast(minimum string, args ...string) func(string) error {
	return func(path string) error {
		home, err := os.MkdirTemp("", "planbridge-probe")
		if err != nil {
			return err
		}
		defer os.RemoveAll(home)
		cmd := exec.Command(path, args...)
		// Even a version query looks for updates and writes to the tool's home.
		cmd.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1", "PULUMI_SKIP_UPDATE_CHECK=true", "PULUMI_HOME="+home)
		out, err := cmd.Output()
		if err != nil {
			return fmt.Errorf("%s does not run: %w", path, err)
		}
		found, err := version.NewVersion(versionNumber.FindString(string(out)))
		if err != nil {
			return fmt.Errorf("%s prints no version", path)
		}
		if found.LessThan(version.Must(version.NewVersion(minimum))) {
			return fmt.Errorf("%s is version %s, older than %s", path, found, minimum)
		}
		return nil
	}
}

// namedForVersion accepts a provider whose file is named as that release's is.
func namedForVersion(want string) func(string) error {
	return func(path string) error {
		file, err := filepath.EvalSymlinks(path)
		if err != nil {
			return err
		}
		if !strings.Contains(filepath.Base(file)+"_", "_v"+want+"_") {
			return fmt.Errorf("%s is not named as version %s is", path, want)
		}
		return nil
	}
}
