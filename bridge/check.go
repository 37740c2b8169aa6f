package bridge

import (
	"context"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/kept"
	"github.com/planbridge/planbridge/bridge/internal/secrecy"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
)

// Check validates a program's inputs. What it returns is stored, so it marks the secret ones.
func (s *server) Check(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	return handleResource(ctx, s, req.GetUrn(), func(c *resourceCall) (*pulumirpc.CheckResponse, error) {
		s.refreshes.take(c.urn)
		req.Olds = kept.Restored(req.GetOlds())
		news, unkept := kept.Fill(req.GetNews().GetFields(), req.GetOlds().GetFields())
		if len(unkept) > 0 {
			return &pulumirpc.CheckResponse{Inputs: req.GetNews(), Failures: failures(unkept)}, nil
		}
		given := withEnvDefaults(c.root, news)
		fields, unnamed := c.withGeneratedNames(req, given)
		found := c.validate(req, fields, unnamed)
		// A generated name can conflict with what the program sets, such as a name prefix.
		if found.count() > 0 && hasGeneratedName(c.root, fields) {
			if without := c.validate(req, given, nil); len(without.problems) == 0 && without.count() < found.count() {
				fields, found = given, without
			}
		}
		c.warnOfUnread(req, found)
		fields = withUnchecked(c.keepingVersionSign(req, fields), len(found.excused) > 0)
		checked := secrecy.MarkInputs(c.root, prop.Object(fields)).GetStructValue()
		s.run.checked(req, checked)
		return &pulumirpc.CheckResponse{Inputs: checked, Failures: failures(found.problems)}, nil
	})
}

// findings are what is wrong with some inputs.
type findings struct {
	in       inputs
	problems []convert.Problem
	// excused are the problems that ignoreChanges may have caused, which are left to the plan.
	excused []convert.Problem
}

func (f findings) count() int { return len(f.problems) + len(f.excused) }

// validate finds every problem of the inputs, but none about a property that is known to have one.
func (c *resourceCall) validate(req *pulumirpc.CheckRequest, fields prop.Fields, known []convert.Problem) findings {
	fields, _, unreadable := c.renderFiles(kept.MissingAsUnknown(fields), fields, tfvalue.Null())
	for _, problem := range known {
		fields = editable(fields)
		fields[problem.Path[0].Key] = prop.Unknown()
	}
	in, misfits, err := c.readInputs(convert.Inputs, fields)
	if err != nil {
		return findings{in: in, problems: slices.Concat(known, unreadable, misfits, c.problems(err))}
	}
	err = c.resource.Validate(c.warningAbout(c.ctx, in), normalize.Value(in.config))
	faults, excused := c.excuseUnread(req, in, c.problems(in.locate(err)))
	return findings{in, slices.Concat(known, unreadable, misfits, faults), excused}
}

// keepingVersionSign carries over the key that pulumi-terraform-bridge puts in all inputs. In its old state,
// that is the only sign that the outputs have schema version 0.
func (c *resourceCall) keepingVersionSign(req *pulumirpc.CheckRequest, fields prop.Fields) prop.Fields {
	if c.shape.Schema.Version > 0 && fields[convert.DefaultsKey] == nil && req.GetOlds().GetFields()[convert.DefaultsKey] != nil {
		fields = editable(fields)
		fields[convert.DefaultsKey] = prop.Array()
	}
	return fields
}
