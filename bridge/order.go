package bridge

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// createsFirst chooses the order of a replacement. Providers are written for Terraform's, which deletes
// first; only a generated name is sure not to collide with the old object's.
func (c *resourceCall) createsFirst(news *structpb.Struct) bool {
	byDefault := c.server.pkg.CreateFirst || hasGeneratedName(c.root, news.GetFields())
	if c.server.pkg.CreateFirstUnlessNamed {
		byDefault = !isNamedByProgram(c.root, news.GetFields())
	}
	return shape.Chosen(c.shape.Override.CreateFirst, byDefault)
}

// isNamedByProgram reports whether checked inputs hold a name that the bridge could have generated, and did not.
func isNamedByProgram(root *shape.Node, inputs prop.Fields) bool {
	generated := generatedNames(root, inputs)
	return slices.ContainsFunc(root.Fields, func(field *shape.Node) bool {
		return field.Override.AutoName != nil && !prop.IsNull(prop.Plain(inputs[field.Name])) &&
			!slices.ContainsFunc(generated, func(path tfvalue.Path) bool { return path[0].Key == field.Schema.Name })
	})
}
