package state

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/sdkprivate"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
)

// Decoded is the Terraform state that outputs store.
type Decoded struct {
	prc.Stored
	// Respelled says that an output has another name or flattening today. Programs miss it until it is stored anew.
	Respelled bool
}

// Decode rebuilds the Terraform state that outputs store, with their secrets marked. The shape is
// consulted only for what the envelope never saw: a part added by hand, or another bridge's state.
func Decode(s *shape.Shape, id string, outputs *structpb.Struct) (Decoded, error) {
	wrapped, ours := outputs.GetFields()[Key]
	if !ours {
		stored, err := decodePeer(s, id, outputs)
		return Decoded{stored, lacksOutput(s.Root, tfvalue.Value(stored.Value), structpb.NewStructValue(outputs))}, err
	}
	e, err := parseEnvelope(wrapped)
	if err != nil {
		return Decoded{}, err
	}
	stored := prc.Stored{Type: e.typeName, Version: e.version, IdentityVersion: e.secret.IdentityVersion}
	stored.Tainted, stored.Private = e.tainted, e.secret.Private
	if e.bookkeeping != "" {
		stored.Private = []byte(e.bookkeeping)
	}
	if len(e.secret.Identity) > 0 {
		identity, err := tfvalue.FromJSON(e.secret.Identity, nil)
		if err != nil {
			return Decoded{}, damaged("identity")
		}
		stored.Identity = normalize.Value(identity)
	}
	b := rebuilder{secret: &e.secret, unfolds: e.oversized}
	// With no seal to show that a key was lost, the rest of the state has to.
	if !e.sealed && e.typeName == s.Name {
		if e.version == 0 && s.Schema.Version > 0 && sdkprivate.HasLaterVersion(stored.Private) {
			return Decoded{}, damaged("it has no schema version")
		}
		b.doubtsLayout = len(e.layout) == 0 && e.version == s.Schema.Version
	}
	value := b.object(&layout{Fields: e.layout}, s.Root, outputs.GetFields())
	if b.err == nil {
		value, b.err = withPacked(value, e.secret.Packed)
	}
	stored.Value = normalize.Value(value)
	return Decoded{stored, b.respelled}, b.err
}

// rebuilder undoes convert.Outputs. Its methods take today's node, which is nil where there is none.
type rebuilder struct {
	position
	secret *secretPart
	// unfolds says that the deepest parts of dynamic values are JSON text.
	unfolds bool
	// doubtsLayout has today's shape read an output that would otherwise be dropped, as one that is gone.
	doubtsLayout bool
	// hidden is the length of the path to the outermost secret around the position, or zero.
	hidden    int
	respelled bool
	err       error
}

// Misfit is the error for a stored output that does not have its type.
func Misfit(path prop.Path, want string) error {
	return fmt.Errorf("the stored output %s does not fit the resource's schema: expected %s; "+
		"correct it with `pulumi state edit`", path.String(), want)
}

func (b *rebuilder) misfit(want string) tfvalue.Value {
	path := prop.Path(b.Path)
	if b.hidden > 0 {
		path = path[:b.hidden]
	}
	if b.err == nil {
		b.err = Misfit(path, want)
	}
	return tfvalue.Null()
}

func (b *rebuilder) object(l *layout, today *shape.Node, fields prop.Fields) tfvalue.Value {
	values := make(map[string]tfvalue.Value, len(fields))
	for key, v := range fields {
		if len(b.Path) == 0 && strings.HasPrefix(key, "__") {
			continue
		}
		field := l.field(key, today)
		name := field.Name
		if name == "" {
			name = shape.Snake(key)
		}
		if b.doubtsLayout && len(b.Path) == 0 && today.Attribute(name) == nil && today.Field(key) != nil {
			name, field = today.Field(key).Schema.Name, &layout{Nesting: nestingOf(today.Field(key))}
		}
		node := today.Attribute(name)
		b.respelled = b.respelled || respells(node, key, field, v)
		b.Enter(tfvalue.Step{Key: key})
		values[name] = b.field(field, node, v)
		b.Leave()
	}
	for name, field := range l.Fields {
		if field != nil && field.Hidden {
			values[name] = tfvalue.Null()
		}
	}
	return tfvalue.Object(values)
}

// field returns the recorded layout of a property or, in an object that was never seen, today's.
func (l *layout) field(key string, today *shape.Node) *layout {
	if recorded := l.Fields[key]; recorded != nil {
		return recorded
	}
	if l.Fields == nil && today != nil {
		node := today.Field(key)
		if node == nil {
			node = convert.FormerField(today, key)
		}
		if node != nil {
			return &layout{Name: node.Schema.Name, Nesting: nestingOf(node)}
		}
	}
	return &layout{}
}

func (b *rebuilder) field(l *layout, today *shape.Node, v *structpb.Value) tfvalue.Value {
	if l.Nesting == "" && holdsObject(v) {
		l = &layout{Nesting: nestingOf(today)}
	}
	return b.value(l, l.Nesting, today, v)
}

