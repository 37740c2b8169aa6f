package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"

	"github.com/spf13/pflag"

	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/plugin"
	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/tfconfig"
	"github.com/planbridge/planbridge/internal/pulumi/stackexport"
	"github.com/planbridge/planbridge/internal/tf/statefile"
)

type exportOptions struct{ stack, out, terraformDir string }

func (o *exportOptions) flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("export", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVarP(&o.stack, "stack", "s", "", "the stack's `NAME` (default: the selected one)")
	flags.StringVarP(&o.out, "out", "o", "terraform.tfstate", "the `FILE` to write, which must not exist, or - for standard output")
	flags.StringVar(&o.terraformDir, "terraform-dir", ".", "a `FOLDER` whose lock file, if it has one, gives the providers' addresses")
	return flags
}

// export is the way back. It changes nothing of the stack's.
func export(ctx context.Context, args []string) error {
	var options exportOptions
	flags := options.flags()
	switch err := flags.Parse(args); {
	case errors.Is(err, pflag.ErrHelp):
		return err
	case err != nil:
		return misuse(err.Error())
	case flags.NArg() > 1 || flags.NArg() == 1 && options.stack != "":
		return misuse("name one stack, or one file with its export")
	}
	project, projectErr := plugin.ReadProject()
	versions, lockErr := tfconfig.ReadLock(options.terraformDir)
	if err := errors.Join(projectErr, lockErr); err != nil {
		return err
	}
	stack, err := readStack(ctx, flags.Arg(0), options.stack)
	if err != nil {
		return err
	}
	back := wayBack{project: project, locked: versions, tell: func(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }}
	state, err := back.state(ctx, stack)
	if err != nil {
		return err
	}
	return writeState(options.out, state)
}

func readStack(ctx context.Context, file, stack string) (*stackexport.Deployment, error) {
	var text []byte
	var err error
	switch file {
	case "":
		args := []string{"stack", "export", "--show-secrets"}
		if stack != "" {
			args = append(args, "--stack="+stack)
		}
		cmd := exec.CommandContext(ctx, "pulumi", args...)
		cmd.Stdin, cmd.Stderr = os.Stdin, os.Stderr
		if text, err = cmd.Output(); err != nil {
			err = fmt.Errorf("`pulumi stack export` failed: %w", err)
		}
	case "-":
		text, err = io.ReadAll(os.Stdin)
	default:
		text, err = os.ReadFile(file)
	}
	if err != nil {
		return nil, err
	}
	return stackexport.Read(bytes.NewReader(text))
}

func writeState(path string, state *statefile.File) error {
	text, err := json.MarshalIndent(state, "", "  ")
	if text = append(text, '\n'); err != nil || path == "-" {
		_, writeErr := os.Stdout.Write(text)
		return cmp.Or(err, writeErr)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and a state is never written over; move it away, or choose another file with --out", path)
	} else if err != nil {
		return err
	}
	_, err = file.Write(text)
	if err = cmp.Or(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	fmt.Fprintf(os.Stderr, "Wrote %s. Like any Terraform state, it shows its secrets.\n", path)
	return nil
}
