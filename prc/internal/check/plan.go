// Package check holds a provider to Terraform's rules: a plan may not contradict the configuration, nor
// a result the plan. Each check is a pure function, and what it finds quotes no value.
package check

import (
	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

type walk struct{ diag.Walk }

// Plan returns where a planned state contradicts the configuration. A provider may keep a prior
// value that it finds equivalent, and may fill in computed attributes that are unset; no more.
func Plan(root *tfschema.Node, prior, config, planned tfvalue.Value) diag.Diagnostics {
	var w walk
	w.plannedObject(root, prior, config, planned)
	return w.Found
}

func (w *walk) plannedObject(object *tfschema.Node, prior, config, planned tfvalue.Value) {
	switch {
	case planned.IsNull() != config.IsNull():
		w.Add("the plan and the program disagree on whether it exists")
		return
	case planned.IsNull():
		return
	}
	for i, field := range object.Fields {
		w.Enter(tfvalue.Step{Key: field.Name})
		if field.IsBlock() {
			w.plannedBlock(field, prior.At(i), config.At(i), planned.At(i))
		} else {
			w.plannedAttribute(field, prior.At(i), config.At(i), planned.At(i))
		}
		w.Leave()
	}
}

func (w *walk) plannedAttribute(field *tfschema.Node, prior, config, planned tfvalue.Value) {
	switch {
	case field.WriteOnly: // see WriteOnly
	case planned.Equal(config):
	case planned.Equal(prior) && !prior.IsNull() && !config.IsNull():
	case field.Computed && (config.IsNull() || !field.Optional):
	case config.IsNull():
		w.Add("the plan has a value for a property that is unset and not computed")
	case field.Form == tfschema.NestedAttribute && config.IsPresent() && planned.IsPresent():
		w.plannedNested(field, prior, config, planned)
	default:
		w.Add("the planned value is neither the program's nor the prior one")
	}
}

func (w *walk) plannedBlock(field *tfschema.Node, prior, config, planned tfvalue.Value) {
	switch {
	case planned.Equal(config):
	case config.IsUnknown() || planned.IsUnknown():
		w.Add("the plan and the program disagree on whether it is known")
	case planned.IsNull() && field.Elem != nil:
		w.Add("the plan has null for a collection of blocks")
	default:
		w.plannedNested(field, prior, config, planned)
	}
}

func (w *walk) plannedNested(field *tfschema.Node, prior, config, planned tfvalue.Value) {
	switch {
	case field.Elem == nil:
		w.plannedObject(field, prior, config, planned)
	case field.Kind == tfschema.Set:
		// Elements cannot be paired, and unknown ones may yet merge. Only an attribute's count is held.
		if !field.IsBlock() && !config.HasUnknown() && !planned.HasUnknown() && planned.Len() != config.Len() {
			w.Add("the plan has %d elements where the program has %d", planned.Len(), config.Len())
		}
	case planned.Len() != config.Len():
		w.Add("the plan has %d elements where the program has %d", planned.Len(), config.Len())
	default:
		for i, elem := range planned.Elems() {
			step := tfvalue.Path{planned.StepTo(i)}
			before, _ := prior.Walk(step)
			configured, _ := config.Walk(step)
			w.Enter(step[0])
			w.plannedObject(field.Elem, before, configured, elem)
			w.Leave()
		}
	}
}
