package bridge

import (
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/autoname"
	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// withGeneratedNames fills in the names that the program leaves to the bridge, and lists them in the
// inputs. A name in the old inputs stays; for a replacement the engine sends none.
func (c *resourceCall) withGeneratedNames(req *pulumirpc.CheckRequest, inputs prop.Fields) (prop.Fields, []convert.Problem) {
	var generated []*structpb.Value
	var problems []convert.Problem
	for _, field := range c.root.Fields {
		if field.Override.AutoName == nil || !prop.IsNull(prop.Plain(inputs[field.Name])) {
			continue
		}
		name := req.GetOlds().GetFields()[field.Name]
		if prop.IsNull(name) {
			if len(req.GetOlds().GetFields()) > 0 && !field.Schema.Required {
				continue // the object has lived without one, and a name now could replace it
			}
			text, err := autoname.Generate(field.Override.AutoName, req, c.name, field.Name)
			if err != nil {
				problems = append(problems, convert.Problem{Path: prop.Path{{Key: field.Name}}, Reason: err.Error()})
				continue
			}
			name = structpb.NewStringValue(text)
		}
		inputs = editable(inputs)
		generated = append(generated, structpb.NewStringValue(field.Name))
		inputs[field.Name], inputs[convert.DefaultsKey] = name, prop.Array(generated...)
	}
	return inputs, problems
}

// hasGeneratedName reports whether checked inputs hold a name that a replacement will not share.
func hasGeneratedName(root *shape.Node, inputs prop.Fields) bool {
	return len(generatedNames(root, inputs)) > 0
}

// generatedNames returns the attributes whose values in checked inputs the bridge chose. Plans ignore
// them: an object that had no inputs at all looks new to Check, and must keep the name that it has.
func generatedNames(root *shape.Node, inputs prop.Fields) []tfvalue.Path {
	var paths []tfvalue.Path
	for _, name := range inputs[convert.DefaultsKey].GetListValue().GetValues() {
		if field := root.Field(name.GetStringValue()); field != nil && field.Override.AutoName != nil {
			paths = append(paths, tfvalue.Path{{Key: field.Schema.Name}})
		}
	}
	return paths
}
