package diff

import (
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// markReplacements marks the entries on each cause's path. Requested ones are enough where there are any.
func (d *differ) markReplacements(root *shape.Node, causes []tfvalue.Path) {
	if len(causes) == 0 {
		return
	}
	var tree sourceTree
	for i, e := range d.entries {
		tree.add(e.source, i)
	}
	for _, cause := range causes {
		on := tree.appendOn(nil, cause)
		if d.mark(on, false) || d.mark(on, true) {
			continue
		}
		// A write-only attribute is null on both sides.
		if path := root.PulumiPath(cause); len(path) > 0 {
			tree.add(cause, len(d.entries))
			d.entries = append(d.entries, Entry{Path: path, Kind: kindUpdate, Replaces: true, source: cause})
		}
	}
}

func (d *differ) mark(entries []int, incidental bool) (marked bool) {
	for _, i := range entries {
		if d.entries[i].incidental == incidental {
			d.entries[i].Replaces, marked = true, true
		}
	}
	return marked
}

// sourceTree has the indices of entries by their Terraform paths.
type sourceTree struct {
	here  []int
	below map[tfvalue.Step]*sourceTree
}

func (t *sourceTree) add(path tfvalue.Path, entry int) {
	for _, step := range path {
		if t.below == nil {
			t.below = map[tfvalue.Step]*sourceTree{}
		}
		if t.below[step] == nil {
			t.below[step] = &sourceTree{}
		}
		t = t.below[step]
	}
	t.here = append(t.here, entry)
}

// appendOn adds the entries that lie on the way to a path, at it, or below it.
func (t *sourceTree) appendOn(entries []int, path tfvalue.Path) []int {
	if t == nil {
		return entries
	}
	if entries = append(entries, t.here...); len(path) > 0 {
		return t.below[path[0]].appendOn(entries, path[1:])
	}
	for _, part := range t.below {
		entries = part.appendOn(entries, nil)
	}
	return entries
}
