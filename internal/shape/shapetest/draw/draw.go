// Package draw generates schemas and values of every shape, for property tests.
package draw

import (
	"flag"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// Check is rapid.Check with a fixed seed and more cases, unless rapid's flags choose others.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, property)
}

var (
	// The names collide with each other and with Pulumi's once they are respelled.
	names = []string{"rule", "rules", "ip_v4", "ipv4", "port_80", "port80", "Upper", "_x", "__y", "urn", "data", "a_b"}
	texts = []string{"", "a", "b", "a b", `"`, `\`, "\n", "é", "e\u0301", "😀", "a.b", "0", "%", "snake_case", "camelCase", "[0]"}
	// Some of the numbers do not fit a float64.
	numbers = []string{"0", "1", "-1", "2", "10", "0.5", "0.1", "0.00001", "1e30", "2961068737224365485", "18446744073709551615", "0.12345678901234567890123"}

	primitives = []tfschema.Kind{tfschema.String, tfschema.Number, tfschema.Bool}
	kinds      = append([]tfschema.Kind{tfschema.List, tfschema.Set, tfschema.Map, tfschema.Object, tfschema.Tuple}, primitives...)
)

// Object draws an object type of optional attributes. With dynamic, its own fields may have any type.
func Object(t *rapid.T, depth int, dynamic bool) *tfschema.Node {
	var fields []*tfschema.Node
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(names), 0, 4, rapid.ID).Draw(t, "names") {
		field := &tfschema.Node{Kind: tfschema.Dynamic}
		if !dynamic || !rarely(t) {
			field = Type(t, depth-1)
		}
		field.Name, field.Optional, field.Sensitive = name, true, rarely(t)
		fields = append(fields, field)
	}
	return tfschema.NewObject(fields...)
}

// Type draws a type that nests at most depth levels.
func Type(t *rapid.T, depth int) *tfschema.Node {
	choices := kinds
	if depth <= 0 {
		choices = primitives
	}
	node := &tfschema.Node{Kind: rapid.SampledFrom(choices).Draw(t, "kind")}
	switch node.Kind {
	case tfschema.Object:
		return Object(t, depth, false)
	case tfschema.Tuple:
		node.Fields = []*tfschema.Node{Type(t, depth-1), Type(t, depth-1)}
	case tfschema.List, tfschema.Set:
		node.Elem, node.MaxItems = Type(t, depth-1), rapid.IntRange(0, 1).Draw(t, "max")
	case tfschema.Map:
		node.Elem = Type(t, depth-1)
	}
	return node
}

func rarely(t *rapid.T) bool { return rapid.IntRange(0, 7).Draw(t, "rarely") == 5 }

// Value draws a known value that is not null, though its parts may be. It may exceed MaxItems.
func Value(t *rapid.T, node *tfschema.Node) tfvalue.Value {
	part := func(node *tfschema.Node) tfvalue.Value {
		if rarely(t) {
			return tfvalue.Null()
		}
		return Value(t, node)
	}
	switch node.Kind {
	case tfschema.String:
		return tfvalue.String(rapid.SampledFrom(texts).Draw(t, "text"))
	case tfschema.Bool:
		return tfvalue.Bool(rapid.Bool().Draw(t, "bool"))
	case tfschema.Number:
		n, _ := tfvalue.ParseNumber(rapid.SampledFrom(numbers).Draw(t, "number"))
		return n
	case tfschema.Dynamic:
		concrete := Type(t, 2)
		return tfvalue.Dynamic(concrete, Value(t, concrete))
	case tfschema.Map:
		entries := map[string]tfvalue.Value{}
		for _, key := range rapid.SliceOfN(rapid.SampledFrom(texts), 0, 3).Draw(t, "keys") {
			entries[key] = part(node.Elem)
		}
		return tfvalue.Map(entries)
	}
	parts := make([]tfvalue.Value, len(node.Fields))
	if node.Elem != nil {
		parts = make([]tfvalue.Value, rapid.IntRange(0, 3).Draw(t, fmt.Sprint("length of ", node.Kind)))
	}
	for i := range parts {
		parts[i] = part(node.Child(i))
	}
	if node.Kind == tfschema.Object {
		return tfvalue.ObjectOf(node, parts)
	}
	return tfvalue.Sequence(node.Kind, parts)
}
