package graph

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// MaxSteps is the most steps that a case has.
const MaxSteps = 3

// Case is a graph, and its configuration at each step.
type Case struct {
	// Resources come after those that they refer to.
	Resources []*Resource
	Steps     []string
}

// Resource is one node of a graph.
type Resource struct {
	Address     string
	Parents     []*Resource
	CreateFirst bool

	// values has each attribute's expression, and links each link block's body.
	values map[string]string
	links  []string
}

var words = []string{"ann", "bob", "Ann", "shop", "shop-a", "east", "west", "app", "db", "basic", "active", "1", "2"}

type drawer struct{ *rand.Rand }

func pick[T any](d drawer, from []T) T { return from[d.IntN(len(from))] }

func (d drawer) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d drawer) word() string { return strconv.Quote(pick(d, words)) }

// Draw returns the case of a seed.
func Draw(seed int) Case {
	d := drawer{rand.New(rand.NewPCG(uint64(seed), 0))}
	var c Case
	for i := range 2 + d.IntN(7) {
		c.Resources = append(c.Resources, d.resource(i, c.Resources))
	}
	if d.oneIn(3) {
		pick(d, c.Resources).createFirst()
	}
	c.Steps = []string{c.hcl()}
	for len(c.Steps) < 2 || len(c.Steps) < MaxSteps && d.oneIn(5) {
		d.change(c.Resources[d.IntN(1+len(c.Resources)/3)])
		for d.oneIn(3) {
			d.change(pick(d, c.Resources))
		}
		c.Steps = append(c.Steps, c.hcl())
	}
	return c
}

// createFirst also marks all that a resource refers to, as Terraform does by itself and Pulumi does not.
func (r *Resource) createFirst() {
	r.CreateFirst = true
	for _, parent := range r.Parents {
		parent.createFirst()
	}
}

func (d drawer) resource(i int, earlier []*Resource) *Resource {
	r := &Resource{Address: fmt.Sprintf("%s_%s.r%d", Prefix, pick(d, kinds).name, i), values: map[string]string{
		"label": fmt.Sprintf(`"label%c"`, 'A'+i), "name": d.word(), "zone": d.word(), "note": d.word(), "size": strconv.Itoa(1 + d.IntN(3)),
	}}
	if len(earlier) == 0 {
		return r
	}
	// Mostly the resource just before, for long chains.
	refer := func() string {
		parent := pick(d, []*Resource{earlier[i-1], pick(d, earlier)})
		if !slices.Contains(r.Parents, parent) {
			r.Parents = append(r.Parents, parent)
		}
		return parent.Address + "." + pick(d, []string{"id", "id", "name", "name", "zone", "zone", "size", "note", "tier", "arn", "token", "status"})
	}
	for _, place := range d.Perm(8)[:1+d.IntN(2)] {
		first, second := d.expression(refer), d.word()
		pair := func() (string, string) {
			if d.oneIn(2) {
				second = d.expression(refer)
			}
			if d.oneIn(2) {
				return second, first
			}
			return first, second
		}
		switch place {
		case 0, 1, 2, 3:
			r.values[[]string{"source", "folded", "about", "zone"}[place]] = first
		case 4:
			a, b := pair()
			r.values["tags"] = fmt.Sprintf("{ a = %s, b = %s }", a, b)
		case 5:
			a, b := pair()
			r.values["peers"] = fmt.Sprintf("[%s, %s]", a, b)
		default:
			a, b := pair()
			r.links = append(r.links, fmt.Sprintf("fixed = %s\n    loose = %s", a, b))
		}
	}
	return r
}

// expression is a text with a reference in it: whole, among other words, or changed by a function.
func (d drawer) expression(refer func() string) string {
	switch d.IntN(10) {
	case 0:
		return fmt.Sprintf(`"%s-${%s}"`, pick(d, words), refer())
	case 1:
		return fmt.Sprintf(`"${%s}/%s"`, refer(), pick(d, words))
	case 2:
		return fmt.Sprintf(`"${%s}:${%s}"`, refer(), refer())
	case 3:
		return fmt.Sprintf(pick(d, []string{`"arn:g:${%s}"`, `"my${%s}"`, `upper(%s)`}), refer())
	}
	return fmt.Sprintf("tostring(%s)", refer())
}

// change gives one value that is no reference another word, which may be the same.
func (d drawer) change(r *Resource) {
	switch attribute := pick(d, []string{"name", "name", "zone", "size", "size", "note"}); {
	case attribute == "size":
		r.values[attribute] = strconv.Itoa(1 + d.IntN(80))
	case !strings.Contains(r.values[attribute], Prefix+"_"):
		r.values[attribute] = d.word()
	}
}

func (c Case) hcl() string {
	var out strings.Builder
	for _, r := range c.Resources {
		typeName, name, _ := strings.Cut(r.Address, ".")
		fmt.Fprintf(&out, "resource %q %q {\n", typeName, name)
		for _, attribute := range slices.Sorted(maps.Keys(r.values)) {
			fmt.Fprintf(&out, "  %s = %s\n", attribute, r.values[attribute])
		}
		for _, link := range r.links {
			fmt.Fprintf(&out, "  link {\n    %s\n  }\n", link)
		}
		if r.CreateFirst {
			out.WriteString("  lifecycle { create_before_destroy = true }\n")
		}
		out.WriteString("}\n")
	}
	return out.String()
}
