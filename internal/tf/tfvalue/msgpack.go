package tfvalue

import (
	"bytes"
	"math/big"
	"strconv"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// Msgpack returns v as the provider protocol carries it.
func (v Value) Msgpack() []byte {
	buf := bytes.NewBuffer(make([]byte, 0, v.EncodedSize()))
	encoder := msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(buf)
	v.encode(encoder, buf)
	return buf.Bytes()
}

// EncodedSize is enough for nearly any value in either encoding, so that a buffer need not grow.
func (v Value) EncodedSize() int {
	const framing = 6
	size := framing + len(v.text) + len(v.text)/16
	for _, key := range v.Keys() {
		size += framing + len(key)
	}
	for _, elem := range v.Elems() {
		size += elem.EncodedSize()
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
