package diff

import "github.com/planbridge/planbridge/internal/tf/tfvalue"

// sourceTree has the indices of entries by their Terraform paths.
type sourceTree struct {
	here  []int
	below map[tfvalue.Step]*sourceTree
}

func bySource(entries []Entry) *sourceTree {
	var tree sourceTree
	for i, e := range entries {
		tree.add(e.source, i)
	}
	return &tree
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

// hasOn reports whether appendOn would add any.
func (t *sourceTree) hasOn(path tfvalue.Path) bool {
	switch {
	case t == nil:
		return false
	case len(t.here) > 0:
		return true
	case len(path) == 0:
		return len(t.below) > 0
	}
	return t.below[path[0]].hasOn(path[1:])
}
