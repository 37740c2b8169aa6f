package upstreamdocs

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/bridge/internal/upstreamdocs/internal/markdown"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
)

// Spelling is how a description names a type or a property.
type Spelling uint8

const (
	// References are what the Registry and most SDK generators spell for each language.
	References Spelling = iota
	// AsInSchema is also how Java, YAML and a stack's configuration spell names.
	AsInSchema
	// CSharp starts each name with a capital.
	CSharp
)

// Terraform's arguments that are resource options in Pulumi.
var resourceOptions = map[string]string{
	"depends_on": "dependsOn", "ignore_changes": "ignoreChanges", "lifecycle.ignore_changes": "ignoreChanges",
	"prevent_destroy": "protect", "timeouts": "customTimeouts",
}

var attributePath = markdown.Pattern(`^\w+([./]\w+|\.\*|\[(\d+|\*)\])*$`)

// name returns Markdown for what a Terraform name or path stands for, unless Pulumi spells it the same.
func (w *writer) name(at place, name string) (string, bool) {
	if s := w.typeNamed(at, name); s != nil {
		return w.spellType(s.member), true
	}
	path, certain := w.fieldPath(at, name)
	if len(path) == 0 {
		option, ok := resourceOptions[name]
		return markdown.Quote(w.cased(option)), ok
	}
	last := path[len(path)-1]
	// A single word reads the same in every language but for a capital, and is as likely to be a value.
	if last.property.Schema.Name == "id" || name == last.property.Name && !strings.Contains(name, "_") {
		return "", false
	}
	if w.spelling == References && certain && last.member != nil {
		return reference(last.pointer()), true
	}
	steps := make([]string, len(path))
	for i, step := range path {
		if steps[i] = w.cased(step.property.Name); w.spelling == CSharp {
			steps[i] = cmp.Or(step.property.Override.CSharpName, steps[i])
		}
	}
	return markdown.Quote(strings.Join(steps, ".")), true
}

func (w *writer) isName(at place, name string) bool {
	path, _ := w.fieldPath(at, name)
	return len(path) > 0 || w.typeNamed(at, name) != nil || resourceOptions[name] != ""
}

func (w *writer) cased(name string) string {
	if w.spelling == CSharp && name != "" {
		return strings.ToUpper(name[:1]) + name[1:]
	}
	return name
}

func reference(pointer string) string { return openDirective + "% ref " + pointer + " %}}" }

// typeNamed prefers the type that is being described, and then a resource, to others of the name.
func (w *writer) typeNamed(at place, name string) *subject {
	if !strings.Contains(name, "_") {
		return nil
	}
	if at.member != nil && at.member.Name == name {
		return at.subject
	}
	if rest, ok := strings.CutPrefix(name, "data."); ok {
		return w.subjects[keyOf(shape.DataSource, rest)]
	}
	return cmp.Or(w.subjects[keyOf(shape.Resource, name)], w.subjects[keyOf(shape.DataSource, name)], w.subjects[keyOf(shape.Ephemeral, name)])
}

func (w *writer) spellType(m *surface.Member) string {
	if w.spelling == References {
		return reference(memberPointer(m))
	}
	module, name := shape.SplitToken(m.Token)
	if name = w.cased(name); w.spelling == CSharp {
		name = cmp.Or(m.Override.CSharpName, name)
	}
	if module != "index" {
		name = w.cased(module) + "." + name
	}
	return markdown.Quote(name)
}

func memberPointer(m *surface.Member) string {
	if m.Kind == shape.Resource {
		return "#/resources/" + url.PathEscape(m.Token)
	}
	return "#/functions/" + url.PathEscape(m.Token)
}

// pointer returns where a member's property is in the schema.
func (at place) pointer() string {
	name := "properties/" + url.PathEscape(at.property.Name)
	switch {
	case at.object.Token != "":
		return "#/types/" + url.PathEscape(at.object.Token) + "/" + name
	case at.member.Kind == shape.Resource:
		return memberPointer(at.member) + "/" + name
	case at.property.Input:
		return memberPointer(at.member) + "/inputs/" + name
	}
	return memberPointer(at.member) + "/outputs/" + name
}

// fieldPath returns the properties along a path such as "rule.0.from_port". It is not certain if several blocks,
// and none nearer, have a field of the first name.
func (w *writer) fieldPath(at place, name string) (path []place, certain bool) {
	if !attributePath().MatchString(name) {
		return nil, false
	}
	steps := slices.DeleteFunc(word().FindAllString(name, -1), func(step string) bool { return strings.Trim(step, "0123456789") == "" })
	if len(steps) == 0 {
		return nil, false
	}
	found := at.named(steps[0])
	if len(found) == 0 && strings.Contains(steps[0], "_") {
		found = w.settings.named(steps[0])
	}
	if len(found) == 0 {
		return nil, false
	}
	// Roots are the only objects with no token, and they come first.
	nearest := slices.IndexFunc(found, func(p place) bool { return p.object.Token == at.object.Token })
	path = []place{found[max(nearest, 0)]}
	certain = nearest >= 0 || len(found) == 1 || path[0].object.Token == ""
	for _, step := range steps[1:] {
		inner := path[len(path)-1].property.Object
		found := path[0].named(step)
		i := slices.IndexFunc(found, func(p place) bool { return inner != nil && p.object.Token == inner.Token })
		if i < 0 {
			return nil, false
		}
		path = append(path, found[i])
	}
	return path, certain
}

func (s *subject) named(attribute string) []place {
	if s.fields == nil {
		s.fields = map[string][]place{}
		for _, o := range append([]*surface.Object{s.root}, s.root.Types()...) {
			for i := range o.Properties {
				p := &o.Properties[i]
				s.fields[p.Schema.Name] = append(s.fields[p.Schema.Name], place{s, o, p})
			}
		}
	}
	return s.fields[attribute]
}
