package replay

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"sync"

	"github.com/planbridge/planbridge/crosstest/internal/course"
	"github.com/planbridge/planbridge/crosstest/internal/outline"
	"github.com/planbridge/planbridge/crosstest/internal/pulumiside"
	"github.com/planbridge/planbridge/crosstest/internal/recording"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

// replay is one step on its way through Pulumi.
type replay struct {
	session *Session
	step    *recording.Step
	options Options
	course  *course.Course

	providers []*provider
	// objects are those that Pulumi can be asked about, each after those that it depends on.
	objects []*object
	lookups []*lookup
	// gap, unless empty, says what is left out.
	gap string
	// written is the last program that was run.
	written pulumiside.Program

	lock  sync.Mutex
	extra []*trace.Exchange
}

type provider struct {
	*course.Provider
	kit *kit
	// name is the provider resource's, and id its ID in every stack of the step.
	name, id string
}

type object struct {
	*course.Object
	provider *provider
	shape    *shape.Shape
	block    outline.Resource
	// entry is the stored object as Pulumi has it, or nil.
	entry *entry
}

type lookup struct {
	*course.Lookup
	provider *provider
	shape    *shape.Shape
}

func (s *Session) prepare(step *recording.Step, options Options) (_ *replay, err error) {
	p := &replay{session: s, step: step, options: options}
	p.course, err = course.Of(step, func(of recording.Provider) (*trace.Schemas, error) {
		k, err := s.kitFor(of, options.Package)
		if err != nil {
			return nil, err
		}
		return k.schemas, nil
	})
	if err != nil {
		return nil, err
	}
	p.gap = p.course.Gap
	if err := p.addProviders(); err != nil {
		return nil, err
	}
	for _, o := range p.course.Objects {
		p.addObject(o)
	}
	for _, l := range p.course.Lookups {
		if l.Walk == course.Applying || step.Saved == nil {
			p.addLookup(l)
		}
	}
	p.sortObjects()
	return p, nil
}

func (p *replay) leaveOut(format string, args ...any) {
	p.gap = cmp.Or(p.gap, fmt.Sprintf(format, args...))
}

func (p *replay) addProviders() error {
	for i, of := range p.course.Providers {
		k, err := p.session.kitFor(of.Provider, p.options.Package)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(p.providers, func(other *provider) bool { return other.kit != k && other.kit.pkg.Name == k.pkg.Name }) {
			p.leaveOut("two providers have the name %s", k.pkg.Name)
			continue
		}
		p.providers = append(p.providers, &provider{of, k, fmt.Sprintf("provider.%s (%d)", of.Name(), i+1), rand.Text()})
	}
	for _, raw := range slices.Concat(p.step.Planning().Extra, p.step.Extra) {
		if at := slices.IndexFunc(p.providers, func(of *provider) bool { return of.Address == raw.Provider }); at >= 0 {
			e, err := p.providers[at].kit.schemas.Decode(raw)
			if err != nil {
				return err
			}
			p.extra = append(p.extra, e)
		}
	}
	return nil
}

// find returns the provider and the shape of a type, or nil if Pulumi cannot be asked about it.
func (p *replay) find(of *course.Provider, kind shape.Kind, typeName string) (*provider, *shape.Shape) {
	at := slices.IndexFunc(p.providers, func(candidate *provider) bool { return candidate.Provider == of })
	if at < 0 {
		return nil, nil
	}
	found, err := pulumiside.ShapeOf(p.providers[at].kit.shapes, kind, typeName)
	if err != nil {
		p.leaveOut("%v", err)
	}
	return p.providers[at], found
}

func (p *replay) addObject(of *course.Object) {
	o := &object{Object: of, block: p.step.Planning().Outline[outline.BlockOf(of.Address)]}
	if o.provider, o.shape = p.find(of.Provider, shape.Resource, of.Type); o.shape == nil || !p.concerns(o) {
		return
	}
	if moved := of.Last(course.Planning, trace.Move); moved != nil && o.provider.kit.schemas.ResourceSchemas[of.Stored.Type] == nil {
		p.leaveOut("an object moves to %s from another provider, and an alias cannot do that", of.Type)
		return
	}
	if of.Action == "" && of.Last(course.Planning, trace.Plan) != nil && !course.Failed(slices.Concat(of.Calls[:]...)) &&
		!slices.ContainsFunc(p.step.Errors, aboutAnswer.MatchString) {
		p.leaveOut("Terraform ends without saving or applying its plan, so its actions are not known")
	}
	if of.Stored != nil {
		if o.entry = p.session.recall(p.step.Before.Lineage, of.Stored); o.entry == nil {
			var err error
			if o.entry, err = p.adopt(o); err != nil {
				p.leaveOut("%s was stored outside this run, and Pulumi cannot be given it: %v", of.Type, err)
				return
			}
		}
	}
	p.objects = append(p.objects, o)
}

// concerns reports whether Terraform does more with an object than load it, as it does with one that it forgets.
func (p *replay) concerns(o *object) bool {
	if p.step.Mode == recording.ImportOnly {
		return o.Last(course.Planning, trace.Import) != nil || o.isOnlyValidated()
	}
	read := o.Last(course.Planning, trace.Read)
	return o.Config(course.Planning) != nil || o.Action == trace.Delete || course.Failed(o.Calls[course.Planning]) ||
		read != nil && (p.step.Mode == recording.RefreshOnly || read.State.Value().IsNull())
}

func (p *replay) addLookup(of *course.Lookup) {
	l := &lookup{Lookup: of}
	if l.provider, l.shape = p.find(of.Provider, of.Kind, of.Type); l.shape != nil {
		p.lookups = append(p.lookups, l)
	}
}

// sortObjects puts each after those that its block needs.
func (p *replay) sortObjects() {
	depths := map[string]int{}
	var depth func(block string) int
	depth = func(block string) int {
		if _, seen := depths[block]; !seen {
			depths[block] = 0
			for _, need := range p.step.Planning().Outline[block].Needs {
				depths[block] = max(depths[block], depth(need)+1)
			}
		}
		return depths[block]
	}
	slices.SortStableFunc(p.objects, func(a, b *object) int {
		return cmp.Or(cmp.Compare(depth(outline.BlockOf(a.Address)), depth(outline.BlockOf(b.Address))), cmp.Compare(a.Address, b.Address))
	})
}

func (p *replay) isIdle() bool {
	return len(p.objects)+len(p.lookups) == 0 &&
		!slices.ContainsFunc(p.providers, func(of *provider) bool { return course.Failed(slices.Concat(of.Calls[:]...)) })
}

func (p *replay) usesPackage() bool {
	return slices.ContainsFunc(p.providers, func(of *provider) bool { return of.kit.own != nil })
}
