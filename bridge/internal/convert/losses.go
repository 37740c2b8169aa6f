package convert

import (
	"fmt"
	"slices"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Losses lists what Outputs cannot show of a value, whose secrets must be marked. Each property is
// named once for each kind of loss, however many of its elements have it.
func Losses(root *shape.Node, v tfvalue.Value) []Problem {
	f := lossFinder{root: root, whole: v}
	f.value(root, root, v)
	return f.losses
}

type lossFinder struct {
	tfvalue.Cursor
	root   *shape.Node
	whole  tfvalue.Value
	losses []Problem
	told   []loss
}

type loss struct {
	node *shape.Node
	kind tfschema.Kind
}

// value takes the nearest node as well as its own, which is nil inside a dynamic value.
func (f *lossFinder) value(node, nearest *shape.Node, v tfvalue.Value) {
	if v.Kind() == tfschema.Dynamic {
		node, v = nil, v.Concrete()
	}
	elems := v.Elems()
	switch {
	case v.Kind() == tfschema.Number:
		if _, exact := v.Float(); !exact {
			f.lost(loss{nearest, tfschema.Number}, "the number has more digits than Pulumi's numbers hold, so programs get it rounded")
		}
	case node != nil && node.Flatten && len(elems) > 1:
		f.lost(loss{nearest, tfschema.List}, fmt.Sprintf("the provider returned %d elements where this property holds one, so programs "+
			"get only the first; the override Flatten: override.No would show them all", len(elems)))
		elems = elems[:1]
	}
	for i, elem := range elems {
		if kind := elem.Kind(); kind == tfschema.None || kind == tfschema.String || kind == tfschema.Bool {
			continue
		}
		below, nearest := child(node, i), nearest
		if below != nil {
			nearest = below
		}
		f.Enter(v.StepTo(i))
		f.value(below, nearest, elem)
		f.Leave()
	}
}

func (f *lossFinder) lost(what loss, reason string) {
	if !slices.Contains(f.told, what) {
		f.told = append(f.told, what)
		f.losses = append(f.losses, Problem{Locate(f.root, nil, f.whole, f.Path), reason})
	}
}
