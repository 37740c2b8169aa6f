//go:build unix && !linux

package child

import "syscall"

// detached gives the child a process group of its own, which a terminal's Ctrl-C does not reach.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
