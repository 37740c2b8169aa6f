package cross

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/planbridge/planbridge/crosstest/internal/pulumiside"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

// Record creates a step's resources under Pulumi, destroys them again, and returns the state in between.
func Record(ctx context.Context, step Step) (state []byte, err error) {
	err = withPulumi(ctx, []Step{step, {}}, func(side *pulumiside.Side, run trace.Run) error {
		_, createErr := only(side.Apply(ctx, run))
		exported, exportErr := side.Export(run)
		run.Step = 1
		_, destroyErr := only(side.Apply(ctx, run))
		var indented bytes.Buffer // for the sake of a review
		if err := errors.Join(createErr, exportErr, destroyErr); err != nil {
			return err
		}
		err := json.Indent(&indented, exported, "", "  ")
		state = append(indented.Bytes(), '\n')
		return err
	})
	return state, err
}

// Open previews a step on a state that Record gave.
func Open(ctx context.Context, state []byte, step Step) (preview *trace.Phase, err error) {
	err = withPulumi(ctx, []Step{step}, func(side *pulumiside.Side, run trace.Run) error {
		if err := side.Import(run, bytes.TrimPrefix(state, []byte("\uFEFF"))); err != nil {
			return fmt.Errorf("this is no recorded stack: %w", err)
		}
		preview, err = only(side.Replan(ctx, run))
		return err
	})
	return preview, err
}

func withPulumi(ctx context.Context, steps []Step, use func(*pulumiside.Side, trace.Run) error) error {
	b, err := newBatch(ctx, Options{}, []Case{{Steps: steps}})
	if err != nil {
		return err
	}
	defer b.close()
	side, err := b.newPulumi()
	if err != nil {
		return err
	}
	defer side.Close()
	return use(side, trace.Run{Actors: b.cast()})
}

// only returns the phase of a run's one actor, or its failure.
func only(phases trace.Phases, err error) (*trace.Phase, error) {
	for _, phase := range phases {
		if phase.Error() != "" {
			err = errors.Join(err, errors.New(phase.Error()))
		}
		return phase, err
	}
	return nil, err
}
