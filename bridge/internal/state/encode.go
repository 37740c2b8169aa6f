package state

import (
	"encoding/json"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/sdkprivate"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/prc"
)

// Encode returns the outputs that store an object. The same object always gives the same outputs.
func Encode(s *shape.Shape, object prc.Object) *structpb.Struct { return encode(s, object, nil) }

func encode(s *shape.Shape, object prc.Object, packed map[string]packedValue) *structpb.Struct {
	e := envelope{typeName: s.Name, version: s.Schema.Version, tainted: object.Tainted}
	e.secret.Packed = packed
	if sdkprivate.IsBookkeeping(object.Private) {
		e.bookkeeping = string(object.Private)
	} else {
		e.secret.Private = object.Private
	}
	if !object.Identity.IsNull() {
		e.secret.Identity, e.secret.IdentityVersion = tfvalue.Value(object.Identity).JSON(), s.Schema.IdentityVersion
	}
	var root layout
	r := recorder{secret: &e.secret}
	r.object(&root, s.Root, tfvalue.Value(object.Value))
	root.finish()
	e.layout, e.oversized = root.Fields, r.folds || len(packed) > 0

	outputs := convert.Outputs(s.Root, tfvalue.Value(object.Value)).GetStructValue()
	outputs.Fields[Key] = e.toProperty()
	return outputs
}

// recorder notes what convert.Outputs loses.
type recorder struct {
	position
	secret *secretPart
	// folds says that part of a dynamic value is written as JSON text.
	folds bool
}

func put(into *map[string]json.RawMessage, key string, value []byte) {
	if *into == nil {
		*into = map[string]json.RawMessage{}
	}
	(*into)[key] = value
}

func (r *recorder) object(l *layout, node *shape.Node, v tfvalue.Value) {
	if l.Fields == nil {
		l.Fields = map[string]*layout{}
		for _, field := range node.Fields {
			if field.Hidden {
				l.Fields[field.Name] = &layout{Hidden: true}
			} else if shape.Snake(field.Name) != field.Schema.Name {
				l.Fields[field.Name] = &layout{Name: field.Schema.Name}
			}
		}
	}
	for i, field := range node.Fields {
		if value := v.At(i); !field.Hidden && (!value.IsNull() || field.Flatten) {
			r.Enter(tfvalue.Step{Key: field.Name})
			r.field(l, field, value)
			r.Leave()
		}
	}
}

func (r *recorder) field(parent *layout, field *shape.Node, v tfvalue.Value) {
	l := parent.Fields[field.Name]
	if l == nil || l.Nesting == "" {
		nesting := nestingOf(field)
		if nesting == "" {
			r.numbers(v)
			return
		}
		if l == nil {
			l = &layout{}
			parent.Fields[field.Name] = l
		}
		l.Nesting = nesting
	}
	r.value(l, l.Nesting, field, v)
}

func (r *recorder) value(l *layout, nesting string, node *shape.Node, v tfvalue.Value) {
	switch {
	case nesting == "":
		r.numbers(v)
	case nesting[0] == inFlattened:
		r.flattened(l, nesting, node, v)
	case v.IsNull():
	case nesting[0] == anObject:
		r.object(l, node, v)
	case nesting[0] == aDynamic:
		if v.Concrete().ImpliedType().TypeJSON() != v.Text() {
			put(&r.secret.Types, r.key(), []byte(v.Text()))
		}
		r.numbers(v.Concrete())
		r.folds = r.folds || convert.Folds(v.Concrete())
	default:
		for i, elem := range v.Elems() {
			r.Enter(v.StepTo(i))
			if nesting[0] != aTuple {
				r.value(l, nesting[1:], node.Elem, elem)
			} else {
				if i == len(l.Members) {
					l.Members = append(l.Members, &layout{Nesting: nestingOf(node.Fields[i])})
				}
				r.value(l.Members[i], l.Members[i].Nesting, node.Fields[i], elem)
			}
			r.Leave()
		}
	}
}

func (r *recorder) flattened(l *layout, nesting string, node *shape.Node, v tfvalue.Value) {
	// A provider can return more elements than its MaxItems allows.
	if v.Len() > 1 {
		put(&r.secret.Overflow, r.overflowKey(nesting), tfvalue.Tuple(v.Elems()[1:]...).JSON())
	}
	switch {
	case v.IsNull():
		l.nulls = append(l.nulls, wasNull)
	case v.Len() == 0:
		l.nulls = append(l.nulls, wasEmpty)
	default:
		if showsAsNull(node.Elem, v.At(0)) {
			l.nulls = append(l.nulls, wasOneNull)
		}
		r.value(l, nesting[1:], node.Elem, v.At(0))
	}
}

func showsAsNull(node *shape.Node, v tfvalue.Value) bool {
	return v.Concrete().IsNull() || node.Flatten && showsAsNull(node.Elem, v.At(0))
}

// numbers walks a value whose spelling is its own.
func (r *recorder) numbers(v tfvalue.Value) {
	if v.Kind() == tfschema.Number {
		if _, exact := v.Float(); !exact {
			put(&r.secret.Numbers, r.key(), v.JSON())
		}
	}
	for i, elem := range v.Elems() {
		if elem.Kind() != tfschema.String {
			r.Enter(v.StepTo(i))
			r.numbers(elem.Concrete())
			r.Leave()
		}
	}
}
