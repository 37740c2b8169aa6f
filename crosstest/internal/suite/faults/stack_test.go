// Package faults_test interrupts and fails operations under the real Pulumi CLI, and compares what the
// stack then holds with what the cloud does.
package faults_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/pulumicli"
	"github.com/planbridge/planbridge/internal/fixture/faultycloud"
	"github.com/planbridge/planbridge/internal/pulumi/pending"
)

// stack is a Pulumi stack and the cloud that it manages.
type stack struct {
	*clitest.Stack
	t     *testing.T
	cloud *faultycloud.Cloud
	home  string
}

func newStack(t *testing.T) *stack {
	t.Helper()
	t.Parallel()
	cloud, err := faultycloud.NewCloud()
	clitest.Check(t, err)
	t.Cleanup(cloud.Close)
	s := &stack{Stack: clitest.New(t), t: t, cloud: cloud}
	s.home = filepath.Join(filepath.Dir(s.Dir), "home")
	s.Env = append(s.Env, faultycloud.AddressVariable+"="+cloud.Address())
	s.Install("depot", "1.0.0", clitest.Build(t, "../../../../internal/fixture/faultycloud/pulumi-resource-depot"))
	return s
}

// crates writes a program from lines of "NAME TYPE [PROPERTIES] [| OPTIONS]". Each one's slot is its name.
func crates(lines ...string) string {
	var program strings.Builder
	program.WriteString("resources:\n")
	for _, line := range lines {
		line, options, _ := strings.Cut(line, "|")
		words := append(strings.SplitN(strings.TrimSpace(line), " ", 3), "")
		fmt.Fprintf(&program, "  %s: {type: 'depot:%s', properties: {slot: %[1]s, %[3]s}, options: {%[4]s}}\n",
			words[0], words[1], words[2], options)
	}
	return program.String()
}

// orders gives the order for events by "SLOT OP PHASE".
type orders map[string]faultycloud.Order

func (o orders) at(e faultycloud.Event) (faultycloud.Order, bool) {
	order, ok := o[fmt.Sprint(e.Crate.Slot, " ", e.Op, " ", e.Phase)]
	return order, ok
}

// failUp applies a program, as far as the orders let it.
func (s *stack) failUp(program string, o orders, flags ...string) pulumicli.Result {
	s.t.Helper()
	s.WriteProgram(program)
	s.cloud.On(func(e faultycloud.Event) faultycloud.Order {
		order, _ := o.at(e)
		return order
	})
	defer s.cloud.On(nil)
	return s.Fail(append([]string{"up", "--skip-preview", "--continue-on-error"}, flags...)...)
}

// interruptUp applies a program, and calls interrupt once an operation waits at each of the orders.
// It returns when the CLI and the plugin have ended.
func (s *stack) interruptUp(program string, o orders, interrupt func(faultycloud.Event)) pulumicli.Result {
	s.t.Helper()
	s.WriteProgram(program)
	var arrivals sync.WaitGroup
	arrivals.Add(len(o))
	var once sync.Once
	s.cloud.On(func(e faultycloud.Event) faultycloud.Order {
		order, ok := o.at(e)
		if ok {
			arrivals.Done()
			arrivals.Wait()
			once.Do(func() { interrupt(e) })
		}
		return order
	})
	defer s.cloud.On(nil)
	result := s.Fail("up", "--skip-preview")
	s.cloud.AwaitProviders()
	return result
}

func signal(pid int, signal os.Signal) {
	if process, err := os.FindProcess(pid); err == nil && pid > 1 {
		_ = process.Signal(signal) // it may have ended
	}
}

func pressCtrlC(e faultycloud.Event) { signal(e.CLI, os.Interrupt) }
func killPlugin(e faultycloud.Event) { signal(e.Plugin, os.Kill) }

