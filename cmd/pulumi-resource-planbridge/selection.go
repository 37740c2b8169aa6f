package main

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/suggest"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// selection chooses resources, data sources, ephemeral resources, functions and actions by their Terraform names.
// A list has its resource's name.
type selection struct {
	Include []string `json:"include,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
}

func (s selection) equals(other selection) bool {
	return slices.Equal(s.Include, other.Include) && slices.Equal(s.Exclude, other.Exclude)
}

func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // a malformed pattern matches nothing, which check reports
	return matched
}

func (s selection) drops(name string) bool {
	matching := func(pattern string) bool { return matches(pattern, name) }
	return len(s.Include) > 0 && !slices.ContainsFunc(s.Include, matching) || slices.ContainsFunc(s.Exclude, matching)
}

func (s selection) check(names []string) error {
	for _, pattern := range slices.Concat(s.Include, s.Exclude) {
		if !slices.ContainsFunc(names, func(name string) bool { return matches(pattern, name) }) {
			return fmt.Errorf("the pattern %q matches none of the provider's Terraform names%s", pattern, suggest.DidYouMean(pattern, names))
		}
	}
	return nil
}

// selected is a provider whose catalog holds only the selection.
type selected struct {
	seam.Source
	selection
}

func (s selected) Start(ctx context.Context, options seam.Options) (*seam.Instance, error) {
	instance, err := s.Source.Start(ctx, options)
	if err != nil {
		return nil, err
	}
	if instance.Catalog, err = s.narrow(instance.Catalog); err != nil {
		instance.Close()
		return nil, err
	}
	return instance, nil
}

func (s selection) narrow(whole seam.Catalog) (seam.Catalog, error) {
	functions, err := whole.Functions()
	if err != nil {
		return nil, err
	}
	narrowed := &narrowCatalog{Catalog: whole, functions: maps.Clone(functions)}
	maps.DeleteFunc(narrowed.functions, func(name string, _ *tfschema.Function) bool { return s.drops(name) })
	all := slices.Sorted(maps.Keys(functions))
	for mode := range narrowed.names {
		names := whole.Names(seam.Mode(mode))
		all, narrowed.names[mode] = append(all, names...), slices.DeleteFunc(slices.Clone(names), s.drops)
	}
	return narrowed, s.check(all)
}

type narrowCatalog struct {
	seam.Catalog
	names     [seam.ModeCount][]string
	functions map[string]*tfschema.Function
}

func (c *narrowCatalog) Names(mode seam.Mode) []string { return c.names[mode] }

func (c *narrowCatalog) Functions() (map[string]*tfschema.Function, error) { return c.functions, nil }
