package bridge

import (
	"fmt"

	"github.com/planbridge/planbridge/internal/lifecycle"
	"github.com/planbridge/planbridge/internal/prop"
	"github.com/planbridge/planbridge/internal/shape"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// plan plans the call's configuration against a prior object, which is zero for a create.
func (c *resourceCall) plan(prior lifecycle.Object, ignoreChanges []string) (*lifecycle.Plan, error) {
	c.reportLifecycle()
	plan, err := c.planChange(c.sparingUnchangedFiles(lifecycle.Change{
		Prior:  prior,
		Config: c.config,
		Ignore: append(c.ignoredPaths(ignoreChanges), generatedNames(c.root, c.inputs.GetStructValue().GetFields())...),
		Adjust: c.onPlan(),
	}), ignoreChanges)
	if err == nil {
		c.learn(plan.Planned.Value)
	}
	return plan, err
}

// ignoredPaths respells the ignoreChanges option, and warns of a path that can match nothing.
func (c *resourceCall) ignoredPaths(ignoreChanges []string) []tfvalue.Path {
	var paths []tfvalue.Path
	for _, text := range ignoreChanges {
		if text == shape.ReplaceUnreadyInput && c.shape.Override.ReplaceUnready != nil {
			continue
		}
		path, err := prop.ParsePath(text)
		if err == nil {
			path, err = c.root.TerraformPath(path)
		}
		if err != nil {
			c.warn(fmt.Sprintf("the ignoreChanges path %q matches nothing: %v", text, err))
		} else if path != nil {
			paths = append(paths, path)
		}
	}
	return paths
}
