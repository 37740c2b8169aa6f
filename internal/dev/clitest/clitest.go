package clitest

import (
	"maps"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/pulumicli"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

// A Stack is a throwaway stack that lasts as long as its test. Dir, Env,
// Attach and StatePath are the embedded stack's.
type Stack struct {
	*pulumicli.Stack
	t       testing.TB
	secrets []string
}

// New makes an empty stack.
func New(t testing.TB) *Stack {
	t.Helper()
	stack, err := pulumicli.New(t.TempDir())
	Check(t, err)
	t.Cleanup(stack.Close)
	return &Stack{Stack: stack, t: t}
}

// Tool returns a tool's executable.
func Tool(t testing.TB, tool *toolchain.Tool) string {
	t.Helper()
	path, err := tool.Path()
	Check(t, err)
	return path
}

// Build builds a main package, once for each test binary, and returns the executable.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	path, err := toolchain.Build(pkg)
	Check(t, err)
	return path
}

// WriteProgram writes Pulumi.yaml; the name and runtime may be left out.
func (s *Stack) WriteProgram(program string) {
	s.t.Helper()
	Check(s.t, s.Stack.WriteProgram(program))
}

// CopyProgram copies a project's folder, with its Pulumi.yaml, into Dir.
func (s *Stack) CopyProgram(dir string) {
	s.t.Helper()
	Check(s.t, s.Stack.CopyProgram(dir))
}

// KeepSecret fails the test if, after any later Run, Up or Fail, one of the
// values is readable in the output, the event log or the stored state.
func (s *Stack) KeepSecret(values ...string) { s.secrets = append(s.secrets, values...) }

func (s *Stack) checkSecrets(result pulumicli.Result) {
	s.t.Helper()
	if len(s.secrets) == 0 {
		return
	}
	for place, text := range map[string]string{"output": result.Output, "event log": result.Events, "state": s.State().JSON} {
		for line := range strings.Lines(text) {
			for _, secret := range s.secrets {
				if strings.Contains(line, secret) {
					s.t.Errorf("%q is readable in the %s: %s", secret, place, line)
				}
			}
		}
	}
}

// Install makes an executable the resource plugin of that name and version.
func (s *Stack) Install(name, version, executable string) {
	s.t.Helper()
	Check(s.t, s.Stack.Install(name, version, executable))
}

// Run runs a command that must succeed.
func (s *Stack) Run(args ...string) pulumicli.Result {
	s.t.Helper()
	result, err := s.Stack.Run(args...)
	Check(s.t, err)
	s.checkSecrets(result)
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
	s.checkSecrets(result)
	return result
}

// Start starts a command. The caller must call Wait.
func (s *Stack) Start(args ...string) *pulumicli.Process {
	s.t.Helper()
	process, err := s.Stack.Start(args...)
	Check(s.t, err)
	return process
}

// State reads the state as it is stored, with secrets encrypted. It runs no command.
func (s *Stack) State() pulumicli.State {
	s.t.Helper()
	state, err := s.Stack.State()
	Check(s.t, err)
	return state
}

// StateWithSecrets exports the state with its secrets readable.
func (s *Stack) StateWithSecrets() pulumicli.State {
	s.t.Helper()
	state, err := s.Stack.StateWithSecrets()
	Check(s.t, err)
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

// Check ends the test if there is an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
