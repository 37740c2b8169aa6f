package bridge

import (
	"context"
	"errors"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// act plans an action whose arguments are valid and, outside a preview, runs it.
func (c *call) act(ctx context.Context, action *shape.Shape, in inputs, preview bool) (*pulumirpc.InvokeResponse, error) {
	if !preview && !c.server.toldOfPreviews.Load() {
		return nil, errors.New("the action was not run, as this Pulumi CLI does not say whether it is previewing; " +
			"upgrade it to " + oldestSafeCLI + " or later")
	}
	if err := c.provider.PlanAction(ctx, action.Name, in.config); err != nil {
		return nil, in.locate(err)
	}
	progress := c.progressOf(action)
	switch {
	case preview:
		progress("would run")
	case in.config.HasUnknown(): // as when --target skips the resource that an argument comes from
		c.warn(c.subject + " was not run, as some of its arguments are not known")
		return &pulumirpc.InvokeResponse{}, nil
	default:
		if err := c.beginChange(); err != nil {
			return nil, err
		}
		if err := c.runAction(ctx, action, in.config, progress); err != nil {
			return nil, in.locate(err)
		}
	}
	result := tfvalue.ObjectOf(action.Result.Schema, []tfvalue.Value{tfvalue.String(action.Name)})
	return &pulumirpc.InvokeResponse{Return: convert.Outputs(action.Result, result).GetStructValue()}, nil
}

func (c *call) runAction(ctx context.Context, action *shape.Shape, config tfvalue.Value, progress func(string)) error {
	if ctx.Err() != nil { // an action may pay its context no heed
		return errors.New("cancelled before the action began")
	}
	progress("running")
	err := c.provider.InvokeAction(ctx, action.Name, config, progress)
	if err == nil {
		progress("done")
	}
	return err
}

// progressOf returns what shows an action's messages. They belong to no resource, so each starts with its name.
func (c *call) progressOf(action *shape.Shape) func(message string) {
	_, name := shape.SplitToken(action.Token)
	return func(message string) {
		c.spoke.Store(true)
		c.server.log.Progress(message, func(text string) string { return name + ": " + strings.TrimSpace(c.redactor.Redact(text)) })
	}
}
