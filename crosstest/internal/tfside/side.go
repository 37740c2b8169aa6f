// Package tfside runs a batch of cases under the Terraform or OpenTofu CLI.
package tfside

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/hclstep"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

// Side implements trace.Side.
type Side struct {
	cli, dir string
	// stored has each case's entries of the state file, by its index.
	stored    map[int][]storedResource
	described map[*bridge.Package]*description
}

// New returns a side that runs cli in the empty folder dir.
func New(cli, dir string) *Side {
	return &Side{cli: cli, dir: dir, stored: map[int][]storedResource{}, described: map[*bridge.Package]*description{}}
}

// Plan implements trace.Side.
func (s *Side) Plan(ctx context.Context, run trace.Run) (trace.Phases, error) {
	for _, a := range run.Actors {
		s.begin(a, run.Step)
	}
	phases, err := s.plan(ctx, run, "-out=saved.plan")
	if err != nil {
		return nil, err
	}
	if run = run.Without(phases); len(run.Actors) == 0 {
		return phases, nil
	}
	shown, err := s.command(ctx, run, run.NewPhases(), "show", "-json", "saved.plan")
	if err != nil {
		return nil, err
	}
	return phases, readPlan(shown, run, phases)
}

// Replan implements trace.Side.
func (s *Side) Replan(ctx context.Context, run trace.Run) (trace.Phases, error) {
	return s.plan(ctx, run)
}

// Apply implements trace.Side.
func (s *Side) Apply(ctx context.Context, run trace.Run) (trace.Phases, error) {
	phases, err := s.record(ctx, run, "apply", "saved.plan")
	if err != nil {
		return phases, err
	}
	return phases, s.Keep(run)
}

// Refresh implements trace.Side.
func (s *Side) Refresh(ctx context.Context, run trace.Run) (trace.Phases, error) {
	for _, a := range run.Actors {
		s.begin(a, run.Step)
	}
	phases, err := s.retry(ctx, run, "apply", "-refresh-only", "-auto-approve")
	if run = run.Without(phases); err != nil || len(run.Actors) == 0 {
		return phases, err
	}
	return phases, s.Keep(run)
}

func (s *Side) plan(ctx context.Context, run trace.Run, args ...string) (trace.Phases, error) {
	return s.retry(ctx, run, "plan", append([]string{"-refresh=false"}, args...)...)
}

// retry runs a command that one error spoils for all, again and again without the cases that fail.
func (s *Side) retry(ctx context.Context, run trace.Run, verb string, args ...string) (trace.Phases, error) {
	all := run.NewPhases()
	for len(run.Actors) > 0 {
		if err := s.write(run); err != nil {
			return all, err
		}
		phases, err := s.record(ctx, run, verb, args...)
		if err != nil {
			return all, err
		}
		maps.Copy(all, phases)
		rest := run.Without(phases)
		if len(rest.Actors) == len(run.Actors) {
			break
		}
		run = rest
	}
	return all, nil
}

func (s *Side) record(ctx context.Context, run trace.Run, verb string, args ...string) (trace.Phases, error) {
	phases := run.NewPhases()
	output, err := s.command(ctx, run, phases, append([]string{verb, "-json", "-input=false", "-lock=false"}, args...)...)
	unclaimed := readEvents(output, run, phases)
	if err != nil && (len(unclaimed) > 0 || len(run.Without(phases).Actors) == len(run.Actors)) {
		if err = fmt.Errorf("%w%s", err, strings.Join(unclaimed, "\n")); len(run.Actors) > 1 {
			return phases, err
		}
		phases[run.Actors[0]].Fail(err.Error())
	}
	return phases, nil
}

func (s *Side) command(ctx context.Context, run trace.Run, phases trace.Phases, args ...string) ([]byte, error) {
	providers := servers{described: s.described, entries: map[string]Reattach{}}
	defer providers.stop()
	for _, actors := range run.Hosts() {
		if err := providers.start(ctx, run.Step, actors, phases); err != nil {
			return nil, err
		}
	}
	cmd := exec.CommandContext(ctx, s.cli, args...)
	cmd.Dir = s.dir
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "TF_") {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	cmd.Env = append(cmd.Env, providers.variable(), "CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "GOGC=400",
		"TF_CLI_CONFIG_FILE="+filepath.Join(s.dir, "empty.tfrc"))
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		err = &trace.Spoiled{Command: filepath.Base(s.cli) + " " + args[0], Output: fmt.Sprintf("%v\n%s", err, &stderr)}
	}
	return output, err
}

// begin starts a step: last step's unknown values are forgotten, and the program is noted.
func (s *Side) begin(a *trace.Actor, step int) {
	s.forgetLateValues(a)
	file := a.Files[step]
	how := rendering(a, step)
	how.Type = func(r *hclstep.Resource) string { return r.Type }
	name, _, _ := strings.Cut(a.Addresses[0], "_")
	a.Trace.Steps[step].Program = func() string { return file.RenderProvider(name, how.Vars) + file.RenderResources(how) }
}

func rendering(a *trace.Actor, step int) hclstep.Rendering {
	how := hclstep.Rendering{Vars: a.Trace.Vars, Type: func(r *hclstep.Resource) string { return alias(a, r.Address()) }}
	if !a.Steps[step].Refresh {
		how.Late = fmt.Sprintf("c%d_step%d", a.Index, step+1)
	}
	return how
}

// write replaces the folder's configuration and state with those of the run's actors.
func (s *Side) write(run trace.Run) error {
	state, err := s.stateFile(run)
	if err != nil {
		return err
	}
	files := map[string]string{"empty.tfrc": "", stateName: string(state)}
	for _, a := range run.Actors {
		file := a.Files[run.Step]
		files[hostName(a)+".tf"] = file.RenderProvider(hostName(a), a.Trace.Vars)
		files[fmt.Sprintf("c%d.tf", a.Index)] = file.RenderResources(rendering(a, run.Step))
	}
	if err := os.RemoveAll(s.dir); err != nil {
		return err
	}
	if err := os.Mkdir(s.dir, 0o700); err != nil {
		return err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}