func holdsObject(v *structpb.Value) bool {
	v = prop.Plain(v)
	return v.GetStructValue() != nil || slices.ContainsFunc(v.GetListValue().GetValues(), holdsObject)
}

func (b *rebuilder) value(l *layout, nesting string, today *shape.Node, v *structpb.Value) tfvalue.Value {
	v, secret := prop.Reveal(v)
	if secret && b.hidden == 0 {
		b.hidden = len(b.Path)
		defer func() { b.hidden = 0 }()
	}
	rebuilt := b.plain(l, nesting, today, v)
	return rebuilt.WithSecret(secret || rebuilt.IsSecret())
}

func (b *rebuilder) plain(l *layout, nesting string, today *shape.Node, v *structpb.Value) tfvalue.Value {
	switch {
	case nesting == "":
		return b.exactNumbers(convert.Untyped(v))
	case nesting[0] == inFlattened:
		return b.flattened(l, nesting, elemOf(today), v)
	case nesting[0] == aDynamic:
		return b.dynamic(v)
	case prop.IsNull(v):
		return tfvalue.Null()
	case nesting[0] == inList || nesting[0] == aTuple:
		return b.sequence(l, nesting, today, v)
	case v.GetStructValue() == nil:
		return b.misfit("an object")
	case nesting[0] == anObject:
		if today != nil {
			today = today.Innermost()
		}
		return b.object(l, today, v.GetStructValue().GetFields())
	}
	fields := v.GetStructValue().GetFields()
	entries := make(map[string]tfvalue.Value, len(fields))
	for _, key := range slices.Sorted(maps.Keys(fields)) { // in order, for layout.nextNull
		b.Enter(tfvalue.Step{Key: key})
		entries[key] = b.value(l, nesting[1:], elemOf(today), fields[key])
		b.Leave()
	}
	return tfvalue.Object(entries)
}

func elemOf(node *shape.Node) *shape.Node {
	if node == nil {
		return nil
	}
	return node.Elem
}

func (b *rebuilder) sequence(l *layout, nesting string, today *shape.Node, v *structpb.Value) tfvalue.Value {
	if v.GetListValue() == nil {
		return b.misfit("a list")
	}
	elems := make([]tfvalue.Value, len(v.GetListValue().GetValues()))
	for i := range elems {
		b.Enter(tfvalue.Step{Index: i, IsIndex: true})
		switch {
		case nesting[0] == inList:
			elems[i] = b.value(l, nesting[1:], elemOf(today), prop.At(v, i))
		case i < len(l.Members) && l.Members[i] != nil:
			elems[i] = b.value(l.Members[i], l.Members[i].Nesting, nil, prop.At(v, i))
		default:
			elems[i] = convert.Untyped(prop.At(v, i))
		}
		b.Leave()
	}
	return tfvalue.Tuple(elems...)
}

func (b *rebuilder) flattened(l *layout, nesting string, elem *shape.Node, v *structpb.Value) tfvalue.Value {
	if prop.IsNull(v) {
		if was := l.nextNull(); was.Len() == 0 {
			return was
		}
	}
	elems := []tfvalue.Value{b.plain(l, nesting[1:], elem, v)}
	if len(b.secret.Overflow) > 0 {
		rest, _ := tfvalue.FromJSON(b.secret.Overflow[b.overflowKey(nesting)], nil) // none is null
		elems = append(elems, rest.Elems()...)
	}
	return tfvalue.Tuple(elems...)
}

func (b *rebuilder) dynamic(v *structpb.Value) tfvalue.Value {
	content := convert.Untyped(v)
	if b.unfolds {
		content = convert.Unfolded(content)
	}
	content = b.exactNumbers(content)
	if concrete, err := tfschema.ParseType(b.secret.Types[b.key()]); err == nil {
		if fitted, err := content.As(concrete); err == nil { // else it was edited to another type
			return tfvalue.Dynamic(concrete, fitted)
		}
	}
	if content.IsNull() {
		return content
	}
	return tfvalue.Dynamic(content.ImpliedType(), content)
}

// exactNumbers puts back the digits that a float64 lost, unless the number was edited since.
func (b *rebuilder) exactNumbers(v tfvalue.Value) tfvalue.Value {
	if len(b.secret.Numbers) == 0 {
		return v
	}
	if v.Kind() == tfschema.Number {
		exact, ok := tfvalue.ParseNumber(string(b.secret.Numbers[b.key()]))
		rounded, _ := exact.Float()
		if shown, _ := v.Float(); ok && shown == max(-math.MaxFloat64, min(rounded, math.MaxFloat64)) {
			return exact.WithSecret(v.IsSecret())
		}
	}
	return v.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value {
		b.Enter(v.StepTo(i))
		defer b.Leave()
		return b.exactNumbers(elem)
	})
}
