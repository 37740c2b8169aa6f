package pulumicli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The commands that run the engine, and so can log its events.
var engineCommands = []string{"preview", "up", "refresh", "destroy", "import"}

// A Process is a running Pulumi command.
type Process struct {
	command        string // without its arguments, which may be secret
	cmd            *exec.Cmd
	stdout, stderr bytes.Buffer
	eventLog       string
	servers        []*attachment
}

// A Result is what a command printed and did.
type Result struct {
	Stdout, Stderr string
	// Output is Stdout followed by Stderr.
	Output string
	// Events is the engine's event log, one JSON object a line.
	Events string
	// Steps are the steps that began, in order, without those of the stack
	// itself and its default providers.
	Steps []Step
	// Diagnostics are the engine's and the providers' messages.
	Diagnostics []Diagnostic
}

// Run runs "pulumi args...". Nothing asks for confirmation. When the command
// fails, the error holds its output and the result is still filled in.
func (s *Stack) Run(args ...string) (Result, error) {
	p, err := s.Start(args...)
	if err != nil {
		return Result{}, err
	}
	return p.Wait()
}

// Start starts "pulumi args...". The caller must call Wait.
func (s *Stack) Start(args ...string) (*Process, error) {
	p := &Process{command: args[0]}
	args = append([]string{"--non-interactive", "--color=never"}, args...)
	if slices.Contains(engineCommands, p.command) {
		p.eventLog = filepath.Join(s.root, "events.jsonl")
		if err := writeFile(p.eventLog, ""); err != nil {
			return nil, err
		}
		args = slices.Insert(args, 3, "--event-log", p.eventLog) // ahead of any "--"
	}
	p.cmd = exec.Command(s.cli, args...)
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = s.Dir, &p.stdout, &p.stderr
	// Plugins that outlive a killed CLI may keep its output open.
	p.cmd.WaitDelay = time.Second

	var ports []string
	for name, factory := range s.attached {
		a, err := attach(factory)
		if err != nil {
			return nil, errors.Join(err, p.detach())
		}
		p.servers = append(p.servers, a)
		ports = append(ports, fmt.Sprintf("%s:%d", name, a.port()))
	}
	p.cmd.Env = slices.Concat(s.environment(), []string{"PWD=" + s.Dir, "PULUMI_DEBUG_PROVIDERS=" + strings.Join(ports, ",")}, s.Env)
	if err := p.cmd.Start(); err != nil {
		return nil, errors.Join(err, p.detach())
	}
	return p, nil
}

// Signal sends a signal to the CLI alone.
func (p *Process) Signal(signal os.Signal) error { return p.cmd.Process.Signal(signal) }

// Wait waits for the command to end, and returns as Run does.
func (p *Process) Wait() (Result, error) {
	err := errors.Join(p.cmd.Wait(), p.detach())
	r := Result{Stdout: p.stdout.String(), Stderr: p.stderr.String()}
	r.Output = r.Stdout + r.Stderr
	if p.eventLog != "" {
		err = errors.Join(err, r.readEvents(p.eventLog))
	}
	if err != nil {
		err = fmt.Errorf("pulumi %s: %w\n%s", p.command, err, r.Output)
	}
	return r, err
}

func (p *Process) detach() error {
	var err error
	for _, a := range p.servers {
		err = errors.Join(err, a.stop())
	}
	return err
}
