package check

import (
	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// WriteOnly returns where a provider's answer has a write-only value. No plan or state may, not even SDKv2's.
func WriteOnly(root *tfschema.Node, answer tfvalue.Value) diag.Diagnostics {
	var w walk
	w.writeOnly(root, answer)
	return w.Found
}

func (w *walk) writeOnly(node *tfschema.Node, v tfvalue.Value) {
	for i, elem := range v.Elems() {
		child := node.Child(i)
		if plain := node.Elem == nil && child.Form == tfschema.Attribute; elem.IsNull() || plain && !child.WriteOnly {
			continue
		}
		w.Enter(v.StepTo(i))
		if child.WriteOnly && !child.IsBlock() {
			w.Add("a write-only property has a value")
		} else {
			w.writeOnly(child, elem)
		}
		w.Leave()
	}
}
