// Package course works out what a recorded command did to each object.
//
// A call to a provider names a type but no resource. Each call does carry a value that an earlier one returned,
// so the calls about one object form a chain: upgrade, read, validate, plan, apply. The ends of a chain are
// found again in the state and the plan, which have the address.
package course

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planbridge/planbridge/crosstest/internal/recording"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

// Walk is one of the two passes that Terraform makes over a configuration.
type Walk int

// The walks.
const (
	Planning Walk = iota
	Applying
)

// Course is what happened in a step, and in the plan that it applies.
type Course struct {
	Providers []*Provider
	Objects   []*Object
	Lookups   []*Lookup
	// Calls has every call, also those that belong to nothing above.
	Calls []*trace.Exchange
	// Applied says that Terraform went on from its plan.
	Applied bool
	// Gap, unless empty, says what Terraform did that Pulumi cannot be asked to do.
	Gap string
}

// Provider is one provider block.
type Provider struct {
	recording.Provider
	// Calls has each walk's ValidateProviderConfig and ConfigureProvider. A provider that Terraform only asks to
	// validate or to call functions has no ConfigureProvider.
	Calls [2][]*trace.Exchange
}

// Settings returns the last call that has the provider's settings as of a walk, or nil.
func (p *Provider) Settings(walk Walk) *trace.Exchange {
	return lastOf(slices.Concat(p.Calls[:walk+1]...), trace.Configure, trace.ValidateSettings)
}

// Object is one instance of a managed resource, with its successor if it is replaced.
type Object struct {
	// Address is the one in the configuration. It is made up if neither the plan nor a state has the object.
	Address  string
	Type     string
	Provider *Provider
	// Stored and Result are the object in the states before and after, and Change in the plan. Each may be nil.
	Stored, Result *recording.Object
	Change         *recording.Change
	// Calls has those of each walk.
	Calls [2][]*trace.Exchange
	// Action is empty if a failure has kept Terraform from telling.
	Action trace.Action

	// value is the last state that the provider returned for the stored or imported object.
	value cty.Value
	face  face
}

// Lookup is a use of a data source, an ephemeral resource or a function.
type Lookup struct {
	// Label stands for the address, which no call has.
	Label    string
	Kind     shape.Kind
	Type     string
	Provider *Provider
	Walk     Walk
	Calls    []*trace.Exchange
}

// Last returns the last call of a walk that has one of the methods, or nil.
func (o *Object) Last(walk Walk, methods ...trace.Method) *trace.Exchange {
	return lastOf(o.Calls[walk], methods...)
}

// Makes returns the first call of a walk that has a method and an operation, or nil.
func (o *Object) Makes(walk Walk, method trace.Method, operation string) *trace.Exchange {
	for _, e := range o.Calls[walk] {
		if e.Method == method && e.Operation() == operation {
			return e
		}
	}
	return nil
}

// Config returns the call that has the object's configuration as written, as of a walk, or nil.
func (o *Object) Config(walk Walk) *trace.Exchange {
	if validated := o.Last(walk, trace.Validate); validated != nil {
		return validated
	}
	if created := o.Makes(walk, trace.Plan, "create"); created != nil {
		return created
	}
	return o.Makes(walk, trace.Plan, "update")
}

// Forced reports a replacement that the user or a trigger asks for, and the provider does not.
func (o *Object) Forced() bool {
	if o.Change != nil {
		return o.Action.Replaces() && len(o.Change.Forcing) == 0
	}
	plan := o.Makes(Planning, trace.Plan, "update")
	return o.Action.Replaces() && (plan == nil || len(plan.Replaces) == 0)
}

// Sensitive names the top-level attributes in which Terraform marks something.
func (o *Object) Sensitive() []string {
	switch {
	case o.Change != nil:
		return o.Change.Sensitive
	case o.Result != nil:
		return o.Result.Sensitive
	}
	return nil
}

// Failed reports whether any of some calls ended in an error.
func Failed(calls []*trace.Exchange) bool {
	return slices.ContainsFunc(calls, func(e *trace.Exchange) bool { return len(e.Errors) > 0 })
}

func lastOf(calls []*trace.Exchange, methods ...trace.Method) *trace.Exchange {
	for _, e := range slices.Backward(calls) {
		if slices.Contains(methods, e.Method) {
			return e
		}
	}
	return nil
}

// Of follows a step's calls. Schemas returns those of a provider.
func Of(step *recording.Step, schemas func(recording.Provider) (*trace.Schemas, error)) (*Course, error) {
	t := &tracker{step: step, schemas: map[string]*trace.Schemas{}, instances: map[*trace.Exchange]*instance{}}
	for _, part := range slices.Compact([]*recording.Step{step.Planning(), step}) {
		if err := t.decode(part, schemas); err != nil {
			return nil, err
		}
	}
	t.follow(Planning)
	t.nameByPlan()
	t.follow(Applying)
	t.finish()
	t.findProviders()
	return &t.Course, nil
}

// tracker is a course in the making.
type tracker struct {
	Course
	step      *recording.Step
	schemas   map[string]*trace.Schemas // by type name
	instances map[*trace.Exchange]*instance
	// waiting has the validations and plans that no later call has yet been found to follow.
	waiting []*trace.Exchange
	faces   faces
}

func (t *tracker) gap(format string, args ...any) {
	if t.Gap == "" {
		t.Gap = fmt.Sprintf(format, args...)
	}
}
