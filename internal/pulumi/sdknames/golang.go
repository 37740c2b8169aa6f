package sdknames

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
)

// goNamer foretells how Go's generator gets round clashes by itself. It sees some and misses others, and a name that
// it has mended need not change.
type goNamer struct {
	// names has the members' names, and typeNames the types', by their tokens.
	names, typeNames map[string]string
	// pushers has, for a name that was not kept, those that stood in its way.
	pushers map[string][]owner

	taken   map[string]owner
	renamed map[string]string
}

// A form has * for the name.
var (
	resourceEndings = []string{"", "Resource", "Res"}
	providerForms   = []string{"*", "*Input", "*Output", "*Args", "New*"}
	resourceForms   = slices.Concat(providerForms, []string{"*State", "Get*", "*Array", "*Map"})
	typeEndings     = []string{"", "Type", "Typ"}
	typeForms       = []string{"*", "*Input", "*Output"}
	functionForms   = []string{"*", "*Result", "*Args"}
)

func spell(form, name string) string { return strings.Replace(form, "*", name, 1) }

// nameInGo takes a module's members and types in the generator's order.
func nameInGo(members []*surface.Member, types []*objectType) goNamer {
	g := goNamer{map[string]string{}, map[string]string{}, map[string][]owner{}, map[string]owner{}, map[string]string{}}
	resources := map[string]owner{}
	for _, m := range members {
		switch o := (owner{member: m}); {
		case m.Name == "":
			g.settle(o, classOf(m.Token), resourceEndings, providerForms)
		case m.Kind == shape.Resource:
			g.settle(o, classOf(m.Token), resourceEndings, resourceForms)
			resources[strings.ToLower(m.Token)] = o
		}
	}
	nameOf := func(t *objectType) string {
		name := classOf(t.token)
		if namesake, ok := resources[strings.ToLower(t.token)]; ok {
			g.pushers[name] = append(g.pushers[name], namesake)
			return cmp.Or(g.renamed[name], name+"Type")
		}
		return cmp.Or(g.renamed[name], name)
	}
	for _, t := range types {
		g.settle(t.owner, nameOf(t), typeEndings, typeForms)
	}
	for _, t := range types {
		g.typeNames[t.token] = nameOf(t)
	}
	for _, m := range members {
		if name := classOf(m.Token); m.Kind == shape.Resource {
			g.names[m.Token] = cmp.Or(g.renamed[name], name)
		} else {
			g.names[m.Token] = g.function(m, name)
		}
	}
	return g
}

func (g goNamer) inTheWay(name string, forms []string) (others []owner) {
	for _, form := range forms {
		if other, taken := g.taken[spell(form, name)]; taken {
			others = append(others, other)
		}
	}
	return others
}

// settle gives a name the first of the endings under which none of its forms is taken.
func (g goNamer) settle(o owner, name string, endings, forms []string) {
	var pushers []owner
	for _, ending := range endings {
		if others := g.inTheWay(name+ending, forms); len(others) > 0 {
			pushers = append(pushers, others...)
			continue
		}
		for _, form := range forms {
			wanted, got := spell(form, name), spell(form, name+ending)
			if g.taken[got] = o; got != wanted {
				g.renamed[wanted], g.pushers[wanted] = got, slices.Concat(g.pushers[wanted], pushers)
			}
		}
		return
	}
	g.pushers[name] = slices.Concat(g.pushers[name], pushers)
}

func (g goNamer) function(m *surface.Member, name string) string {
	if others := g.inTheWay(name, functionForms); len(others) > 0 {
		g.pushers[name] = slices.Concat(g.pushers[name], others)
		if rest, ok := strings.CutPrefix(name, "Get"); ok {
			name = "Lookup" + rest
		} else if rest, ok := strings.CutPrefix(name, "New"); ok {
			name = "Create" + rest
		}
	}
	for _, form := range functionForms {
		if form != "*Args" || hasInputs(m) {
			g.taken[spell(form, name)] = owner{member: m}
		}
	}
	return name
}
