package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/pulumi/published"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// side is what one schema says of a property.
type side struct {
	published.Property
	name              string
	isInput, isOutput bool
	// isRequired is about the input, and isPresent about the output.
	isRequired, isPresent bool
	// isValue is what an object type says of both at once, for every SDK but Node.js's. Go has no pointer then.
	isValue bool
}

func sideOf(m published.Member, name string) side {
	input, isInput := m.Inputs.Properties[name]
	output, isOutput := m.Outputs.Properties[name]
	s := side{
		Property: input, name: name, isInput: isInput, isOutput: isOutput,
		isRequired: slices.Contains(m.Inputs.Required, name), isPresent: slices.Contains(m.Outputs.Required, name),
	}
	s.isValue = s.isRequired
	if required := m.Inputs.Language.NodeJS.RequiredInputs; required != nil {
		s.isRequired = slices.Contains(required, name)
	}
	if required := m.Outputs.Language.NodeJS.RequiredOutputs; required != nil {
		s.isPresent = slices.Contains(required, name)
	}
	if !isInput {
		s.Property = output
	}
	s.Secret = input.Secret || output.Secret
	s.Language.CSharp.Name = cmp.Or(output.Language.CSharp.Name, input.Language.CSharp.Name)
	return s
}

// asMember reads an object type, which serves as both an input and an output.
func asMember(o published.Object) published.Member { return published.Member{Inputs: o, Outputs: o} }

// fields compares the properties of a member or an object type, whose attributes the object has.
func (c *comparison) fields(at place, old, now published.Member, object *shape.Node) {
	olds, nows := old.All(), now.All()
	paired := c.old.PairFields(at.owner, olds, object)
	added := maps.Clone(nows)
	for _, field := range paired {
		delete(added, field.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(olds)) {
		field := paired[name]
		_, isOurOwn := added[name] // such as replaceUnready
		switch {
		case field != nil:
			c.field(at.below(name, field), sideOf(old, name), sideOf(now, field.Name), field)
		case !isOurOwn:
			c.tell(at.below(name, nil), true, "is gone", mendOfGone(at, name, olds[name], added, object))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(added)) {
		if field := object.Field(name); field != nil && field.Input && !at.outputOnly && sideOf(now, name).isRequired && at.role != ofConfig {
			at := at.below(name, field)
			c.tell(at, true, "is new and required", mendOfRequired(at, field))
		}
	}
}

// mendOfGone names the attributes that the property may have stood for: those of its type that nothing else matched.
func mendOfGone(at place, name string, old published.Property, added map[string]published.Property, object *shape.Node) string {
	var mends []string
	for _, candidate := range slices.Sorted(maps.Keys(added)) {
		if field := object.Field(candidate); field != nil && outline(added[candidate].Type) == outline(old.Type) {
			mends = append(mends, at.below(name, field).set("Name = %q", name))
		}
	}
	if len(mends) == 0 {
		return "none, unless an attribute of another type stands for it: the upstream has dropped it, or the old bridge added it"
	}
	return "unless the upstream has dropped it, " + strings.Join(mends, " or ")
}

func (c *comparison) field(at place, old, now side, field *shape.Node) {
	if now.name != old.name {
		c.tell(at, true, "is now named "+now.name, at.set("Name = %q", old.name))
	}
	switch {
	case old.isInput && !now.isInput:
		c.tell(at, true, "can no longer be set", upstreams)
	case old.isOutput && !now.isOutput:
		c.tell(at, true, "is no longer an output", upstreams)
	}
	if !now.isInput && !now.isOutput {
		return
	}
	c.secrecy(at, old, now)
	if was, is := csharpName(old), csharpName(now); was != is && old.Language.CSharp.Name != now.Language.CSharp.Name {
		c.tell(at, true, fmt.Sprintf("was %s in C# and is now %s", was, is), at.set("CSharpName = %q", was)).
			carrying(func(o *override.Field) { o.CSharpName = was })
	}
	if at.role != ofConfig {
		lostValue := old.isInput && !at.outputOnly && c.defaults(at, old, now, field)
		c.requirements(at, old, now, field, lostValue)
	} else if !at.isTop() {
		c.presence(at, old, now)
	}
	if at.role == ofResource && now.WillReplaceOnChanges && !old.WillReplaceOnChanges && old.isInput && shape.IsPrimitive(field.Schema) && at.isTop() {
		c.tell(at, false, "now forces a replacement when it changes", upstreams)
	}
	c.types(at, old.Type, now.Type, field)
}

func csharpName(s side) string {
	return cmp.Or(s.Language.CSharp.Name, strings.ToUpper(s.name[:min(1, len(s.name))])+s.name[min(1, len(s.name)):])
}

func (c *comparison) secrecy(at place, old, now side) {
	switch {
	case old.Secret && !now.Secret:
		c.tell(at, true, "is no longer secret", at.set("Secret = override.Yes")).carrying(func(o *override.Field) { o.Secret = override.Yes })
	case now.Secret && !old.Secret:
		c.tell(at, false, "is now secret, and so is what a program makes of it", "none is needed; "+at.set("Secret = override.No")+" would store it in the clear again")
	}
}

// requirements follow Go's types, in which an optional value is a pointer. Only a resource's own inputs take both.
// A default that is lost has been reported, and explains what became of the input.
func (c *comparison) requirements(at place, old, now side, field *shape.Node, lostDefault bool) {
	// Programs read the fields of a setting from the config module, and never from the provider.
	settable, shown := old.isInput && now.isInput && !at.outputOnly, old.isOutput && now.isOutput && (at.role != ofProvider || at.isTop())
	if settable && now.isRequired && !old.isRequired && !lostDefault {
		c.tell(at, true, "is now required", mendOfRequired(at, field))
	}
	switch {
	case shown && old.isPresent != now.isPresent:
		c.presence(at, old, now)
	case !old.isValue || now.isValue || at.isTop() && (at.role != ofFunction || !settable):
	case at.role == ofProvider:
		c.tell(at, false, "is now optional in its type, which programs only write", "none is needed")
	case at.role == ofFunction && shown && !at.isTop():
		c.tellPresent(at, "is now optional in its type, which makes it a pointer in Go", override.Yes)
	default:
		c.tell(at, true, "is now optional, which makes it a pointer in Go", upstreams)
	}
}

// presence compares whether a program that reads a property can count on a value.
func (c *comparison) presence(at place, old, now side) {
	switch {
	case old.isPresent && !now.isPresent:
		c.tellPresent(at, "was an output that is always there and now may be absent, which changes its type", override.Yes)
	case now.isPresent && !old.isPresent:
		c.tellPresent(at, "was an output that may be absent and now is always there, which changes its type", override.No)
	}
}

func (c *comparison) tellPresent(at place, change string, choice override.Choice) {
	c.tell(at, true, change, at.set("Present = %s", choiceNames[choice])).carrying(func(o *override.Field) { o.Present = choice })
}

func mendOfRequired(at place, field *shape.Node) string {
	switch {
	case !at.isTop() || !shape.IsPrimitive(field.Schema):
		return upstreams
	case at.role == ofResource && field.Schema.Kind == tfschema.String:
		return at.set("AutoName, Env or Default, whichever gave it its value")
	}
	return at.set("Env or Default, whichever gave it its value")
}
