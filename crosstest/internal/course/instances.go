package course

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/planbridge/planbridge/crosstest/internal/recording"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

// instance is a provider as Terraform starts it, once for each provider block in each walk.
type instance struct {
	of   recording.Provider
	walk Walk
	// settings has its ValidateProviderConfig and ConfigureProvider.
	settings []*trace.Exchange
	// first and last are the positions of its calls among all.
	first, last int
	provider    *Provider
}

func (i *instance) config() *trace.Exchange { return lastOf(i.settings, trace.Configure) }

// decode adds the calls of one command.
func (t *tracker) decode(step *recording.Step, schemasOf func(recording.Provider) (*trace.Schemas, error)) error {
	var started []*instance
	byNumber := map[int]*instance{}
	for _, raw := range step.Calls {
		at := slices.IndexFunc(step.Providers, func(p recording.Provider) bool { return p.Address == raw.Provider })
		if at < 0 {
			return fmt.Errorf("the recording has no schema of %s", raw.Provider)
		}
		schemas, err := schemasOf(step.Providers[at])
		if err != nil {
			return err
		}
		e, err := schemas.Decode(raw)
		if err != nil {
			return err
		}
		i := byNumber[raw.Instance]
		if i == nil {
			i = &instance{of: step.Providers[at], first: len(t.Calls)}
			byNumber[raw.Instance], started = i, append(started, i)
		}
		if e.Method == trace.Configure || e.Method == trace.ValidateSettings {
			i.settings = append(i.settings, e)
		}
		if e.Method == trace.Apply || step.Saved != nil {
			i.walk = Applying
		}
		i.last, t.instances[e], t.schemas[e.Type], t.Calls = len(t.Calls), i, schemas, append(t.Calls, e)
	}
	if step.Saved == nil && step.Verb == "apply" && step.Mode == recording.Normal {
		findApplyWalk(started)
	}
	t.Applied = step.Verb != "plan" && (!step.Failed || step.Saved != nil ||
		slices.ContainsFunc(started, func(i *instance) bool { return i.walk == Applying }))
	return nil
}

// findApplyWalk is for a command that plans and applies. An instance that applies nothing is still in the second
// walk if it starts after one that does, or takes over from one that all others have ended with.
func findApplyWalk(started []*instance) {
	for n, i := range started {
		earlier := started[:n]
		if i.config() == nil {
			continue
		}
		takesOver := slices.ContainsFunc(earlier, func(before *instance) bool { return before.mayBecome(i) }) &&
			!slices.ContainsFunc(earlier, func(before *instance) bool { return before.config() != nil && before.last > i.first })
		if takesOver || slices.ContainsFunc(earlier, func(before *instance) bool { return before.walk == Applying }) {
			i.walk = Applying
		}
	}
}

// mayBecome reports whether a later instance may be of the same provider block.
func (i *instance) mayBecome(later *instance) bool {
	if i.of.Address != later.of.Address || i.config() == nil || later.config() == nil {
		return false
	}
	config := i.config().Field(trace.Config)
	return bytes.Equal(config.Raw, later.config().Field(trace.Config).Raw) || i.walk != later.walk && !config.Value().IsWhollyKnown()
}

// findProviders gathers the instances into provider blocks, and gives each object and lookup its own.
func (t *tracker) findProviders() {
	var all []*instance
	for _, e := range t.Calls {
		if i := t.instances[e]; !slices.Contains(all, i) {
			all = append(all, i)
		}
	}
	for _, i := range all {
		if i.walk == Planning && i.config() != nil {
			t.join(i, all)
		}
	}
	for _, o := range t.Objects {
		if planned, applied := t.instanceOf(o.Calls[Planning]), t.instanceOf(o.Calls[Applying]); planned != nil && applied != nil && applied.provider == nil {
			applied.provider = planned.provider
		}
	}
	for _, i := range all {
		t.join(i, all)
		if p := i.provider; lastOf(p.Calls[i.walk], trace.Configure) == nil && !Failed(p.Calls[i.walk]) && len(i.settings) > 0 &&
			(i.config() != nil || p.Settings(Applying) == nil || Failed(i.settings)) {
			p.Calls[i.walk] = i.settings
		}
	}
	for _, o := range t.Objects {
		o.Provider = t.instanceOf(slices.Concat(o.Calls[:]...)).provider
	}
	for _, l := range t.Lookups {
		l.Provider = t.instanceOf(l.Calls).provider
	}
}

func (t *tracker) instanceOf(calls []*trace.Exchange) *instance {
	if len(calls) == 0 {
		return nil
	}
	return t.instances[calls[len(calls)-1]]
}

// join gives an instance the provider of another like it, or a new one. One with no settings is like any.
func (t *tracker) join(i *instance, all []*instance) {
	for _, other := range all {
		if i.provider == nil && (other.mayBecome(i) || i.config() == nil && other.of.Address == i.of.Address) {
			i.provider = other.provider
		}
	}
	if i.provider == nil {
		i.provider = &Provider{Provider: i.of}
		t.Providers = append(t.Providers, i.provider)
	}
	if i.config() != nil && len(i.provider.Calls[i.walk]) == 0 {
		i.provider.Calls[i.walk] = i.settings
	}
}
