package child

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/planbridge/planbridge/internal/seam"
)

// outputGrace bounds the wait for stderr to end after an exit: a grandchild may hold it open.
const outputGrace = time.Second

// process is the runner.Runner that go-plugin starts. Its own gives no hold on the new process.
type process struct {
	cmd    *exec.Cmd
	output *output
	stdout *os.File
	// alive ends once the process and its output have, with the exit status as its cause.
	alive context.Context // the process's lifetime, not a call's
	ended context.CancelCauseFunc
}

func newProcess(path string, output *output) *process {
	p := &process{cmd: exec.Command(path), output: output}
	p.alive, p.ended = context.WithCancelCause(context.Background())
	p.cmd.SysProcAttr = detached()
	p.cmd.WaitDelay = outputGrace
	return p
}

func (p *process) Start(context.Context) error {
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the thread that forked ends, so keep that thread.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		p.ended(p.run(started))
	}()
	return <-started
}

// run reports on started whether the process started, and returns how it ended.
func (p *process) run(started chan<- error) error {
	stdout, childEnd, err := os.Pipe()
	if err != nil {
		started <- err
		return err
	}
	defer stdout.Close()
	stderr := p.output.stream()
	p.stdout, p.cmd.Stdout, p.cmd.Stderr = stdout, childEnd, stderr
	err = p.cmd.Start()
	_ = childEnd.Close()
	if err != nil {
		started <- err
		return err
	}
	if release, err := tether(p.cmd.Process.Pid); err == nil {
		defer release()
	} else {
		p.output.log(seam.Debug, "the provider's processes may outlive a killed bridge: "+err.Error())
	}
	started <- nil

	_ = p.cmd.Wait() // the state says more, also after a clean exit
	stderr.flush()
	return errors.New(p.cmd.ProcessState.String())
}

func (p *process) Wait(context.Context) error {
	<-p.alive.Done()
	return nil
}

func (p *process) Kill(context.Context) error {
	if p.cmd.Process == nil {
		return nil
	}
	return p.cmd.Process.Kill()
}

func (p *process) Name() string                    { return p.cmd.Path }
func (p *process) ID() string                      { return p.cmd.Path }
func (p *process) Diagnose(context.Context) string { return "" }
func (p *process) Stdout() io.ReadCloser           { return p.stdout }

// Stderr gives go-plugin nothing: output reads the real one.
func (p *process) Stderr() io.ReadCloser { return io.NopCloser(strings.NewReader("")) }

func (p *process) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (p *process) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
