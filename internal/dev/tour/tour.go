// Package tour narrates an example's run under the real Pulumi CLI.
package tour

import (
	"cmp"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/planbridge/planbridge/internal/dev/pulumicli"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

// A Tour is a run of one example. Its methods end it at the first error.
type Tour struct {
	stack       *pulumicli.Stack
	interrupted chan os.Signal
}

// A failure unwinds a tour, so that its deferred clean-up runs.
type failure struct{ error }

// Main builds the plugin in examples/NAME, copies the program there to a
// throwaway stack, and takes the steps, with the tools on PATH.
func Main(name, version string, steps func(*Tour), tools ...*toolchain.Tool) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			fmt.Fprintln(os.Stderr, cause.error)
			os.Exit(1)
		default:
			panic(cause)
		}
	}()
	t := &Tour{interrupted: make(chan os.Signal, 1)}
	t.Check(toolchain.AddToPath(tools...))
	_, err := toolchain.Pulumi.Path()
	t.Check(err)
	root, err := toolchain.Root()
	t.Check(err)
	example := filepath.Join(root, "examples", name)

	t.Say("Build pulumi-resource-" + name + ".")
	plugin, err := toolchain.Build(filepath.Join(example, "pulumi-resource-"+name))
	t.Check(err)

	signal.Notify(t.interrupted, os.Interrupt)
	dir, err := os.MkdirTemp("", "planbridge-"+name)
	t.Check(err)
	defer os.RemoveAll(dir)
	t.stack, err = pulumicli.New(dir)
	t.Check(err)
	defer t.stack.Close()
	t.Check(t.stack.Install(name, version, plugin))
	t.Check(t.stack.CopyProgram(filepath.Join(example, "program")))
	steps(t)
}

// Check ends the tour if there is an error, or the user has pressed Ctrl-C.
func (t *Tour) Check(err error) {
	if err == nil && len(t.interrupted) > 0 {
		err = fmt.Errorf("stopped by %v", <-t.interrupted)
	}
	if err != nil {
		panic(failure{err})
	}
}

// Dir is the folder that the program runs in.
func (t *Tour) Dir() string { return t.stack.Dir }

// Say announces a step.
func (*Tour) Say(what string) { fmt.Printf("\n== %s\n", what) }

// Show prints some text under a title.
func (*Tour) Show(title, text string) {
	fmt.Printf("\n%s\n", title)
	for line := range strings.Lines(cmp.Or(strings.TrimSpace(text), "(nothing)")) {
		// A line of dots is the CLI's progress.
		if line = strings.TrimRight(line, " \n"); line != "" && !strings.HasPrefix(line, "@ ") {
			fmt.Println("    " + line)
		}
	}
}

// Pulumi runs a command and shows what it printed.
func (t *Tour) Pulumi(args ...string) {
	result, err := t.stack.Run(args...)
	t.Check(err)
	t.Show("$ pulumi "+strings.Join(args, " "), result.Output)
}

// Configure runs "pulumi config set-all" without showing the settings.
func (t *Tour) Configure(settings ...string) {
	_, err := t.stack.Run(append([]string{"config", "set-all"}, settings...)...)
	t.Check(err)
}
