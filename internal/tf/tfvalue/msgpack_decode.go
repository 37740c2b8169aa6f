package tfvalue

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// TypeError says where a value does not have the type that its schema gives.
type TypeError struct {
	Path Path
	Want tfschema.Kind
}

func (e *TypeError) Error() string {
	return fmt.Sprintf("the value at %q is not a valid %s", e.Path, e.Want)
}

func under(step Step, err error) error {
	if typeErr, ok := errors.AsType[*TypeError](err); ok {
		typeErr.Path = append(Path{step}, typeErr.Path...)
	}
	return err
}

// FromMsgpack reads a value of the given type from the provider protocol's encoding. An answer mostly
// repeats its request, so a string that like has in the same place is shared, not copied. Like may be null.
func FromMsgpack(data []byte, node *tfschema.Node, like Value) (Value, error) {
	d := decoder{msgpack.GetDecoder(), bytes.NewBuffer(data)}
	defer msgpack.PutDecoder(d.Decoder)
	d.Reset(d.rest)
	return d.value(node, like)
}

type decoder struct {
	*msgpack.Decoder
	rest *bytes.Buffer
}

// text returns a string's bytes in place. The library would copy a long one many times over.
func (d decoder) text() ([]byte, error) {
	n, err := d.DecodeBytesLen()
	if err != nil || n < 0 || n > d.rest.Len() {
		return nil, errMalformed
	}
	return d.rest.Next(n), nil
}

func (d decoder) value(node *tfschema.Node, like Value) (Value, error) {
	v, err := d.untypedErrors(node, like)
	if err == nil {
		return v, nil
	}
	if _, typed := errors.AsType[*TypeError](err); !typed {
		err = &TypeError{Want: node.Kind} // the library's message could quote the value
	}
	return v, err
}

func (d decoder) untypedErrors(node *tfschema.Node, like Value) (Value, error) {
	code, err := d.PeekCode()
	switch {
	case err != nil:
		return Value{}, err
	case code == msgpcode.Nil:
		return Value{}, d.Skip()
	case msgpcode.IsExt(code):
		return Unknown(), d.Skip()
	}
	switch node.Kind {
	case tfschema.String:
		text, err := d.text()
		if like.kind == tfschema.String && like.text == string(text) {
			return like.WithSecret(false), err
		}
		return String(string(text)), err
	case tfschema.Bool:
		b, err := d.DecodeBool()
		return Bool(b), err
	case tfschema.Number:
		return d.number(code)
	case tfschema.Map:
		return d.entries(node.Elem, like)
	case tfschema.Object:
		return d.object(node, like)
	case tfschema.Dynamic:
		return d.dynamic()
	default:
		return d.sequence(node, like)
	}
}

var errMalformed = errors.New("malformed")

func (d decoder) number(code byte) (Value, error) {
	switch {
	case code == msgpcode.Float || code == msgpcode.Double:
		f, err := d.DecodeFloat64()
		return Float(f), err
	case code == msgpcode.Uint64:
		n, err := d.DecodeUint64()
		return Value{kind: tfschema.Number, text: strconv.FormatUint(n, 10)}, err
	case msgpcode.IsString(code):
		text, err := d.DecodeString()
		if v, ok := ParseNumber(text); ok {
			return v, err
		}
		return Value{}, errMalformed
	}
	n, err := d.DecodeInt64()
	return Int(n), err
}

func (d decoder) sequence(node *tfschema.Node, like Value) (Value, error) {
	n, err := d.DecodeArrayLen()
	if err != nil || n > d.rest.Len() || node.Kind == tfschema.Tuple && n != len(node.Fields) {
		return Value{}, errMalformed
	}
	elems := make([]Value, n)
	for i := range elems {
		if elems[i], err = d.value(node.Child(i), like.At(i)); err != nil {
			return Value{}, under(Step{Index: i, IsIndex: true}, err)
		}
	}
	return Sequence(node.Kind, elems), nil
}

func (d decoder) entries(elem *tfschema.Node, like Value) (Value, error) {
	n, err := d.DecodeMapLen()
	if err != nil || n > d.rest.Len() {
		return Value{}, errMalformed
	}
	keys, elems, inOrder := make([]string, n), make([]Value, n), true
	for i := range keys {
		key, err := d.text()
		if err != nil {
			return Value{}, err
		}
		if keys[i] = like.StepTo(i).Key; keys[i] != string(key) {
			keys[i] = string(key)
		}
		if elems[i], err = d.value(elem, like.At(i)); err != nil {
			return Value{}, under(Step{Key: keys[i]}, err)
		}
		inOrder = inOrder && (i == 0 || keys[i-1] < keys[i]) && isComposed(keys[i])
	}
	if inOrder { // as the SDK writes them
		return Value{kind: tfschema.Map, parts: &parts{keys, elems}}, nil
	}
	entries := make(map[string]Value, n)
	for i, key := range keys {
		entries[key] = elems[i]
	}
	return Map(entries), nil
}

func (d decoder) object(node *tfschema.Node, like Value) (Value, error) {
	if n, err := d.DecodeMapLen(); err != nil || n != len(node.Fields) {
		return Value{}, errMalformed
	}
	values := make([]Value, len(node.Fields))
	for i, field := range node.Fields {
		name, err := d.text()
		ok := string(name) == field.Name // the usual order, which needs no search
		if !ok {
			i, ok = node.FieldIndex(string(name))
		}
		if err != nil || !ok {
			return Value{}, errMalformed
		}
		if values[i], err = d.value(node.Fields[i], like.At(i)); err != nil {
			return Value{}, under(Step{Key: string(name)}, err)
		}
	}
	return ObjectOf(node, values), nil
}

func (d decoder) dynamic() (Value, error) {
	if n, err := d.DecodeArrayLen(); err != nil || n != 2 {
		return Value{}, errMalformed
	}
	typeJSON, err := d.DecodeBytes()
	if err != nil {
		return Value{}, err
	}
	concrete, err := tfschema.ParseType(typeJSON)
	if err != nil {
		return Value{}, err
	}
	v, err := d.value(concrete, Null())
	return Dynamic(concrete, v), err
}
