package seam

import "github.com/planbridge/planbridge/internal/tf/tfschema"

// Historian is a Catalog that remembers what its managed resources looked like.
type Historian interface {
	// Earlier returns the type that a resource's state had at an older schema version, or nil.
	Earlier(typeName string, version int64) *tfschema.Node
}
