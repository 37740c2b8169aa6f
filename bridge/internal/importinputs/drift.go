package importinputs

import (
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Change is what a refresh found at one position.
type Change struct {
	Before, After tfvalue.Value
	// Planned is what the stored inputs would make of After. It is unknown if nobody asked.
	Planned tfvalue.Value
}

func (c Change) at(step tfvalue.Step) Change {
	walk := func(v tfvalue.Value) tfvalue.Value {
		below, _ := v.Walk(tfvalue.Path{step})
		return below
	}
	return Change{walk(c.Before), walk(c.After), walk(c.Planned)}
}

// Drift returns the stored inputs with the values that changed and that the provider would change
// back. If there are none, it returns the very inputs.
func Drift(root *shape.Node, inputs *structpb.Struct, change Change) *structpb.Struct {
	config, _ := convert.StoredInputs(root, prop.Object(inputs.GetFields()))
	drifted := drift(root, config, change)
	if drifted.Equal(config) {
		return inputs
	}
	fields := prop.Fields{}
	maps.Copy(fields, inputs.GetFields())
	for i, field := range root.Fields {
		if v := drifted.At(i); !v.Equal(config.At(i)) && !v.HasUnknown() {
			if fields[field.Name] = convert.AsInputs(field, v); prop.IsNull(fields[field.Name]) {
				delete(fields, field.Name)
			}
		}
	}
	return &structpb.Struct{Fields: fields}
}

func drift(node *shape.Node, config tfvalue.Value, c Change) tfvalue.Value {
	unsetStill := config.IsNull() && (node.Schema.Computed || c.Before.IsNull() && isZero(c.After))
	if unsetStill || !tfvalue.Drifted(c.Before, c.After) || !tfvalue.Drifted(c.Planned, c.After) {
		return config
	}
	var merged tfvalue.Value
	switch kind := c.After.Kind(); {
	case kind == tfschema.Map:
		merged = driftEntries(node, config, c)
	case config.Kind() != kind:
		merged = asFound(node, c.After)
	case kind == tfschema.Object:
		merged = config.MapElems(func(i int, v tfvalue.Value) tfvalue.Value {
			if field := node.Fields[i]; field.Input && field.Override.File == 0 {
				return drift(field, v, c.at(config.StepTo(i)))
			}
			return v
		})
	case kind == tfschema.List && config.Len() == c.Before.Len() && config.Len() == c.After.Len():
		merged = config.MapElems(func(i int, v tfvalue.Value) tfvalue.Value { return drift(node.Elem, v, c.at(config.StepTo(i))) })
	case node.Elem != nil && node.Elem.Schema.Kind == tfschema.Object && c.After.Len() > 0:
		merged = driftElements(node, config, c)
	default:
		merged = asFound(node, c.After)
	}
	return merged.WithSecret(config.IsSecret() || c.After.IsSecret())
}

// asFound is for a value that the program has no counterpart of.
func asFound(node *shape.Node, v tfvalue.Value) tfvalue.Value {
	if node.Schema.IsBlock() && v.IsEmpty() {
		return tfvalue.Null()
	}
	return without(node, v, func(field *shape.Node, v tfvalue.Value) bool {
		return !field.Input || isOptional(field) && v.IsEmpty()
	})
}

// driftEntries leaves out the entries that the provider had added by itself.
func driftEntries(node *shape.Node, config tfvalue.Value, c Change) tfvalue.Value {
	entries := map[string]tfvalue.Value{}
	for _, key := range slices.Concat(config.Keys(), c.After.Keys()) {
		if v := drift(node.Elem, config.Get(key), c.at(tfvalue.Step{Key: key})); !v.IsNull() {
			entries[key] = v
		}
	}
	if len(entries) == 0 && config.IsNull() {
		return config
	}
	return tfvalue.Map(entries)
}

// driftElements keeps the program's wording of each object that is still there.
func driftElements(node *shape.Node, config tfvalue.Value, c Change) tfvalue.Value {
	identity := func(v tfvalue.Value) string {
		return without(node.Elem, v, func(field *shape.Node, v tfvalue.Value) bool { return field.Schema.Computed || isZero(v) }).Key()
	}
	wasThere := map[string]bool{}
	for _, v := range c.Before.Elems() {
		wasThere[identity(v)] = true
	}
	wordings := fullestWordings(config, c.After)
	return c.After.MapElems(func(i int, v tfvalue.Value) tfvalue.Value {
		if wordings[i].IsNull() || !wasThere[identity(v)] {
			return asFound(node.Elem, v)
		}
		return wordings[i]
	})
}

// fullestWordings returns, for each element found, the longest of the program's that describes it, or null.
func fullestWordings(config, found tfvalue.Value) []tfvalue.Value {
	type wording struct {
		value  tfvalue.Value
		length int
	}
	var wordings []wording
	for _, worded := range config.Elems() {
		wordings = append(wordings, wording{worded, len(worded.Key())})
	}
	slices.SortStableFunc(wordings, func(a, b wording) int { return b.length - a.length })
	fullest, unworded := make([]tfvalue.Value, found.Len()), tfvalue.PoolOf(found)
	for _, w := range wordings {
		for i := range unworded.Holding(w.value) {
			if describes(w.value, found.At(i)) {
				fullest[i] = w.value
				unworded.Take(i)
			}
		}
	}
	return fullest
}

// describes reports whether all that config sets is so in v.
func describes(config, v tfvalue.Value) bool {
	switch {
	case config.IsNull() || config.Equal(v):
		return true
	case config.Len() == 0 || config.Len() != v.Len():
		return config.IsEmpty() && v.IsEmpty()
	}
	for i, elem := range config.Elems() {
		if !describes(elem, v.At(i)) {
			return false
		}
	}
	return true
}
