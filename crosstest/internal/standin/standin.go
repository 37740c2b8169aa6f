// Package standin is the crosstest command. Under the name of the Terraform CLI, the same executable stands in for
// it: it runs the real one, and has the process that it was started under record and compare the command.
package standin

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/rpc"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/planbridge/planbridge/crosstest/internal/record"
)

// runVariable names the private folder of the run that a stand-in belongs to.
const runVariable = "PLANBRIDGE_CROSSTEST_RUN"

// What that folder holds: links to this executable and to the real CLIs, under the CLIs' names, and a socket.
const (
	standIns = "bin"
	realCLIs = "real"
	socket   = "socket"
)

// Begun is how the real CLI must be run.
type Begun struct {
	ID        int
	Args, Env []string
}

// Ended is how it did.
type Ended struct {
	ID, Code int
	Errors   []string
}

// standIn runs the real CLI of a name, and returns its exit code.
func standIn(dir, name string, args []string) (int, error) {
	cli, err := os.Readlink(filepath.Join(dir, realCLIs, name))
	if err != nil {
		return 1, err
	}
	if !record.Works(args) && record.Unsupported(args) == "" {
		return 1, syscall.Exec(cli, append([]string{cli}, args...), os.Environ())
	}
	here, err := os.Getwd()
	if err != nil {
		return 1, err
	}
	run, err := rpc.Dial("unix", filepath.Join(dir, socket))
	if err != nil {
		return 1, fmt.Errorf("the crosstest run that this belongs to has ended: %w", err)
	}
	defer run.Close()
	var begun Begun
	if err := run.Call("Run.Begin", record.Invocation{CLI: cli, Args: args, Env: os.Environ(), Dir: here}, &begun); err != nil {
		return 1, err
	}
	var printed bytes.Buffer
	cmd := exec.Command(cli, begun.Args...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = begun.Env, os.Stdin, os.Stdout, io.MultiWriter(os.Stderr, &printed)
	var listed bytes.Buffer
	if slices.Contains(args, "-json") { // then the errors are there
		cmd.Stdout = io.MultiWriter(os.Stdout, &listed)
	}
	code, err := wait(cmd)
	return code, errors.Join(err, run.Call("Run.End", Ended{begun.ID, code, record.ErrorsIn(printed.String() + listed.String())}, &struct{}{}))
}

// wait runs a command to its end, also after a signal, so that it can save its state.
func wait(cmd *exec.Cmd) (code int, err error) {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return 1, err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case received := <-signals:
			// A terminal's interrupt reaches the command too, and to Terraform a second one means to stop at once.
			if received != os.Interrupt || !inForeground() {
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

// cliName returns the name of the CLI that this process stands in for, or "".
func cliName(executable string) string {
	if name := strings.TrimSuffix(filepath.Base(executable), ".exe"); os.Getenv(runVariable) != "" && (name == "terraform" || name == "tofu") {
		return name
	}
	return ""
}
