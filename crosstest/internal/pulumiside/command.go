package pulumiside

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/status"

	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/dev/pulumicli"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

type mode uint8

const (
	planning mode = iota
	applying
	refreshing
	replanning
)

// command is one run of the CLI.
type command struct {
	side   *Side
	mode   mode
	run    trace.Run
	hosts  map[int][]*trace.Actor
	actors map[int]*trace.Actor

	lock   sync.Mutex
	phases trace.Phases
	// halted has the cases whose further requests do not reach the bridge.
	halted map[*trace.Actor]error
	// refused has the cases with a resource that the engine did not take.
	refused map[*trace.Actor]error
}

func (s *Side) command(run trace.Run, m mode, args ...string) (trace.Phases, error) {
	c := &command{
		side: s, mode: m, run: run, hosts: run.Hosts(), phases: run.NewPhases(),
		actors: map[int]*trace.Actor{}, halted: map[*trace.Actor]error{}, refused: map[*trace.Actor]error{},
	}
	for _, a := range run.Actors {
		c.actors[a.Index] = a
		pkg := a.Steps[run.Step].Package
		s.stack.Attach(pkg.Name, func() (pulumirpc.ResourceProviderServer, error) { return &front{command: c, some: pkg}, nil })
	}
	if err := s.writeState(run); err != nil {
		return nil, err
	}
	address, stop, err := ServeProgram(c.runProgram)
	if err != nil {
		return nil, err
	}
	result, failure := s.stack.Run(append(args, "--client", address)...)
	stop()

	if failure != nil && !c.explains(result) {
		if len(run.Actors) > 1 {
			return c.phases, &trace.Spoiled{Command: "pulumi " + args[0], Output: failure.Error()}
		}
		c.phases[run.Actors[0]].Fail(failure.Error())
	}
	for a, err := range c.refused {
		if c.phases[a].Error() == "" { // or it only says that the engine has stopped
			_ = c.failed(a, err) // it returns err
		}
	}
	c.noteActions(result.Steps)
	c.noteNames()
	c.noteLeaks(result.Output + result.Events)
	return c.phases, nil
}

// explains gives each case the engine's own errors about it, and reports whether the others ran to their end.
func (c *command) explains(result pulumicli.Result) bool {
	for _, d := range result.Diagnostics {
		if index, _ := ownerOf(string(d.URN)); d.Severity == "error" && index >= 0 && len(c.phases[c.actors[index]].Errors) == 0 {
			c.phases[c.actors[index]].Fail(d.Message)
		}
	}
	return c.mode == applying && len(c.refused) == 0 && len(c.run.Without(c.phases).Actors) < len(c.run.Actors)
}

// Actions has what each of the engine's operations begins, if it changes anything.
var Actions = map[string]trace.Action{
	"create": trace.Create, "update": trace.Update, "delete": trace.Delete,
	"delete-replaced": trace.ReplaceDeleteFirst, "create-replacement": trace.ReplaceCreateFirst,
}

// noteActions takes each resource's first step that changes anything for its action.
func (c *command) noteActions(steps []pulumicli.Step) {
	for _, step := range steps {
		if index, _ := ownerOf(string(step.URN)); index >= 0 && Actions[step.Op] != "" {
			a, address := c.resolve(string(step.URN))
			if r := c.phases[a].Resource(address); r.Action == trace.None {
				r.Action = Actions[step.Op]
			}
		}
	}
}

func (c *command) noteNames() {
	for a, phase := range c.phases {
		for _, address := range a.Addresses {
			if phase.Error() == "" {
				break
			}
			if of, err := c.shapeAt(a, address); err == nil {
				NoteNames(phase, of.Root)
			}
		}
	}
}

func (c *command) shapeAt(a *trace.Actor, address string) (*shape.Shape, error) {
	typeName, _, _ := strings.Cut(address, ".")
	return c.side.shapeOf(a, c.run.Step, typeName)
}

// noteLeaks looks for each case's secrets in what the run printed and stored.
func (c *command) noteLeaks(printed string) {
	state := sync.OnceValue(func() string {
		text, _ := os.ReadFile(c.side.stack.StatePath()) // Keep reports a state that is missing
		return string(text)
	})
	for _, a := range c.run.Actors {
		shown := printed
		if c.halted[a] != nil {
			shown = c.phases[a].Error() // the real engine would have printed this, and stopped
		}
		for _, secret := range a.Secrets {
			if strings.Contains(shown, secret) || strings.Contains(state(), secret) {
				c.phases[a].Leaks = append(c.phases[a].Leaks, secret)
			}
		}
	}
}

// ownerOf returns the case of a resource's URN or the host of a provider's, and -1 for the other.
func ownerOf(urn string) (index, host int) {
	index, host = -1, -1
	name := pulumicli.URN(urn).Name()
	_, _ = fmt.Sscanf(name, "c%d-", &index)
	_, _ = fmt.Sscanf(name, "p%d", &host)
	return index, host
}

func (c *command) resolve(urn string) (a *trace.Actor, address string) {
	index, _ := ownerOf(urn)
	typeAndName := strings.SplitN(urn, "::", 3)[2]
	if known, ok := c.side.addresses.Load(typeAndName); ok {
		return c.actors[index], known.(string)
	}
	return c.actors[index], typeAndName // a recorded stack may hold what the program no longer does
}

func (c *command) note(a *trace.Actor, address string, edit func(*trace.Resource)) {
	c.lock.Lock()
	defer c.lock.Unlock()
	edit(c.phases[a].Resource(address))
}

// failed notes the error of an operation, which the engine survives, and returns it.
func (c *command) failed(a *trace.Actor, err error) error {
	if err != nil {
		c.lock.Lock()
		defer c.lock.Unlock()
		c.phases[a].Fail(status.Convert(err).Message())
	}
	return err
}

func (c *command) stop(a *trace.Actor, message string) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.phases[a].Fail(message)
	c.halted[a] = errors.New(message)
}

func (c *command) reasonStopped(a *trace.Actor) error {
	c.lock.Lock()
	defer c.lock.Unlock()
	return c.halted[a]
}
