package tfvalue

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// JSON returns v as Terraform's state file holds it. An unknown is written as null.
func (v Value) JSON() []byte { return v.appendJSON(make([]byte, 0, v.EncodedSize())) }

func (v Value) appendJSON(b []byte) []byte {
	brackets := "[]"
	switch v.kind {
	case tfschema.None:
		return append(b, "null"...)
	case tfschema.String:
		return appendJSONString(b, v.text)
	case tfschema.Number:
		return append(b, v.text...)
	case tfschema.Bool:
		return strconv.AppendBool(b, v.truth)
	case tfschema.Dynamic:
		b = v.At(0).appendJSON(append(b, `{"value":`...))
		return append(append(append(b, `,"type":`...), v.text...), '}')
	case tfschema.Map, tfschema.Object:
		brackets = "{}"
	}
	b = append(b, brackets[0])
	for i, elem := range v.parts.elems {
		if i > 0 {
			b = append(b, ',')
		}
		if brackets == "{}" {
			b = append(appendJSONString(b, v.parts.keys[i]), ':')
		}
		b = elem.appendJSON(b)
	}
	return append(b, brackets[1])
}

// appendJSONString writes ordinary text itself, since the library would copy it twice more.
func appendJSONString(b []byte, s string) []byte {
	written, from := append(b, '"'), 0
	for i := range len(s) {
		switch c := s[i]; {
		case c == '"' || c == '\\':
			written, from = append(append(written, s[from:i]...), '\\'), i
		case c == '\n':
			written, from = append(append(written, s[from:i]...), `\n`...), i+1
		case c < ' ' || c > '~':
			quoted, _ := json.Marshal(s) // a string always encodes
			return append(b, quoted...)
		}
	}
	return append(append(written, s[from:]...), '"')
}

// FromJSON reads a value of the given type from JSON. With a nil node it needs no schema: arrays
// become tuples, and JSON objects become objects.
func FromJSON(data []byte, node *tfschema.Node) (Value, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var tree any
	if err := decoder.Decode(&tree); err != nil {
		return Value{}, err
	}
	if node == nil {
		return fromJSONTree(tree), nil
	}
	return fromJSONTree(tree).conform(node, fromPair)
}

func fromJSONTree(tree any) Value {
	switch tree := tree.(type) {
	case string:
		return String(tree)
	case bool:
		return Bool(tree)
	case json.Number:
		if n, ok := ParseNumber(tree.String()); ok {
			return n
		}
		return String(tree.String())
	case []any:
		elems := make([]Value, len(tree))
		for i, elem := range tree {
			elems[i] = fromJSONTree(elem)
		}
		return Tuple(elems...)
	case map[string]any:
		fields := make(map[string]Value, len(tree))
		for key, elem := range tree {
			fields[key] = fromJSONTree(elem)
		}
		return Object(fields)
	}
	return Value{}
}
