package kept

import (
	"strconv"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Withheld are inputs that are fit to be printed.
type Withheld struct {
	Inputs *structpb.Struct
	// Kept and Missing name the inputs that have a placeholder, for a value that is kept and for one that is not known.
	Kept, Missing []string
}

// Withhold returns a configuration as inputs with placeholders. What is unknown in it is missing. If it may be missing,
// the inputs pass Check with its placeholder.
func Withhold(root *shape.Node, config tfvalue.Value, mayBeMissing bool) (result Withheld) {
	w := withholder{table: prop.Fields{}, mayBeMissing: mayBeMissing}
	config = config.MapElems(func(i int, v tfvalue.Value) tfvalue.Value {
		w.property, w.kept, w.missing = root.Fields[i].Name, 0, 0
		v = w.value(root.Fields[i], v, false)
		if w.kept > 0 {
			result.Kept = append(result.Kept, w.property)
		}
		if w.missing > 0 {
			result.Missing = append(result.Missing, w.property)
		}
		return v
	})
	if result.Inputs = convert.AsInputs(root, config).GetStructValue(); len(w.table) > 0 {
		result.Inputs.Fields[Key] = prop.Object(w.table)
	}
	return result
}

type withholder struct {
	table        prop.Fields
	mayBeMissing bool
	numbers      int64
	// property is the input that is being walked. The counts are of its placeholders.
	property      string
	kept, missing int
}

// value takes a nil node inside a dynamic value.
func (w *withholder) value(node *shape.Node, v tfvalue.Value, secret bool) tfvalue.Value {
	secret = secret || v.IsSecret() || node != nil && node.Secret
	switch kind := v.Kind(); {
	case v.IsUnknown():
		return w.lacking(node.Schema).WithSecret(secret)
	case kind == tfschema.String && (secret || isPlaceholder(v.Text())):
		return w.keep(kind, v.Text(), secret).WithSecret(v.IsSecret())
	case kind == tfschema.Number:
		return w.number(v, node != nil, secret).WithSecret(v.IsSecret())
	case kind == tfschema.Dynamic:
		content := w.value(nil, v.At(0), secret)
		return tfvalue.Dynamic(content.ImpliedType(), content).WithSecret(v.IsSecret())
	case secret && (kind == tfschema.Map || kind == tfschema.Object && node == nil):
		entries := map[string]tfvalue.Value{}
		for i, key := range v.Keys() {
			entries[w.keep(tfschema.String, key, true).Text()] = w.part(node, v, i, true)
		}
		if kind == tfschema.Object {
			return tfvalue.Object(entries).WithSecret(v.IsSecret())
		}
		return tfvalue.Map(entries).WithSecret(v.IsSecret())
	}
	return v.MapElems(func(i int, _ tfvalue.Value) tfvalue.Value { return w.part(node, v, i, secret) })
}

// part also keeps a null element. Programs drop it from a map, and most languages refuse it in a list.
func (w *withholder) part(node *shape.Node, v tfvalue.Value, i int, secret bool) tfvalue.Value {
	if node != nil && node.Elem != nil && v.At(i).IsNull() && hasPlaceholders(node.Elem.Schema.Kind) {
		placeholder := w.next(node.Elem.Schema.Kind, keptPrefix, &w.kept)
		w.table[placeholder.Text()] = structpb.NewBoolValue(true)
		return placeholder
	}
	return w.value(child(node, i), v.At(i), secret)
}

// hasPlaceholders reports whether a kind of value has room for one.
func hasPlaceholders(kind tfschema.Kind) bool {
	return kind == tfschema.String || kind == tfschema.Number
}

func child(node *shape.Node, i int) *shape.Node {
	if node == nil {
		return nil
	}
	return node.Child(i)
}

// number keeps one that a float cannot hold as text, which only a typed field takes for a number.
func (w *withholder) number(v tfvalue.Value, typed, secret bool) tfvalue.Value {
	rounded, exact := v.Float()
	if !exact && typed {
		return w.keep(tfschema.Number, v.Text(), secret)
	}
	if !secret && placeholderIn(structpb.NewNumberValue(rounded)) == "" {
		return v
	}
	placeholder := w.next(tfschema.Number, keptPrefix, &w.kept)
	w.table[placeholder.Text()] = hidden(structpb.NewNumberValue(rounded), secret)
	return placeholder
}

func (w *withholder) keep(kind tfschema.Kind, text string, secret bool) tfvalue.Value {
	placeholder := w.next(kind, keptPrefix, &w.kept)
	w.table[placeholder.Text()] = hidden(structpb.NewStringValue(text), secret)
	return placeholder
}

func hidden(v *structpb.Value, secret bool) *structpb.Value {
	if secret {
		return prop.Secret(v)
	}
	return v
}

// lacking returns a value of a type that holds a placeholder, as far as the type has room for one.
func (w *withholder) lacking(schema *tfschema.Node) tfvalue.Value {
	switch schema.Kind {
	case tfschema.Bool:
		w.missing++
		return tfvalue.Null()
	case tfschema.List, tfschema.Set:
		return tfvalue.Sequence(schema.Kind, []tfvalue.Value{w.lacking(schema.Elem)})
	case tfschema.Map:
		return tfvalue.Map(map[string]tfvalue.Value{"key": w.lacking(schema.Elem)})
	case tfschema.Object, tfschema.Tuple:
		fields, placed := make([]tfvalue.Value, len(schema.Fields)), false
		for i, field := range schema.Fields {
			if field.Required || !placed && field.Kind == tfschema.String || schema.Kind == tfschema.Tuple {
				fields[i], placed = w.lacking(field), true
			}
		}
		if schema.Kind == tfschema.Tuple {
			return tfvalue.Tuple(fields...)
		}
		return tfvalue.ObjectOf(schema, fields)
	}
	placeholder := w.next(schema.Kind, missingPrefix, &w.missing)
	if w.mayBeMissing {
		w.table[placeholder.Text()] = structpb.NewBoolValue(false)
	}
	return placeholder
}

func (w *withholder) next(kind tfschema.Kind, prefix string, count *int) tfvalue.Value {
	*count++
	switch {
	case kind == tfschema.Number:
		w.numbers++
		return tfvalue.Int(firstNumber + 1 - w.numbers)
	case *count == 1:
		return tfvalue.String(prefix + w.property)
	}
	return tfvalue.String(prefix + w.property + ":" + strconv.Itoa(*count))
}

// Fits reports whether a program can give a value exactly, with placeholders where need be. Where any type is allowed,
// its lists are tuples to Terraform, and its maps objects. A nil node is inside such a value.
func Fits(node *shape.Node, v tfvalue.Value) bool {
	if v.Kind() == tfschema.Dynamic {
		return v.Concrete().ImpliedType().TypeJSON() == v.Text() && Fits(nil, v.Concrete())
	}
	if _, exact := v.Float(); node == nil && v.Kind() == tfschema.Number {
		return exact
	}
	for i, elem := range v.Elems() {
		dropped := node == nil && v.Kind() == tfschema.Object || node != nil && v.Kind() == tfschema.Map && !hasPlaceholders(node.Elem.Schema.Kind)
		if dropped && elem.IsNull() || !Fits(child(node, i), elem) {
			return false
		}
	}
	return true
}
