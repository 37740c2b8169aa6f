package main

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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
	// env is for Pulumi.
	env []string
}

// A contestant is one side's stack or workspace.
type contestant struct {
	run       func(command) error
	statePath string
	// forget empties a stack. It is nil for Terraform.
	forget func() error
	// workspace is Terraform's.
	workspace *workspace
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
		env := stack.Env
		all[s] = contestant{
			run: func(cmd command) error {
				stack.Env = slices.Concat(env, cmd.env)
				return runCLI(stack, cmd.pulumiSays, slices.Concat(cmd.pulumi, b.engineProfile(cmd.title, s))...)
			},
			statePath: stack.StatePath(),
			forget:    func() error { return cmp.Or(os.Remove(stack.StatePath()), stack.WriteProgram(c.program)) },
		}
	}
	if len(b.among(side.Terraform)) > 0 {
		w, err := b.newWorkspace(c.name, c.release, c.configuration)
		if err != nil {
			return err
		}
		all[side.Terraform] = contestant{
			run: func(cmd command) error { return w.run(cmd.terraformSays, cmd.terraform...) }, statePath: w.statePath(), workspace: w,
		}
	}
	return use(all)
}

func (b *bench) engineProfile(title string, s side.Side) []string {
	if b.profiles == "" {
		return nil
	}
	return []string{"--profiling", filepath.Join(b.profiles, strings.NewReplacer(" ", "-", ",", "").Replace(title)+"-"+string(s))}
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
		fmt.Sprint(count+1, " created"), fmt.Sprint(count, " added"), nil,
	}
	preview := command{
		"preview of 1,000 strings", []string{previewCommand, "--expect-no-changes"}, []string{"plan", "-refresh=false"},
		fmt.Sprint(count+1, " unchanged"), "No changes.", nil,
	}
	return b.hold(contest{"strings", r, program.String(), configuration.String()}, func(all contestants) error {
		for _, s := range b.contestSides() {
			first := up
			if s != side.Terraform {
				first.title, first.env = "up with one checkpoint", []string{"PULUMI_SKIP_CHECKPOINTS=true"}
			}
			if err := cmp.Or(b.sample(all, first)(s), b.weighState(s, all[s].statePath)); err != nil {
				return fmt.Errorf("%s: %w", s.Title(), err)
			}
		}
		if err := b.interleave(b.contestSides(), b.sample(all, preview)); err != nil {
			return err
		}
		if from, applied := all[side.Terraform]; applied {
			if err := each(b.among(side.Planbridge), func(side.Side) error { return b.move(from.workspace, count) }); err != nil {
				return err
			}
		}
		// With the usual checkpoints nearly all of it is the engine's, which an earlier commit would only repeat.
		return each(b.among(side.Planbridge), func(s side.Side) error { return cmp.Or(all[s].forget(), b.sample(all, up)(s)) })
	})
}

// The parts of a stack file that Terraform's has no counterpart of.
var stateParts = []struct {
	title   string
	pattern *regexp.Regexp
}{
	{"planbridge's envelopes", regexp.MustCompile(`"__planbridge":\s*\{[^}]*\},?`)},
	{"the YAML host's stack traces", regexp.MustCompile(`"stackTrace":\s*\[[^\]]*\],?`)},
}

func (b *bench) weighState(s side.Side, path string) error {
	const title = "state of 1,000 strings"
	state, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	b.report.note(terraform, title, bytesUnit, s, float64(len(state)))
	for _, part := range stateParts {
		if size := len(state) - len(part.pattern.ReplaceAll(state, nil)); size > 0 {
			b.report.note(terraform, title+": "+part.title, bytesUnit, s, float64(size))
		}
	}
	return nil
}

// awsPreview previews one new resource of a very large provider, once every cache is filled.
func (b *bench) awsPreview() error {
	preview := command{"preview of one AWS resource", []string{previewCommand}, []string{"plan"}, "2 to create", "1 to add", nil}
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
