package course

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planbridge/planbridge/crosstest/internal/recording"
	"github.com/planbridge/planbridge/crosstest/internal/stock"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

// follow gives each call of a walk to its object or lookup.
func (t *tracker) follow(walk Walk) {
	for _, e := range t.Calls {
		if t.instances[e].walk != walk {
			continue
		}
		if e.Response.Holds("deferred") {
			t.gap("the provider defers a change, and Pulumi has no such thing")
		}
		switch e.Method {
		case trace.Validate, trace.ValidateData, trace.ValidateEphemeral:
			t.waiting = append(t.waiting, e)
		case trace.Upgrade, trace.Move, trace.Import, trace.Read:
			if walk == Planning {
				t.followState(e)
			}
		case trace.Plan:
			t.followPlan(e, walk)
		case trace.Apply:
			t.followApply(e)
		case trace.ReadData, trace.Open, trace.Renew, trace.Close, trace.Function:
			t.followLookup(e, walk)
		case trace.Configure, trace.ValidateSettings, trace.UpgradeIdentity:
		default:
			t.gap("Terraform calls %s, which cross-tests do not compare", e.Method)
		}
	}
	t.settleWaiting(walk)
}

// followState follows the calls that bring an object up to date.
func (t *tracker) followState(e *trace.Exchange) {
	var o *Object
	switch e.Method {
	case trace.Upgrade:
		o = t.takeStored(e.Type, e.Request.Part("raw_state"))
	case trace.Move:
		if o = t.takeStored(e.Request.Value("source_type_name").String(), e.Request.Part("source_state")); o == nil {
			t.gap("an object moves to %s from a type that only Terraform has", e.Type)
		}
	case trace.Import:
		o = t.add(e.Type)
	case trace.Read:
		o = t.holding(e.Type, e.Field("CurrentState"), func(o *Object) bool { return o.Last(Planning, trace.Read, trace.Plan) == nil })
	}
	if o != nil { // or else Terraform upgrades again what it has read already
		o.Type, o.Calls[Planning] = e.Type, append(o.Calls[Planning], e)
		o.value, o.face = e.State.Value(), t.faces.field(e.State)
	}
}

func (t *tracker) add(typeName string) *Object {
	o := &Object{Type: typeName, value: cty.NullVal(cty.DynamicPseudoType)}
	t.Objects = append(t.Objects, o)
	return o
}

// takeStored starts the chain of an object in the state, or returns nil if none that is left has the attributes.
func (t *tracker) takeStored(typeName string, raw stock.Message) *Object {
	attributes, _ := json.Marshal(json.RawMessage(raw.Value("json").Bytes())) // as the recording has them
	for _, stored := range t.step.Before.Objects {
		if stored.Type == typeName && bytes.Equal(stored.Attributes, attributes) &&
			!slices.ContainsFunc(t.Objects, func(o *Object) bool { return o.Stored == stored }) {
			o := t.add(typeName)
			o.Stored, o.Change = stored, t.changeOf(stored)
			if o.Change != nil {
				o.Address = o.Change.Address
			}
			return o
		}
	}
	return nil
}

// holding returns the object, among those that are free, whose state is most like a field's.
func (t *tracker) holding(typeName string, state trace.Field, free func(*Object) bool) *Object {
	return closest(t.Objects, func(o *Object) int {
		if o.Type != typeName || o.value.IsNull() || !free(o) {
			return unlike
		}
		return o.face.distance(t.faces.field(state))
	})
}

// takeWaiting returns the call of a method that led to e, if there is one. Terraform's first walk only validates,
// on instances of its own.
func (t *tracker) takeWaiting(method trace.Method, e *trace.Exchange) []*trace.Exchange {
	found := closest(t.waiting, func(w *trace.Exchange) int {
		if w.Method != method || w.Type != e.Type || t.instances[w] != t.instances[e] || len(w.Errors) > 0 ||
			method == trace.Plan && w.Operation() != e.Operation() {
			return unlike
		}
		apart := t.faces.field(w.Field(trace.Config)).distance(t.faces.field(e.Field(trace.Config)))
		if method == trace.Plan {
			apart += t.faces.field(w.Field(trace.PriorState)).distance(t.faces.field(e.Field(trace.PriorState)))
			apart += t.faces.field(w.State).distance(t.faces.field(e.Field(trace.PlannedState)))
		}
		return apart
	})
	if found == nil {
		return nil
	}
	t.waiting = slices.DeleteFunc(t.waiting, func(w *trace.Exchange) bool { return w == found })
	return []*trace.Exchange{found}
}

