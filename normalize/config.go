package normalize

import (
	"fmt"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Config returns a configuration as Terraform would have decoded it: with the schema's types, null for
// each attribute that it leaves out, and Blocks applied. The error names a part that does not fit.
func Config(schema Schema, config Value) (Value, error) {
	root := tfschema.Unseal(schema)
	if v := tfvalue.Value(config); v.Fits(root) {
		return Value(blocks(root, v)), nil
	}
	v, err := conformed(root, config)
	if path := strayField(root, tfvalue.Value(config)); err == nil && path != nil {
		err = fmt.Errorf("the schema has no attribute %q", path)
	}
	if err != nil {
		return config, err
	}
	return Value(blocks(root, v)), nil
}

// strayField returns the path of a field that the schema lacks, in a value that otherwise fits, or nil.
func strayField(node *tfschema.Node, v tfvalue.Value) Path {
	v = v.Concrete()
	for i, elem := range v.Elems() {
		step, child := v.StepTo(i), node.Elem
		switch {
		case node.Kind == tfschema.Object:
			if child = node.Field(step.Key); child == nil {
				return Path{step}
			}
		case node.Kind == tfschema.Tuple && i < len(node.Fields):
			child = node.Fields[i]
		case child == nil:
			return nil
		}
		if below := strayField(child, elem); below != nil {
			return append(Path{step}, below...)
		}
	}
	return nil
}
