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
	tree := bySource(d.entries)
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
