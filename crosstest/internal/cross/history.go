package cross

import (
	"slices"
	"strings"

	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// history is what a comparison knows of the resource in hand besides its calls. A written case takes it from
// its steps, and a recorded command from the recording.
type history interface {
	// ignored returns the paths of ignore_changes. The empty path stands for all.
	ignored() []tfvalue.Path
	// setsTimeouts reports whether the resource has, or has had, a timeouts block.
	setsTimeouts() bool
	// marksSecrets reports whether the program makes a value secret, or did in the step before.
	marksSecrets() bool
	// stepFailed reports whether Terraform failed this step.
	stepFailed() bool
	// anApplyFailed reports whether one of Pulumi's has, so far.
	anApplyFailed() bool
	// wrote reports whether Pulumi stored a provider's answer in this step, or else in the one before.
	wrote(inThisStep bool) bool
}

// scripted is the history of a written case.
type scripted struct{ *comparison }

func (s scripted) ignored() []tfvalue.Path {
	if r := s.member.Files[s.step].Resource(s.address); r != nil {
		return r.Ignored
	}
	return nil
}

func (s scripted) setsTimeouts() bool {
	for _, file := range s.member.Files[:s.step+1] {
		if r := file.Resource(s.address); r != nil && r.HasBlock("timeouts") {
			return true
		}
	}
	return false
}

func (s scripted) marksSecrets() bool {
	return strings.Contains(s.member.Steps[max(s.step-1, 0)].HCL+s.member.Steps[s.step].HCL, "sensitive(")
}

func (s scripted) stepFailed() bool { return s.Terraform.Steps[s.step].Error() != "" }

func (s scripted) anApplyFailed() bool {
	return slices.ContainsFunc(s.Pulumi.Steps[:s.step+1], func(step trace.Step) bool { return step.Apply.Error() != "" })
}

func (s scripted) wrote(inThisStep bool) bool {
	step := s.step
	if !inThisStep {
		step = max(step-1, 0)
	}
	done := s.Pulumi.Steps[step].Apply.Resource(s.address)
	return len(done.Of(trace.Apply))+len(done.Of(trace.Read)) > 0
}
