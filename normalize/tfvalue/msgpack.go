package tfvalue

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"strconv"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/planbridge/planbridge/normalize/tfschema"
)

// Msgpack returns v as the provider protocol carries it.
func (v Value) Msgpack() []byte {
	buf := bytes.NewBuffer(make([]byte, 0, v.encodedSize()))
	encoder := msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(buf)
	v.encode(encoder, buf)
	return buf.Bytes()
}

// encodedSize is enough for nearly any value in either encoding, so that a buffer need not grow.
func (v Value) encodedSize() int {
	const framing = 6
	size := framing + len(v.text) + len(v.text)/16
	for _, key := range v.Keys() {
		size += framing + len(key)
	}
	for _, elem := range v.Elems() {
		size += elem.encodedSize()
	}
	return size
}

// encode drops the encoder's errors: they can only come from the buffer, which has none.
func (v Value) encode(e *msgpack.Encoder, buf *bytes.Buffer) {
	switch v.kind {
	case tfschema.None:
		if v.unknown {
			buf.Write([]byte{msgpcode.FixExt1, 0, 0})
		} else {
			buf.WriteByte(msgpcode.Nil)
		}
	case tfschema.String:
		_ = e.EncodeString(v.text)
	case tfschema.Bool:
		_ = e.EncodeBool(v.truth)
	case tfschema.Number:
		_ = v.encodeNumber(e)
	case tfschema.Dynamic:
		_ = e.EncodeArrayLen(2)
		_ = e.EncodeBytes([]byte(v.text))
		v.At(0).encode(e, buf)
	case tfschema.Map, tfschema.Object:
		_ = e.EncodeMapLen(v.Len())
		for i, key := range v.parts.keys {
			_ = e.EncodeString(key)
			v.parts.elems[i].encode(e, buf)
		}
	default:
		_ = e.EncodeArrayLen(v.Len())
		for _, elem := range v.parts.elems {
			elem.encode(e, buf)
		}
	}
}

// encodeNumber falls back to text, as Terraform does, when no machine number is the same number.
func (v Value) encodeNumber(e *msgpack.Encoder) error {
	if n, err := strconv.ParseInt(v.text, 10, 64); err == nil {
		return e.EncodeInt(n)
	}
	n := v.bigFloat()
	if f, accuracy := n.Float64(); accuracy == big.Exact && !n.IsInt() {
		return e.EncodeFloat64(f)
	}
	return e.EncodeString(v.text)
}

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

// FromMsgpack reads a value of the given type from the provider protocol's encoding.
func FromMsgpack(data []byte, node *tfschema.Node) (Value, error) {
	d := decoder{msgpack.GetDecoder(), bytes.NewBuffer(data)}
	defer msgpack.PutDecoder(d.Decoder)
	d.Reset(d.rest)
	return d.value(node)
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

func (d decoder) value(node *tfschema.Node) (Value, error) {
	v, err := d.untypedErrors(node)
	if err == nil {
		return v, nil
	}
	if _, typed := errors.AsType[*TypeError](err); !typed {
		err = &TypeError{Want: node.Kind} // the library's message could quote the value
	}
	return v, err
}

func (d decoder) untypedErrors(node *tfschema.Node) (Value, error) {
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
		return String(string(text)), err
	case tfschema.Bool:
		b, err := d.DecodeBool()
		return Bool(b), err
	case tfschema.Number:
		return d.number(code)
	case tfschema.Map:
		return d.entries(node.Elem)
	case tfschema.Object:
		return d.object(node)
	case tfschema.Dynamic:
		return d.dynamic()
	default:
		return d.sequence(node)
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

func (d decoder) sequence(node *tfschema.Node) (Value, error) {
	n, err := d.DecodeArrayLen()
	if err != nil || n > d.rest.Len() || node.Kind == tfschema.Tuple && n != len(node.Fields) {
		return Value{}, errMalformed
	}
	elems := make([]Value, n)
	for i := range elems {
		if elems[i], err = d.value(node.Child(i)); err != nil {
			return Value{}, under(Step{Index: i, IsIndex: true}, err)
		}
	}
	return Sequence(node.Kind, elems), nil
}

// Sequence returns a List, Set or Tuple, as kind says.
func Sequence(kind tfschema.Kind, elems []Value) Value {
	if kind == tfschema.Set {
		return Set(elems...)
	}
	return Value{kind: kind, parts: &parts{elems: elems}}
}

func (d decoder) entries(elem *tfschema.Node) (Value, error) {
	n, err := d.DecodeMapLen()
	if err != nil || n > d.rest.Len() {
		return Value{}, errMalformed
	}
	keys, elems, inOrder := make([]string, n), make([]Value, n), true
	for i := range keys {
		if keys[i], err = d.DecodeString(); err != nil {
			return Value{}, err
		}
		if elems[i], err = d.value(elem); err != nil {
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

func (d decoder) object(node *tfschema.Node) (Value, error) {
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
		if values[i], err = d.value(node.Fields[i]); err != nil {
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
	v, err := d.value(concrete)
	return Dynamic(concrete, v), err
}
