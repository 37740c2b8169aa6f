package main

import (
	"cmp"
	"fmt"

	"github.com/planbridge/planbridge/internal/dev/roundtrip"
	"github.com/planbridge/planbridge/tools/bench/side"
)

// move takes a workspace's state into a new stack, and back.
func (b *bench) move(from *workspace, count int) error {
	noCode, noCodeErr := b.plugins.executable(ourNoCode)
	converter, converterErr := b.plugins.executable(ourConverter)
	stack, err := b.newStack("move", side.Planbridge)
	if err = cmp.Or(noCodeErr, converterErr, err); err != nil {
		return err
	}
	defer stack.Close()
	stack.Env = append(stack.Env, "XDG_CACHE_HOME="+b.folder("cache", "move"), "PLANBRIDGE_TERRAFORM="+from.cli,
		"TF_CLI_CONFIG_FILE="+from.settingsPath(), "PULUMI_SKIP_CHECKPOINTS=true")
	if err := cmp.Or(stack.Install("planbridge", "1.0.0", noCode), stack.InstallConverter("planbridge", converter), stack.WriteProgram("")); err != nil {
		return err
	}
	there, err := measureTree(func() error {
		_, err := roundtrip.ImportWithProgram(stack, from.statePath())
		return err
	})
	if err != nil {
		return err
	}
	b.noteShares("move of 1,000 strings, with one checkpoint: CPU", timeUnit, side.Planbridge, there.cpu, there.cpuOf)
	back, err := measureTree(func() error {
		cmd := stack.Command(converter, "export", "--out", b.folder("moved.tfstate"))
		return runQuietly(cmd)
	})
	if err != nil {
		return err
	}
	b.noteShares("way back of 1,000 strings: CPU", timeUnit, side.Planbridge, back.cpu, back.cpuOf)
	_, err = measureTree(func() error {
		return runCLI(stack, fmt.Sprint(count+1, " unchanged"), previewCommand, "--expect-no-changes")
	})
	return err
}
