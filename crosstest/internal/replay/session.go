// Package replay takes a recorded Terraform command through the real Pulumi engine and the bridge, and compares
// what the provider is handed. The program is the values that Terraform evaluated, and the provider is the
// recording, so nothing is created a second time.
package replay

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"google.golang.org/grpc"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/cross"
	"github.com/planbridge/planbridge/crosstest/internal/pulumiside"
	"github.com/planbridge/planbridge/crosstest/internal/recording"
	"github.com/planbridge/planbridge/internal/pulumi/pending"
)

// Session replays steps, and carries Pulumi's state from each to the next. Steps of different Terraform states
// may be replayed at once.
type Session struct {
	// NewServer makes the bridges. The default is bridge.New.
	NewServer func(bridge.Package) bridge.Server

	// project is the name of every stack's project, and key what their secrets are encrypted with.
	project string
	key     [32]byte
	memory  sync.Map // of *entry, by memoryKey
	kits    sync.Map // of func() (*kit, error), by kitKey
}

// NewSession returns a session, which the caller must Close.
func NewSession() *Session {
	s := &Session{project: "crosstest-" + strings.ToLower(rand.Text()[:8])}
	rand.Read(s.key[:])
	return s
}

// Close removes the records that the bridge has kept of failed creates.
func (s *Session) Close() {
	s.kits.Range(func(_, load any) bool {
		if k, err := load.(func() (*kit, error))(); err == nil {
			k.close()
		}
		return true
	})
	records, _ := filepath.Glob(pending.StackPrefix(s.urn("pulumi:pulumi:Stack", "any")) + "*")
	for _, record := range records {
		os.RemoveAll(record)
	}
}

// Options say how to replay one step.
type Options struct {
	// Live, unless nil, returns the provider that answered Terraform, for the calls that only Pulumi makes.
	Live func(provider string, instance int) (grpc.ClientConnInterface, error)
	// Package, unless nil, bridges the providers whose types it has. Any other gets no overrides.
	Package *bridge.Package
	// Fails is text that both sides' errors must hold, and Secrets are texts that Pulumi must not show.
	Fails   string
	Secrets []string
}

// Verdict is what came of a step.
type Verdict struct {
	Step *recording.Step
	cross.Result
	// Idle says that Terraform gave its providers nothing to do, so the step does not count.
	Idle bool
	// NotCompared, unless empty, is why a part of the step or all of it is not.
	NotCompared string
	// UsedPackage says that a provider of the step is the one in Options.
	UsedPackage bool

	program pulumiside.Program
}

// Compared reports whether the step counts as compared. One that differs does, whatever was left out of it.
func (v Verdict) Compared() bool { return !v.Idle && (v.NotCompared == "" || len(v.Differences) > 0) }

// Replay compares one step. It adds to the step's Extra what Live answers. An error is one of the set-up.
func (s *Session) Replay(step *recording.Step, options Options) (v Verdict, err error) {
	v = Verdict{Step: step, NotCompared: step.Gap}
	if step.Gap != "" {
		return v, nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("step %d: crosstest itself has failed: %v", step.Number, cause)
		}
	}()
	p, err := s.prepare(step, options)
	if err != nil {
		return v, fmt.Errorf("step %d: %w", step.Number, err)
	}
	v.NotCompared, v.UsedPackage = p.gap, p.usesPackage()
	if p.isIdle() {
		if step.Failed && v.NotCompared == "" {
			v.NotCompared = "Terraform stops before any plan or read: " + cmp.Or(append(step.Errors, "it prints no error")...)
		}
		v.Idle = v.NotCompared == ""
		return v, nil
	}
	if v.Result, err = p.compare(); err != nil {
		return v, fmt.Errorf("step %d: %w", step.Number, err)
	}
	v.program, v.NotCompared = p.written, p.gap
	if v.CutShort > 0 {
		v.NotCompared = cmp.Or(v.NotCompared, fmt.Sprintf("an intended difference leaves the sides with different objects: %q", v.CutBy))
	}
	return v, nil
}

// ReplayAll replays a recording, several Terraform states at a time, and reports each step as it ends.
func (s *Session) ReplayAll(steps []*recording.Step, options Options, report func(Verdict)) error {
	var order []string
	states := map[string][]*recording.Step{}
	for _, step := range steps {
		lineage := cmp.Or(step.Lineage(), fmt.Sprint(step.Number))
		if states[lineage] == nil {
			order = append(order, lineage)
		}
		states[lineage] = append(states[lineage], step)
	}
	var lock sync.Mutex
	var failures []error
	var running sync.WaitGroup
	turns := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, lineage := range order {
		turns <- struct{}{}
		running.Go(func() {
			defer func() { <-turns }()
			for _, step := range states[lineage] {
				verdict, err := s.Replay(step, options)
				lock.Lock()
				if failures = append(failures, err); err == nil {
					report(verdict)
				}
				lock.Unlock()
			}
		})
	}
	running.Wait()
	return errors.Join(failures...)
}
