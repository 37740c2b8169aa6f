package main

import (
	"maps"
	"slices"
	"strings"
)

// graph has all that each resource block depends on, however far, as the state does. Addresses have no keys.
type graph map[string]map[string]bool

func graphOf(objects []*object) graph {
	g := graph{}
	for _, o := range objects {
		g[o.static] = map[string]bool{}
	}
	for _, o := range objects {
		for _, other := range o.instance.Dependencies {
			if g[other] != nil && other != o.static {
				g[o.static][other] = true
			}
		}
	}
	return g
}

// needs returns a block's dependencies, and whether each is nearest: none of the others depends on it. Instances of
// one module can depend on each other in a way that looks like a circle here, and those are left out.
func (g graph) needs(block string) map[string]bool {
	nearest := maps.Clone(g[block])
	maps.DeleteFunc(nearest, func(other string, _ bool) bool { return g[other][block] })
	for between := range maps.Clone(nearest) {
		for far := range g[between] {
			if nearest[far] && !g[far][between] {
				nearest[far] = false
			}
		}
	}
	return nearest
}

func (n *notes) addDependencies(g graph) {
	for _, block := range slices.Sorted(maps.Keys(g)) {
		needs := g.needs(block)
		if maps.DeleteFunc(needs, func(_ string, nearest bool) bool { return !nearest }); len(needs) > 0 {
			n.add(dependencies, "%s needs %s", block, strings.Join(slices.Sorted(maps.Keys(needs)), ", "))
		}
	}
}

// inOtherInstances reports whether two objects lie in different instances of one module.
func inOtherInstances(a, b *object) bool {
	for i := range min(len(a.modules), len(b.modules)) {
		if a.modules[i] != b.modules[i] {
			return a.modules[i].Name == b.modules[i].Name
		}
	}
	return false
}
