package ask

import (
	"fmt"

	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

type configWalk struct{ diag.Walk }

// CheckConfig makes the checks that Terraform makes before a provider sees a configuration: required
// attributes and the number of blocks. It also returns the configuration with every faulty part
// unknown, which a provider can validate without reporting the same faults again.
func CheckConfig(root *tfschema.Node, config tfvalue.Value) (tfvalue.Value, diag.Diagnostics) {
	var w configWalk
	sound := w.checkObject(root, config)
	return sound, w.Found
}

func (w *configWalk) checkObject(object *tfschema.Node, v tfvalue.Value) tfvalue.Value {
	return v.MapElems(func(i int, value tfvalue.Value) tfvalue.Value {
		w.Enter(v.StepTo(i))
		defer w.Leave()
		field := object.Fields[i]
		if reason := fieldFault(field, value); reason != "" {
			w.Add("%s", reason)
			return tfvalue.Unknown()
		}
		switch {
		case field.Form == tfschema.Attribute:
			return value
		case field.Elem == nil:
			return w.checkObject(field, value)
		default:
			return w.checkElements(field, value)
		}
	})
}

func (w *configWalk) checkElements(field *tfschema.Node, v tfvalue.Value) tfvalue.Value {
	return v.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value {
		w.Enter(v.StepTo(i))
		defer w.Leave()
		if field.IsBlock() && elem.IsNull() {
			w.Add("expected an object, got null")
			return tfvalue.UnknownBlock(field.Elem)
		}
		return w.checkObject(field.Elem, elem)
	})
}

func fieldFault(field *tfschema.Node, v tfvalue.Value) string {
	const missing = "missing required property"
	switch {
	case v.IsUnknown():
	case !field.IsBlock():
		if field.Required && v.IsNull() {
			return missing
		}
	case field.MinItems > 0 && v.Len() == 0 && (field.Elem != nil || v.IsNull()):
		return missing
	case field.Elem == nil:
	case v.Len() < field.MinItems:
		return fmt.Sprintf("expected at least %d elements, got %d", field.MinItems, v.Len())
	case field.MaxItems > 0 && v.Len() > field.MaxItems && (field.Kind != tfschema.Set || !v.HasUnknown()):
		return fmt.Sprintf("expected at most %d elements, got %d", field.MaxItems, v.Len())
	}
	return ""
}
