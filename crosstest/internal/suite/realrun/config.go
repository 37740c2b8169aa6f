package main

import (
	"embed"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planbridge/planbridge/crosstest/internal/hclstep"
)

//go:embed */*.tf
var files embed.FS

// A version fills in the three words that the resources are written with.
type version struct {
	// label, for LABEL, tells the objects that the run goes on to change from those that it imports.
	label string
	// round, for ROUND, is 1, then 2 for a change in place.
	round int
	// edition, for EDITION, is 1, then 2 for a replacement.
	edition int
}

var (
	made     = version{"made", 1, 1}
	changed  = version{"made", 2, 1}
	replaced = version{"made", 2, 2}
	found    = version{"found", 1, 1}
)

func (v version) fill(text string) string {
	return strings.NewReplacer("LABEL", v.label, "ROUND", strconv.Itoa(v.round), "EDITION", strconv.Itoa(v.edition)).Replace(text)
}

// A resource is one block, with the three words still in it.
type resource struct {
	*hclstep.Resource
	text string
}

// resources come after those that they refer to.
type resources []resource

func (s *service) resources() (resources, error) {
	name := s.name + "/resources.tf"
	source, err := files.ReadFile(name)
	if err != nil {
		return nil, err
	}
	file, err := hclstep.Parse(name, string(source))
	if err != nil {
		return nil, err
	}
	var all resources
	for _, r := range file.Resources {
		all = append(all, resource{r, fmt.Sprintf("resource %q %q %s\n", r.Type, r.Name, r.Body.SrcRange.SliceBytes(source))})
	}
	return all, nil
}

// only returns the resources at the addresses, and all that they refer to.
func (all resources) only(addresses ...string) resources {
	addresses = slices.Clone(addresses)
	for _, r := range slices.Backward(all) {
		if slices.Contains(addresses, r.Address()) {
			addresses = append(addresses, r.Needs...)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(r resource) bool { return !slices.Contains(addresses, r.Address()) })
}

// without leaves out the resources of some types, and all that refer to them.
func (all resources) without(types []string) (kept resources) {
	dropped := map[string]bool{}
	for _, r := range all {
		if slices.Contains(types, r.Type) || slices.ContainsFunc(r.Needs, func(need string) bool { return dropped[need] }) {
			dropped[r.Address()] = true
		} else {
			kept = append(kept, r)
		}
	}
	return kept
}

func (all resources) hcl(v version) string {
	var blocks strings.Builder
	for _, r := range all {
		blocks.WriteString(v.fill(r.text))
	}
	return blocks.String()
}

// importVariable names the variable that holds the resource's import ID.
func (r resource) importVariable() string { return r.Type + "_" + found.fill(r.Name) }

func (all resources) importBlocks() string {
	var blocks strings.Builder
	for _, r := range all {
		fmt.Fprintf(&blocks, "import {\n  to = %s\n  id = var.%s\n}\n", found.fill(r.Address()), r.importVariable())
	}
	return blocks.String()
}
