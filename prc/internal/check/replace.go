package check

import (
	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// ReplacePaths returns the RequiresReplace paths that lead nowhere, before or after a change. To pass
// over one could turn a replacement into an update.
func ReplacePaths(prior, planned tfvalue.Value, paths []tfvalue.Path) diag.Diagnostics {
	var found diag.Diagnostics
	for _, path := range paths {
		_, existed := prior.Walk(path)
		if _, exists := planned.Walk(path); !prior.IsNull() && !existed && !exists {
			found = append(found, diag.Diagnostic{Path: path, Detail: "a property that does not exist forces a replacement", Own: true})
		}
	}
	return found
}

// ForcesReplacement filters a provider's RequiresReplace paths, which include some that do not change.
// A path that only one side has is a change even if it is null there. A write-only attribute is null on
// both sides, so there the provider's word counts.
func ForcesReplacement(root *tfschema.Node, path tfvalue.Path, prior, planned tfvalue.Value) bool {
	before, existed := prior.Walk(path)
	after, exists := planned.Walk(path)
	return existed != exists || !before.Equal(after) || tfvalue.WriteOnlyAt(root, path)
}
