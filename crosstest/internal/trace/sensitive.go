package trace

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// A Place is a part of a resource in Terraform's names, for all elements at once: .rule[].port.
type Place string

// Field returns the place of an object's field.
func (p Place) Field(name string) Place { return p + "." + Place(name) }

// Elem returns the place of a collection's elements.
func (p Place) Elem() Place { return p + "[]" }

// sensitiveInBlock returns what the protocol's schema flags.
func sensitiveInBlock(at Place, block *tfprotov6.SchemaBlock) []Place {
	if block == nil {
		return nil
	}
	places := sensitiveAmong(at, block.Attributes)
	for _, nested := range block.BlockTypes {
		below := at.Field(nested.TypeName)
		if nested.Nesting != tfprotov6.SchemaNestedBlockNestingModeSingle && nested.Nesting != tfprotov6.SchemaNestedBlockNestingModeGroup {
			below = below.Elem()
		}
		places = append(places, sensitiveInBlock(below, nested.Block)...)
	}
	return places
}

func sensitiveAmong(at Place, attributes []*tfprotov6.SchemaAttribute) (places []Place) {
	for _, attribute := range attributes {
		switch below, nested := at.Field(attribute.Name), attribute.NestedType; {
		case attribute.Sensitive:
			places = append(places, below)
		case nested == nil:
		case nested.Nesting == tfprotov6.SchemaObjectNestingModeSingle:
			places = append(places, sensitiveAmong(below, nested.Attributes)...)
		default:
			places = append(places, sensitiveAmong(below.Elem(), nested.Attributes)...)
		}
	}
	return places
}

// sensitiveInSDK returns what SDKv2's own schema flags, which is more than it tells Terraform.
func sensitiveInSDK(at Place, part any) (places []Place) {
	switch part := part.(type) {
	case *schema.Resource:
		for name, field := range part.SchemaMap() {
			places = append(places, sensitiveInSDK(at.Field(name), field)...)
		}
	case *schema.Schema:
		if part.Sensitive {
			return []Place{at}
		}
		return sensitiveInSDK(at.Elem(), part.Elem)
	}
	return places
}
