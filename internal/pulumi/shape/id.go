package shape

import (
	"slices"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// IsPlainID reports whether an attribute is an id as Pulumi's own is: a string that programs do not set.
func IsPlainID(attribute *tfschema.Node) bool {
	return attribute.Name == "id" && (attribute.Implicit || !attribute.Configurable() && attribute.Kind == tfschema.String)
}

// isPulumisID reports whether programs read an attribute as the resource's ID. The engine puts that over any
// output named id, so an id that is not the same needs another name.
func isPulumisID(attribute *tfschema.Node, o *override.Resource) bool {
	return IsPlainID(attribute) && !Chosen(o.Fields["id"].Secret, attribute.Sensitive) &&
		(len(o.IDFrom) == 0 || slices.Equal(o.IDFrom, []string{"id"}))
}
