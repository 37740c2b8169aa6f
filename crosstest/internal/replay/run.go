package replay

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/status"

	"github.com/planbridge/planbridge/crosstest/internal/course"
	"github.com/planbridge/planbridge/crosstest/internal/pulumiside"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/dev/pulumicli"
)

// run is one Pulumi command, on a stack of its own.
type run struct {
	*replay
	// verb is preview, up, destroy, refresh or import.
	verb    string
	walk    course.Walk
	objects []*object
	lookups []*lookup
	// refresh takes the reads that come ahead of all else, and main the rest.
	refresh, main *trace.Phase
	// refreshes says that Terraform has read the objects first.
	refreshes bool
	// result is the stack afterwards.
	result []storedResource

	lock       sync.Mutex
	refreshing bool
	invoking   *lookup
	// stopped has the error that keeps an object's further requests from the bridge, by address.
	stopped map[string]error
	heard   map[string][]*trace.Exchange
}

func (r *run) hasProgram() bool { return r.verb == "preview" || r.verb == "up" }

func (r *run) locked(do func()) {
	r.lock.Lock()
	defer r.lock.Unlock()
	do()
}

func (r *run) objectNamed(name string) *object {
	at := slices.IndexFunc(r.objects, func(o *object) bool { return o.Address == name })
	if at < 0 {
		at = slices.IndexFunc(r.objects, func(o *object) bool { return o.Stored != nil && o.Stored.Address == name })
	}
	return r.objects[at] // a stack has no others
}

// subject returns one whose calls are noted in a phase.
func (r *run) subject(phase *trace.Phase, address, rpc string, recorded []*trace.Exchange) *subject {
	return &subject{recorded: recorded, rpc: &trace.RPC{Name: rpc}, note: func(e *trace.Exchange) {
		r.locked(func() {
			into := phase.Resource(address)
			into.Calls, r.heard[address] = append(into.Calls, e.Call), append(r.heard[address], e)
		})
	}}
}

// fail needs the lock. An object that has stopped already has had its error noted.
func (r *run) fail(phase *trace.Phase, address string, err error) {
	if r.stopped[address] == nil {
		phase.Fail(status.Convert(err).Message())
	}
}

// stop reports whether there is an error.
func (r *run) stop(phase *trace.Phase, address string, err error) bool {
	if err != nil {
		r.locked(func() {
			r.fail(phase, address, err)
			r.stopped[address] = err
		})
	}
	return err != nil
}

// start runs the command, and leaves what it did in the run's phases.
func (r *run) start(flags ...string) error {
	r.stopped, r.heard = map[string]error{}, map[string][]*trace.Exchange{}
	dir, err := os.MkdirTemp("", "crosstest")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	stack, err := pulumicli.New(dir)
	if err != nil {
		return err
	}
	defer stack.Close()
	if flags, err = r.setUp(stack, flags); err != nil {
		return err
	}
	if r.verb != "import" { // a destroy and a refresh run no program, but would start a language host for it
		address, stop, err := pulumiside.ServeProgram(r.runProgram)
		if err != nil {
			return err
		}
		defer stop()
		flags = append(flags, "--client", address)
	}
	result, failure := stack.Run(append([]string{r.verb}, flags...)...)
	state, err := os.ReadFile(stack.StatePath())
	if err != nil {
		return err
	}
	var file checkpoint
	if err := json.Unmarshal(state, &file); err != nil {
		return err
	}
	r.result = file.Checkpoint.Latest.Resources
	r.locked(func() { r.noteResult(result, failure, string(state)) })
	return nil
}

func (r *run) setUp(stack *pulumicli.Stack, flags []string) ([]string, error) {
	// Writing the state after each operation takes time in the square of the stack's size.
	stack.Env = append(stack.Env, "PULUMI_EXPERIMENTAL=true", "PULUMI_SKIP_CHECKPOINTS=true")
	if slices.Contains(flags, "--preview-only") {
		stack.Env = append(stack.Env, "PULUMI_SKIP_CONFIRMATIONS=false") // the CLI refuses the two together
	}
	for _, of := range r.providers {
		stack.Attach(of.kit.pkg.Name, func() (pulumirpc.ResourceProviderServer, error) { return r.newFront(of), nil })
	}
	resources, err := r.resources()
	if err == nil {
		err = r.session.writeStack(stack, resources)
	}
	if err != nil || r.verb != "import" {
		return flags, err
	}
	file := filepath.Join(stack.Dir, "import.json")
	text, err := json.Marshal(r.importFile())
	return append(flags, "--file", file), errors.Join(err, os.WriteFile(file, text, 0o600))
}

func (r *run) noteResult(result pulumicli.Result, failure error, state string) {
	if failure != nil && r.main.Error()+r.refresh.Error() == "" {
		r.main.Fail(enginesError(result, failure))
	}
	for _, step := range result.Steps {
		if !strings.HasPrefix(step.Type, "pulumi:") {
			r.noteAction(step)
		}
	}
	if r.main.Error()+r.refresh.Error() != "" {
		r.noteNames()
	}
	for _, secret := range r.options.Secrets {
		if strings.Contains(result.Output+result.Events+state+r.main.Error()+r.refresh.Error(), secret) {
			r.main.Leaks = append(r.main.Leaks, secret)
		}
	}
}

// noteNames walks every field of every type, and only an error needs them.
func (r *run) noteNames() {
	for _, o := range r.objects {
		pulumiside.NoteNames(r.main, o.shape.Root)
		pulumiside.NoteNames(r.refresh, o.shape.Root)
	}
	for _, l := range r.lookups {
		pulumiside.NoteNames(r.main, l.shape.Root)
	}
}

// noteAction takes an object's first step that changes anything for its action.
func (r *run) noteAction(step pulumicli.Step) {
	phase, action := r.main, pulumiside.Actions[step.Op]
	if step.Op == "refresh" { // under --refresh, the engine has no word for what it found
		if phase = r.refresh; step.New.URN == "" {
			action = trace.Delete
		} else if len(step.Diffs)+len(step.DetailedDiff) > 0 {
			action = trace.Update
		}
	}
	if into := phase.Resource(r.objectNamed(step.URN.Name()).Address); into.Action == trace.None && action != "" {
		into.Action = action
	}
}

func enginesError(result pulumicli.Result, failure error) string {
	for _, d := range result.Diagnostics {
		if d.Severity == "error" {
			return d.Message
		}
	}
	return failure.Error()
}
