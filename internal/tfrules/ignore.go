package tfrules

import (
	"slices"

	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// A step with this key matches every field, key or index.
const wildcard = "*"

// IgnoreInConfig returns a configuration with the prior state's values at the ignored paths. The path
// "*" ignores everything, as Terraform's `ignore_changes = all` does.
func IgnoreInConfig(root *tfschema.Node, prior, config tfvalue.Value, paths []tfvalue.Path) tfvalue.Value {
	if prior.IsNull() {
		return config
	}
	// What only the provider can set must not come back to it as if it had been configured.
	if slices.ContainsFunc(paths, ignoresAll) {
		return erase(root, prior, func(field *tfschema.Node) bool { return field.Computed && !field.Optional })
	}
	return IgnoreInPlan(root, prior, config, paths)
}

// IgnoreInPlan returns a planned state with the prior state's values at the ignored paths. A legacy
// provider needs it, because its plan can bring back a change that the configuration left out.
func IgnoreInPlan(root *tfschema.Node, prior, planned tfvalue.Value, paths []tfvalue.Path) tfvalue.Value {
	if prior.IsNull() {
		return planned
	}
	for _, path := range paths {
		planned = restore(root, prior, planned, path)
	}
	return planned
}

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
		return unknownBlock(node)
	case len(path) == 0 || node.Kind == tfschema.Dynamic || node.Kind == tfschema.Map && len(path) == 1:
		return tfvalue.Unknown()
	}
	return v.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value {
		if v.StepTo(i) != path[0] && path[0].Key != wildcard {
			return elem
		}
		return forget(node.Child(i), elem, path[1:])
	})
}

func ignoresAll(path tfvalue.Path) bool { return len(path) == 1 && path[0].Key == wildcard }

// restore does nothing where either side lacks the path, but for the last key of a map.
func restore(node *tfschema.Node, prior, v tfvalue.Value, path tfvalue.Path) tfvalue.Value {
	if len(path) == 0 {
		return prior
	}
	if v.Kind() == tfschema.Dynamic {
		return restoreInDynamic(prior, v, path)
	}
	if node.Kind == tfschema.Map && len(path) == 1 && !v.IsUnknown() {
		return restoreKey(prior, v, path[0].Key)
	}
	return v.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value {
		step := v.StepTo(i)
		if step != path[0] && path[0].Key != wildcard {
			return elem
		}
		if before, found := prior.Walk(tfvalue.Path{step}); found {
			return restore(node.Child(i), before, elem, path[1:])
		}
		return elem
	})
}

func restoreKey(prior, v tfvalue.Value, key string) tfvalue.Value {
	if key == wildcard {
		return prior
	}
	if before, found := prior.Lookup(key); found {
		return v.With(key, before)
	}
	return v.Without(key)
}

// restoreInDynamic leaves v alone unless both sides have one type, which a mix of them then has too.
func restoreInDynamic(prior, v tfvalue.Value, path tfvalue.Path) tfvalue.Value {
	concrete, err := tfschema.ParseType([]byte(v.Text()))
	if err != nil || prior.Text() != v.Text() {
		return v
	}
	return tfvalue.Dynamic(concrete, restore(concrete, prior.Concrete(), v.Concrete(), path))
}
