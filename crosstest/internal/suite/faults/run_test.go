package faults_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/planbridge/planbridge/internal/fixture/faultycloud"
)

var (
	interruptions = flag.Int("interruptions", len(faults), "how many interruptions the fault run makes")
	seed          = flag.Uint64("seed", 1, "the fault run's seed")
)

const stackSize = 50

// A fault happens at one event. Its order is for that operation.
type fault struct {
	name  string
	act   func(faultycloud.Event)
	order faultycloud.Order
}

var faults = []fault{
	{"CLI killed", killCLI, faultycloud.Outlive},
	{"Ctrl-C", pressCtrlC, faultycloud.AwaitCancel},
	{"plugin killed", killPlugin, faultycloud.Fail},
	{"panic", nil, faultycloud.Panic},
	{"error", nil, faultycloud.Fail},
}

var (
	changes = []string{"create", "replace", "update", "delete"}
	phases  = []faultycloud.Phase{faultycloud.Before, faultycloud.Unanswered, faultycloud.After}
)

// wish is what the program says of one resource.
type wish struct{ slot, typ, name, zone, label, options string }

type faultRun struct {
	*stack
	random *rand.Rand
	wishes []wish
	serial int
	tally  tally
}

func TestFaultRun(t *testing.T) {
	r := &faultRun{stack: newStack(t), random: rand.New(rand.NewPCG(*seed, 0))}
	for range stackSize {
		r.wishes = append(r.wishes, r.newWish())
	}
	r.converge()
	made := map[string]int{}
	for i := 0; i < *interruptions; {
		f, change, phase := faults[i%len(faults)], changes[i%len(changes)], phases[r.random.IntN(len(phases))]
		r.editProgram()
		done, happened := r.interrupt(f, change, phase)
		if !happened {
			continue // what earlier runs left undone had turned the change into another
		}
		i++
		made[f.name]++
		r.recover(f)
		r.audit(done)
		t.Logf("%d: %s at %s (%s): %+v", i, f.name, change, phase, r.tally)
		if i%20 == 0 || i == *interruptions {
			r.converge()
		}
	}
	r.Run("destroy", "--skip-preview")
	r.wantCloud()
	t.Logf("%d interruptions %v over %d resources, seed %d: %+v", *interruptions, made, stackSize, *seed, r.tally)
}

func (r *faultRun) fresh(prefix string) string {
	r.serial++
	return fmt.Sprint(prefix, r.serial)
}

// newWish takes turns between IDs that are serial, fixed and generated, and both orders of replacement.
func (r *faultRun) newWish() wish {
	w := wish{slot: r.fresh("r"), typ: "Crate", zone: "north", label: "first"}
	switch r.random.IntN(4) {
	case 0:
		w.name = r.fresh("n")
	case 1:
		w.typ = "Named"
	case 2:
		w.options = "deleteBeforeReplace: false, "
	}
	return w
}

// editProgram makes two changes of each kind.
func (r *faultRun) editProgram() {
	for i, index := range r.random.Perm(stackSize)[:6] {
		switch w := &r.wishes[index]; {
		case i < 2:
			*w = r.newWish()
		case i < 4:
			w.zone = r.fresh("z")
		case w.name != "" && i == 4:
			w.name = r.fresh("n") // the ID changes too
		default:
			w.label = r.fresh("l")
		}
	}
}

func (r *faultRun) program(imports map[string]string) string {
	lines := make([]string, len(r.wishes))
	for i, w := range r.wishes {
		lines[i] = fmt.Sprintf("%s %s zone: %s, label: %s", w.slot, w.typ, w.zone, w.label)
		if w.name != "" {
			lines[i] += ", name: " + w.name
		}
		lines[i] += " | " + w.options
		if i%5 == 4 {
			lines[i] += "dependsOn: ['${" + r.wishes[i-1].slot + "}'], "
		}
		if id := imports[w.slot]; id != "" {
			lines[i] += "import: " + id
		}
	}
	return crates(lines...)
}

// interrupt applies the program, with a fault in the first or second change of a kind.
func (r *faultRun) interrupt(f fault, change string, phase faultycloud.Phase) (done round, happened bool) {
	done = round{pluginKilled: f.name == "plugin killed", touched: map[string]bool{}, old: map[string]bool{}}
	held, wished := map[string]bool{}, map[string]bool{}
	for _, crate := range r.cloud.Crates() {
		held[crate.Slot], done.old[crate.ID] = true, true
	}
	for _, w := range r.wishes {
		wished[w.slot] = true
	}
	if phase == faultycloud.Unanswered && f.order == faultycloud.AwaitCancel {
		f.order = faultycloud.IgnoreCancel
	} else if phase == faultycloud.Unanswered && f.act == nil {
		phase = faultycloud.After // a provider that fails before it has the ID loses the object under any tool
	}

	var mutex sync.Mutex
	skip := r.random.IntN(2)
	r.cloud.On(func(e faultycloud.Event) faultycloud.Order {
		mutex.Lock()
		defer mutex.Unlock()
		slot, kind := e.Crate.Slot, string(e.Op)
		if e.Op != faultycloud.Delete {
			done.touched[slot] = true
		} else if e.Phase != faultycloud.Before {
			delete(done.old, e.Crate.ID)
		}
		if e.Op != faultycloud.Update && held[slot] && wished[slot] {
			kind = "replace"
		}
		if kind != change || e.Phase != phase {
			return faultycloud.Proceed
		}
		if skip--; skip != -1 {
			return faultycloud.Proceed
		}
		if f.act != nil {
			f.act(e)
		}
		return f.order
	})
	r.WriteProgram(r.program(nil))
	_, err := r.Start("up", "--skip-preview").Wait()
	r.cloud.AwaitProviders()
	r.cloud.On(nil)

	mutex.Lock()
	defer mutex.Unlock()
	if skip >= 0 && err != nil {
		r.t.Fatal(err)
	}
	return done, skip < 0
}

// recover takes the steps of docs/recovery.md, but for the last `up`, which is the next one to interrupt.
func (r *faultRun) recover(f fault) {
	if f.order == faultycloud.Outlive {
		r.unlock()
	}
	r.Run("refresh", "--skip-preview", "--clear-pending-creates")
	r.tally.adopted += len(r.records())
	r.adoptRecords(r.program)
}

// audit compares the state with the cloud, and removes the objects that the stack does not know.
func (r *faultRun) audit(done round) {
	faults, strays := r.tally.add(done, r.entries(), r.cloud.Crates())
	for _, fault := range faults {
		r.t.Error(fault)
	}
	for _, id := range strays {
		r.cloud.Remove(id)
	}
	if pending := r.State().Pending; len(pending) > 0 {
		r.tally.wrong++
		r.t.Errorf("still pending: %v", pending)
	}
}

func (r *faultRun) converge() {
	r.Up(r.program(nil))
	want := make([]string, len(r.wishes))
	for i, w := range r.wishes {
		want[i] = w.slot + " " + w.zone + " " + w.label
	}
	r.wantCloud(want...)
	if records := r.records(); len(records) > 0 {
		r.t.Fatalf("records are left: %v", records)
	}
}
