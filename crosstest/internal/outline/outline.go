// Package outline reads from a Terraform configuration what no call to a provider shows: each resource's
// lifecycle, and which resources each of its attributes comes from. It evaluates nothing.
package outline

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Outline has the resource blocks of all modules, by their addresses without any key: module.db.pet_dog.rex.
type Outline map[string]Resource

// Resource is what a resource block says besides its values.
type Resource struct {
	Type string `json:"type"`
	// Ignored has the paths of ignore_changes. The empty path stands for all.
	Ignored []tfvalue.Path `json:"ignored,omitempty"`
	// Needs has the blocks that must be applied first, and NeedsOf those that each top-level attribute reads.
	Needs   []string            `json:"needs,omitempty"`
	NeedsOf map[string][]string `json:"needsOf,omitempty"`
}

var instanceKey = regexp.MustCompile(`\[(\d+|"(\\.|[^"\\])*")\]`)

// BlockOf returns the address of the block that an instance belongs to.
func BlockOf(address string) string { return instanceKey.ReplaceAllString(address, "") }

// Read outlines the configuration in dir, whose modules Terraform has installed in dataDir. It leaves out what it
// cannot read, which Terraform refuses anyway.
func Read(dir, dataDir string) Outline {
	outline := Outline{}
	loadModule(dir, "", installedModules(dir, dataDir)).addTo(outline)
	return outline
}

func (m *module) addTo(outline Outline) {
	for name, block := range m.blocks {
		kind, _, _ := strings.Cut(name, ".")
		if !block.managed {
			continue
		}
		r := Resource{Type: kind, Ignored: block.ignored, NeedsOf: map[string][]string{}}
		all := sources{}
		for attribute, references := range block.references {
			found := sources{}
			found.follow(m, references)
			if managed := found.managed(); len(managed) > 0 {
				r.NeedsOf[attribute] = managed
			}
			maps.Copy(all, found)
		}
		for inner := m; inner.parent != nil; inner = inner.parent {
			for _, argument := range []string{"count", "for_each", "depends_on"} {
				all.follow(inner.parent, inner.call.references[argument])
			}
		}
		r.Needs = all.managed()
		outline[m.prefix+name] = r
	}
	for _, child := range m.children {
		child.addTo(outline)
	}
}

// sources has the addresses that some references lead to, true for those of managed resources.
type sources map[string]bool

func (s sources) managed() (addresses []string) {
	for address, managed := range s {
		if managed {
			addresses = append(addresses, address)
		}
	}
	slices.Sort(addresses)
	return addresses
}

// follow goes through locals, variables, outputs, data sources and terraform_data, to the resources behind them.
func (s sources) follow(m *module, references []hcl.Traversal) {
	for _, reference := range references {
		names := namesIn(reference)
		switch {
		case len(names) < 2:
		case names[0] == "var" && m.parent != nil:
			s.visit(m.prefix+"var."+names[1], false, func() { s.follow(m.parent, m.call.references[names[1]]) })
		case names[0] == "module" && m.children[names[1]] != nil:
			s.followModule(m.children[names[1]], names[2:])
		case (names[0] == "data" || names[0] == "ephemeral") && len(names) > 2:
			s.followBlock(m, strings.Join(names[:3], "."))
		default:
			s.followBlock(m, strings.Join(names[:2], "."))
		}
	}
}

// followModule takes a reference to a whole module, as in depends_on, for one to all that is in it.
func (s sources) followModule(m *module, rest []string) {
	if len(rest) > 0 {
		s.followBlock(m, "output."+rest[0])
		return
	}
	for name := range m.blocks {
		s.followBlock(m, name)
	}
	for _, child := range m.children {
		s.followModule(child, nil)
	}
}

func (s sources) followBlock(m *module, name string) {
	block := m.blocks[name]
	if block == nil {
		return
	}
	s.visit(m.prefix+name, block.managed, func() {
		for _, references := range block.references {
			if !block.managed {
				s.follow(m, references)
			}
		}
	})
}

func (s sources) visit(address string, managed bool, behind func()) {
	if _, seen := s[address]; !seen {
		s[address] = managed
		behind()
	}
}

// namesIn returns a reference's names without its keys.
func namesIn(reference hcl.Traversal) (names []string) {
	for _, step := range reference {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			names = append(names, step.Name)
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		}
	}
	return names
}
