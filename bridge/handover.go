package bridge

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/kept"
	"github.com/planbridge/planbridge/internal/pulumi/handover"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

type invoker func(*server, context.Context, *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error)

// handoverCalls are the state converter's. They work on a provider that is not configured.
var handoverCalls = map[string]invoker{
	handover.Describe:    serving((*server).describe),
	handover.Settings:    serving((*server).settingsOf),
	handover.ToPulumi:    serving((*server).toPulumi),
	handover.ToTerraform: serving((*server).toTerraform),
}

func serving[In, Out any](answer func(*server, context.Context, handover.Message[In]) (handover.Message[Out], error)) invoker {
	return func(s *server, ctx context.Context, req *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error) {
		in, err := handover.Decode[In](req.GetArgs())
		if err != nil {
			return nil, err
		}
		out, err := answer(s, ctx, in)
		if err != nil {
			return nil, err
		}
		encoded, err := out.Encode()
		return &pulumirpc.InvokeResponse{Return: encoded}, err
	}
}

type description = handover.Message[handover.Description]

func (s *server) describe(ctx context.Context, _ handover.Message[struct{}]) (description, error) {
	return handle(ctx, s, "", "package "+s.pkg.Name, func(c *call) (out description, _ error) {
		out.Body.Address = s.pkg.Address
		for _, t := range c.shapes.Types(shape.Resource) {
			out.Body.Types = append(out.Body.Types, t.Name)
		}
		return out, nil
	})
}

type movedResource = handover.Message[handover.Resource]

// settingsOf respells a provider block.
func (s *server) settingsOf(ctx context.Context, in handover.Message[handover.ProviderBlock]) (movedResource, error) {
	return handleConfig(ctx, s, "", func(c *call) (out movedResource, _ error) {
		given, err := tfvalue.FromJSON(in.Body.Values, nil)
		if err != nil {
			return out, err
		}
		unknown := map[string]bool{}
		for _, name := range in.Body.Unknown {
			unknown[name] = true
		}
		values := make([]tfvalue.Value, len(c.root.Fields))
		for i, field := range c.root.Fields {
			values[i], err = withSingleBlocks(field.Schema, given.Get(field.Schema.Name)).As(field.Schema)
			if err != nil || unknown[field.Schema.Name] {
				values[i] = tfvalue.Unknown()
			}
		}
		config := tfvalue.ObjectOf(c.root.Schema, values)
		withheld := kept.Withhold(c.root, config, false)
		out = movedResource{Body: handover.Resource{Kept: withheld.Kept, Missing: withheld.Missing}, Inputs: withheld.Inputs}
		if in.Body.ForConfig {
			out.Body.Kept, out.Inputs = nil, convert.AsInputs(c.root, config.WithoutUnknowns()).GetStructValue()
			for _, name := range withheld.Missing {
				if placeholder := withheld.Inputs.GetFields()[name]; placeholder != nil {
					out.Inputs.Fields[name] = placeholder
				}
			}
		}
		return out, nil
	})
}

// withSingleBlocks unwraps the blocks that cannot be repeated. HCL alone does not show which those are.
func withSingleBlocks(node *tfschema.Node, v tfvalue.Value) tfvalue.Value {
	if node == nil {
		return v
	}
	if node.Kind == tfschema.Object && v.Kind() == tfschema.Tuple && v.Len() == 1 {
		v = v.At(0)
	}
	return v.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value {
		if node.Kind == tfschema.Object {
			return withSingleBlocks(node.Field(v.StepTo(i).Key), elem)
		}
		return withSingleBlocks(node.Elem, elem)
	})
}
