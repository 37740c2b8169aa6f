package bridge

import (
	"errors"
	"fmt"

	"github.com/planbridge/planbridge/internal/lifecycle"
	"github.com/planbridge/planbridge/internal/tfrules"
	"github.com/planbridge/planbridge/internal/tfvalue"
	"github.com/planbridge/planbridge/normalize"
)

func (c *resourceCall) onConfig(config tfvalue.Value) (tfvalue.Value, error) {
	changed, err := c.shape.Override.OnConfig(normalize.Value(config))
	if err == nil && changed.HasUnknown() && !config.HasUnknown() {
		err = errors.New("the OnConfig hook made a known value unknown") // and nothing would make it known for the apply
	}
	return c.fitHookResult("OnConfig", changed, err)
}

func (c *resourceCall) onState(stored tfvalue.Value, version int64) (tfvalue.Value, error) {
	hook := c.shape.Override.OnState
	if hook == nil {
		return stored, nil
	}
	changed, err := hook(normalize.Value(stored), version)
	if err == nil && !changed.IsMap() {
		err = errors.New("the OnState hook returned no object")
	}
	return tfvalue.Value(changed), err
}

// onPlan returns the hook as a change's Adjust, or nil.
func (c *resourceCall) onPlan() func(prior, config, planned tfvalue.Value) (tfvalue.Value, error) {
	hook := c.shape.Override.OnPlan
	if hook == nil {
		return nil
	}
	return func(prior, config, planned tfvalue.Value) (tfvalue.Value, error) {
		c.learn(planned) // the hook's error may quote it
		changed, err := hook(normalize.Value(prior), normalize.Value(config), normalize.Value(planned))
		if same := tfvalue.Value(changed); err == nil && same.IsPresent() && (same == prior || same == planned) {
			return same, nil
		}
		return c.fitHookResult("OnPlan", changed, err)
	}
}

// fitHookResult gives what a hook returned the schema's types. A provider would take a null plan for a delete.
func (c *resourceCall) fitHookResult(hook string, result normalize.Value, err error) (tfvalue.Value, error) {
	if err != nil {
		return tfvalue.Null(), err
	}
	if !result.IsMap() {
		return tfvalue.Null(), fmt.Errorf("the %s hook returned no object", hook)
	}
	fitted, err := tfvalue.Value(result).As(c.root.Schema)
	if misfit, ok := errors.AsType[*tfvalue.TypeError](err); ok {
		return tfvalue.Null(), lifecycle.Diagnostics{{
			Summary: fmt.Sprintf("the %s hook returned a value that is not a %s", hook, misfit.Want), Path: misfit.Path,
		}}
	}
	return tfrules.Blocks(c.root.Schema, fitted), err
}
