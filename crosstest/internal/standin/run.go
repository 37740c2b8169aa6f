package standin

import (
	"errors"
	"fmt"
	"net"
	"net/rpc"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/planbridge/planbridge/crosstest/internal/record"
	"github.com/planbridge/planbridge/crosstest/internal/recording"
	"github.com/planbridge/planbridge/crosstest/internal/replay"
)

// Run records and compares the commands of its stand-ins. Its exported methods are what they call.
type Run struct {
	session  *replay.Session
	tally    *tally
	folder   *recording.Folder
	recorder record.Recorder

	lock    sync.Mutex
	running map[int]*record.Command
	begun   int
	ended   int
}

// Begin puts the proxies in place for a command.
func (r *Run) Begin(in record.Invocation, begun *Begun) error {
	defer r.survive()
	begun.Args, begun.Env = in.Args, in.Env
	if verb := record.Unsupported(in.Args); verb != "" {
		r.tally.add(replay.Verdict{NotCompared: fmt.Sprintf("`terraform %s` is not recorded", verb)})
		return nil
	}
	command, err := r.recorder.Begin(in)
	if err != nil {
		r.tally.fail(err)
		return err
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	r.begun++
	r.running[r.begun], *begun = command, Begun{r.begun, command.Args, command.Env}
	return nil
}

// End compares a command while its providers are still up.
func (r *Run) End(ended Ended, _ *struct{}) error {
	defer r.survive()
	r.lock.Lock()
	command := r.running[ended.ID]
	delete(r.running, ended.ID)
	r.lock.Unlock()
	if command == nil {
		return nil
	}
	defer command.Close()
	step := command.End(ended.Code, ended.Errors)
	r.lock.Lock()
	r.ended++
	step.Number = r.ended
	r.lock.Unlock()

	// A fault here is the run's. The suite must go on as under Terraform, and destroy what it has made.
	verdict, err := r.session.Replay(step, replay.Options{Live: command.Live})
	if err == nil {
		r.tally.add(verdict)
	}
	if r.folder != nil && !verdict.Idle {
		err = errors.Join(err, r.folder.Write(step))
	}
	r.tally.fail(err)
	return nil
}

// run runs a command under stand-ins, and returns its exit code.
func (r *Run) run(self, terraform string, command []string, streams Streams) (code int, err error) {
	dir, err := os.MkdirTemp("", "ct") // a socket's path has about 100 bytes
	if err != nil {
		return 1, err
	}
	defer os.RemoveAll(dir)
	if err := link(dir, self, terraform); err != nil {
		return 1, err
	}
	listener, err := net.Listen("unix", filepath.Join(dir, socket))
	if err != nil {
		return 1, err
	}
	defer r.serve(listener)()

	bin := filepath.Join(dir, standIns)
	if _, err := os.Stat(filepath.Join(bin, command[0])); err == nil && filepath.Base(command[0]) == command[0] {
		command = append([]string{filepath.Join(bin, command[0])}, command[1:]...)
	}
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = streams.In, streams.Out, streams.Err
	cmd.Env = append(os.Environ(), runVariable+"="+dir, "TF_ACC_TERRAFORM_PATH="+filepath.Join(bin, "terraform"),
		"PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	return wait(cmd)
}

// serve answers the stand-ins. The function that it returns waits for those that still run, since ending their
// providers in the middle of an apply would lose objects.
func (r *Run) serve(listener net.Listener) (finish func()) {
	server := rpc.NewServer()
	_ = server.Register(r) // it has methods of the right form
	var serving sync.WaitGroup
	serving.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			serving.Go(func() { server.ServeConn(conn) })
		}
	})
	return func() {
		listener.Close()
		serving.Wait()
		for _, command := range r.running {
			command.Close()
			r.tally.add(replay.Verdict{NotCompared: "the stand-in for Terraform was killed"})
		}
	}
}

// survive keeps a fault in one step from ending the providers of all the others.
func (r *Run) survive() {
	if cause := recover(); cause != nil {
		r.tally.fail(fmt.Errorf("crosstest itself has failed: %v", cause))
	}
}
