// Package record makes a recording of a Terraform command. Terraform runs as it was asked to and does the work
// itself; only its providers are reached through proxies, which note each call.
package record

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"google.golang.org/grpc"

	"github.com/planbridge/planbridge/crosstest/internal/outline"
	"github.com/planbridge/planbridge/crosstest/internal/recording"
	"github.com/planbridge/planbridge/crosstest/internal/tfside"
)

// Recorder records commands, of which any number may run at once. The zero Recorder is ready.
type Recorder struct {
	// plans has the last savedPlan that was written to each path.
	plans sync.Map
	// schemas has each recording.Schema once, by its ID.
	schemas sync.Map
}

type savedPlan struct {
	digest [sha256.Size]byte
	step   *recording.Step
}

// Command is one that is being recorded.
type Command struct {
	// Args and Env are what the real CLI must be run with, in the folder of the invocation.
	Args, Env []string

	recorder *Recorder
	in       Invocation
	line     commandLine
	step     *recording.Step
	planFile string
	// dir is private, since whoever reaches a proxy can use a configured provider.
	dir     string
	tape    tape
	targets []*target
	proxies []*proxy
}

// Begin gets ready for a command of which Works says so. The caller must call Close.
func (r *Recorder) Begin(in Invocation) (_ *Command, err error) {
	line := in.line()
	if dir, given := line.flag("chdir"); given {
		in.Dir = in.path(dir)
	}
	c := &Command{Args: in.Args, recorder: r, in: in, line: line, step: &recording.Step{
		Version: recording.Version, Verb: line.verb, Mode: line.mode(),
	}}
	if c.dir, err = os.MkdirTemp("", "ct"); err != nil { // a socket's path has about 100 bytes
		return nil, err
	}
	if err := c.interpose(); err != nil {
		c.Close()
		return nil, err
	}
	c.noteStart()
	return c, nil
}

// interpose puts a proxy before every provider.
func (c *Command) interpose() (err error) {
	if c.targets, err = runningTargets(c.in.getenv(ReattachVariable)); err != nil {
		return err
	}
	for address, path := range c.in.installed() {
		if path == "" || slices.ContainsFunc(c.targets, func(t *target) bool { return sameProvider(t.address, address) }) {
			continue
		}
		// One that does not start is left to Terraform, which says why if it needs it.
		if started, err := executableTarget(address, path, c.in); err == nil {
			c.targets = append(c.targets, started)
		}
	}
	entries := map[string]tfside.Reattach{}
	for i, t := range c.targets {
		socket := &net.UnixAddr{Net: "unix", Name: filepath.Join(c.dir, strconv.Itoa(i))}
		p, err := c.tape.serve(t, socket.Name)
		if err != nil {
			return err
		}
		entries[t.address], c.proxies = tfside.ReattachAt(socket, t.protocol), append(c.proxies, p)
	}
	variable, err := json.Marshal(entries)
	c.Env = append(slices.Clip(c.in.Env), ReattachVariable+"="+string(variable))
	c.in.Env = c.Env
	return err
}

func (c *Command) noteStart() {
	var err error
	switch operands := c.line.operands; {
	case c.line.verb == "apply" && len(operands) > 0:
		if c.step.Saved = c.recorder.planIn(c.in.path(operands[0])); c.step.Saved == nil {
			c.noteGap(errors.New("the plan that it applies was made outside this run"))
			return
		}
		c.step.Mode, c.step.Before, c.step.Gap = c.step.Saved.Mode, c.step.Saved.Before, c.step.Saved.Gap
		return
	case c.line.verb == "import" && len(operands) > 0:
		c.step.Imported = operands[0]
	case c.line.verb == "plan":
		if c.planFile, _ = c.line.flag("out"); c.planFile == "" {
			c.planFile = filepath.Join(c.dir, "plan")
			c.Args = slices.Insert(slices.Clone(c.Args), parse(c.Args).verbAt+1, "-out="+c.planFile)
			c.Env = append(c.Env, "TF_IN_AUTOMATION=1") // or Terraform would tell the user to apply that file
		}
	}
	c.step.Files, c.step.Outline = outline.Files(c.in.Dir), outline.Read(c.in.Dir, c.in.dataDir())
	c.step.Before, err = c.in.state(c.line.flags["state"])
	c.noteGap(err)
}

