package shape

import (
	"fmt"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/suggest"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// PulumiPath respells a Terraform path. Steps that the shape does not know are kept as they are.
func (n *Node) PulumiPath(path tfvalue.Path) prop.Path {
	spelled := make(prop.Path, 0, len(path))
	for _, step := range path {
		// Providers often leave out the index of a block that has one element.
		if n != nil && n.Elem != nil && !step.IsIndex && n.Schema.Kind != tfschema.Map {
			n = n.Elem
		}
		switch field := n.Attribute(step.Key); {
		case field != nil:
			spelled, n = append(spelled, tfvalue.Step{Key: field.Name}), field
		case n == nil:
			spelled = append(spelled, step)
		case n.Flatten:
			n = n.Elem
		default:
			spelled, n = append(spelled, step), n.Elem
		}
	}
	return spelled
}

// TerraformPath respells a Pulumi path, which may hold wildcards. It returns no path and no error for
// a position inside a set, since Terraform's sets have none.
func (n *Node) TerraformPath(path prop.Path) (tfvalue.Path, error) {
	var spelled tfvalue.Path
	insideSet := false
	for i, step := range path {
		for n.Flatten {
			spelled, n = append(spelled, tfvalue.Step{IsIndex: true}), n.Elem
		}
		kind, wildcard := n.Schema.Kind, step.Key == prop.Wildcard
		switch {
		case kind == tfschema.Object && wildcard:
			return unless(insideSet, append(spelled, step)), nil
		case kind == tfschema.Dynamic || kind == tfschema.Tuple:
			return unless(insideSet, append(spelled, path[i:]...)), nil
		case kind == tfschema.Object && n.Field(step.Key) != nil:
			n = n.Field(step.Key)
			step.Key = n.Schema.Name
		case kind == tfschema.Object && !step.IsIndex:
			return nil, fmt.Errorf("there is no property %q%s", step.Key, suggest.DidYouMean(step.Key, n.InputNames()))
		case n.Elem != nil && (wildcard || step.IsIndex != (kind == tfschema.Map)):
			insideSet, n = insideSet || kind == tfschema.Set, n.Elem
		default:
			return nil, fmt.Errorf("%s is %s", path[:i].String(), n.Describe())
		}
		spelled = append(spelled, step)
	}
	return unless(insideSet, spelled), nil
}

func unless(drop bool, path tfvalue.Path) tfvalue.Path {
	if drop {
		return nil
	}
	return path
}

// Describe names the node's type as a Pulumi user knows it.
func (n *Node) Describe() string {
	switch kind := n.Schema.Kind; {
	case n.Flatten:
		return n.Elem.Describe()
	case n.Schema.Integer:
		return "an integer"
	case kind == tfschema.Bool:
		return "a boolean"
	case kind == tfschema.Object:
		return "an object"
	case kind == tfschema.Set || kind == tfschema.Tuple:
		return "a list"
	default:
		return "a " + kind.String()
	}
}
