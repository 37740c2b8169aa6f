package tfschema

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

var errNotAType = errors.New("not a Terraform type")

// ParseType reads a type in the JSON form that the provider protocol uses, such as ["list","string"].
func ParseType(data []byte) (*Node, error) {
	var parts []json.RawMessage
	if json.Unmarshal(data, &parts) != nil {
		parts = []json.RawMessage{data}
	}
	var name string
	if len(parts) == 0 || json.Unmarshal(parts[0], &name) != nil {
		return nil, errNotAType
	}
	kind := Kind(max(slices.Index(kindNames[:], name), 0))
	switch {
	case kind == String || kind == Number || kind == Bool || kind == Dynamic:
		return &Node{Kind: kind}, nil
	case kind == None || len(parts) < 2:
		return nil, errNotAType
	case kind == Object:
		return parseObjectType(parts[1])
	case kind == Tuple:
		return parseTupleType(parts[1])
	}
	elem, err := ParseType(parts[1])
	if err != nil {
		return nil, err
	}
	return &Node{Kind: kind, Elem: elem}, nil
}

func parseObjectType(data []byte) (*Node, error) {
	var types map[string]json.RawMessage
	if err := json.Unmarshal(data, &types); err != nil {
		return nil, err
	}
	fields := make([]*Node, 0, len(types))
	for name, raw := range types {
		field, err := ParseType(raw)
		if err != nil {
			return nil, err
		}
		field.Name = name
		fields = append(fields, field)
	}
	return NewObject(fields...), nil
}

func parseTupleType(data []byte) (*Node, error) {
	var types []json.RawMessage
	if err := json.Unmarshal(data, &types); err != nil {
		return nil, err
	}
	tuple := &Node{Kind: Tuple}
	for _, raw := range types {
		member, err := ParseType(raw)
		if err != nil {
			return nil, err
		}
		tuple.Fields = append(tuple.Fields, member)
	}
	return tuple, nil
}

// TypeJSON returns the node's type in the form that ParseType reads.
func (n *Node) TypeJSON() string { return string(n.appendType(nil)) }

func (n *Node) appendType(b []byte) []byte {
	switch n.Kind {
	case List, Set, Map:
		b = n.Elem.appendType(fmt.Appendf(b, "[%q,", n.Kind))
		return append(b, ']')
	case Object, Tuple:
		brackets := "[]"
		if n.Kind == Object {
			brackets = "{}"
		}
		b = fmt.Appendf(b, "[%q,%c", n.Kind, brackets[0])
		for i, f := range n.Fields {
			if i > 0 {
				b = append(b, ',')
			}
			if n.Kind == Object {
				name, _ := json.Marshal(f.Name) // a string always encodes
				b = append(append(b, name...), ':')
			}
			b = f.appendType(b)
		}
		return append(b, brackets[1], ']')
	default:
		return fmt.Appendf(b, "%q", n.Kind)
	}
}
