package standin

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

// echoWindow is how long a second signal is taken for the first, come by another way.
const echoWindow = time.Second

// wait runs a command to its end, also after a signal, so that it can save its state. The command gets each
// signal once: to Terraform, a second one means to stop at once.
func wait(cmd *exec.Cmd) (code int, err error) {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return 1, err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	var last time.Time
	for {
		select {
		case received := <-signals:
			fromTerminal := received == os.Interrupt && inForeground()
			if !fromTerminal && time.Since(last) > echoWindow {
				last = time.Now()
				_ = cmd.Process.Signal(received) // it may just have ended
			}
		case err := <-ended:
			if exit, ok := errors.AsType[*exec.ExitError](err); ok {
				return max(exit.ExitCode(), 1), nil
			}
			return 0, err
		}
	}
}
