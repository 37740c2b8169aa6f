package sdknames

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
)

// Change is a name to give in place of another.
type Change struct {
	// Subject says what has the name, by its Terraform names.
	Subject  string
	From, To string
	Reason   string

	owner owner
}

// Lines words each change.
func Lines(changes []Change) []string {
	lines := make([]string, len(changes))
	for i, c := range changes {
		lines[i] = fmt.Sprintf("%s is %s, since %s %s", c.Subject, c.To, c.From, c.Reason)
	}
	return lines
}

// Mend returns the package with other names for those that break an SDK, and the changes. What an override or the
// lock has named stays as it is.
func Mend(p *shape.Package) (*shape.Package, []Change, error) {
	var all []Change
	// A new name is held from then on, so the rounds come to an end. One can change the names that derive from it.
	for first := true; ; first = false {
		s, err := surface.Of(p)
		if err != nil {
			return nil, nil, err
		}
		var changes []Change
		if first {
			changes = wholeNames(p, s)
		}
		if len(changes) == 0 {
			changes = earliest(survey(s).changes(owner.isFree))
		}
		if len(changes) == 0 {
			return p, all, nil
		}
		rules := p.Rules
		if rules.Lock, err = overlaid(p.Rules.Lock, s, changes); err != nil {
			return nil, nil, err
		}
		if p, err = shape.NewPackage(p.Catalog, rules); err != nil {
			return nil, nil, err
		}
		all = append(all, changes...)
	}
}

// earliest leaves the types to a later round if anything else changes, as their names derive from the others.
func earliest(changes []Change) []Change {
	others := slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return c.owner.isType() })
	if len(others) > 0 {
		return others
	}
	return changes
}

// wholeNames gives back the first word to the types in which it is not the provider's.
func wholeNames(p *shape.Package, s *surface.Package) []Change {
	var changes []Change
	whole, taken := p.WholeTokens(), map[string]bool{}
	for i := range s.Members {
		o := owner{member: &s.Members[i]}
		if token := whole[o.member.Type]; token != "" && o.isFree() && p.Find(token) == nil && !taken[strings.ToLower(token)] {
			taken[strings.ToLower(token)] = true
			changes = append(changes, o.change(token, "drops a word that is not the provider's"))
		}
	}
	return changes
}

// mostListed keeps a warning readable.
const mostListed = 30

// Warning names what breaks an SDK in a package as it is, with the way out. It is empty if nothing does.
func Warning(s *surface.Package) string {
	changes := survey(s).changes(func(o owner) bool { return !o.isFixed() })
	if len(changes) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString("these names break a generated SDK; they stay, since programs and stacks may hold them:\n")
	for _, c := range changes[:min(len(changes), mostListed)] {
		fmt.Fprintf(&text, "  %s: %s %s; give it the %s %s\n", c.Subject, c.From, c.Reason, c.owner.override(), c.To)
	}
	if len(changes) > mostListed {
		fmt.Fprintf(&text, "  and %d more\n", len(changes)-mostListed)
	}
	text.WriteString("A provider's author does that with overrides, and a first lock does it by itself. " +
		"For a package added with no code, delete each one's line or section from the project's lock, and run `pulumi install`. " +
		"A resource that a stack holds needs its old token as an alias.")
	return text.String()
}
