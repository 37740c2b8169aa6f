package bridge_test

import (
	"fmt"
	"math"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// A growing value can be had in any size. Its editions differ in every part that can change.
type growing struct {
	name string
	// size is the smaller of the two that are compared.
	size   int
	fields func(size int) []*tfschema.Node
	inputs func(size int, edition string) prop.Fields
}

var growingValues = []growing{
	single("deep objects", 19, &tfschema.Node{Kind: tfschema.Dynamic}, deep(func(level int, inner *structpb.Value) *structpb.Value {
		return prop.Object(prop.Fields{"inner": inner, "label": numbered("level", level)})
	})),
	single("deep lists", 19, &tfschema.Node{Kind: tfschema.Dynamic}, deep(func(level int, inner *structpb.Value) *structpb.Value {
		return prop.Array(numbered("level", level), inner)
	})),
	single("wide dynamic value", 60, &tfschema.Node{Kind: tfschema.Dynamic}, entries),
	single("map", 60, &tfschema.Node{Kind: tfschema.Map, Elem: textNode("")}, entries),
	single("list", 60, &tfschema.Node{Kind: tfschema.List, Elem: textNode("")}, elements(numbered)),
	single("set", 60, &tfschema.Node{Kind: tfschema.Set, Elem: textNode("")}, elements(numbered)),
	single("list of blocks", 17, ruleBlocks(tfschema.List), elements(rule)),
	single("set of blocks", 17, ruleBlocks(tfschema.Set), elements(rule)),
	single("set of blocks that differ in a block", 17, blocksOf(tfschema.Set, "", textNode("kind"), computedNode("uid"),
		blocksOf(tfschema.List, "target", textNode("host"), defaultNode("scheme"))),
		elements(func(edition string, i int) *structpb.Value {
			return prop.Object(prop.Fields{
				"kind":    numbered("kind", 0),
				"targets": prop.Array(prop.Object(prop.Fields{"host": numbered(edition, i)})),
			})
		})),
	single("set of every action with every range", 17, ruleBlocks(tfschema.Set), func(size int, edition string) *structpb.Value {
		side := int(math.Sqrt(float64(size)))
		return elements(func(edition string, i int) *structpb.Value {
			return prop.Object(prop.Fields{"action": numbered(edition, i%side), "ranges": prop.Array(numbered("range", i/side))})
		})(size, edition)
	}),
	single("set in a set", 17, blocksOf(tfschema.Set, "", computedNode("uid"), defaultNode("scheme"),
		blocksOf(tfschema.Set, "item", textNode("action"), textsNode("ranges"))),
		func(size int, edition string) *structpb.Value {
			return prop.Array(prop.Object(prop.Fields{"items": elements(rule)(size, edition)}))
		}),
	single("large string", 20_000, textNode(""), func(size int, edition string) *structpb.Value {
		var text strings.Builder
		for i := 0; text.Len() < size; i++ {
			fmt.Fprintf(&text, "  - {name: \"%s%07d\", home: /srv/a+b%%20c, shell: /bin/sh}\n", edition, i)
		}
		return structpb.NewStringValue(text.String())
	}),
	manyFields("fields", textNode, numbered),
	manyFields("fields that replace", func(name string) *tfschema.Node {
		return &tfschema.Node{Name: name, Kind: tfschema.String, Optional: true, ForceNew: true}
	}, numbered),
	manyFields("fields that can be computed", func(name string) *tfschema.Node {
		return &tfschema.Node{Name: name, Kind: tfschema.String, Optional: true, Computed: true}
	}, numbered),
	manyFields("fields that are half at their defaults", func(name string) *tfschema.Node {
		return &tfschema.Node{Name: name, Kind: tfschema.String, Optional: true, Description: hasDefault}
	}, func(edition string, i int) *structpb.Value {
		if i%2 == 0 {
			return structpb.NewStringValue("usual")
		}
		return numbered(edition, i)
	}),
}

func textNode(name string) *tfschema.Node {
	return &tfschema.Node{Name: name, Kind: tfschema.String, Optional: name != ""}
}

func computedNode(name string) *tfschema.Node {
	return &tfschema.Node{Name: name, Kind: tfschema.String, Computed: true}
}

func defaultNode(name string) *tfschema.Node {
	return &tfschema.Node{Name: name, Kind: tfschema.String, Optional: true, Computed: true, Description: hasDefault}
}

func blocksOf(kind tfschema.Kind, name string, fields ...*tfschema.Node) *tfschema.Node {
	return &tfschema.Node{Name: name, Kind: kind, Form: tfschema.Block, Elem: tfschema.NewObject(fields...)}
}

func ruleBlocks(kind tfschema.Kind) *tfschema.Node {
	return blocksOf(kind, "item", textNode("action"), defaultNode("protocol"), computedNode("arn"), textsNode("ranges"))
}

func textsNode(name string) *tfschema.Node {
	return &tfschema.Node{Name: name, Kind: tfschema.List, Elem: textNode(""), Optional: true}
}

func rule(edition string, i int) *structpb.Value {
	return prop.Object(prop.Fields{"action": numbered("allow", 0), "ranges": prop.Array(numbered(edition, i))})
}

func numbered(edition string, i int) *structpb.Value {
	return structpb.NewStringValue(fmt.Sprintf("%s-%06d", edition, i))
}

type sized func(size int, edition string) *structpb.Value

// single is a value in the one property "content".
func single(name string, size int, node *tfschema.Node, value sized) growing {
	node.Name, node.Optional = "content", !node.IsBlock()
	property := "content"
	if node.Kind == tfschema.List || node.Kind == tfschema.Set {
		property = "contents"
	}
	return growing{
		name, size,
		func(int) []*tfschema.Node { return []*tfschema.Node{node} },
		func(size int, edition string) prop.Fields { return prop.Fields{property: value(size, edition)} },
	}
}

func manyFields(name string, node func(name string) *tfschema.Node, value func(edition string, i int) *structpb.Value) growing {
	fields := func(size int) (nodes []*tfschema.Node) {
		for i := range size {
			nodes = append(nodes, node(fmt.Sprint("field", i)))
		}
		return nodes
	}
	return growing{name, 40, fields, func(size int, edition string) prop.Fields {
		inputs := prop.Fields{}
		for i := range size {
			inputs[fmt.Sprint("field", i)] = value(edition, i)
		}
		return inputs
	}}
}

// deep changes only at the bottom. A change at each level would make the diff itself, a list of paths, grow faster.
func deep(wrap func(level int, inner *structpb.Value) *structpb.Value) sized {
	return func(size int, edition string) *structpb.Value {
		chain := numbered(edition, 0)
		for level := range size {
			chain = wrap(level, chain)
		}
		return prop.Array(chain, chain)
	}
}

func entries(size int, edition string) *structpb.Value {
	fields := prop.Fields{}
	for i := range size {
		fields[fmt.Sprintf("key%06d", i)] = numbered(edition, i)
	}
	return prop.Object(fields)
}

func elements(element func(edition string, i int) *structpb.Value) sized {
	return func(size int, edition string) *structpb.Value {
		elems := make([]*structpb.Value, size)
		for i := range elems {
			elems[i] = element(edition, i)
		}
		return prop.Array(elems...)
	}
}

// A hiding says which parts of each property the program makes secret.
type hiding struct {
	name string
	hide func(*structpb.Value) *structpb.Value
}

var (
	hideNothing = hiding{"plain", func(v *structpb.Value) *structpb.Value { return v }}
	hideWhole   = hiding{"secret", prop.Secret}
	hideLeaves  = hiding{"secret leaves", secretLeaves}
)

func secretLeaves(v *structpb.Value) *structpb.Value {
	if list := v.GetListValue(); list != nil {
		elems := make([]*structpb.Value, len(list.GetValues()))
		for i, elem := range list.GetValues() {
			elems[i] = secretLeaves(elem)
		}
		return prop.Array(elems...)
	}
	if object := v.GetStructValue(); object != nil {
		return structpb.NewStructValue(eachHidden(object.GetFields(), secretLeaves))
	}
	return prop.Secret(v)
}

func eachHidden(fields prop.Fields, hide func(*structpb.Value) *structpb.Value) *structpb.Struct {
	hidden := prop.Fields{}
	for key, v := range fields {
		hidden[key] = hide(v)
	}
	return &structpb.Struct{Fields: hidden}
}
