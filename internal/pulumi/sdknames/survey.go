package sdknames

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

const rootModule, configModule = "index", "config"

// sdks is what the generators would make of a package.
type sdks struct {
	rules   shape.Rules
	modules map[string]*module
	faults  []fault
	// chosen has the new names of properties.
	chosen map[*surface.Property]string
}

// fault is one reason why an SDK is broken. A new name for any of its owners mends it.
type fault struct {
	reason string
	owners []owner
	// causes have pushed the owners to the names that clash. A new name for one of them may mend it too.
	causes []owner
}

func (s *sdks) report(reason string, owners ...owner) {
	s.faults = append(s.faults, fault{reason: reason, owners: owners})
}

// withProvider returns the members, with the provider as the first resource.
func withProvider(p *surface.Package) []*surface.Member {
	provider := &shape.Type{Token: p.Name + ":index/provider:Provider", Override: &override.Resource{}}
	members := []*surface.Member{{Type: provider, Root: p.Provider}}
	for i := range p.Members {
		members = append(members, &p.Members[i])
	}
	return members
}

func survey(p *surface.Package) *sdks {
	s := &sdks{rules: shape.Rules{Name: p.Name}, modules: map[string]*module{}, chosen: map[*surface.Property]string{}}
	members := withProvider(p)
	for _, m := range members {
		in := s.moduleOf(m.Token)
		in.members = append(in.members, m)
		s.checkProperties(m, m.Root)
		s.addTypes(m, m.Root, nil)
		if m.Result != nil {
			s.addTypes(m, m.Result, nil)
		}
	}
	for i := range p.Lists { // SDKs have a query's types, but not the query
		s.addTypes(&p.Lists[i], p.Lists[i].Root, nil)
	}
	s.addTypes(members[0], p.Config, p.Provider)
	s.moduleOf(":" + configModule + "/:").settings = members[0]
	for _, name := range slices.Sorted(maps.Keys(s.modules)) {
		s.checkModule(s.modules[name])
	}
	return s
}

func (s *sdks) moduleOf(token string) *module {
	name, _ := shape.SplitToken(token)
	if s.modules[name] == nil {
		s.modules[name] = &module{name: name, types: map[string]*objectType{}, declared: map[declaration]owner{}}
	}
	return s.modules[name]
}

// addTypes adds the types below an object. Those in the config module have no names of their own: each is named for
// its setting in twin, the same object of the provider.
func (s *sdks) addTypes(m *surface.Member, object, twin *surface.Object) {
	for i, p := range object.Properties {
		if p.Object == nil {
			continue
		}
		in := s.moduleOf(p.Object.Token)
		t := in.types[p.Object.Token]
		if t == nil {
			t = &objectType{owner: owner{member: m, object: p.Object}, token: p.Object.Token}
			in.types[t.token] = t
			if twin == nil {
				s.checkProperties(m, p.Object)
				s.addTypes(m, p.Object, nil)
			} else {
				t.owner = owner{m, twin, &twin.Properties[i]}
				s.addTypes(m, p.Object, twin.Properties[i].Object)
			}
		}
		t.usedAs(p.Collections)
		t.isArgument = t.isArgument || m.Kind != shape.Resource && !p.Object.OutputOnly
		t.isInput = t.isInput || t.isArgument || m.Kind == shape.Resource && twin == nil
	}
}

// objectType is an object type with its uses.
type objectType struct {
	owner owner
	token string
	// isInput says that programs can pass one, and isArgument that they can to a function.
	isInput, isArgument bool
	// wrappers are the endings of Go's types for a pointer to it and for collections of it.
	wrappers []string
}

func (t *objectType) usedAs(collections []tfschema.Kind) {
	wrappers, ending := t.wrappers, ""
	if len(collections) == 0 {
		wrappers = append(wrappers, "Ptr")
	}
	for _, kind := range slices.Backward(collections) {
		if kind == tfschema.Map {
			ending += "Map"
		} else {
			ending += "Array"
		}
		wrappers = append(wrappers, ending)
	}
	slices.Sort(wrappers)
	t.wrappers = slices.Compact(wrappers)
}

// changes mends each fault that it may, but for those that an earlier change may have mended already.
func (s *sdks) changes(may func(owner) bool) []Change {
	var changes []Change
	moved := map[owner]bool{}
	for _, f := range s.faults {
		mayNot := func(o owner) bool { return !may(o) }
		candidates := slices.DeleteFunc(slices.Clone(f.owners), mayNot)
		if len(candidates) == 0 {
			candidates = slices.DeleteFunc(slices.Clone(f.causes), mayNot)
		}
		if len(candidates) == 0 || slices.ContainsFunc(slices.Concat(f.owners, f.causes), func(o owner) bool { return moved[o] }) {
			continue
		}
		o := slices.MaxFunc(candidates, sooner)
		moved[o] = true
		changes = append(changes, o.change(s.choose(o), f.reason))
	}
	return changes
}

// sooner puts last the owner that should give way. A type's name is in no stack, and DogState is in Dog's way.
// A release that had no actions and no lists may have any other name.
func sooner(a, b owner) int {
	switch {
	case a.member.Kind != b.member.Kind && max(a.member.Kind, b.member.Kind) >= shape.Action:
		return cmp.Compare(a.member.Kind, b.member.Kind)
	case a.isType() && !b.isType():
		return 1
	case b.isType() && !a.isType():
		return -1
	}
	return cmp.Or(cmp.Compare(len(a.name()), len(b.name())), strings.Compare(a.name(), b.name()))
}
