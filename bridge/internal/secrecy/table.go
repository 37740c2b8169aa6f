package secrecy

import "iter"

// table is a set of numbers other than zero, whose upper halves are well spread. It takes a third of a map's
// memory, which counts for a secret of a million lines. The zero value is empty.
type table struct {
	// slots has each entry at the place that its upper half gives, or in the next free one.
	slots []uint64
	count int
}

const halfBits = 32

func (t *table) add(entry uint64) {
	if t.has(entry) {
		return
	}
	if t.count++; 4*t.count > 3*len(t.slots) {
		old := t.slots
		t.slots = make([]uint64, max(8, 2*len(old)))
		for _, kept := range old {
			if kept != 0 {
				t.place(kept)
			}
		}
	}
	t.place(entry)
}

func (t *table) home(entry uint64) int {
	return int(entry >> halfBits * uint64(len(t.slots)) >> halfBits)
}

func (t *table) after(slot int) int { return (slot + 1) & (len(t.slots) - 1) }

func (t *table) place(entry uint64) {
	slot := t.home(entry)
	for t.slots[slot] != 0 {
		slot = t.after(slot)
	}
	t.slots[slot] = entry
}

func (t *table) has(entry uint64) bool {
	for found := range t.alike(entry) {
		if found == entry {
			return true
		}
	}
	return false
}

// alike yields the entries that have the same upper half as the given one.
func (t *table) alike(entry uint64) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for slot := t.home(entry); len(t.slots) > 0 && t.slots[slot] != 0; slot = t.after(slot) {
			if found := t.slots[slot]; found>>halfBits == entry>>halfBits && !yield(found) {
				return
			}
		}
	}
}
