package tfvalue

import (
	"iter"
	"slices"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// Pool holds the elements of a set that have no partner yet, by their positions. It finds candidates by the
// leaves that they must hold, so that pairing does not compare each element with each.
type Pool struct {
	all []int
	// holding has the positions of each leaf's holders, in rising order.
	holding map[leaf][]int
	taken   map[int]bool
}

// leaf is a primitive that is not empty, with the last key on the way to it.
type leaf struct{ key, text string }

func eachLeaf(key string, v Value, visit func(leaf)) {
	if text, _ := v.AsPrimitive(tfschema.String); text.kind == tfschema.String && text.text != "" {
		visit(leaf{key, text.text})
	}
	for i, part := range v.Elems() {
		if step := v.StepTo(i); !step.IsIndex {
			key = step.Key
		}
		eachLeaf(key, part, visit)
	}
}

// NewPool returns a pool of the elements at some positions, which must rise.
func NewPool(elems []Value, positions []int) *Pool {
	p := &Pool{all: positions, holding: make(map[leaf][]int, len(positions)), taken: map[int]bool{}}
	for _, i := range positions {
		eachLeaf("", elems[i], func(l leaf) {
			if holders := p.holding[l]; len(holders) == 0 || holders[len(holders)-1] != i {
				p.holding[l] = append(holders, i)
			}
		})
	}
	return p
}

// PoolOf returns a pool of all of v's Elems.
func PoolOf(v Value) *Pool {
	positions := make([]int, v.Len())
	for i := range positions {
		positions[i] = i
	}
	return NewPool(v.Elems(), positions)
}

// Take removes an element.
func (p *Pool) Take(position int) { p.taken[position] = true }

// IsTaken reports whether an element has been removed.
func (p *Pool) IsTaken(position int) bool { return p.taken[position] }

// holders returns the positions of a leaf's holders. Some may be taken, but not the first.
func (p *Pool) holders(l leaf) []int {
	holders := p.skipTaken(p.holding[l])
	if len(holders) < len(p.holding[l]) {
		p.holding[l] = holders
	}
	return holders
}

func (p *Pool) skipTaken(positions []int) []int {
	for len(positions) > 0 && p.taken[positions[0]] {
		positions = positions[1:]
	}
	return positions
}

// Holding yields the positions of the elements that hold all of needed's leaves, in rising order.
func (p *Pool) Holding(needed Value) iter.Seq[int] {
	return func(yield func(int) bool) {
		p.all = p.skipTaken(p.all)
		lists := append(make([][]int, 0, 8), p.all)
		eachLeaf("", needed, func(l leaf) { lists = append(lists, p.holders(l)) })
		// The lists take turns to skip ahead to the position that the others have reached.
		for position, agreed, turn := 0, 0, 0; ; turn = (turn + 1) % len(lists) {
			at, found := slices.BinarySearch(lists[turn], position)
			if at == len(lists[turn]) {
				return
			}
			if !found {
				position, agreed = lists[turn][at], 0
			}
			if agreed++; agreed == len(lists) {
				if !p.taken[position] && !yield(position) {
					return
				}
				position, agreed = position+1, 0
			}
		}
	}
}

// First returns the position of the first element that holds all of needed's leaves and fits, or -1.
func (p *Pool) First(needed Value, fits func(position int) bool) int {
	for position := range p.Holding(needed) {
		if fits(position) {
			return position
		}
	}
	return -1
}

// Likely returns the elements to choose v's partner from when none fits: all, unless they are many. Then they
// are some of those that share v's rarest leaf.
func (p *Pool) Likely(v Value) (positions []int) {
	const most = 32
	p.all = p.skipTaken(p.all)
	candidates := p.all
	eachLeaf("", v, func(l leaf) {
		if holders := p.holders(l); len(p.all) > most && 0 < len(holders) && len(holders) < len(candidates) {
			candidates = holders
		}
	})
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
