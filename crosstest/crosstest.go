package crosstest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/cross"
	"github.com/planbridge/planbridge/crosstest/internal/hclstep"
)

// Case is a sequence of configurations. What they leave is destroyed at the end.
type Case struct {
	// Name tells the case from others of the same Run.
	Name string
	// Package is the provider. Cases with the same pointer, the same settings and no Backend share an instance.
	Package *bridge.Package
	// Resource is a Terraform type. Each step's HCL is then the body of one resource of that type. If it
	// is empty, each step's HCL is a whole configuration.
	Resource string
	// Provider is the body of the provider block.
	Provider string
	Steps    []Step

	// Backend, if set, is called once for Terraform and once for Pulumi, which run at the same time. It
	// gives the values of var.NAME, such as the address of a server of that side's own.
	Backend func() map[string]string
	// OneBackend has only Terraform do the work, and answers Pulumi's calls from a recording of it. Backend and
	// each step's Before are then called once. A case runs so anyway if its HCL has more than resources and a
	// few functions: data sources, count, variables, modules and the like.
	OneBackend bool
	// Generated names the attributes whose values differ from one backend to the next, such as a random id. Only
	// whether they are null or unknown is compared. A string of six characters or more that only one side has is also
	// passed over wherever it recurs.
	Generated []string
	// Secrets are texts that Pulumi must neither print nor store in the clear. No other case of the
	// same Run may hold them.
	Secrets []string

	// OpenTofu runs OpenTofu in place of Terraform.
	OpenTofu bool
	// SavedPlan runs `pulumi preview --save-plan` and `pulumi up --plan`.
	SavedPlan bool
}

// Step previews and applies one configuration, then previews it again.
type Step struct {
	// HCL is the configuration. In it, unknown(v) is a value that is not known until the apply.
	HCL string
	// Pulumi stands in for the program that is derived from HCL, so that a naming fault cannot cancel out. It is the
	// case's Resource in Pulumi YAML, with the keys properties, options and type, all optional. It may use fn::secret
	// and fn::unknown.
	Pulumi string
	// Import is the ID under which the case's Resource exists already.
	Import string
	// Refresh makes the step a refresh, which has no configuration of its own.
	Refresh bool
	// Fails is text that the errors of both sides must hold. Any other error fails the test.
	Fails string

	// Package and Provider, if set, replace the case's from this step on.
	Package  *bridge.Package
	Provider string
	// Before, if set, runs on each side ahead of the step, with what Backend gave that side.
	Before func(vars map[string]string)
}

// Run fails the test for each case in which Pulumi and Terraform differ. The cases share their runs
// of the CLIs, so one call with many is much faster than many calls.
func Run(t testing.TB, cases ...Case) {
	t.Helper()
	type setting struct{ openTofu, savedPlan bool }
	batches := map[setting][]cross.Case{}
	var alone []func()
	for i, c := range cases {
		c.Name = cmp.Or(c.Name, fmt.Sprintf("case %d", i+1))
		steps, err := c.steps()
		if err != nil {
			t.Fatalf("%s: %v", c.Name, err)
		}
		if c.needsOneBackend(steps) {
			alone = append(alone, c.prepare(t))
			continue
		}
		key := setting{c.OpenTofu, c.SavedPlan}
		batches[key] = append(batches[key], cross.Case{
			Name: c.Name, Steps: append(steps, cross.Step{}), Backend: c.Backend, Generated: c.Generated, Secrets: c.Secrets,
		})
	}
	for key, batch := range batches {
		results, err := cross.Run(t.Context(), cross.Options{OpenTofu: key.openTofu, SavedPlan: key.savedPlan}, batch)
		if err != nil {
			t.Fatal(err)
		}
		for i, result := range results {
			if report := result.Report(); report != "" {
				t.Errorf("%s:\n%s\n%s", batch[i].Name, report, keep(result))
			} else if result.CutShort > 0 {
				t.Logf("%s: nothing is compared after the preview of step %d; see %q in docs/differences.md",
					batch[i].Name, result.CutShort, result.Intended)
			}
		}
	}
	for _, play := range alone {
		play()
	}
}

// keep writes a failed case to a folder that outlives the test, and says where it is.
func keep(result cross.Result) string {
	dir, err := os.MkdirTemp("", "crosstest-failure")
	if err == nil {
		err = result.WriteFolder(dir)
	}
	if err != nil {
		return "the programs could not be saved: " + err.Error()
	}
	return "to run it by hand, see " + dir
}

const resourceName = "it"

func (c Case) steps() ([]cross.Step, error) {
	if len(c.Steps) == 0 {
		return nil, errors.New("there are no Steps")
	}
	steps := make([]cross.Step, len(c.Steps))
	for i, s := range c.Steps {
		switch {
		case s.Refresh && i == 0:
			return nil, errors.New("step 1 cannot be a refresh: there is nothing to read yet")
		case s.Refresh && s.HCL+s.Pulumi+s.Import+s.Provider != "":
			return nil, fmt.Errorf("step %d: a Refresh has no HCL, Pulumi, Import or Provider of its own", i+1)
		case c.Resource == "" && s.Pulumi+s.Import != "":
			return nil, fmt.Errorf("step %d: Pulumi and Import need the case's Resource", i+1)
		}
		c.Package, c.Provider = cmp.Or(s.Package, c.Package), cmp.Or(s.Provider, c.Provider)
		steps[i] = cross.Step{Package: c.Package, HCL: c.file(s), Refresh: s.Refresh, Fails: s.Fails, Before: s.Before}
		if s.Pulumi != "" {
			steps[i].Pulumi = map[string]string{c.Resource + "." + resourceName: s.Pulumi}
		}
	}
	return steps, nil
}

// file returns a step's whole configuration.
func (c Case) file(s Step) string {
	if c.Provider == "" {
		return c.resources(s)
	}
	return c.resources(s) + "provider \"it\" {\n" + c.Provider + "\n}\n"
}

// resources is file without the case's provider block.
func (c Case) resources(s Step) string {
	text := strings.TrimPrefix(s.HCL, "\uFEFF") + "\n"
	if c.Resource != "" {
		text = fmt.Sprintf("resource %s %q {\n%s}\n", hclstep.Quote(c.Resource), resourceName, strings.TrimPrefix(text, "\n"))
	}
	if s.Import != "" {
		text += fmt.Sprintf("import {\n  to = %s.%s\n  id = %s\n}\n", c.Resource, resourceName, hclstep.Quote(s.Import))
	}
	return text
}
