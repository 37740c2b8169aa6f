// Package onebackend runs a written case as `crosstest run` does a suite: Terraform evaluates the HCL and does the
// work, and Pulumi is answered from the recording.
package onebackend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/record"
	"github.com/planbridge/planbridge/crosstest/internal/replay"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
	"github.com/planbridge/planbridge/internal/seam"
)

// Case is a sequence of configurations. Its fields and a Step's mean what those of package crosstest do.
type Case struct {
	Steps    []Step
	Backend  func() map[string]string
	Secrets  []string
	OpenTofu bool
}

// Step has a whole configuration, less the provider block. A refresh has that of the step before.
type Step struct {
	Package              *bridge.Package
	HCL, Provider, Fails string
	Refresh              bool
	Before               func(vars map[string]string)
}

// Run is a case that Terraform has found nothing wrong with.
type Run struct {
	Case
	cli, dir string
	vars     map[string]string
	// names has the name by which Terraform knows each step's provider.
	names []string

	recorder record.Recorder
	session  *replay.Session
	// number is that of the step in hand.
	number   int
	verdicts []replay.Verdict
	stranded bool
}

func stepName(step int) string { return fmt.Sprintf("step %d", step+1) }

// Prepare has Terraform validate each step that is not meant to fail. The caller must Close the run.
func Prepare(ctx context.Context, c Case) (_ *Run, err error) {
	r := &Run{Case: c, vars: map[string]string{}, session: replay.NewSession()}
	tool := toolchain.Terraform
	if c.OpenTofu {
		tool = toolchain.Tofu
	}
	if r.cli, err = tool.Path(); err != nil {
		return nil, err
	}
	if c.Backend != nil {
		maps.Copy(r.vars, c.Backend())
	}
	if r.dir, err = os.MkdirTemp("", "crosstest"); err != nil {
		return nil, err
	}
	for step := range c.Steps {
		if err := r.prepare(ctx, step); err != nil {
			r.Close()
			return nil, fmt.Errorf("%s: %w", stepName(step), err)
		}
	}
	return r, nil
}

func (r *Run) prepare(ctx context.Context, step int) error {
	name, err := providerName(ctx, r.Steps[step].Package)
	if err != nil {
		return err
	}
	r.names = append(r.names, name)
	if err := r.load(ctx, step, toChange); err != nil || r.Steps[step].Fails != "" || r.Steps[step].Refresh {
		return err
	}
	return r.check(ctx, step, "validate")
}

// providerName returns the first word of a package's types, which Terraform takes for their provider.
func providerName(ctx context.Context, pkg *bridge.Package) (string, error) {
	if pkg == nil || seam.Unseal(pkg.Upstream) == nil {
		return "", errors.New("a case needs a Package with an Upstream")
	}
	instance, err := trace.Start(ctx, seam.Unseal(pkg.Upstream))
	if err != nil {
		return "", err
	}
	defer instance.Close()
	catalog := instance.Catalog
	name, _, _ := strings.Cut(slices.Concat(catalog.Names(seam.Managed), catalog.Names(seam.Data), catalog.Names(seam.Ephemeral), []string{pkg.Name})[0], "_")
	return name, nil
}

// load writes a step's configuration, and installs its modules.
func (r *Run) load(ctx context.Context, step int, why purpose) error {
	if err := r.write(step, why); err != nil || !strings.Contains(r.Steps[step].HCL, "module") {
		return err
	}
	return r.check(ctx, step, "get")
}

// Close removes the run's folder, unless its state holds objects that could not be destroyed.
func (r *Run) Close() {
	r.session.Close()
	if !r.stranded {
		os.RemoveAll(r.dir)
	}
}

// Play takes the case to its first step that goes wrong, and destroys what there is. It returns a verdict for each
// of Terraform's commands.
func (r *Run) Play(ctx context.Context) (verdicts []replay.Verdict, err error) {
	planned := -1
	defer func() { // also if a step's Before ends the test
		if planned >= 0 {
			err = errors.Join(err, r.destroy(context.WithoutCancel(ctx), planned))
		}
		verdicts = r.verdicts
	}()
	for step := 0; step < len(r.Steps) && err == nil && !r.differs(); step++ {
		var wasPlanned bool
		if wasPlanned, err = r.play(ctx, step); wasPlanned {
			planned = step
		}
	}
	return nil, err
}

func (r *Run) differs() bool {
	return slices.ContainsFunc(r.verdicts, func(v replay.Verdict) bool { return len(v.Differences) > 0 })
}

// play reports whether Terraform could plan the step, and so can destroy with its configuration.
func (r *Run) play(ctx context.Context, step int) (planned bool, err error) {
	s := r.Steps[step]
	r.number = step + 1
	if s.Before != nil {
		s.Before(r.vars)
	}
	why, commands := toChange, [][]string{{"plan", "-refresh=false", "-out=saved.plan"}, {"apply", "saved.plan"}}
	if s.Refresh {
		why, commands = toCheck, [][]string{{"apply", "-refresh-only", "-auto-approve"}}
	}
	if err := r.load(ctx, step, why); err != nil {
		return false, err
	}
	var failure string
	for _, command := range commands {
		if failure, err = r.compare(ctx, step, command[0], command[1:]...); err != nil || failure != "" || r.differs() {
			break
		}
		planned = true
	}
	switch {
	case err != nil || r.differs():
		return planned, err
	case s.Fails == "" && failure != "":
		return planned, fmt.Errorf("%s failed; if it should, set the step's Fails. Terraform says:\n%s", stepName(step), failure)
	case !strings.Contains(failure, s.Fails):
		return planned, fmt.Errorf("%s should fail with %q, but Terraform says: %s", stepName(step), s.Fails, cmp.Or(failure, "(no error)"))
	case !planned:
		return false, nil
	}
	if err = r.write(step, toCheck); err == nil {
		_, err = r.compare(ctx, step, "plan", "-refresh=false")
	}
	return true, err
}

func (r *Run) destroy(ctx context.Context, step int) error {
	r.number++
	var failure string
	err := r.load(ctx, step, toDestroy)
	if err == nil {
		failure, err = r.compare(ctx, step, "destroy", "-refresh=false", "-auto-approve")
	}
	if r.stranded = err != nil || failure != ""; r.stranded {
		return errors.Join(fmt.Errorf("destroying what the case made failed, and its state is in %s\n%s", r.dir, failure), err)
	}
	return nil
}
