package faults_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/pulumicli"
	"github.com/planbridge/planbridge/internal/fixture/faultycloud"
)

// tally counts objects. InWindow are those lost as docs/recovery.md says that they can be.
type tally struct{ lost, duplicated, wrong, inWindow, adopted int }

// round is what the cloud saw of one interrupted update.
type round struct {
	pluginKilled bool
	// touched has the slots in which a create or an update began.
	touched map[string]bool
	// old has the IDs from before the round that it did not delete. No window excuses their loss.
	old map[string]bool
}

// add counts what differs between a state and a cloud. It describes each fault, and returns the IDs of
// the crates that the state does not hold.
func (t *tally) add(done round, entries []entry, crates []faultycloud.Crate) (faults, strays []string) {
	unclaimed, current := map[string]faultycloud.Crate{}, map[string]bool{}
	for _, crate := range crates {
		unclaimed[crate.ID] = crate
	}
	count := func(n *int, format string, args ...any) {
		*n++
		faults = append(faults, fmt.Sprintf(format, args...))
	}
	for _, e := range entries {
		if e.PendingReplacement {
			continue
		}
		crate := unclaimed[e.Outputs.ID]
		delete(unclaimed, e.Outputs.ID)
		current[crate.Slot] = current[crate.Slot] || !e.Delete && done.touched[crate.Slot]
		if crate != e.Outputs.Crate || crate.Slot != e.URN.Name() || !crate.Ready && !e.Outputs.Envelope.Tainted {
			count(&t.wrong, "the state holds %+v, but the cloud %+v", e, crate)
		}
	}
	strays = slices.Sorted(maps.Keys(unclaimed))
	for _, id := range strays {
		switch crate := unclaimed[id]; {
		case done.pluginKilled && done.touched[crate.Slot] && !done.old[id]:
			t.inWindow++
		case current[crate.Slot]:
			count(&t.duplicated, "%+v is a duplicate", crate)
		default:
			count(&t.lost, "%+v is lost", crate)
		}
	}
	return faults, strays
}

func TestTallyCountsEachKindOfFault(t *testing.T) {
	first := faultycloud.Crate{ID: "c1", Slot: "a", Zone: "north", Ready: true}
	second, moved, unready := first, first, first
	second.ID, moved.Zone, unready.Ready = "c2", "south", false
	holds := func(name string, crate faultycloud.Crate) []entry {
		e := entry{URN: pulumicli.URN(urn("Crate", name))}
		e.Outputs.Crate = crate
		return []entry{e}
	}
	touched := round{touched: map[string]bool{"a": true}, old: map[string]bool{"c1": true}}
	killed := touched
	killed.pluginKilled = true

	for name, c := range map[string]struct {
		done  round
		state []entry
		cloud []faultycloud.Crate
		want  tally
	}{
		"alike":                               {touched, holds("a", first), []faultycloud.Crate{first}, tally{}},
		"a new object that is not held":       {touched, nil, []faultycloud.Crate{second}, tally{lost: 1}},
		"a second object":                     {touched, holds("a", first), []faultycloud.Crate{first, second}, tally{duplicated: 1}},
		"an outdated value":                   {touched, holds("a", first), []faultycloud.Crate{moved}, tally{wrong: 1}},
		"an object that is gone":              {touched, holds("a", first), nil, tally{wrong: 1}},
		"another resource's object":           {touched, holds("b", first), []faultycloud.Crate{first}, tally{wrong: 1}},
		"a failed create with no taint":       {touched, holds("a", unready), []faultycloud.Crate{unready}, tally{wrong: 1}},
		"a killed plugin's new object":        {killed, nil, []faultycloud.Crate{second}, tally{inWindow: 1}},
		"a killed plugin's old object":        {killed, nil, []faultycloud.Crate{first}, tally{lost: 1}},
		"an object that it never worked upon": {round{pluginKilled: true}, nil, []faultycloud.Crate{second}, tally{lost: 1}},
	} {
		var got tally
		faults, _ := got.add(c.done, c.state, c.cloud)
		if got != c.want || len(faults) != c.want.lost+c.want.duplicated+c.want.wrong {
			t.Errorf("%s: got %+v and %q, want %+v", name, got, faults, c.want)
		}
	}
}
