// Package compare lists what a program that was written for one package schema would notice of another, and how
// an author mends each difference.
package compare

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/lock"
	"github.com/planbridge/planbridge/internal/pulumi/pkgschema"
	"github.com/planbridge/planbridge/internal/pulumi/published"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

// Finding is one difference.
type Finding struct {
	// Change names the place in the old schema's words, and says what has changed there.
	Change string
	// Mend is the override that undoes it, or else the reason that there is none.
	Mend string
	// Breaks says that a program may no longer compile, run or do the same.
	Breaks bool

	carry []func(*lock.Seed)
}

// CarryInto has a seed take over what the finding is about, if a lock can hold it. The seed must have given the
// package its names.
func (f *Finding) CarryInto(seed *lock.Seed) {
	for _, carry := range f.carry {
		carry(seed)
	}
}

// Build is the new side of a comparison.
type Build struct {
	Shapes *shape.Package
	// Schema is what Shapes gives.
	Schema *published.Schema
	// These are the package's settings that no schema shows.
	PlainDataSources, ChoseOrder bool
}

// Schemas compares an old schema with a build's.
func Schemas(old *published.Schema, now Build) ([]*Finding, error) {
	pairs, err := old.Pair(now.Shapes)
	if err != nil {
		return nil, err
	}
	config, err := now.Shapes.Config()
	if err != nil {
		return nil, err
	}
	c := &comparison{old: old, now: now.Schema, build: now, pairs: pairs, told: map[string]*Finding{}}
	c.fromPeer = old.Provider.Description != pkgschema.ProviderDescription
	c.generatesNames = c.mostNamesWereGenerated()
	c.settingsOfSDKs()
	c.provider(config)
	for _, token := range slices.Sorted(maps.Keys(old.Resources)) {
		c.member(token, old.Resources[token], c.now.Resources)
	}
	for _, token := range slices.Sorted(maps.Keys(old.Functions)) {
		if !old.Functions[token].IsMethod() {
			c.member(token, old.Functions[token], c.now.Functions)
		}
	}
	if c.fromPeer && !now.ChoseOrder && len(old.Resources) > 0 {
		c.add(false, "a replacement deletes first, as in Terraform, where pulumi-terraform-bridge creates first", "CreateFirstUnlessNamed = true")
	}
	return c.findings, nil
}

type comparison struct {
	old, now *published.Schema
	build    Build
	pairs    published.Pairs
	// fromPeer says that the old schema is not planbridge's own, and so stands for pulumi-terraform-bridge's behaviour.
	fromPeer bool
	// generatesNames decides for the resources whose own schema does not tell.
	generatesNames bool

	findings []*Finding
	// told has the findings about the fields of object types, which many paths may share.
	told map[string]*Finding
}

func (c *comparison) add(breaks bool, change, mend string) *Finding {
	c.findings = append(c.findings, &Finding{Change: change, Mend: mend, Breaks: breaks})
	return c.findings[len(c.findings)-1]
}

// The names of bridge.Package's fields.
var sections = [...]string{
	shape.Resource: "Resources", shape.DataSource: "DataSources", shape.Ephemeral: "Ephemerals", shape.Function: "Functions",
	shape.Action: "Actions",
}

func overrideOf(t *shape.Type) string { return fmt.Sprintf("%s[%q]", sections[t.Kind], t.Name) }

func goStrings(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = fmt.Sprintf("%q", text)
	}
	return "[]string{" + strings.Join(quoted, ", ") + "}"
}
