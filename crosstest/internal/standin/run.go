package standin

import (
	"cmp"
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
	"github.com/planbridge/planbridge/internal/dev/toolchain"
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
	if verb := record.Unsupported(in.Args); verb != "" {
		r.tally.add(replay.Verdict{NotCompared: fmt.Sprintf("`terraform %s` is not recorded", verb)})
		begun.Args, begun.Env = in.Args, in.Env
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
	defer listener.Close()
	server := rpc.NewServer()
	if err := server.Register(r); err != nil {
		return 1, err
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go server.ServeConn(conn)
		}
	}()
	defer r.endOrphans()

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

// endOrphans ends the providers of commands that were killed, or that outlive the run's own.
func (r *Run) endOrphans() {
	r.lock.Lock()
	defer r.lock.Unlock()
	for id, command := range r.running {
		command.Close()
		delete(r.running, id)
		r.tally.add(replay.Verdict{NotCompared: "Terraform was killed, or had not ended when the command did"})
	}
}

// link fills a run's folder. OpenTofu is stood in for too, if it is installed.
func link(dir, self, terraform string) (err error) {
	if terraform = cmp.Or(terraform, os.Getenv("TF_ACC_TERRAFORM_PATH")); terraform == "" {
		terraform, err = toolchain.Terraform.Path()
	} else {
		terraform, err = exec.LookPath(terraform)
	}
	if err != nil {
		return err
	}
	clis := map[string]string{"terraform": terraform}
	if tofu, err := exec.LookPath("tofu"); err == nil {
		clis["tofu"] = tofu
	}
	err = errors.Join(os.Mkdir(filepath.Join(dir, standIns), 0o700), os.Mkdir(filepath.Join(dir, realCLIs), 0o700))
	for name, cli := range clis {
		cli, absErr := filepath.Abs(cli)
		err = errors.Join(err, absErr, os.Symlink(cli, filepath.Join(dir, realCLIs, name)), os.Symlink(self, filepath.Join(dir, standIns, name)))
	}
	return err
}
