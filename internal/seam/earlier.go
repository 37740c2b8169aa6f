package seam

import "github.com/planbridge/planbridge/internal/tf/tfschema"

// VersionedCatalog is a Catalog that also has the older schema versions of its managed resources.
type VersionedCatalog interface {
	// Earlier returns the type that a resource's state had at an older schema version, or nil.
	Earlier(typeName string, version int64) *tfschema.Node
}
