package bridge

import (
	"context"
	"errors"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/internal/convert"
	"github.com/planbridge/planbridge/internal/lifecycle"
	"github.com/planbridge/planbridge/internal/shape"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// Invoke reads a data source, opens an ephemeral resource or calls a provider function.
func (s *server) Invoke(ctx context.Context, req *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error) {
	return handle(ctx, s, "", req.GetTok(), func(c *call) (*pulumirpc.InvokeResponse, error) {
		function, err := c.shapes.Lookup(req.GetTok())
		if err != nil {
			return nil, err
		}
		if function.Kind == shape.Resource {
			return nil, errors.New("this is a resource, not a function")
		}
		c.describeBy(function.Root)
		if function.Kind == shape.Ephemeral && c.releaseLog == nil {
			c.releaseLog = s.log.Hold()
		}
		problems := c.readInputs(convert.Inputs, withEnvDefaults(c.root, req.GetArgs().GetFields()))
		if problems = append(problems, c.explainer().Problems(c.validateArguments(function))...); len(problems) > 0 {
			return &pulumirpc.InvokeResponse{Failures: failures(problems)}, nil
		}
		if c.config.HasUnknown() {
			return &pulumirpc.InvokeResponse{}, nil // as in Terraform, it waits until they are known
		}
		node, result, err := c.invoke(function)
		if err != nil {
			return nil, err
		}
		return &pulumirpc.InvokeResponse{Return: convert.Outputs(node, result).GetStructValue()}, nil
	})
}

func (c *call) validateArguments(function *shape.Shape) error {
	switch function.Kind {
	case shape.DataSource:
		return c.session.ValidateData(c.ctx, function.Name, c.root.Schema, c.config)
	case shape.Ephemeral:
		return c.session.ValidateEphemeral(c.ctx, function.Name, c.root.Schema, c.config)
	}
	return lifecycle.CheckRequired(c.root.Schema, c.config)
}

// invoke returns the answer with its shape.
func (c *call) invoke(function *shape.Shape) (*shape.Node, tfvalue.Value, error) {
	switch function.Kind {
	case shape.DataSource:
		found, err := c.session.ReadData(c.ctx, function.Name, c.root.Schema, c.config)
		return c.root, c.conceal(found), err
	case shape.Ephemeral:
		opened, err := c.session.OpenEphemeral(c.ctx, function.Name, c.root.Schema, c.config)
		opened = opened.MapElems(func(_ int, field tfvalue.Value) tfvalue.Value { return field.WithSecret(true) })
		c.learn(opened)
		return c.root, opened, err
	}
	result, err := c.session.Call(c.ctx, function.Name, function.Signature, c.config)
	result = result.WithSecret(c.config.HasSecret() || c.root.HasSecret)
	return function.Result, tfvalue.ObjectOf(function.Result.Schema, []tfvalue.Value{result}), err
}