func (r *Recorder) planIn(path string) *recording.Step {
	content, _ := os.ReadFile(path) // Terraform reports one that is missing
	digest := sha256.Sum256(content)
	var step *recording.Step
	r.plans.Range(func(_, saved any) bool { // the file may have been copied
		if plan := saved.(savedPlan); plan.digest == digest {
			step = plan.step
		}
		return step == nil
	})
	return step
}

func (c *Command) noteGap(err error) {
	if err != nil {
		c.step.Gap = cmp.Or(c.step.Gap, err.Error())
	}
}

// End returns the recording, once the real CLI has ended with an exit code and printed the given errors.
func (c *Command) End(code int, errs []string) *recording.Step {
	step := c.step
	step.Failed, step.Errors = code != 0 && (code != 2 || !c.line.isOn("detailed-exitcode")), errs
	c.tape.lock.Lock()
	calls := slices.Clone(c.tape.calls)
	c.tape.lock.Unlock()

	var err error
	switch {
	case c.line.verb != "plan":
		step.After, err = c.in.state(cmp.Or(c.line.flags["state-out"], c.line.flags["state"]))
	case !step.Failed:
		step.Plan, err = c.readPlan(calls)
	}
	c.noteGap(err)
	for _, p := range c.proxies {
		p.server.Stop() // and so no call is still being written
	}
	c.noteCalls(calls)
	if content, err := os.ReadFile(c.in.path(c.planFile)); err == nil && step.Plan != nil {
		c.recorder.plans.Store(c.in.path(c.planFile), savedPlan{sha256.Sum256(content), step})
	}
	return step
}

// readPlan spares a run of the CLI where the plan can hold no object.
func (c *Command) readPlan(calls []*recording.Call) (*recording.Plan, error) {
	if len(c.step.Outline)+len(c.step.Before.Objects) == 0 &&
		!slices.ContainsFunc(calls, func(call *recording.Call) bool { return call.Method() == "PlanResourceChange" }) {
		return &recording.Plan{}, nil
	}
	return c.in.plan(c.planFile)
}

// noteCalls keeps the answers about schemas apart, since every command has the same.
func (c *Command) noteCalls(calls []*recording.Call) {
	types, identities := map[string]*recording.Call{}, map[string]*recording.Call{}
	for _, call := range calls {
		switch call.Method() {
		case "GetProviderSchema":
			types[call.Provider] = call
		case "GetResourceIdentitySchemas":
			identities[call.Provider] = call
		case "GetMetadata", "GetFunctions", "StopProvider":
		default:
			c.step.Calls = append(c.step.Calls, call)
		}
	}
	for _, t := range c.targets {
		if slices.ContainsFunc(c.step.Calls, func(call *recording.Call) bool { return call.Provider == t.address }) {
			schema := &recording.Schema{Protocol: t.protocol, Types: types[t.address].OrderedResponse(), Identities: identities[t.address].OrderedResponse()}
			id := schema.ID()
			shared, _ := c.recorder.schemas.LoadOrStore(id, schema)
			c.step.Providers = append(c.step.Providers, recording.Provider{Address: t.address, SchemaID: id, Schema: shared.(*recording.Schema)})
		}
	}
}

// Live returns the connection to the instance of a provider that got one of the command's calls, or else to any
// instance of it. The providers stay up until Close.
func (c *Command) Live(provider string, instance int) (grpc.ClientConnInterface, error) {
	if slices.ContainsFunc(c.step.Calls, func(call *recording.Call) bool { return call.Provider == provider && call.Instance == instance }) {
		return c.tape.instances[instance-1]()
	}
	for _, t := range c.targets {
		if t.address == provider {
			return t.connect()
		}
	}
	return nil, fmt.Errorf("the provider %s is not running", provider)
}

// Close ends the proxies, and the providers that it started.
func (c *Command) Close() {
	for _, p := range c.proxies {
		p.server.Stop()
	}
	for _, t := range c.targets {
		t.close()
	}
	os.RemoveAll(c.dir)
}
