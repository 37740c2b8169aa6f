package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/planbridge/planbridge/internal/pulumi/commandline"
)

// pulumiCLI runs Pulumi's commands beside the user's own.
type pulumiCLI struct {
	Executable string
	// Command is the user's, or empty.
	Command commandline.Words
}

func engineCLI(command commandline.Words) pulumiCLI {
	executable, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", os.Getppid()))
	if err != nil {
		executable = "pulumi"
	}
	return pulumiCLI{executable, command}
}

// onlyPreviews reports whether the user has asked that nothing change.
func (p pulumiCLI) onlyPreviews() bool { return p.Command.IsOn("--preview-only", false) }

// onStack adds the flags with which the user's command chose its stack.
func (p pulumiCLI) onStack(args ...string) []string {
	if stack := p.Command.Flag("--stack", "-s"); stack != "" {
		args = append(args, "--stack="+stack)
	}
	if file := p.Command.Flag("--config-file"); file != "" && args[0] == "config" {
		args = append(args, "--config-file="+file)
	}
	return args
}

func (p pulumiCLI) run(ctx context.Context, stdin string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, p.Executable, append([]string{"--non-interactive", "--color=never"}, args...)...)
	cmd.Stdin, cmd.Stderr, cmd.Env = strings.NewReader(stdin), &stderr, append(os.Environ(), "PULUMI_SKIP_UPDATE_CHECK=true")
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("`pulumi %s` failed: %w\n%s", strings.Join(args[:min(2, len(args))], " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

// oldestCLI is the oldest that is known to take outputs from a converter. One that does not would import by ID.
var oldestCLI = version.Must(version.NewSemver("3.277.0"))

func (p pulumiCLI) checkVersion(ctx context.Context) error {
	out, err := p.run(ctx, "", "version")
	if err != nil {
		return err
	}
	// A build from source has no version.
	if has, _ := version.NewSemver(string(bytes.TrimSpace(out))); has != nil && has.Core().LessThan(oldestCLI) {
		return fmt.Errorf("moving a state needs Pulumi %s or later, and this is %s", oldestCLI, has)
	}
	return nil
}
