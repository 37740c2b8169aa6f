package replay

import (
	"slices"

	"github.com/planbridge/planbridge/crosstest/internal/course"
	"github.com/planbridge/planbridge/crosstest/internal/cross"
	"github.com/planbridge/planbridge/crosstest/internal/recording"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

// compare runs the Pulumi commands that stand for the step, and compares each with Terraform's part.
func (p *replay) compare() (result cross.Result, err error) {
	var previewed *trace.Phase
	for _, r := range p.runs() {
		if err := r.start(r.flags()...); err != nil {
			return result, err
		}
		pair := r.pair(previewed)
		result, previewed = cross.CompareReplayed(pair), pair.Pulumi.Plan
		if r.changesState() {
			r.keep(&result)
		}
		if !isAlike(result) {
			break
		}
	}
	return result, nil
}

// runs returns the Pulumi commands that stand for the step.
func (p *replay) runs() (runs []*run) {
	add := func(verb string, walk course.Walk, objects []*object, lookups []*lookup) {
		if r := p.newRun(verb, walk, objects, lookups); len(r.objects)+len(r.lookups) > 0 || r.hasProgram() && p.settingsFail(walk) {
			runs = append(runs, r)
		}
	}
	last := course.Planning
	if p.course.Applied {
		last = course.Applying
	}
	if p.step.Mode == recording.Normal {
		if p.step.Saved == nil {
			add("preview", course.Planning, p.objects, p.lookups)
		}
		if p.course.Applied {
			add("up", course.Applying, p.objects, p.lookups)
		}
		return runs
	}
	// These commands run no program, so what Terraform validates and looks up on the way is a preview of its own.
	add("preview", course.Planning, slices.DeleteFunc(slices.Clone(p.objects), func(o *object) bool { return !o.isOnlyValidated() }), p.lookups)
	add("preview", course.Applying, nil, p.lookups)
	objects := slices.DeleteFunc(slices.Clone(p.objects), (*object).isOnlyValidated)
	switch p.step.Mode {
	case recording.Destroy:
		add("destroy", last, objects, nil)
	case recording.RefreshOnly:
		add("refresh", course.Planning, objects, nil)
	default:
		add("import", course.Planning, objects, nil)
	}
	return runs
}

// isOnlyValidated reports a configuration that the provider has refused.
func (o *object) isOnlyValidated() bool {
	return len(o.Calls[course.Planning]) == 1 && o.Last(course.Planning, trace.Validate) != nil
}

func (p *replay) settingsFail(walk course.Walk) bool {
	return slices.ContainsFunc(p.providers, func(of *provider) bool { return course.Failed(of.Calls[walk]) })
}

func (p *replay) newRun(verb string, walk course.Walk, objects []*object, lookups []*lookup) *run {
	r := &run{replay: p, verb: verb, walk: walk, refresh: &trace.Phase{}, main: &trace.Phase{}}
	known := func(of *provider) bool {
		if of.isKnown(walk) {
			return true
		}
		p.leaveOut("a provider's settings are unknown, and until they are known the engine asks it nothing")
		return false
	}
	for _, o := range objects {
		// A failure keeps Terraform from some of its changes.
		unreached := walk == course.Applying && o.Action != trace.None && len(o.Calls[walk]) == 0 && (p.step.Failed || o.Action == "")
		if !unreached && known(o.provider) {
			r.objects = append(r.objects, o)
			r.refreshing = r.refreshing || o.entry != nil && o.Last(course.Planning, trace.Read) != nil
		}
	}
	for _, l := range lookups {
		if l.Walk == walk && known(l.provider) {
			r.lookups = append(r.lookups, l)
		}
	}
	r.refreshes = r.refreshing
	if verb == "refresh" {
		r.main, r.refreshing = r.refresh, true
	}
	return r
}

func (r *run) flags() (flags []string) {
	switch {
	case r.verb == "import":
		return []string{"--skip-preview", "--generate-code=false", "--protect=false"}
	case r.verb == "refresh":
		return []string{"--skip-preview"}
	case r.verb == "destroy" && r.walk == course.Planning:
		flags = []string{"--preview-only"}
	case r.verb != "preview":
		flags = []string{"--skip-preview", "--continue-on-error"}
	}
	if r.refreshes {
		flags = append(flags, "--refresh")
	}
	return flags
}

func isAlike(result cross.Result) bool { return len(result.Differences) == 0 && result.CutShort == 0 }

func (o *object) subject() cross.Subject {
	s := cross.Subject{Address: o.Address, Ignored: o.block.Ignored, Forced: o.Forced(), MarksSecrets: len(o.secretInputs()) > 0}
	if config := o.Config(course.Planning); config != nil {
		s.SetsTimeouts = timeoutsIn(o.shape.Root, config.Field(trace.Config).Value()) != nil
	}
	if e := o.entry; e != nil {
		s.SetsTimeouts, s.MarksSecrets = s.SetsTimeouts || e.setsTimeouts, s.MarksSecrets || e.marksSecrets
		s.FailedBefore, s.Written = len(e.resource.InitErrors) > 0, e.written
	}
	return s
}

// pair sets the run beside Terraform's part in it. Previewed is Pulumi's preview of the same step, or nil.
func (r *run) pair(previewed *trace.Phase) cross.Replayed {
	pair := cross.Replayed{Step: r.step.Number, Fails: r.options.Fails, Terraform: r.terraform(), Previewed: previewed}
	switch {
	case r.verb == "import":
		pair.Pulumi.Import = r.main
	case r.verb == "refresh":
		pair.Pulumi.Refresh = r.main
	case r.walk == course.Planning:
		pair.Pulumi.Plan = r.main
	default:
		pair.Pulumi.Apply = r.main
	}
	if r.refreshes && r.verb != "up" {
		pair.Pulumi.Refresh = r.refresh
	} else if r.refresh != r.main {
		for _, message := range r.refresh.Errors {
			r.main.Fail(message)
		}
	}
	for _, o := range r.objects {
		pair.Objects = append(pair.Objects, o.subject())
		if o.Last(course.Planning, trace.Move) != nil {
			delete(r.refresh.Resources, o.Address) // the engine reads it as its old type
		}
	}
	for _, of := range r.providers {
		pair.Others = append(pair.Others, of.name)
		pair.NoIdentity = pair.NoIdentity || len(of.Schema.Identities) == 0
	}
	for _, l := range r.lookups {
		pair.Others = append(pair.Others, l.Label)
	}
	slices.Sort(pair.Others)
	return pair
}
