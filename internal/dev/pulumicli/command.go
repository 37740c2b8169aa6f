package pulumicli

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// Command prepares a program that runs the CLI on this stack by itself, as the Automation API does.
func (s *Stack) Command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	path := "PATH=" + filepath.Dir(s.cli) + string(os.PathListSeparator) + os.Getenv("PATH")
	cmd.Dir, cmd.Env = s.Dir, slices.Concat(s.environment(), []string{path}, s.Env)
	return cmd
}
