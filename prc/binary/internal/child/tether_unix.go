//go:build unix

package child

import (
	"os/exec"
	"syscall"
)

// tether kills the process group of pid when this process ends, however it ends, or at release.
// A shell in that group waits for the end of a pipe that only this process can write to.
func tether(pid int) (release func(), err error) {
	watchdog := exec.Command("/bin/sh", "-c", `trap '' HUP INT TERM; read line; kill -s KILL 0`)
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: pid}
	watchdog.Env = []string{}
	pipe, err := watchdog.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := watchdog.Start(); err != nil {
		return nil, err
	}
	return func() {
		_ = pipe.Close()
		_ = watchdog.Wait() // it kills itself with the group
	}, nil
}