func (t *tracker) followPlan(e *trace.Exchange, walk Walk) {
	operation := e.Operation()
	switch {
	case walk == Applying:
		t.waiting = append(t.waiting, e)
	case t.step.Mode == recording.Destroy && operation != "delete" && len(e.Errors) == 0:
		// Terraform refreshes ahead of a destroy by making a whole plan, which it then drops.
	case operation == "create":
		o := t.replacing(e)
		if o == nil {
			o = t.add(e.Type)
			o.Calls[Planning] = t.takeWaiting(trace.Validate, e)
		}
		o.Calls[Planning] = append(o.Calls[Planning], e)
	default:
		if o := t.plannedBy(e); o != nil && operation == "update" {
			o.Calls[Planning] = append(append(o.Calls[Planning], t.takeWaiting(trace.Validate, e)...), e)
		} else if o != nil {
			o.Calls[Planning] = append(o.Calls[Planning], e)
		}
	}
}

// plannedBy returns the object of a plan for one that exists. Terraform's own plan tells apart two in the same state.
func (t *tracker) plannedBy(e *trace.Exchange) *Object {
	return closest(t.Objects, func(o *Object) int {
		if o.Type != e.Type || o.value.IsNull() || o.Last(Planning, trace.Plan) != nil {
			return unlike
		}
		apart := o.face.distance(t.faces.field(e.Field(trace.PriorState))) << 20
		if o.Change != nil && (o.Change.Does("no-op") || o.Change.Does("update") || e.Operation() == "delete") {
			apart += t.faces.json(o.Change.After, cty.NilType).distance(t.faces.field(e.State))
		} else if o.Change != nil && len(e.Replaces) == 0 {
			apart++
		}
		return apart
	})
}

// replacing returns the object whose successor a plan is for, or nil. That plan has no validation of its own.
func (t *tracker) replacing(e *trace.Exchange) *Object {
	config := t.faces.field(e.Field(trace.Config))
	validated := slices.ContainsFunc(t.waiting, func(w *trace.Exchange) bool {
		return w.Method == trace.Validate && w.Type == e.Type && t.instances[w] == t.instances[e] && t.faces.field(w.Field(trace.Config)).distance(config) == 0
	})
	return closest(t.Objects, func(o *Object) int {
		last := o.Last(Planning, trace.Plan)
		if o.Type != e.Type || last == nil || last.Operation() != "update" || o.Change != nil && !o.Change.Does("create") {
			return unlike
		}
		switch apart := t.faces.field(o.Config(Planning).Field(trace.Config)).distance(config); {
		case apart == 0 && (o.Change != nil || len(last.Replaces) > 0):
			return 0
		case !validated:
			return apart + 1
		}
		return unlike
	})
}

func (t *tracker) followApply(e *trace.Exchange) {
	calls := append(t.takeWaiting(trace.Plan, e), e)
	if e.Operation() != "delete" {
		calls = append(t.takeWaiting(trace.Validate, calls[0]), calls...)
	}
	t.giveApplied(calls)
}

// giveApplied finds the object of a chain in the second walk.
func (t *tracker) giveApplied(calls []*trace.Exchange) {
	e := calls[len(calls)-1]
	var o *Object
	switch operation := e.Operation(); {
	case e.Method == trace.Validate:
		o = t.configuredLike(e, func(o *Object) bool { return o.Config(Applying) == nil })
	case operation == "create":
		o = t.createdBy(e)
	default:
		o = t.holding(e.Type, e.Field(trace.PriorState), func(o *Object) bool {
			return o.Makes(Applying, trace.Apply, "delete") == nil && o.Makes(Applying, trace.Plan, "update") == nil &&
				(o.Change == nil || o.Change.Does(operation))
		})
	}
	if o == nil {
		t.gap("a call about a %s belongs to no object of Terraform's plan", e.Type)
		return
	}
	o.Calls[Applying] = append(o.Calls[Applying], calls...)
}

// configuredLike returns the object, among those that are free, whose planned configuration is most like a call's.
func (t *tracker) configuredLike(e *trace.Exchange, free func(*Object) bool) *Object {
	return closest(t.Objects, func(o *Object) int {
		if o.Type != e.Type || o.Config(Planning) == nil || !free(o) {
			return unlike
		}
		return t.faces.field(o.Config(Planning).Field(trace.Config)).distance(t.faces.field(e.Field(trace.Config)))
	})
}

// settleWaiting ends a walk with the plans that no apply followed, and the validations that failed.
func (t *tracker) settleWaiting(walk Walk) {
	for _, e := range slices.Clone(t.waiting) {
		failed := len(e.Errors) > 0
		switch {
		case e.Method == trace.Plan && e.Operation() != "delete":
			t.giveApplied(append(t.takeWaiting(trace.Validate, e), e))
		case !failed:
		case e.Method == trace.ValidateData || e.Method == trace.ValidateEphemeral:
			t.addLookup(walk, e)
		case walk == Applying:
			t.giveApplied([]*trace.Exchange{e})
		default:
			t.add(e.Type).Calls[Planning] = []*trace.Exchange{e}
		}
	}
	t.waiting = nil
}
