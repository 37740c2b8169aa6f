package tfvalue

import (
	"slices"
	"strconv"
	"strings"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// Path leads to a position inside a value, by Terraform's names. It passes through dynamic wrappers without a step.
type Path []Step

// Step is a field name or a map key or, when IsIndex is set, a position among a value's Elems.
type Step struct {
	Key     string
	Index   int
	IsIndex bool
}

// Key returns the path one field or map key further. It never shares memory with a sibling.
func (p Path) Key(key string) Path { return append(slices.Clip(p), Step{Key: key}) }

// Index returns the path one position further.
func (p Path) Index(i int) Path { return append(slices.Clip(p), Step{Index: i, IsIndex: true}) }

// String returns the path in Terraform's dotted form, such as rule.0.port.
func (p Path) String() string {
	steps := make([]string, len(p))
	for i, step := range p {
		steps[i] = step.Key
		if step.IsIndex {
			steps[i] = strconv.Itoa(step.Index)
		}
	}
	return strings.Join(steps, ".")
}

// WriteOnlyAt reports whether a path leads to a write-only attribute of a schema, or into one.
func WriteOnlyAt(node *tfschema.Node, path Path) bool {
	for _, step := range path {
		if node.Elem != nil {
			node = node.Elem
		} else if node = node.Field(step.Key); node == nil {
			return false
		}
		if node.WriteOnly {
			return true
		}
	}
	return false
}

// StepTo returns the step that leads to the i-th of v's Elems.
func (v Value) StepTo(i int) Step {
	if keys := v.Keys(); i < len(keys) {
		return Step{Key: keys[i]}
	}
	return Step{Index: i, IsIndex: true}
}

// Walk returns the value at a path and whether it is there. Below an unknown value, all is unknown.
func (v Value) Walk(path Path) (Value, bool) {
	for _, step := range path {
		v = v.Concrete()
		if v.unknown {
			break
		}
		var found bool
		if step.IsIndex {
			v, found = v.At(step.Index), step.Index >= 0 && step.Index < v.Len()
		} else {
			v, found = v.Lookup(step.Key)
		}
		if !found {
			return Value{}, false
		}
	}
	return v, true
}

// Cursor is the position that a walk has reached. It keeps one path, where Key and Index would copy it at each step.
type Cursor struct{ Path Path }

// Enter goes one step down.
func (c *Cursor) Enter(step Step) { c.Path = append(c.Path, step) }

// Leave goes back up.
func (c *Cursor) Leave() { c.Path = c.Path[:len(c.Path)-1] }
