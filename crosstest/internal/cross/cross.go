// Package cross runs batches of cases under the real Terraform and Pulumi CLIs, and compares what
// reaches the provider. Package crosstest is its public face.
package cross

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/pulumiside"
	"github.com/planbridge/planbridge/crosstest/internal/script"
	"github.com/planbridge/planbridge/crosstest/internal/tfside"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/suggest"
)

type (
	// Case is a sequence of configurations.
	Case = script.Case
	// Step brings a case to one configuration.
	Step = script.Step
)

// Options are the settings of a batch.
type Options struct {
	// OpenTofu stands in for Terraform.
	OpenTofu bool
	// SavedPlan binds each `pulumi up` to the plan that its preview saved.
	SavedPlan bool
	// SkipReplan leaves out the second preview of each step.
	SkipReplan bool
	// ReplanLast keeps that of each case's last step all the same, since no later step reads its state.
	ReplanLast bool
	// Stateless says that no provider changes anything, so an apply that one case spoils can be repeated
	// until that case is found.
	Stateless bool
	// NewServer makes the bridges. The default is bridge.New.
	NewServer func(bridge.Package) bridge.Server
}

// Run runs the cases together, step by step, and returns a result for each. It fails only for a case
// that cannot be read or a broken set-up.
func Run(ctx context.Context, options Options, cases []Case) ([]Result, error) {
	b, err := newBatch(ctx, options, cases)
	if err != nil {
		return nil, err
	}
	defer b.close()
	var results []Result
	var terraformErr, pulumiErr error
	terraform, pulumi := b.cast(), b.cast()
	var sides sync.WaitGroup
	sides.Go(func() { terraformErr = b.playTerraform(ctx, terraform) })
	sides.Go(func() { pulumiErr = b.playPulumi(ctx, pulumi) })
	sides.Wait()
	if err := errors.Join(terraformErr, pulumiErr); err != nil {
		return nil, err
	}
	for i, member := range b.members {
		results = append(results, compare(member, terraform[i].Trace, pulumi[i].Trace, options.OpenTofu))
	}
	return results, nil
}

type batch struct {
	Options
	dir     string
	members []*script.Member
	schemas map[*bridge.Package]*trace.Schemas
}

func newBatch(ctx context.Context, options Options, cases []Case) (_ *batch, err error) {
	b := &batch{Options: options, schemas: map[*bridge.Package]*trace.Schemas{}}
	if b.NewServer == nil {
		b.NewServer = bridge.New
	}
	for i, c := range cases {
		if err := b.add(ctx, i, c); err != nil {
			b.close()
			return nil, fmt.Errorf("case %q: %w", c.Name, err)
		}
	}
	script.AssignHosts(b.members)
	if b.dir, err = os.MkdirTemp("", "crosstest"); err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

func (b *batch) add(ctx context.Context, index int, c Case) error {
	member, err := script.NewMember(index, c)
	if err != nil {
		return err
	}
	for i, step := range member.Steps {
		if b.schemas[step.Package] == nil {
			schemas, err := trace.LoadSchemas(ctx, seam.Unseal(step.Package.Upstream))
			if err != nil {
				return err
			}
			b.schemas[step.Package] = schemas
		}
		for _, r := range member.Files[i].Resources {
			if schemas := b.schemas[step.Package]; schemas.ResourceSchemas[r.Type] == nil {
				return fmt.Errorf("the provider has no type %s%s", r.Type, suggest.DidYouMean(r.Type, schemas.Catalog.Names(seam.Managed)))
			}
		}
	}
	b.members = append(b.members, member)
	return nil
}

func (b *batch) close() {
	for _, schemas := range b.schemas {
		schemas.Close()
	}
	_ = os.RemoveAll(b.dir) // it is only a temporary folder
}

// cast returns the actors of one side, each with a backend of its own.
func (b *batch) cast() []*trace.Actor {
	actors := make([]*trace.Actor, len(b.members))
	for i, m := range b.members {
		actors[i] = &trace.Actor{Member: m, Schemas: b.schemas, Trace: &trace.Case{Steps: make([]trace.Step, len(m.Steps))}}
		if m.Backend != nil {
			actors[i].Trace.Vars = m.Backend()
		}
	}
	return actors
}

func (b *batch) playTerraform(ctx context.Context, actors []*trace.Actor) error {
	tool := toolchain.Terraform
	if b.OpenTofu {
		tool = toolchain.Tofu
	}
	cli, err := tool.Path()
	if err != nil {
		return err
	}
	return b.play(ctx, tfside.New(cli, filepath.Join(b.dir, "terraform")), actors)
}

func (b *batch) newPulumi() (*pulumiside.Side, error) {
	return pulumiside.New(filepath.Join(b.dir, "pulumi"), b.NewServer, b.SavedPlan)
}

func (b *batch) playPulumi(ctx context.Context, actors []*trace.Actor) error {
	side, err := b.newPulumi()
	if err != nil {
		return err
	}
	defer side.Close()
	return b.play(ctx, side, actors)
}
