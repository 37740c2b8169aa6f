// Package script reads cross-test cases, and lays many of them out so that they can share CLI runs.
package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/hclstep"
	"github.com/planbridge/planbridge/internal/seam"
)

// Case is a sequence of configurations.
type Case struct {
	Name  string
	Steps []Step
	// Backend, if set, is called once for each side, and gives the values of var.NAME.
	Backend func() map[string]string
	// Generated names the attributes whose values differ from one backend to the next.
	Generated []string
	// Secrets are texts that Pulumi must neither print nor store in the clear.
	Secrets []string
}

// Step brings a case to one configuration. One with no resources destroys what there is.
type Step struct {
	// Package is the provider from this step on. Cases that point at the same ones and configure them
	// alike share an instance, which is much faster than one for each.
	Package *bridge.Package
	// HCL is a whole file of provider, resource and import blocks.
	HCL string
	// Pulumi holds, by Terraform address, resources in Pulumi YAML that stand in for the derived ones.
	Pulumi map[string]string
	// Refresh reads the resources and changes none. The step keeps the configuration before it.
	Refresh bool
	// Fails is text that Terraform's error must hold, and Pulumi must fail for that reason too.
	// Any other error ends the case.
	Fails string
	// Before runs on each side ahead of the step, with that side's variables.
	Before func(vars map[string]string)
}

// Member is a case in a batch.
type Member struct {
	Case
	// Index and Host number the case and its provider instance within the batch.
	Index, Host int
	// Files has each step's configuration. In Steps, every Package is filled in.
	Files []*hclstep.File
	// Addresses lists the resources of all steps, such as pet_dog.rex.
	Addresses []string
}

// NewMember parses a case.
func NewMember(index int, c Case) (*Member, error) {
	if len(c.Steps) == 0 || c.Steps[0].Package == nil || seam.Unseal(c.Steps[0].Package.Upstream) == nil {
		return nil, errors.New("a case needs a step, and a Package with an Upstream")
	}
	if c.Steps[0].Refresh {
		return nil, errors.New("step 1 cannot be a refresh: there is nothing to read yet")
	}
	c.Steps = slices.Clone(c.Steps)
	m := &Member{Case: c, Index: index}
	for i := range m.Steps {
		step := &m.Steps[i]
		if step.Package == nil {
			step.Package = m.Steps[i-1].Package
		}
		if step.Refresh {
			step.HCL, step.Pulumi = m.Steps[i-1].HCL, m.Steps[i-1].Pulumi
		}
		file, err := hclstep.Parse(fmt.Sprintf("step %d", i+1), step.HCL)
		if err != nil {
			return nil, err
		}
		if strings.TrimSpace(step.HCL) == "" && i > 0 {
			file = m.Files[i-1].WithoutResources()
		}
		for address := range step.Pulumi {
			if file.Resource(address) == nil {
				return nil, fmt.Errorf("step %d: the Pulumi program has %s, but the HCL does not", i+1, address)
			}
		}
		m.Files = append(m.Files, file)
		for _, r := range file.Resources {
			if !slices.Contains(m.Addresses, r.Address()) {
				m.Addresses = append(m.Addresses, r.Address())
			}
		}
	}
	if len(m.Addresses) == 0 {
		return nil, errors.New("no step has a resource")
	}
	return m, nil
}

// EndsInDestroy reports whether step i is the last and removes everything. Such a step runs even after
// the case has failed.
func (m *Member) EndsInDestroy(i int) bool {
	return i == len(m.Steps)-1 && len(m.Files[i].Resources) == 0
}

// AssignHosts gives the same Host to members that can share a provider instance in every step.
func AssignHosts(members []*Member) {
	var longest []*Member // by host
	for _, m := range members {
		m.Host = slices.IndexFunc(longest, m.sharesProviderWith)
		if m.Host < 0 {
			m.Host, longest = len(longest), append(longest, m)
		} else if len(m.Steps) > len(longest[m.Host].Steps) {
			longest[m.Host] = m
		}
	}
}

func (m *Member) sharesProviderWith(other *Member) bool {
	if m.Backend != nil || other.Backend != nil {
		return false
	}
	for i := range min(len(m.Steps), len(other.Steps)) {
		if m.Steps[i].Package != other.Steps[i].Package || m.Files[i].ProviderText() != other.Files[i].ProviderText() {
			return false
		}
	}
	return true
}
