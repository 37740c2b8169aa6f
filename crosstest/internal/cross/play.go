package cross

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

// play takes one side through every step. A case leaves at an error that it does not expect, and comes
// back only to destroy what it made.
func (b *batch) play(ctx context.Context, side trace.Side, actors []*trace.Actor) error {
	ended := map[*trace.Actor]bool{}
	for step := 0; slices.ContainsFunc(actors, func(a *trace.Actor) bool { return step < len(a.Steps) }); step++ {
		changes, refreshes := trace.Run{Step: step}, trace.Run{Step: step}
		for _, a := range actors {
			if step >= len(a.Steps) || ended[a] && !a.EndsInDestroy(step) {
				continue
			}
			if before := a.Steps[step].Before; before != nil {
				before(a.Trace.Vars)
			}
			if a.Steps[step].Refresh {
				refreshes.Actors = append(refreshes.Actors, a)
			} else {
				changes.Actors = append(changes.Actors, a)
			}
		}
		if err := b.playStep(ctx, side, changes, refreshes); err != nil {
			return err
		}
		for _, a := range slices.Concat(changes.Actors, refreshes.Actors) {
			ended[a] = a.Trace.Steps[step].Error() != "" && a.Steps[step].Fails == ""
		}
	}
	return nil
}

func (b *batch) playStep(ctx context.Context, side trace.Side, changes, refreshes trace.Run) error {
	step := changes.Step
	if err := isolate(ctx, changes, func(run trace.Run) error {
		planned, err := side.Plan(ctx, run)
		if err != nil {
			return err
		}
		for a, phase := range planned {
			a.Trace.Steps[step].Plan, a.Trace.Steps[step].Apply = phase, nil
		}
		if run = run.Without(planned); len(run.Actors) == 0 {
			return nil
		}
		applied, err := side.Apply(ctx, run)
		if _, spoiled := errors.AsType[*trace.Spoiled](err); spoiled && !b.Stateless {
			for _, phase := range applied {
				phase.Fail("the apply of the whole batch failed; run this case alone. " + err.Error())
			}
			err = side.Keep(run)
		}
		for a, phase := range applied {
			a.Trace.Steps[step].Apply = phase
		}
		return err
	}); err != nil {
		return err
	}
	again := trace.Run{Step: step}
	refreshed, err := each(ctx, refreshes, side.Refresh)
	for a, phase := range refreshed {
		a.Trace.Steps[step].Apply = phase
	}
	if err != nil {
		return err
	}
	for _, a := range slices.Concat(changes.Actors, refreshes.Actors) {
		if b.SkipReplan && (!b.ReplanLast || step < len(a.Steps)-1) {
			continue
		}
		if done := a.Trace.Steps[step]; done.Apply != nil && (done.Error() == "" || a.Steps[step].Fails != "") && !a.EndsInDestroy(step) {
			again.Actors = append(again.Actors, a)
		}
	}
	replanned, err := each(ctx, again, side.Replan)
	for a, phase := range replanned {
		a.Trace.Steps[step].Replan = phase
	}
	return err
}

// each runs one command for all of a run's actors.
func each(ctx context.Context, run trace.Run, command func(context.Context, trace.Run) (trace.Phases, error)) (trace.Phases, error) {
	all := trace.Phases{}
	return all, isolate(ctx, run, func(run trace.Run) error {
		phases, err := command(ctx, run)
		maps.Copy(all, phases)
		return err
	})
}

// isolate halves a run that some case spoils for all, until that case is alone and takes the blame.
func isolate(ctx context.Context, run trace.Run, do func(trace.Run) error) error {
	if len(run.Actors) == 0 || ctx.Err() != nil {
		return ctx.Err()
	}
	err := do(run)
	if _, spoiled := errors.AsType[*trace.Spoiled](err); !spoiled || len(run.Actors) == 1 {
		return err
	}
	half := len(run.Actors) / 2
	if err := isolate(ctx, trace.Run{Step: run.Step, Actors: run.Actors[:half]}, do); err != nil {
		return err
	}
	return isolate(ctx, trace.Run{Step: run.Step, Actors: run.Actors[half:]}, do)
}
