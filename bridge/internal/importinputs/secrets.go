package importinputs

import (
	"slices"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// AssumeSecrets returns a configuration in which each secret that it lacks, and that the old one lacks
// too, is unknown. Validating that shows whether an unreadable secret is all that is wrong.
func AssumeSecrets(node *shape.Node, config, old tfvalue.Value) tfvalue.Value {
	return assume(node, config, old, func(*shape.Node) bool { return true })
}

func assume(node *shape.Node, config, old tfvalue.Value, chosen func(field *shape.Node) bool) tfvalue.Value {
	if !node.HasSecret || config.Kind() == tfschema.Dynamic {
		return config
	}
	return config.MapElems(func(i int, v tfvalue.Value) tfvalue.Value {
		child := node.Child(i)
		before, _ := old.Walk(tfvalue.Path{config.StepTo(i)})
		if config.Kind() == tfschema.Object && child.Secret && child.Input && v.IsEmpty() && before.IsEmpty() && chosen(child) {
			return tfvalue.Unknown()
		}
		return assume(child, v, before, chosen)
	})
}

// EmptySecrets returns the paths of the required secrets that are an empty text, which is how SDKv2
// stores one that it cannot read inside a block.
func EmptySecrets(root *shape.Node, config tfvalue.Value) []tfvalue.Path {
	var paths []tfvalue.Path
	var visit func(node *shape.Node, v tfvalue.Value, path tfvalue.Path)
	visit = func(node *shape.Node, v tfvalue.Value, path tfvalue.Path) {
		if node.Secret && node.Schema.Required && v.Kind() == tfschema.String && v.Text() == "" {
			paths = append(paths, slices.Clone(path))
		}
		if node.HasSecret && v.Kind() != tfschema.Dynamic {
			for i, elem := range v.Elems() {
				visit(node.Child(i), elem, append(path, v.StepTo(i)))
			}
		}
	}
	visit(root, config, nil)
	return paths
}
