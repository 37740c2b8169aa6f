package shape

import (
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/seam"
)

// addLists comes after the resources have their tokens. A resource that is left out takes its list with it.
func (p *Package) addLists() {
	p.add(List, p.Catalog.Names(seam.List))
	resources := p.types[Resource]
	p.types[List] = slices.DeleteFunc(p.types[List], func(list *Type) bool {
		i, found := slices.BinarySearchFunc(resources, list.Name, func(t *Type, name string) int { return strings.Compare(t.Name, name) })
		if found {
			resources[i].List, list.Token = list, resources[i].Token
		}
		return !found
	})
}
