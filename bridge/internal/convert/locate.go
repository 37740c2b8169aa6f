package convert

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
)

// WithBlocks is normalize.Blocks for an object that a shape describes.
func WithBlocks(object *shape.Node, v tfvalue.Value) tfvalue.Value {
	return tfvalue.Value(normalize.Blocks(tfschema.Seal(object.Schema), normalize.Value(v)))
}

// Elements converts each element of a set's property, inputs or outputs, and keeps their order.
func Elements(set *shape.Node, v *structpb.Value) []tfvalue.Value {
	values := prop.Plain(v).GetListValue().GetValues()
	elems := make([]tfvalue.Value, len(values))
	for i, value := range values {
		r := reader{lenient: true, outputs: true}
		if elems[i] = r.value(set.Elem, value); set.Schema.IsBlock() {
			elems[i] = WithBlocks(set.Elem, elems[i])
		}
	}
	return elems
}

// Locate respells a path into the configuration that was made from inputs. An element of a set gets
// its position in the program. The path ends before a map key that is part of a secret.
func Locate(node *shape.Node, inputs *structpb.Value, config tfvalue.Value, path tfvalue.Path) prop.Path {
	return Locator{}.Locate(node, inputs, config, path)
}

// A Locator is Locate for many paths. It reads each of the program's sets once, and keeps its positions by their keys.
type Locator map[programSet]map[string]int

type programSet struct {
	node   *shape.Node
	inputs *structpb.Value
}

func (l Locator) positionOf(elem tfvalue.Value, set programSet) int {
	if l[set] == nil {
		l[set] = map[string]int{}
		for i, listed := range slices.Backward(Elements(set.node, set.inputs)) {
			l[set][listed.Key()] = i
		}
	}
	if position, found := l[set][elem.Key()]; found {
		return position
	}
	return -1
}

// Locate is the function of that name.
func (l Locator) Locate(node *shape.Node, inputs *structpb.Value, config tfvalue.Value, path tfvalue.Path) prop.Path {
	root, located, secret := node, slices.Clone(path), false
	for i, step := range path {
		if node == nil {
			break
		}
		secret = secret || node.Secret || config.IsSecret()
		config, _ = config.Walk(tfvalue.Path{step})
		inputs = prop.Plain(inputs)
		switch kind := node.Schema.Kind; {
		case secret && (kind == tfschema.Map || kind == tfschema.Dynamic):
			return root.PulumiPath(located[:i])
		case kind == tfschema.Object:
			if node = node.Attribute(step.Key); node != nil {
				inputs = prop.Get(inputs, node.Name)
			}
			continue
		case kind == tfschema.Map:
			inputs = prop.Get(inputs, step.Key)
		case !node.Flatten:
			if kind == tfschema.Set && step.IsIndex {
				located[i].Index = l.positionOf(config, programSet{node, inputs})
			}
			if located[i].Index < 0 {
				return root.PulumiPath(located[:i])
			}
			inputs = prop.At(inputs, located[i].Index)
		}
		node = node.Elem
	}
	return root.PulumiPath(located)
}
