package child

import "syscall"

// detached gives the child a process group of its own, which a terminal's Ctrl-C does not reach.
// The parent-death signal holds where tether cannot: before it runs, and in an image with no shell.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
