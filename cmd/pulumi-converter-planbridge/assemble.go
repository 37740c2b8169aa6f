package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/address"
	"github.com/planbridge/planbridge/internal/pulumi/stackexport"
	"github.com/planbridge/planbridge/internal/tf/statefile"
)

// placed is an object with the resource that it comes from.
type placed struct {
	record *stackexport.Record
	object
}

// oldestReader is the first Terraform that promises to read every state of this format.
const oldestReader = "1.0.0"

// assemble gives each object an address of its own, and returns them as a state.
func assemble(stack *stackexport.Deployment, objects []placed, tell func(string, ...any)) *statefile.File {
	addresses := addressesOf(objects, tell)
	needs := dependenciesOf(stack, addresses)
	resources := map[string]*statefile.Resource{}
	for i, o := range objects {
		at := addresses[o.record.URN]
		r := resources[at.Resource()]
		if r == nil {
			r = &statefile.Resource{Module: at.Module, Mode: statefile.Managed, Type: at.Type, Name: at.Name}
			resources[at.Resource()] = r
		}
		o.instance.Key, o.instance.Dependencies = at.Key, needs[o.record.URN]
		if o.record.Delete {
			o.instance.Deposed = fmt.Sprintf("%08x", i+1)
		}
		if o.provider.Key != "" {
			o.instance.Provider = o.provider.String()
		} else if r.Provider == "" || !o.record.Delete {
			r.Provider = o.provider.String()
		}
		r.Instances = append(r.Instances, o.instance)
	}
	state := &statefile.File{
		Version: statefile.Version, TerraformVersion: oldestReader, Serial: 1, Lineage: uuid.NewString(), Outputs: map[string]json.RawMessage{},
	}
	for _, key := range slices.Sorted(maps.Keys(resources)) {
		state.Resources = append(state.Resources, resources[key])
	}
	return state
}

// addressesOf returns the addresses by URN. A name can repeat under another parent, and the instances of one
// resource must share their provider and their kind of key.
func addressesOf(objects []placed, tell func(string, ...any)) map[string]address.Instance {
	// Names that are addresses already choose first.
	objects = slices.Clone(objects)
	rank := func(o placed) int {
		if o.address.PulumiName() == o.record.Name() {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(objects, func(a, b placed) int { return cmp.Compare(rank(a), rank(b)) })

	addresses, taken, kinds := map[string]address.Instance{}, map[string]bool{}, map[string]string{}
	for _, o := range objects {
		if _, has := addresses[o.record.URN]; has {
			continue
		}
		kind := func(at address.Instance) string {
			return fmt.Sprint(o.provider.Module, o.provider.Source, o.provider.Alias, len(at.Key) > 0, strings.HasPrefix(string(at.Key), `"`))
		}
		at := o.address
		for n := 2; taken[at.String()] || cmp.Or(kinds[at.Resource()], kind(at)) != kind(at); n++ {
			at = address.Instance{Type: at.Type, Name: fmt.Sprintf("%s_%d", address.Identifier(o.record.Name()), n)}
		}
		if at.PulumiName() != o.record.Name() {
			tell("%s is %s.", o.record.URN, at)
		}
		addresses[o.record.URN], taken[at.String()], kinds[at.Resource()] = at, true, kind(at)
	}
	return addresses
}

// dependenciesOf returns all that each resource reaches, as Terraform stores it. One that depends on a component
// depends on the component's children.
func dependenciesOf(stack *stackexport.Deployment, addresses map[string]address.Instance) map[string][]string {
	direct := map[string][]string{}
	components := map[string]bool{}
	for _, r := range stack.Resources {
		direct[r.URN], components[r.URN] = append(direct[r.URN], r.Dependencies...), !r.Custom
		if components[r.Parent] {
			direct[r.Parent] = append(direct[r.Parent], r.URN)
		}
	}
	needs := map[string][]string{}
	for urn, at := range addresses {
		reached, found := map[string]bool{}, map[string]bool{}
		for queue := slices.Clone(direct[urn]); len(queue) > 0; queue = queue[1:] {
			if next := queue[0]; !reached[next] {
				reached[next], queue = true, append(queue, direct[next]...)
				if other, isObject := addresses[next]; isObject {
					found[other.Resource()] = true
				}
			}
		}
		for resource := range found {
			if static := address.Static(resource); static != address.Static(at.Resource()) {
				needs[urn] = append(needs[urn], static)
			}
		}
		slices.Sort(needs[urn])
		needs[urn] = slices.Compact(needs[urn])
	}
	return needs
}
