// Package standin is the crosstest command. Under the name of the Terraform CLI, the same executable stands in for
// it: it runs the real one, and has the process that it was started under record and compare the command.
package standin

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/rpc"
	"os"
	"os/exec"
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
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: filepath.Join(dir, socket)})
	if err != nil {
		return 1, fmt.Errorf("the crosstest run that this belongs to has ended: %w", err)
	}
	defer func() { _ = conn.CloseWrite() }() // also for whatever Terraform has left running
	// The run keeps the providers up while the connection is open. Terraform holds it too, in case this is killed.
	held, err := conn.File()
	if err != nil {
		return 1, err
	}
	run := rpc.NewClient(conn)
	var begun Begun
	if err := run.Call("Run.Begin", record.Invocation{CLI: cli, Args: args, Env: os.Environ(), Dir: here}, &begun); err != nil {
		return 1, err
	}
	var printed bytes.Buffer
	cmd := exec.Command(cli, begun.Args...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = begun.Env, os.Stdin, os.Stdout, io.MultiWriter(os.Stderr, &printed)
	cmd.ExtraFiles = []*os.File{held}
	shield(cmd)
	var listed bytes.Buffer
	if slices.Contains(args, "-json") { // then the errors are there
		cmd.Stdout = io.MultiWriter(os.Stdout, &listed)
	}
	code, err := wait(cmd)
	return code, errors.Join(err, run.Call("Run.End", Ended{begun.ID, code, record.ErrorsIn(printed.String() + listed.String())}, &struct{}{}))
}

// cliName returns the name of the CLI that this process stands in for, or "".
func cliName(executable string) string {
	if name := strings.TrimSuffix(filepath.Base(executable), ".exe"); os.Getenv(runVariable) != "" && (name == "terraform" || name == "tofu") {
		return name
	}
	return ""
}
