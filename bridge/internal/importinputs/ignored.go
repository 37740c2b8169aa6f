package importinputs

import (
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// UnknownWhereIgnored returns a configuration in which all that it could set at the ignored paths is
// unknown.
func UnknownWhereIgnored(root *tfschema.Node, config tfvalue.Value, paths []tfvalue.Path) tfvalue.Value {
	for _, path := range paths {
		config = forget(root, config, path)
	}
	return config
}

func forget(node *tfschema.Node, v tfvalue.Value, path tfvalue.Path) tfvalue.Value {
	switch {
	case !node.Configurable() || node.Implicit || node.Timeouts:
		return v
	case len(path) == 0 && node.Kind == tfschema.Object && node.Name == "":
		return tfvalue.UnknownBlock(node)
	case len(path) == 0 || node.Kind == tfschema.Dynamic || node.Kind == tfschema.Map && len(path) == 1:
		return tfvalue.Unknown()
	}
	return v.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value {
		if v.StepTo(i) != path[0] && path[0].Key != prop.Wildcard {
			return elem
		}
		return forget(node.Child(i), elem, path[1:])
	})
}
