package standin

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/record"
	"github.com/planbridge/planbridge/crosstest/internal/recording"
	"github.com/planbridge/planbridge/crosstest/internal/replay"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

const usage = `crosstest checks that Pulumi hands a provider just what Terraform does.

  crosstest run [flags] -- COMMAND...   run a command that uses Terraform, and compare each of its steps
      --record DIR                      keep the recording in a new folder; it holds secrets in the clear
      --terraform PATH                  the real CLI, which may be OpenTofu's
  crosstest replay DIR                  compare a recording again, with no provider and no Terraform

For example: TF_ACC=1 crosstest run -- go test ./...
`

// Streams are a command's input and outputs.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Command is the crosstest command.
type Command struct {
	Streams
	// NewServer makes the bridges. The default is bridge.New.
	NewServer func(bridge.Package) bridge.Server
}

// errUsage is an error that the usage explains.
type errUsage struct{ error }

// Main runs the command with a process's arguments, its name first, and returns the exit code.
func (c Command) Main(args []string) int {
	code, err := c.dispatch(args)
	_, misused := errors.AsType[errUsage](err)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		fmt.Fprint(c.Out, usage)
		return 0
	case misused:
		fmt.Fprintf(c.Err, "crosstest: %v\n\n%s", err, usage)
		return 2
	case err != nil:
		fmt.Fprintln(c.Err, "crosstest:", err)
		return max(code, 1)
	}
	return code
}

func (e errUsage) Unwrap() error { return e.error }

func (c Command) dispatch(args []string) (int, error) {
	if name := cliName(args[0]); name != "" {
		return standIn(os.Getenv(runVariable), name, args[1:])
	}
	if len(args) < 2 {
		return 0, errUsage{errors.New("say run or replay")}
	}
	flags := pflag.NewFlagSet(args[1], pflag.ContinueOnError)
	flags.SetInterspersed(false)
	flags.SetOutput(io.Discard)
	var keep, terraform string
	if args[1] == "run" {
		flags.StringVar(&keep, "record", "", "")
		flags.StringVar(&terraform, "terraform", "", "")
	}
	switch err := flags.Parse(args[2:]); {
	case args[1] == "help" || args[1] == "-h" || args[1] == "--help":
		return 0, pflag.ErrHelp
	case args[1] != "run" && args[1] != "replay":
		return 0, errUsage{fmt.Errorf("there is no command %q", args[1])}
	case err != nil:
		return 0, errUsage{err}
	case args[1] == "run" && flags.NArg() == 0:
		return 0, errUsage{errors.New("run needs a command after --")}
	case args[1] == "run":
		return c.run(keep, terraform, flags.Args())
	case flags.NArg() != 1:
		return 0, errUsage{errors.New("replay needs the folder of one recording")}
	}
	return c.replay(flags.Arg(0))
}

func (c Command) newSession() (*replay.Session, error) {
	if _, err := toolchain.Pulumi.Path(); err != nil {
		return nil, err
	}
	session := replay.NewSession()
	session.NewServer = c.NewServer
	return session, nil
}

func (c Command) run(keep, terraform string, command []string) (_ int, err error) {
	if os.Getenv(runVariable) != "" {
		return 1, errors.New("this is inside another crosstest run")
	}
	self, err := os.Executable()
	if err != nil {
		return 1, err
	}
	r := &Run{tally: newTally(c.Streams), running: map[int]*record.Command{}}
	if r.session, err = c.newSession(); err != nil {
		return 1, err
	}
	defer r.session.Close()
	if keep != "" {
		if r.folder, err = recording.Create(keep); err != nil {
			return 1, err
		}
	}
	code, err := r.run(self, terraform, command, c.Streams)
	if err != nil {
		return 1, err
	}
	remark := ""
	if code != 0 {
		remark = fmt.Sprintf("the command failed with exit code %d", code)
	}
	return exitCode(r.tally.close(remark)), nil
}

func (c Command) replay(dir string) (int, error) {
	steps, err := recording.Read(dir)
	if err != nil {
		return 1, err
	}
	session, err := c.newSession()
	if err != nil {
		return 1, err
	}
	defer session.Close()
	t := newTally(c.Streams)
	t.fail(session.ReplayAll(steps, replay.Options{}, t.add))
	return exitCode(t.close("")), nil
}

func exitCode(allWell bool) int {
	if allWell {
		return 0
	}
	return 1
}
