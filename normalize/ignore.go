package normalize

import (
	"slices"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// A step with this key matches every field, key or index.
const wildcard = "*"

// IgnoreInConfig returns a configuration with the prior state's values at the ignored paths. A step with the
// key "*" matches all, and that step alone is Terraform's `ignore_changes = all`.
func IgnoreInConfig(schema Schema, prior, config Value, paths []Path) Value {
	if prior.IsNull() || !slices.ContainsFunc(paths, ignoresAll) {
		return IgnoreInPlan(schema, prior, config, paths)
	}
	// What only the provider can set must not come back to it as if it had been configured.
	return apply(schema, prior, config, func(root *tfschema.Node, prior, _ tfvalue.Value) tfvalue.Value {
		return erase(root, prior, func(field *tfschema.Node) bool { return field.Computed && !field.Optional })
	})
}

// IgnoreInPlan returns a planned state with the prior state's values at the ignored paths. An SDKv2
// provider needs it, because its plan can bring back a change that the configuration left out.
func IgnoreInPlan(schema Schema, prior, planned Value, paths []Path) Value {
	if prior.IsNull() || len(paths) == 0 {
		return planned
	}
	return apply(schema, prior, planned, func(root *tfschema.Node, prior, planned tfvalue.Value) tfvalue.Value {
		for _, path := range paths {
			planned = restore(root, prior, planned, path)
		}
		return planned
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
