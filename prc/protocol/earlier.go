package protocol

import "github.com/planbridge/planbridge/internal/tf/tfschema"

func (c muxCatalog) Earlier(typeName string, version int64) *tfschema.Node {
	return c.sdk.Earlier(typeName, version)
}
