package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/planbridge/planbridge/internal/dev/toolchain"
	"github.com/planbridge/planbridge/tools/bench/side"
)

// A contest is the same resources in both languages, on the same provider's executable.
type contest struct {
	name                   string
	release                release
	program, configuration string
}

// A command is the same work for both CLIs, with the words that show that it was done.
type command struct {
	title                     string
	pulumi, terraform         []string
	pulumiSays, terraformSays string
}

// A contestant is one side's stack or workspace.
type contestant struct {
	run       func(command) error
	statePath string
}

type contestants map[side.Side]contestant

func (b *bench) contestSides() []side.Side {
	return b.among(side.Planbridge, side.Before, side.Terraform)
}

// hold sets up each side, and hands them to use.
func (b *bench) hold(c contest, use func(contestants) error) error {
	all := contestants{}
	for _, s := range b.among(side.Planbridge, side.Before) {
		executable, err := b.noCode(s)
		if err != nil {
			return err
		}
		schema, _, err := b.schemaOf(c.release, executable, b.folder("cache", c.name, string(s)))
		if err != nil {
			return err
		}
		stack, err := b.noCodeStack(c.name, s, c.release, schema, c.program)
		if err != nil {
			return err
		}
		defer stack.Close()
		all[s] = contestant{func(cmd command) error {
			return runCLI(stack, cmd.pulumiSays, append(cmd.pulumi, b.engineProfile(c.name, cmd.pulumi[0], string(s))...)...)
		}, stack.StatePath()}
	}
	if len(b.among(side.Terraform)) > 0 {
		w, err := b.newWorkspace(c.name, c.release, c.configuration)
		if err != nil {
			return err
		}
		all[side.Terraform] = contestant{func(cmd command) error { return w.run(cmd.terraformSays, cmd.terraform...) }, w.statePath()}
	}
	return use(all)
}

func (b *bench) engineProfile(name ...string) (args []string) {
	if b.profiles == "" {
		return nil
	}
	return []string{"--profiling", filepath.Join(b.profiles, strings.Join(name, "-"))}
}

var roleTitles = [roles]string{"the engine, or Terraform itself", "the YAML host", "the plugin", "the provider"}

// sample returns a function that measures a command on one side.
func (b *bench) sample(all contestants, cmd command) func(side.Side) error {
	return func(s side.Side) error {
		used, err := measureTree(func() error { return all[s].run(cmd) })
		if err != nil {
			return err
		}
		b.noteShares(cmd.title+": CPU", timeUnit, s, used.cpu, used.cpuOf)
		b.noteShares(cmd.title+": memory", bytesUnit, s, used.atOnce, used.peakOf)
		return nil
	}
}

func (b *bench) noteShares(title string, u unit, s side.Side, total float64, shares [roles]float64) {
	b.report.note(terraform, title, u, s, total)
	for r, share := range shares {
		if share > 0 {
			b.report.note(terraform, title+" of "+roleTitles[r], u, s, share)
		}
	}
}

// randomStrings creates resources that cost their provider next to nothing, and previews no change.
func (b *bench) randomStrings() error {
	r, err := b.installed("random", toolchain.RandomProvider)
	if err != nil {
		return err
	}
	count := b.shrunk(1000)
	var program, configuration strings.Builder
	program.WriteString("resources:\n")
	for i := range count {
		fmt.Fprintf(&program, "  text%d: {type: \"random:index/string:String\", properties: {length: 16}}\n", i)
		fmt.Fprintf(&configuration, "resource \"random_string\" \"text%d\" { length = 16 }\n", i)
	}
	up := command{
		"up of 1,000 strings", []string{upCommand, "--skip-preview"}, []string{"apply", "-auto-approve"},
		fmt.Sprint(count+1, " created"), fmt.Sprint(count, " added"),
	}
	preview := command{
		"preview of 1,000 strings", []string{previewCommand, "--expect-no-changes"}, []string{"plan", "-refresh=false"},
		fmt.Sprint(count+1, " unchanged"), "No changes.",
	}
	return b.hold(contest{"strings", r, program.String(), configuration.String()}, func(all contestants) error {
		if err := each(b.contestSides(), b.sample(all, up)); err != nil {
			return err
		}
		for s, c := range all {
			file, err := os.Stat(c.statePath)
			if err != nil {
				return err
			}
			b.report.note(terraform, "state of 1,000 strings", bytesUnit, s, float64(file.Size()))
		}
		return b.interleave(b.contestSides(), b.sample(all, preview))
	})
}

// awsPreview previews one new resource of a very large provider, once every cache is filled.
func (b *bench) awsPreview() error {
	preview := command{"preview of one AWS resource", []string{previewCommand}, []string{"plan"}, "2 to create", "1 to add"}
	return b.withAWS(http.NotFoundHandler(), func(r release) error {
		return b.hold(contest{"one-aws", r, awsProgram, awsConfiguration}, func(all contestants) error {
			if err := each(b.contestSides(), func(s side.Side) error {
				_, err := measureTree(func() error { return all[s].run(preview) })
				return err
			}); err != nil {
				return err
			}
			return b.interleave(b.contestSides(), b.sample(all, preview))
		})
	})
}
