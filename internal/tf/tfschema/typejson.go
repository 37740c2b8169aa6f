package tfschema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

var errNotAType = errors.New("not a Terraform type")

// ParseType reads a type in the JSON form that the provider protocol uses, such as ["list","string"].
// It reads token by token, so that a type of any depth costs one pass.
func ParseType(data []byte) (*Node, error) {
	p := typeParser{Decoder: json.NewDecoder(bytes.NewReader(data))}
	node := p.node()
	if _, err := p.Token(); p.failed || !errors.Is(err, io.EOF) {
		return nil, errNotAType
	}
	return node, nil
}

type typeParser struct {
	*json.Decoder
	failed bool
}

func (p *typeParser) next() json.Token {
	token, err := p.Token()
	p.failed = p.failed || err != nil
	return token
}

func (p *typeParser) expect(delimiter json.Delim) {
	if p.next() != delimiter {
		p.failed = true
	}
}

func (p *typeParser) more() bool { return !p.failed && p.More() }

func kindOf(token json.Token) Kind {
	name, _ := token.(string)
	return Kind(max(slices.Index(kindNames[:], name), 0))
}

func (p *typeParser) node() *Node {
	token := p.next()
	if token != json.Delim('[') {
		kind := kindOf(token)
		p.failed = p.failed || kind != String && kind != Number && kind != Bool && kind != Dynamic
		return &Node{Kind: kind}
	}
	node := &Node{Kind: kindOf(p.next())}
	switch node.Kind {
	case List, Set, Map:
		node.Elem = p.node()
	case Tuple:
		for p.expect('['); p.more(); {
			node.Fields = append(node.Fields, p.node())
		}
		p.expect(']')
	case Object:
		node = p.object()
	default:
		p.failed = true
	}
	p.expect(']')
	return node
}

func (p *typeParser) object() *Node {
	var fields []*Node
	for p.expect('{'); p.more(); {
		name, _ := p.next().(string)
		field := p.node()
		field.Name = name
		fields = append(fields, field)
	}
	p.expect('}')
	if p.more() { // the names of optional attributes, which only a type constraint has
		p.failed = p.Decode(new([]string)) != nil
	}
	return NewObject(fields...)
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
