package bridge

import (
	"errors"
	"fmt"
	"slices"

	"github.com/planbridge/planbridge/bridge/internal/secrecy"
	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
)

// onConfig returns the configuration as the author's hook, if there is one, has changed it.
func (c *resourceCall) onConfig(config tfvalue.Value) (tfvalue.Value, error) {
	hook := c.shape.Override.OnConfig
	if hook == nil {
		return config, nil
	}
	changed, err := hook(normalize.Value(config))
	if err == nil && changed.HasUnknown() && !config.HasUnknown() {
		return tfvalue.Null(), errors.New("the OnConfig hook made a known value unknown") // and nothing would make it known for the apply
	}
	if changed, err = c.fitHookResult("OnConfig", changed, err); err != nil {
		return tfvalue.Null(), err
	}
	return c.conceal(secrecy.Sources{Prior: config}, tfvalue.Value(changed)), nil
}

// onState does so for stored state.
func (c *resourceCall) onState(stored prc.Stored) (prc.Stored, error) {
	hook := c.shape.Override.OnState
	if hook == nil {
		return stored, nil
	}
	changed, err := hook(stored.Value, stored.Version)
	if err = diag.Foreign(err); err == nil && !changed.IsMap() {
		err = errors.New("the OnState hook returned no object")
	}
	stored.Value = normalize.Value(secrecy.Mark(secrecy.Sources{Prior: valueOf(stored.Object)}, tfvalue.Value(changed)))
	return stored, err
}

// onPlan returns the hook as a change's Adjust, or nil.
func (c *resourceCall) onPlan() func(prior, config, planned normalize.Value) (normalize.Value, error) {
	hook := c.shape.Override.OnPlan
	if hook == nil {
		return nil
	}
	return func(prior, config, planned normalize.Value) (normalize.Value, error) {
		c.redactor.Learn(c.root, tfvalue.Value(planned)) // the hook's error may quote it
		changed, err := hook(prior, config, planned)
		if err == nil && changed.IsMap() && (changed == prior || changed == planned) {
			return changed, nil
		}
		return c.fitHookResult("OnPlan", changed, err, planned, prior)
	}
}

// fitHookResult gives what a hook returned the schema's types. A provider would take a null plan for a delete.
// An attribute that is as the hook was given it stays so, since SDKv2 can plan null for a collection of blocks.
func (c *resourceCall) fitHookResult(hook string, result normalize.Value, err error, given ...normalize.Value) (normalize.Value, error) {
	if err != nil {
		return normalize.Null(), diag.Foreign(err)
	}
	if !result.IsMap() {
		return normalize.Null(), fmt.Errorf("the %s hook returned no object", hook)
	}
	fitted, err := tfvalue.Value(result).As(c.root.Schema)
	if misfit, ok := errors.AsType[*tfvalue.TypeError](err); ok {
		return normalize.Null(), diag.Diagnostics{{
			Summary: fmt.Sprintf("the %s hook returned a value that is not a %s", hook, misfit.Want), Path: misfit.Path, Own: true,
		}}
	}
	filled := tfvalue.Value(normalize.Blocks(c.resource.Schema(), normalize.Value(fitted)))
	return normalize.Value(filled.MapElems(func(i int, attribute tfvalue.Value) tfvalue.Value {
		if slices.ContainsFunc(given, func(v normalize.Value) bool { return v.IsMap() && tfvalue.Value(v).At(i).Equal(fitted.At(i)) }) {
			return fitted.At(i)
		}
		return attribute
	})), err
}
