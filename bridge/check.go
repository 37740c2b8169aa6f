package bridge

import (
	"context"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/autoname"
	"github.com/planbridge/planbridge/internal/convert"
	"github.com/planbridge/planbridge/internal/prop"
	"github.com/planbridge/planbridge/internal/secrecy"
	"github.com/planbridge/planbridge/internal/shape"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// Check validates a program's inputs. What it returns is stored, so it marks the secret ones.
func (s *server) Check(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	return handleResource(ctx, s, req.GetUrn(), func(c *resourceCall) (*pulumirpc.CheckResponse, error) {
		s.refreshes.take(c.urn)
		given := withEnvDefaults(c.root, req.GetNews().GetFields())
		inputs, unnamed := c.withGeneratedNames(req, given)
		problems, excused := c.validate(req, inputs, unnamed)
		// A generated name can conflict with what the program sets, such as a name prefix.
		if len(problems)+len(excused) > 0 && hasGeneratedName(c.root, inputs) {
			if others, left := c.validate(req, given, nil); len(others) == 0 && len(left) < len(problems)+len(excused) {
				inputs, problems, excused = given, nil, left
			}
		}
		c.warnOfUnread(req, excused)
		// In old state of pulumi-terraform-bridge, this key is the only sign that the outputs have schema version 0.
		if c.shape.Schema.Version > 0 && inputs[convert.DefaultsKey] == nil && req.GetOlds().GetFields()[convert.DefaultsKey] != nil {
			inputs = editable(inputs)
			inputs[convert.DefaultsKey] = prop.Array()
		}
		checked := secrecy.MarkInputs(c.root, prop.Object(withUnchecked(inputs, len(excused) > 0)))
		s.run.checked(req, checked.GetStructValue())
		return &pulumirpc.CheckResponse{Inputs: checked.GetStructValue(), Failures: failures(problems)}, nil
	})
}

// validate returns every problem of the inputs, but none about a property that already has one. Those
// that ignoreChanges may have caused come apart, as excused.
func (c *resourceCall) validate(req *pulumirpc.CheckRequest, inputs prop.Fields, known []convert.Problem) (problems, excused []convert.Problem) {
	inputs, problems = c.checkFiles(inputs)
	for _, problem := range known {
		inputs = editable(inputs)
		inputs[problem.Path[0].Key] = prop.Unknown()
	}
	misfits, err := c.readInputs(convert.Inputs, inputs)
	problems = slices.Concat(known, problems, misfits)
	if err != nil {
		return append(problems, c.explainer().Problems(err)...), nil
	}
	faults, excused := c.excuseUnread(req, c.explainer().Problems(c.resource.Validate(c.ctx, c.config)))
	return append(problems, faults...), excused
}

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
				problems = append(problems, convert.Problem{Path: tfvalue.Path{{Key: field.Name}}, Reason: err.Error()})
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
