package bridge

import (
	"context"
	"errors"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/secrecy"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/ask"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Invoke reads a data source, opens an ephemeral resource, calls a provider function or runs an action.
func (s *server) Invoke(ctx context.Context, req *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error) {
	if serve := handoverCalls[req.GetTok()]; serve != nil {
		return serve(s, ctx, req)
	}
	return handle(ctx, s, "", req.GetTok(), func(c *call) (*pulumirpc.InvokeResponse, error) {
		function, err := c.shapes.Lookup(req.GetTok())
		if err != nil {
			return nil, err
		}
		if function.Kind == shape.Resource {
			return nil, errors.New("this is a resource, not a function")
		}
		c.describeBy(function.Root)
		if function.Kind == shape.Ephemeral && !c.root.HasSecret {
			c.holdLog(function.Name) // all of its result is secret
		}
		convert.RespellPython(c.root, structpb.NewStructValue(req.GetArgs()))
		in, problems := c.convertInputs(convert.Inputs, withEnvDefaults(c.root, req.GetArgs().GetFields()))
		c.withholdArguments(in)
		asking := c.warningAbout(c.ctx, in)
		if problems = append(problems, c.problems(in.locate(c.validateArguments(asking, function, in.config)))...); len(problems) > 0 {
			if function.Kind == shape.Action { // `pulumi do` ignores failures, so it would seem to have run
				return nil, asError(problems)
			}
			return &pulumirpc.InvokeResponse{Failures: failures(problems)}, nil
		}
		if function.Kind == shape.Action {
			return c.act(asking, function, in, req.GetPreview())
		}
		if in.config.HasUnknown() {
			return &pulumirpc.InvokeResponse{}, nil // as in Terraform, it waits until they are known
		}
		answer, err := c.invoke(asking, function, in.config)
		answer = c.conceal(secrecy.Sources{Kind: function.Kind, Config: in.config}, answer)
		c.warnOfLosses(asObject(function, answer))
		if err != nil {
			c.warnOfEarlyRead(req, function)
			return nil, in.locate(err)
		}
		if function.Kind == shape.DataSource && s.pkg.PlainDataSources {
			return &pulumirpc.InvokeResponse{Return: convert.Unmarked(function.Root, answer).GetStructValue()}, nil
		}
		return &pulumirpc.InvokeResponse{Return: asResult(function, answer)}, nil
	})
}

// withholdArguments has messages name the arguments in place of their values. Programs unwrap the secret ones
// before they send them, so any may be.
func (c *call) withholdArguments(in inputs) {
	for i, field := range c.root.Fields {
		c.redactor.Withhold("[argument "+field.Name+"]", in.config.At(i))
	}
}

func (c *call) validateArguments(ctx context.Context, function *shape.Shape, config tfvalue.Value) error {
	switch function.Kind {
	case shape.DataSource:
		return c.provider.ValidateData(ctx, function.Name, c.root.Schema, config)
	case shape.Ephemeral:
		return c.provider.ValidateEphemeral(ctx, function.Name, c.root.Schema, config)
	case shape.Action:
		return c.provider.ValidateAction(ctx, function.Name, c.root.Schema, config)
	}
	_, faults := ask.CheckConfig(c.root.Schema, config) // no provider validates a function's arguments
	return faults.Blame("")
}

func (c *call) invoke(ctx context.Context, function *shape.Shape, config tfvalue.Value) (tfvalue.Value, error) {
	switch function.Kind {
	case shape.DataSource:
		return c.provider.ReadData(ctx, function.Name, c.root.Schema, config)
	case shape.Ephemeral:
		return c.provider.OpenEphemeral(ctx, function.Name, c.root.Schema, config)
	}
	return c.provider.Call(ctx, function.Name, function.Signature, config)
}

func asResult(function *shape.Shape, answer tfvalue.Value) *structpb.Struct {
	return convert.Outputs(asObject(function, answer)).GetStructValue()
}

// asObject puts a provider function's result in an object, since the engine takes nothing else.
func asObject(function *shape.Shape, answer tfvalue.Value) (*shape.Node, tfvalue.Value) {
	if function.Kind != shape.Function {
		return function.Root, answer
	}
	if result := function.Result.Fields[0]; function.Positional && result.Schema.Kind == tfschema.Object {
		// The object itself cannot be secret, so its fields are.
		return result, answer.MapElems(func(_ int, field tfvalue.Value) tfvalue.Value {
			return field.WithSecret(answer.IsSecret() || field.IsSecret())
		}).WithSecret(false)
	}
	return function.Result, tfvalue.ObjectOf(function.Result.Schema, []tfvalue.Value{answer})
}
