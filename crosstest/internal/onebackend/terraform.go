package onebackend

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/crosstest/internal/record"
	"github.com/planbridge/planbridge/crosstest/internal/replay"
	"github.com/planbridge/planbridge/crosstest/internal/tfside"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

// write makes the folder's configuration that of a step.
func (r *Run) write(step int, why purpose) error {
	s := r.Steps[step]
	source := s.HCL
	if s.Provider != "" {
		source += "provider \"" + r.names[step] + "\" {\n" + s.Provider + "\n}\n"
	}
	text, err := rewrite(stepName(step), source, why, r.vars)
	if err != nil {
		return err
	}
	values, err := json.Marshal(r.vars)
	return errors.Join(err, os.WriteFile(filepath.Join(r.dir, "main.tf"), []byte(text), 0o600),
		os.WriteFile(filepath.Join(r.dir, "terraform.tfvars.json"), values, 0o600), os.WriteFile(filepath.Join(r.dir, "empty.tfrc"), nil, 0o600))
}

// invocation starts the provider of a step, and returns a command that reaches it and no other.
func (r *Run) invocation(ctx context.Context, step int, args ...string) (_ record.Invocation, stop func(), _ error) {
	pkg := r.Steps[step].Package
	entry, stop, err := tfside.Serve(ctx, pkg)
	if err != nil {
		return record.Invocation{}, nil, err
	}
	entries := map[string]tfside.Reattach{"hashicorp/" + r.names[step]: entry}
	if pkg.Address != "" {
		entries[pkg.Address] = entry
	}
	variable, _ := json.Marshal(entries) // it holds only strings and numbers
	env := slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "TF_") })
	return record.Invocation{CLI: r.cli, Args: args, Dir: r.dir, Env: append(env, record.ReattachVariable+"="+string(variable),
		"CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_CLI_CONFIG_FILE="+filepath.Join(r.dir, "empty.tfrc"))}, stop, nil
}

// execute returns the exit code, and what was printed.
func execute(ctx context.Context, in record.Invocation) (code int, output []byte, err error) {
	cmd := exec.CommandContext(ctx, in.CLI, in.Args...)
	cmd.Dir, cmd.Env = in.Dir, in.Env
	output, err = cmd.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return max(exit.ExitCode(), 1), output, nil
	}
	return 0, output, err
}

// check runs a command that changes nothing, and returns its complaint as an error.
func (r *Run) check(ctx context.Context, step int, args ...string) error {
	in, stop, err := r.invocation(ctx, step, append(args, "-no-color")...)
	if err != nil {
		return err
	}
	defer stop()
	code, output, err := execute(ctx, in)
	if code != 0 {
		return errors.New("Terraform refuses it:\n" + string(bytes.TrimSpace(output)))
	}
	return err
}

// compare runs a command under Terraform, and its recording under Pulumi. It returns Terraform's errors.
func (r *Run) compare(ctx context.Context, step int, verb string, args ...string) (failure string, _ error) {
	in, stop, err := r.invocation(ctx, step, slices.Concat([]string{verb, "-json", "-input=false"}, args)...)
	if err != nil {
		return "", err
	}
	defer stop()
	command, err := r.recorder.Begin(in)
	if err != nil {
		return "", err
	}
	defer command.Close()
	in.Args, in.Env = command.Args, command.Env
	code, output, err := execute(ctx, in)
	if err != nil {
		return "", err
	}
	recorded := command.End(code, record.ErrorsIn(string(output)))
	recorded.Number = r.number
	verdict, err := r.session.Replay(recorded, replay.Options{
		Live: command.Live, Package: r.Steps[step].Package, Fails: r.Steps[step].Fails, Secrets: r.Secrets,
	})
	if r.verdicts = append(r.verdicts, verdict); code != 0 {
		failure = messagesIn(output)
	}
	return failure, err
}

// messagesIn returns the errors in the output of -json, or else all of it.
func messagesIn(output []byte) string {
	var messages []string
	for line := range bytes.Lines(output) {
		var event struct {
			Diagnostic struct{ Severity, Summary, Detail string }
		}
		if json.Unmarshal(line, &event) == nil && event.Diagnostic.Severity == "error" {
			messages = append(messages, trace.Message(event.Diagnostic.Summary, event.Diagnostic.Detail))
		}
	}
	if len(messages) == 0 {
		return "it failed: " + string(output)
	}
	return strings.Join(messages, "\n")
}
