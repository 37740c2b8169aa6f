package replay

import (
	"regexp"

	"github.com/planbridge/planbridge/crosstest/internal/course"
	"github.com/planbridge/planbridge/crosstest/internal/cross"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

// aboutAnswer matches the errors that Terraform finds in a provider's answer. The bridge must find them too.
// Any other of Terraform's own is about the configuration, which a program does not have.
var aboutAnswer = regexp.MustCompile(`^(Provider (produced|returned) |Cannot import non-existent remote object|Import returned |Invalid resource state upgrade)`)

// terraform returns Terraform's part in what a run does, in the form that Pulumi's has.
func (r *run) terraform() cross.Runs {
	runs := cross.Runs{Import: &trace.Phase{}, Refresh: &trace.Phase{}, Plan: &trace.Phase{}, Apply: &trace.Phase{}}
	phases := [...]*trace.Phase{course.Planning: runs.Plan, course.Applying: runs.Apply}
	switch r.verb {
	case "import":
		phases[course.Planning] = runs.Import
	case "refresh":
		phases[course.Planning] = runs.Refresh
	}
	for _, of := range r.providers {
		add(phases[r.walk], of.name, of.Calls[r.walk]...)
	}
	for _, l := range r.lookups {
		add(phases[r.walk], l.Label, l.Calls...)
	}
	for _, o := range r.objects {
		for _, e := range o.Calls[course.Planning] {
			switch refreshes := r.refreshes && o.entry != nil && (e.Method == trace.Upgrade || e.Method == trace.Read); {
			case !refreshes:
				add(phases[course.Planning], o.Address, e)
			case o.Last(course.Planning, trace.Move) == nil:
				add(runs.Refresh, o.Address, e)
			}
		}
		add(runs.Apply, o.Address, o.Calls[course.Applying]...)
		o.describePlan(runs.Plan.Resource(o.Address))
	}
	if r.course.Applied == (r.walk == course.Applying) || !r.hasProgram() {
		for _, summary := range r.step.Errors {
			if aboutAnswer.MatchString(summary) && (len(r.objects) > 0 || len(r.replay.objects) == 0) {
				phases[r.walk].Fail(summary)
			}
		}
	}
	return runs
}

func add(phase *trace.Phase, address string, calls ...*trace.Exchange) {
	into := phase.Resource(address)
	for _, e := range calls {
		into.Calls = append(into.Calls, e.Call)
		for _, message := range e.Errors {
			phase.Fail(message)
		}
	}
}

func (o *object) describePlan(into *trace.Resource) {
	into.Action = o.Action
	if o.Change != nil {
		into.Forcing = o.Change.Forcing
	}
	if config := o.Config(course.Planning); config != nil {
		into.Unknowns = !config.Field(trace.Config).Value().IsWhollyKnown()
	}
	if plan := o.Makes(course.Planning, trace.Plan, "update"); plan != nil && o.Action == trace.Update {
		into.MarksOnly = sameField(plan.Field(trace.PriorState), plan.State)
	}
}
