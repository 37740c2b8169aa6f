package trace

import (
	"context"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/script"
)

// Actor is a case on one side.
type Actor struct {
	*script.Member
	Trace *Case
	// Schemas has an entry for each package of the case.
	Schemas map[*bridge.Package]*Schemas
}

// Run is one CLI run: the step that it is for, and the cases that take part.
type Run struct {
	Step   int
	Actors []*Actor
}

// Phases has what each actor did in a run.
type Phases map[*Actor]*Phase

// NewPhases returns an empty phase for each of the run's actors.
func (r Run) NewPhases() Phases {
	phases := make(Phases, len(r.Actors))
	for _, a := range r.Actors {
		phases[a] = &Phase{}
	}
	return phases
}

// Without returns the run less the actors that failed in phases.
func (r Run) Without(phases Phases) Run {
	rest := Run{Step: r.Step}
	for _, a := range r.Actors {
		if len(phases[a].Errors) == 0 {
			rest.Actors = append(rest.Actors, a)
		}
	}
	return rest
}

// Hosts groups the actors by provider instance.
func (r Run) Hosts() map[int][]*Actor {
	hosts := map[int][]*Actor{}
	for _, a := range r.Actors {
		hosts[a.Host] = append(hosts[a.Host], a)
	}
	return hosts
}

// Side drives one CLI. A run sees the state of its own actors only, and leaves the others' as it is.
// An error that one case causes goes into its Phase; any other is returned, as Spoiled.
type Side interface {
	// Plan plans the step, and keeps the plan for Apply.
	Plan(ctx context.Context, run Run) (Phases, error)
	// Apply applies the last plan. Its actors are those for which Plan did not fail.
	Apply(ctx context.Context, run Run) (Phases, error)
	// Keep takes in the state that a spoiled Apply left, which is otherwise dropped.
	Keep(run Run) error
	Refresh(ctx context.Context, run Run) (Phases, error)
	// Replan plans the step again, with every value known.
	Replan(ctx context.Context, run Run) (Phases, error)
}
