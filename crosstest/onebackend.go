package crosstest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/planbridge/planbridge/crosstest/internal/cross"
	"github.com/planbridge/planbridge/crosstest/internal/hclstep"
	"github.com/planbridge/planbridge/crosstest/internal/onebackend"
	"github.com/planbridge/planbridge/crosstest/internal/replay"
)

// needsOneBackend reports whether only Terraform is to do the case's work.
func (c Case) needsOneBackend(steps []cross.Step) bool {
	return c.OneBackend || slices.ContainsFunc(steps, func(s cross.Step) bool { return !hclstep.IsPlain(s.HCL, c.Backend != nil) })
}

// prepare ends the test if Terraform refuses the case, and else returns the function that runs it.
func (c Case) prepare(t testing.TB) (play func()) {
	t.Helper()
	one, err := c.withOneBackend()
	if err != nil {
		t.Fatalf("%s: %v", c.Name, err)
	}
	run, err := onebackend.Prepare(t.Context(), one)
	if err != nil {
		t.Fatalf("%s: %v", c.Name, err)
	}
	t.Cleanup(run.Close)
	return func() {
		t.Helper()
		verdicts, err := run.Play(t.Context())
		for _, v := range verdicts {
			report(t, c.Name, v)
		}
		if err != nil {
			t.Errorf("%s: %v", c.Name, err)
		} else if !slices.ContainsFunc(verdicts, replay.Verdict.Compared) && !slices.ContainsFunc(c.Steps, func(s Step) bool { return s.Fails != "" }) {
			t.Errorf("%s: no step could be compared", c.Name)
		}
	}
}

func (c Case) withOneBackend() (onebackend.Case, error) {
	const why = "a case with OneBackend, or with HCL that only Terraform can evaluate,"
	if c.SavedPlan {
		return onebackend.Case{}, errors.New(why + " cannot have SavedPlan")
	}
	one := onebackend.Case{Backend: c.Backend, Secrets: c.Secrets, OpenTofu: c.OpenTofu}
	for i, s := range c.Steps {
		if s.Pulumi != "" {
			return one, fmt.Errorf("step %d: %s cannot have a Pulumi program of its own", i+1, why)
		}
		c.Package, c.Provider = cmp.Or(s.Package, c.Package), cmp.Or(s.Provider, c.Provider)
		step := onebackend.Step{Package: c.Package, HCL: c.resources(s), Provider: c.Provider, Fails: s.Fails, Refresh: s.Refresh, Before: s.Before}
		if s.Refresh {
			step.HCL = one.Steps[i-1].HCL
		}
		one.Steps = append(one.Steps, step)
	}
	return one, nil
}

// report fails the test for each step that differs, and logs each that is not compared.
func report(t testing.TB, name string, v replay.Verdict) {
	t.Helper()
	if len(v.Differences) > 0 {
		t.Errorf("%s:\n%s", name, v.Failure())
	} else if v.NotCompared != "" {
		t.Logf("%s: `terraform %s` of step %d is not compared: %s", name, v.Step.Verb, v.Step.Number, v.NotCompared)
	}
}
