package shape

import "github.com/planbridge/planbridge/internal/seam"

// Earlier returns a resource's root at an older schema version, or nil if the provider does not say.
// It has the names and types, but does not know which lists were flattened.
func (s *Shape) Earlier(version int64) *Node {
	if version >= s.Schema.Version {
		return nil
	}
	if catalog, ok := s.pkg.Catalog.(seam.VersionedCatalog); ok {
		if root := catalog.Earlier(s.Name, version); root != nil {
			return resolver{overrides: s.Override.Fields}.root(root, &unlocked)
		}
	}
	return nil
}
