package sdk

import (
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// Earlier implements seam.VersionedCatalog with the types that the resource's state upgraders declare.
func (c *Catalog) Earlier(typeName string, version int64) *tfschema.Node {
	if !c.Has(seam.Managed, typeName) {
		return nil
	}
	for _, upgrader := range c.provider.ResourcesMap[typeName].StateUpgraders {
		if int64(upgrader.Version) != version || !upgrader.Type.IsObjectType() {
			continue
		}
		text, _ := upgrader.Type.MarshalJSON() // a failure leaves nothing to parse
		if root, err := tfschema.ParseType(text); err == nil {
			markBlocks(root)
			return root
		}
	}
	return nil
}

// markBlocks puts back what a type leaves out: in SDKv2, a collection of objects is made of blocks.
func markBlocks(object *tfschema.Node) {
	for _, field := range object.Fields {
		if field.Elem != nil && field.Elem.Kind == tfschema.Object {
			field.Form = tfschema.Block
			markBlocks(field.Elem)
		}
	}
}
