package tfrules

import (
	"fmt"
	"slices"

	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// Violation is a place where a value breaks one of Terraform's rules. It never quotes the value.
type Violation struct {
	Path   tfvalue.Path
	Reason string
}

// violations collects them during a walk, which keeps its path here to avoid copying it at each step.
type violations struct {
	path  tfvalue.Path
	found []Violation
}

func (w *violations) add(format string, args ...any) {
	w.found = append(w.found, Violation{slices.Clone(w.path), fmt.Sprintf(format, args...)})
}

func (w *violations) enter(step tfvalue.Step) { w.path = append(w.path, step) }
func (w *violations) leave()                  { w.path = w.path[:len(w.path)-1] }

// CheckConfig makes the checks that Terraform makes before a provider sees a configuration: required
// attributes and the number of blocks. It also returns the configuration with every faulty part
// unknown, which a provider can validate without reporting the same faults again.
func CheckConfig(root *tfschema.Node, config tfvalue.Value) (tfvalue.Value, []Violation) {
	var w violations
	sound := w.checkObject(root, config)
	return sound, w.found
}

func (w *violations) checkObject(object *tfschema.Node, v tfvalue.Value) tfvalue.Value {
	return v.MapElems(func(i int, value tfvalue.Value) tfvalue.Value {
		w.enter(v.StepTo(i))
		defer w.leave()
		field := object.Fields[i]
		if reason := fieldFault(field, value); reason != "" {
			w.add("%s", reason)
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

func (w *violations) checkElements(field *tfschema.Node, v tfvalue.Value) tfvalue.Value {
	return v.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value {
		w.enter(v.StepTo(i))
		defer w.leave()
		if field.IsBlock() && elem.IsNull() {
			w.add("expected an object, got null")
			return unknownBlock(field.Elem)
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