// killCLI also ends the CLI's language host, on Linux, which would idle for minutes.
func killCLI(e faultycloud.Event) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", e.CLI))
	var children []string
	for _, list := range lists {
		text, _ := os.ReadFile(list) // a thread may have ended
		children = append(children, strings.Fields(string(text))...)
	}
	signal(e.CLI, os.Kill)
	for _, child := range children {
		name, _ := os.ReadFile("/proc/" + child + "/comm") // e.Plugin may be the plugin's own child
		if pid, err := strconv.Atoi(child); err == nil && strings.HasPrefix(string(name), "pulumi-language") {
			signal(pid, os.Kill)
		}
	}
}

func (s *stack) records() []pending.Record {
	s.t.Helper()
	files, err := filepath.Glob(filepath.Join(s.home, "planbridge", "pending", "*.json"))
	clitest.Check(s.t, err)
	records := make([]pending.Record, len(files))
	for i, file := range files {
		text, err := os.ReadFile(file)
		clitest.Check(s.t, err)
		clitest.Check(s.t, json.Unmarshal(text, &records[i]))
	}
	return records
}

// entry is one object in the state. A resource has two while its old object is still to be deleted.
type entry struct {
	URN                        pulumicli.URN
	Type, ID                   string
	Delete, PendingReplacement bool
	Outputs                    struct {
		faultycloud.Crate
		Envelope struct{ Tainted bool } `json:"__planbridge"`
	}
}

func (s *stack) entries() []entry {
	s.t.Helper()
	var file struct {
		Checkpoint struct{ Latest struct{ Resources []entry } }
	}
	clitest.Check(s.t, json.Unmarshal([]byte(s.State().JSON), &file))
	return slices.DeleteFunc(file.Checkpoint.Latest.Resources, func(e entry) bool { return !strings.HasPrefix(e.Type, "depot:") })
}

// wantCloud compares the cloud with lines of "SLOT ZONE [LABEL] [unready]", and the state with the cloud.
func (s *stack) wantCloud(want ...string) {
	s.t.Helper()
	var got []string
	for _, crate := range s.cloud.Crates() {
		line := strings.TrimSpace(crate.Slot + " " + crate.Zone + " " + crate.Label)
		if !crate.Ready {
			line += " unready"
		}
		got = append(got, line)
	}
	slices.Sort(got)
	if !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		s.t.Fatalf("the cloud holds %q, want %q", got, want)
	}
	var stored []faultycloud.Crate
	for _, e := range s.entries() {
		if !e.PendingReplacement {
			stored = append(stored, e.Outputs.Crate)
		}
	}
	slices.SortFunc(stored, func(a, b faultycloud.Crate) int { return cmp.Compare(a.ID, b.ID) })
	if !slices.Equal(stored, s.cloud.Crates()) {
		s.t.Fatalf("the state holds\n%+v\nbut the cloud\n%+v", stored, s.cloud.Crates())
	}
}

// unlock takes the second step of docs/recovery.md.
func (s *stack) unlock() {
	s.t.Helper()
	if info, err := os.Stat(s.attributesPath()); err == nil && info.Size() == 0 {
		clitest.Check(s.t, os.Remove(s.attributesPath()))
	}
	s.Run("cancel", "--yes")
}

func (s *stack) attributesPath() string { return s.StatePath() + ".attrs" }

func (s *stack) idOf(name string) string { return s.State().Resources[name].ID }

func urn(typ, name string) string {
	return fmt.Sprintf("urn:pulumi:test::test::depot:index/%s:%s::%s", strings.ToLower(typ), typ, name)
}

// editState changes the stack's file as `pulumi state edit` would.
func (s *stack) editState(edit func(resource map[string]any)) {
	s.t.Helper()
	var file map[string]any
	clitest.Check(s.t, json.Unmarshal([]byte(s.State().JSON), &file))
	for _, resource := range file["checkpoint"].(map[string]any)["latest"].(map[string]any)["resources"].([]any) {
		edit(resource.(map[string]any))
	}
	text, err := json.Marshal(file)
	clitest.Check(s.t, err)
	clitest.Check(s.t, os.WriteFile(s.StatePath(), text, 0o600))
}
