package shape

import (
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/seam"
)

// Kind is the sort of thing that a token names.
type Kind uint8

// The kinds.
const (
	Resource Kind = iota
	DataSource
	Ephemeral
	Function
	Action
	// List is the query that finds a resource's objects. It has that resource's token, and is no member itself.
	List
	kindCount
)

// Mode returns the kind as a catalog knows it. A Function has no mode.
func (k Kind) Mode() seam.Mode {
	return [...]seam.Mode{Resource: seam.Managed, DataSource: seam.Data, Ephemeral: seam.Ephemeral, Action: seam.Action, List: seam.List}[k]
}

// String returns the kind's name in messages.
func (k Kind) String() string {
	return [...]string{"resource", "data source", "ephemeral resource", "function", "action", "list"}[k]
}

// DigitWord spells out a digit.
func DigitWord(digit byte) string {
	return [...]string{"Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"}[digit-'0']
}

// WithoutPrefix returns a type's name without the provider's.
func (r *Rules) WithoutPrefix(typeName string) string {
	for _, prefix := range []string{strings.TrimSuffix(r.Prefix, "_"), r.Name} {
		if rest, ok := strings.CutPrefix(typeName, prefix+"_"); ok && rest != "" {
			return rest
		}
	}
	if _, rest, _ := strings.Cut(typeName, "_"); rest != "" {
		return rest
	}
	return typeName
}

// moduleOf applies the longest module rule that matches.
func (r *Rules) moduleOf(typeName string) (module, rest string) {
	module, rest = "index", r.WithoutPrefix(typeName)
	longest := 0
	for prefix, candidate := range r.Modules {
		if after, ok := strings.CutPrefix(typeName, prefix); ok && len(prefix) > longest {
			longest, module, rest = len(prefix), candidate, r.WithoutPrefix(typeName)
			if after = strings.TrimPrefix(after, "_"); after != "" {
				rest = after
			}
		}
	}
	return module, rest
}

// defaultToken returns the token of a type that has no override. The suffix tells colliding ones apart.
func (r *Rules) defaultToken(kind Kind, typeName, suffix string) string {
	module, name := "index", typeName
	if kind != Function {
		module, name = r.moduleOf(typeName)
	}
	if r.convention != nil && module == "index" && suffix == "" {
		if token := r.convention.ConventionalToken(kind, typeName); token != "" {
			return token
		}
	}
	return r.Token(kind, module, Pascal(name)+suffix)
}

// Token returns the token for a name in PascalCase.
func (r *Rules) Token(kind Kind, module, name string) string {
	switch {
	case kind == DataSource:
		name = "get" + name
	case kind == Ephemeral:
		name = "open" + name
	case kind == Action:
		name = "run" + name
	case '0' <= name[0] && name[0] <= '9':
		name = DigitWord(name[0]) + Pascal(name[1:])
	case kind == Resource && module == "index" && name == "Provider":
		name = Pascal(r.Name) + name
	}
	lower := strings.ToLower(name[:1]) + name[1:]
	if kind == Function {
		name = lower
	}
	return r.Name + ":" + module + "/" + lower + ":" + name
}

// SplitToken returns the module and the name in a token such as "pet:index/dog:Dog".
func SplitToken(token string) (module, name string) {
	_, rest, _ := strings.Cut(token, ":")
	module, name, _ = strings.Cut(rest, ":")
	if slash := strings.LastIndexByte(module, '/'); slash >= 0 {
		module = module[:slash]
	}
	return module, name
}

// Pascal spells a name in PascalCase, with no underscores or hyphens.
func Pascal(name string) string {
	pascal := make([]byte, 0, len(name))
	capital := true
	for i := range len(name) {
		c := name[i]
		if c == '_' || c == '-' {
			capital = true
			continue
		}
		if capital && 'a' <= c && c <= 'z' {
			c -= 'a' - 'A'
		}
		pascal, capital = append(pascal, c), false
	}
	if len(pascal) == 0 {
		return name
	}
	return string(pascal)
}

// DefaultToken returns the token that a type gets when nothing else wants it.
func (r *Rules) DefaultToken(kind Kind, typeName string) string {
	return r.defaultToken(kind, typeName, "")
}

// WholeTokens returns the tokens that keep all of a type's name, for the types whose default drops a first word that
// is not the provider's. The provider's is its Name, its Prefix, or the one that most types start with.
func (p *Package) WholeTokens() map[*Type]string {
	if p.Conventional() {
		return nil
	}
	all := slices.Concat(p.types[:Function]...)
	starts := map[string]int{}
	for _, t := range all {
		first, _, _ := strings.Cut(t.Name, "_")
		starts[first]++
	}
	tokens := map[*Type]string{}
	for _, t := range slices.Concat(all, p.types[Action]) {
		first, rest, _ := strings.Cut(t.Name, "_")
		module, name := p.Rules.moduleOf(t.Name)
		isProviders := first == p.Rules.Name || first == strings.TrimSuffix(p.Rules.Prefix, "_") || 2*starts[first] > len(all)
		if module == "index" && name == rest && !isProviders {
			tokens[t] = p.Rules.Token(t.Kind, module, Pascal(t.Name))
		}
	}
	return tokens
}
