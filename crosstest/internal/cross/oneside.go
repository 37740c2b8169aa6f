package cross

import (
	"context"

	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

// RunTerraform is Run for Terraform alone, for callers that hold one of its runs against several of Pulumi's.
func RunTerraform(ctx context.Context, options Options, cases []Case) ([]*trace.Case, error) {
	return runSide(ctx, options, cases, (*batch).playTerraform)
}

// RunPulumi is Run for Pulumi alone.
func RunPulumi(ctx context.Context, options Options, cases []Case) ([]*trace.Case, error) {
	return runSide(ctx, options, cases, (*batch).playPulumi)
}

func runSide(
	ctx context.Context, options Options, cases []Case, play func(*batch, context.Context, []*trace.Actor) error,
) ([]*trace.Case, error) {
	b, err := newBatch(ctx, options, cases)
	if err != nil {
		return nil, err
	}
	defer b.close()
	actors := b.cast()
	traces := make([]*trace.Case, len(actors))
	for i, a := range actors {
		traces[i] = a.Trace
	}
	return traces, play(b, ctx, actors)
}
