// Package clitest is pulumicli for tests: any error fails the test.
package clitest

import (
	"maps"
	"testing"

	"github.com/planbridge/planbridge/internal/pulumicli"
	"github.com/planbridge/planbridge/internal/toolchain"
)

// A Stack is a throwaway stack that lasts as long as its test. Dir, Env,
// Attach and StatePath are the embedded stack's.
type Stack struct {
	*pulumicli.Stack
	t testing.TB
}

// New makes an empty stack.
func New(t testing.TB) *Stack {
	t.Helper()
	stack, err := pulumicli.New(t.TempDir())
	check(t, err)
	t.Cleanup(stack.Close)
	return &Stack{stack, t}
}

// Tool returns a tool's executable.
func Tool(t testing.TB, tool *toolchain.Tool) string {
	t.Helper()
	path, err := tool.Path()
	check(t, err)
	return path
}

// Build builds a main package, once for each test binary, and returns the executable.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	path, err := toolchain.Build(pkg)
	check(t, err)
	return path
}

// WriteProgram writes Pulumi.yaml; the name and runtime may be left out.
func (s *Stack) WriteProgram(program string) {
	s.t.Helper()
	check(s.t, s.Stack.WriteProgram(program))
}

// Install makes an executable the resource plugin of that name and version.
func (s *Stack) Install(name, version, executable string) {
	s.t.Helper()
	check(s.t, s.Stack.Install(name, version, executable))
}

// Run runs a command that must succeed.
func (s *Stack) Run(args ...string) pulumicli.Result {
	s.t.Helper()
	result, err := s.Stack.Run(args...)
	check(s.t, err)
	return result
}

// Up writes the program and applies it without a preview.
func (s *Stack) Up(program string, flags ...string) pulumicli.Result {
	s.t.Helper()
	s.WriteProgram(program)
	return s.Run(append([]string{"up", "--skip-preview"}, flags...)...)
}

// Fail runs a command that must fail.
func (s *Stack) Fail(args ...string) pulumicli.Result {
	s.t.Helper()
	result, err := s.Start(args...).Wait()
	if err == nil {
		s.t.Fatalf("pulumi %q succeeded, but should have failed:\n%s", args, result.Output)
	}
	return result
}

// Start starts a command. The caller must call Wait.
func (s *Stack) Start(args ...string) *pulumicli.Process {
	s.t.Helper()
	process, err := s.Stack.Start(args...)
	check(s.t, err)
	return process
}

// State reads the state as it is stored, with secrets encrypted. It runs no command.
func (s *Stack) State() pulumicli.State {
	s.t.Helper()
	state, err := s.Stack.State()
	check(s.t, err)
	return state
}

// StateWithSecrets exports the state with its secrets readable.
func (s *Stack) StateWithSecrets() pulumicli.State {
	s.t.Helper()
	state, err := s.Stack.StateWithSecrets()
	check(s.t, err)
	return state
}

// WantChanges ends the test unless the command made exactly these changes; see
// pulumicli.Result.Changes.
func (s *Stack) WantChanges(result pulumicli.Result, want map[string]string) {
	s.t.Helper()
	if got := result.Changes(); !maps.Equal(got, want) {
		s.t.Fatalf("changes are %q, want %q\n%s", got, want, result.Output)
	}
}

// DeleteFirst and CreateFirst are the operations of a replacement.
const (
	DeleteFirst = "delete-replaced replace create-replacement"
	CreateFirst = "create-replacement replace delete-replaced"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
