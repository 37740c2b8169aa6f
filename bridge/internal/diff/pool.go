package diff

import (
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// pool holds the elements of a set that have no partner yet, by their positions. It finds candidates by the
// rarest value that they must hold, so that pairing does not compare each element with each.
type pool struct {
	all     []int
	holding map[leaf][]int
	taken   map[int]bool
}

// leaf is a primitive, with the last key on the way to it.
type leaf struct{ key, text string }

func eachLeaf(key string, v tfvalue.Value, visit func(leaf)) {
	if text, _ := v.AsPrimitive(tfschema.String); text.Kind() == tfschema.String && text.Text() != "" {
		visit(leaf{key, text.Text()})
	}
	for i, part := range v.Elems() {
		if step := v.StepTo(i); !step.IsIndex {
			key = step.Key
		}
		eachLeaf(key, part, visit)
	}
}

func newPool(elems []tfvalue.Value, positions []int) *pool {
	p := &pool{all: positions, holding: map[leaf][]int{}, taken: map[int]bool{}}
	for _, i := range positions {
		eachLeaf("", elems[i], func(l leaf) {
			if holders := p.holding[l]; len(holders) == 0 || holders[len(holders)-1] != i {
				p.holding[l] = append(holders, i)
			}
		})
	}
	return p
}

// rarest returns the holders of the rarest of v's leaves, among those with at least so many. Some may be taken.
func (p *pool) rarest(v tfvalue.Value, atLeast int) []int {
	p.all = p.skipTaken(p.all)
	fewest := p.all
	eachLeaf("", v, func(l leaf) {
		holders := p.skipTaken(p.holding[l])
		if len(holders) < len(p.holding[l]) {
			p.holding[l] = holders
		}
		if atLeast <= len(holders) && len(holders) < len(fewest) {
			fewest = holders
		}
	})
	return fewest
}

func (p *pool) skipTaken(positions []int) []int {
	for len(positions) > 0 && p.taken[positions[0]] {
		positions = positions[1:]
	}
	return positions
}

// take removes the first element that fits, and returns its position or -1. Only one that holds all of
// needed's leaves can fit.
func (p *pool) take(needed tfvalue.Value, fits func(position int) bool) int {
	for _, i := range p.rarest(needed, 0) {
		if !p.taken[i] && fits(i) {
			p.taken[i] = true
			return i
		}
	}
	return -1
}

// likely returns the elements to choose v's partner from when none fits: all, unless they are many.
func (p *pool) likely(v tfvalue.Value) (positions []int) {
	const most = 32
	candidates := p.rarest(v, 1)
	if len(p.all) <= most {
		candidates = p.all
	}
	for _, i := range candidates {
		if len(positions) == most {
			break
		}
		if !p.taken[i] {
			positions = append(positions, i)
		}
	}
	return positions
}
