package shape

import (
	"slices"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// showsTimeouts reports whether the SDK's timeouts block is a property. A resource has the customTimeouts option
// in its place, and a function has no such option. A first argument changes a function's signature in generated
// SDKs, so one that takes nothing else gets it only by an override.
func (t *Type) showsTimeouts(root *tfschema.Node) bool {
	_, overridden := t.Override.Fields["timeouts"]
	return t.Kind != Resource && (overridden || slices.ContainsFunc(root.Fields, func(field *tfschema.Node) bool {
		return field.Configurable() && !field.Implicit && !field.Timeouts
	}))
}
