package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/cross"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc/binary"
)

// A selection is some or all of a service's resources.
type selection struct {
	*service
	all resources
}

// run gives Terraform and Pulumi an instance of each service, and fails unless they do the same. The
// selections share each run of the CLIs. Folder, unless empty, is for the differences.
func run(ctx context.Context, folder string, selections ...selection) (reports []*report, err error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	running := &servers{}
	defer func() { err = errors.Join(err, running.stop()) }()

	var runners []*runner
	var lives, adoptions []cross.Case
	for _, selected := range selections {
		r, err := newRunner(ctx, selected, running)
		if err != nil {
			return nil, err
		}
		runners, lives = append(runners, r), append(lives, r.life(ctx, fail))
	}
	lived, err := play(ctx, folder, lives)
	if err := cmp.Or(context.Cause(ctx), err); err != nil {
		return nil, err
	}
	for i, r := range runners {
		adoptions = append(adoptions, r.adoption(lived[i]))
	}
	adopted, err := play(ctx, folder, adoptions)
	if err != nil {
		return nil, err
	}
	for i, r := range runners {
		reports = append(reports, newReport(r.all, lived[i], adopted[i]))
	}
	return reports, nil
}

// play fails unless every step was compared, and was the same on both sides.
func play(ctx context.Context, folder string, cases []cross.Case) ([]cross.Result, error) {
	results, err := cross.Run(ctx, cross.Options{}, cases)
	for i, result := range results {
		problem := cmp.Or(result.Report(), result.Shortfall())
		if problem == "" {
			continue
		}
		err = errors.Join(err, fmt.Errorf("%s:\n%s", cases[i].Name, problem))
		if folder != "" {
			err = errors.Join(err, result.WriteFolder(filepath.Join(folder, cases[i].Name)))
		}
	}
	return results, err
}

// A runner writes the cases of one selection.
type runner struct {
	selection
	importable    resources
	providerBlock string
	providers     *pool
	backends      [2]vars
}

func newRunner(ctx context.Context, s selection, on *servers) (*runner, error) {
	providerBlock, blockErr := files.ReadFile(s.name + "/provider.tf")
	executable, err := s.provider.Path()
	if err := errors.Join(blockErr, err); err != nil {
		return nil, err
	}
	r := &runner{
		selection: s, importable: s.all.without(s.unimportable), providerBlock: string(providerBlock),
		providers: newPool(seam.Unseal(binary.New(executable))),
	}
	on.cleanUps = append(on.cleanUps, func() error {
		r.providers.close()
		return nil
	})
	for side := range r.backends {
		if r.backends[side], err = s.start(ctx, on); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// The steps of a life.
const (
	preparing = iota
	creating
	changing
	refreshing
	repairing
	replacing
	destroying
)

// life ends by leaving another set of objects, for adoption to import.
func (r *runner) life(ctx context.Context, fail context.CancelCauseFunc) cross.Case {
	first := r.all.only(r.first...)
	kept := first.hcl(found)
	return r.newCase("life", r.backends, []cross.Step{
		preparing: {HCL: kept + first.hcl(made)},
		creating: {HCL: kept + r.all.hcl(made), Before: func(at vars) {
			r.providers.end(at["endpoint"]) // it remembers what it found before the first resources existed
		}},
		changing: {HCL: kept + r.all.hcl(changed)},
		refreshing: {Refresh: true, Before: func(at vars) {
			if err := r.drift(ctx, at); err != nil {
				fail(err)
			}
		}},
		repairing:  {HCL: kept + r.all.hcl(changed)},
		replacing:  {HCL: kept + r.all.hcl(replaced)},
		destroying: {HCL: r.importable.hcl(found)},
	})
}

// adoption imports what a life left into an empty state, and destroys it.
func (r *runner) adoption(life cross.Result) cross.Case {
	return r.newCase("import", [2]vars{r.withImportIDs(life.Terraform), r.withImportIDs(life.Pulumi)},
		[]cross.Step{{HCL: r.importable.hcl(found) + r.importable.importBlocks()}, {}})
}

// withImportIDs returns a side's variables, and the import ID of each object that it left.
func (r *runner) withImportIDs(side *trace.Case) vars {
	all := maps.Clone(side.Vars)
	for _, left := range r.importable {
		for _, step := range side.Steps {
			for _, call := range step.Apply.Resource(found.fill(left.Address())).Of(trace.Apply) {
				all[left.importVariable()] = r.importID(left.Type, call.State.Value())
			}
		}
	}
	return all
}

func (r *runner) newCase(name string, backends [2]vars, steps []cross.Step) cross.Case {
	steps[0].Package = &bridge.Package{Name: r.name, Version: r.provider.Version(), Upstream: seam.Seal(r.providers)}
	for i := range steps {
		steps[i].HCL = r.providerBlock + steps[i].HCL
	}
	unused := backends[:]
	return cross.Case{
		Name: r.name + "-" + name, Steps: steps, Generated: r.generated, Secrets: r.secrets,
		Backend: func() (next vars) {
			next, unused = unused[0], unused[1:]
			return next
		},
	}
}
