//go:build !unix

package standin

import "os/exec"

// inForeground is true where a console sends each interrupt to all of its processes.
func inForeground() bool { return true }

func shield(*exec.Cmd) {}
