package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/dev/pulumicli"
	"github.com/planbridge/planbridge/internal/fixture/workload"
	"github.com/planbridge/planbridge/tools/bench/side"
)

func stackRows() []row {
	weigh := func(title string, program workload.Program, count int) func(*bench) error {
		return func(b *bench) error { return b.withStacks(title, program, b.shrunk(count), nil) }
	}
	return []row{
		{"stack/flat", func(b *bench) error {
			return b.withStacks("1,000 flat resources", workload.Flat(), b.shrunk(1000), b.preview)
		}, costly},
		{"stack/set", weigh("5 sets of 100", workload.Set(100), 5), once},
		{"stack/nested", weigh("5 sets four deep", workload.Nested(3), 5), once},
	}
}

type stacks map[side.Side]*pulumicli.Stack

func (b *bench) newStack(name string, s side.Side) (*pulumicli.Stack, error) {
	stack, err := pulumicli.New(b.folder(name, string(s)))
	if err == nil {
		stack.Env = slices.Clone(defaultSettings)
	}
	return stack, err
}

// withStacks deploys copies of a program through the real CLI on each bridge, and weighs the stack
// files. Then it hands the stacks to use, unless that is nil.
func (b *bench) withStacks(title string, program workload.Program, count int, use func(stacks, int) error) error {
	resources := map[string]workload.Inputs{}
	for i := range count {
		name := fmt.Sprint("copy", i)
		resources[name] = workload.Inputs{"type": program.Token, "properties": named(program, name, 0)}
	}
	text, _ := json.MarshalIndent(resources, "", " ") // the workloads hold only JSON's types, and JSON is YAML
	deployed, size := stacks{}, samples{}
	for _, s := range b.among(side.Planbridge, side.Peer) {
		stack, err := b.newStack(fmt.Sprint("stack", len(b.report.lines)), s)
		if err != nil {
			return err
		}
		defer stack.Close()
		if err := cmp.Or(b.install(stack, s), stack.WriteProgram("resources: "+string(text))); err != nil {
			return err
		}
		stack.Env = append(stack.Env, "PULUMI_SKIP_CHECKPOINTS=true") // or the whole file is written after every step
		if _, err := measureTree(func() error { return runCLI(stack, fmt.Sprint(count+1, " created"), "up", "--skip-preview") }); err != nil {
			return fmt.Errorf("%s: %w", s.Title(), err)
		}
		file, err := os.Stat(stack.StatePath())
		if err != nil {
			return err
		}
		deployed[s] = stack
		size.add(s, float64(file.Size()))
	}
	b.report.add(stackFiles, title, bytesUnit, size)
	if use == nil {
		return nil
	}
	return use(deployed, count)
}

func (b *bench) install(stack *pulumicli.Stack, s side.Side) error {
	executable, err := b.plugins.executable(targetOf(s, "bench"))
	stack.Env = append(stack.Env, side.Variable+"="+string(s))
	return cmp.Or(err, stack.Install("bench", "1.0.0", executable))
}

func runCLI(stack *pulumicli.Stack, want string, args ...string) error {
	result, err := stack.Run(args...)
	if err == nil && !strings.Contains(result.Stdout, want) {
		err = fmt.Errorf("pulumi %s did not say %q:\n%s", args[0], want, result.Output)
	}
	return err
}

// These are aliases, under which pulumicli asks for no event log. Users have none.
const (
	previewCommand = "pre"
	upCommand      = "update"
)

// preview measures a preview with no changes: the engine, the YAML host and the plugin together.
func (b *bench) preview(deployed stacks, count int) error {
	sides := b.among(side.Planbridge, side.Peer)
	if deployed[side.Floor] = deployed[side.Planbridge]; deployed[side.Floor] != nil {
		sides = b.among(side.Planbridge, side.Peer, side.Floor)
	}
	cpu, peak := samples{}, samples{}
	b.report.add(previews, "1,000 flat resources", timeUnit, cpu)
	b.report.add(memory, "preview of 1,000 resources", bytesUnit, peak)
	return b.interleave(sides, func(s side.Side) error {
		if err := b.install(deployed[s], s); err != nil {
			return err
		}
		used, err := measureTree(func() error {
			return runCLI(deployed[s], fmt.Sprint(count+1, " unchanged"), previewCommand, "--expect-no-changes")
		})
		if cpu.add(s, used.cpu); s != side.Floor {
			peak.add(s, used.peakOf[thePlugin])
		}
		return err
	})
}
