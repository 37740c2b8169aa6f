package published

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

// candidate is a type that a token may stand for.
type candidate struct {
	token    string
	shape    *shape.Shape
	likeness likeness
	// shared is the fraction of their properties that the two have in common.
	shared float64
}

// likeness ranks how a type's name resembles a token.
type likeness int

const (
	unlike likeness = iota
	sameEnding
	// likeFormer is any likeness to a former token, which a new type may have taken since.
	likeFormer
	sameName
	sameModuleAndName
	sameToken
	inMetadata
	overridden
)

// leastShared is how much of their properties the two must share, the more so the less alike their names.
var leastShared = [...]float64{sameEnding: 0.8, sameName: 0.6, sameModuleAndName: 0.3, overridden: 0}

var versionSuffix = regexp.MustCompile(`v\d+$`)

// Pairs says what a schema's tokens stand for in a package.
type Pairs struct {
	// Types has each token for which a type was found.
	Types map[string]*shape.Shape
	// Successors maps a token that lives on as an alias or as a deprecated copy to the schema's current one.
	Successors map[string]string
}

// Pair matches a schema's tokens to a package's types, by the metadata, by their spelling and by shared properties.
func (s *Schema) Pair(p *shape.Package) (Pairs, error) {
	pairs := Pairs{Types: map[string]*shape.Shape{}, Successors: successorsOf(s.Resources)}
	functions := maps.Clone(s.Functions)
	maps.DeleteFunc(functions, func(_ string, m Member) bool { return m.IsMethod() })
	maps.Copy(pairs.Successors, successorsOf(functions))
	for _, group := range []struct {
		members map[string]Member
		kinds   []shape.Kind
	}{{s.Resources, []shape.Kind{shape.Resource}}, {functions, []shape.Kind{shape.DataSource, shape.Ephemeral, shape.Function, shape.Action}}} {
		var candidates []candidate
		for _, kind := range group.kinds {
			found, err := s.findCandidates(p, kind, group.members)
			if err != nil {
				return Pairs{}, err
			}
			candidates = append(candidates, found...)
		}
		pairs.choose(candidates)
	}
	return pairs, nil
}

// choose takes the best pairs first. It leaves a token unmatched rather than choose between equals, since a
// wrong token would hand one resource's state to another.
func (pairs Pairs) choose(candidates []candidate) {
	for i, c := range candidates {
		if successor, isFormer := pairs.Successors[c.token]; isFormer {
			candidates[i].token, candidates[i].likeness = successor, min(c.likeness, likeFormer)
		}
	}
	better := func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.likeness, a.likeness), cmp.Compare(b.shared, a.shared))
	}
	slices.SortStableFunc(candidates, better)
	taken, disputed := map[*shape.Shape]bool{}, map[string]bool{}
	free := func(c candidate) bool { return pairs.Types[c.token] == nil && !taken[c.shape] }
	for i, c := range candidates {
		if !free(c) {
			continue
		}
		for _, rival := range candidates[i+1:] {
			if better(c, rival) != 0 {
				break
			}
			if free(rival) && (rival.token == c.token) != (rival.shape == c.shape) {
				disputed[c.token], disputed[rival.token] = true, true
			}
		}
		if !disputed[c.token] {
			pairs.Types[c.token], taken[c.shape] = c.shape, true
		}
	}
}

// successorsOf maps former tokens to today's. For a function, only the deprecation message tells.
func successorsOf(members map[string]Member) map[string]string {
	successors, byMention := map[string]string{}, map[string]string{}
	for _, token := range slices.Sorted(maps.Keys(members)) {
		pkg, _, _ := strings.Cut(token, ":")
		module, name := shape.SplitToken(token)
		for _, mention := range []string{token, strings.Replace(pkg+":"+module+":"+name, ":index:", ":", 1)} {
			byMention[strings.ToLower(strings.ReplaceAll(mention, ":", "."))] = token
		}
		for _, alias := range members[token].Aliases {
			if alias != token {
				successors[alias] = token
			}
		}
	}
	for token, member := range members {
		_, mention, _ := strings.Cut(member.DeprecationMessage, "has been deprecated in favor of ")
		if successor := byMention[strings.ToLower(mention)]; successor != "" && successor != token {
			successors[token] = successor
		} else if member.DeprecationMessage == "" {
			delete(successors, token) // it is still a type of its own
		}
	}
	// A token that was renamed twice leads to the last. The count ends a circle.
	for former := range successors {
		for range len(successors) {
			next, again := successors[successors[former]]
			if !again {
				break
			}
			successors[former] = next
		}
	}
	maps.DeleteFunc(successors, func(former, successor string) bool { return former == successor })
	return successors
}

// The word that starts the name of each kind of function.
var verbs = map[shape.Kind]string{shape.DataSource: "get", shape.Ephemeral: "open", shape.Action: "run"}

func (s *Schema) findCandidates(p *shape.Package, kind shape.Kind, members map[string]Member) ([]candidate, error) {
	tokens := slices.Sorted(maps.Keys(members))
	tokens = slices.DeleteFunc(tokens, func(token string) bool { return kind != shape.Function && members[token].isPositional() })
	modules, names := make([]string, len(tokens)), make([]string, len(tokens))
	for i, token := range tokens {
		module, name := shape.SplitToken(token)
		modules[i], names[i] = letters(module), letters(strings.TrimPrefix(name, verbs[kind]))
	}
	var candidates []candidate
	for _, t := range p.Types(kind) {
		whole := letters(t.Name)
		if kind != shape.Function {
			whole = letters(p.Rules.WithoutPrefix(t.Name))
		}
		unversioned := versionSuffix.ReplaceAllString(whole, "")
		for i, token := range tokens {
			like := max(compareNames(whole, modules[i], names[i]), compareNames(unversioned, modules[i], names[i]))
			switch {
			case token == t.Override.Token:
				like = overridden
			case s.hints.types[token] == t.Name && kind != shape.Ephemeral && kind != shape.Action:
				like = inMetadata
			case token == t.Token:
				like = sameToken
			case like == unlike:
				continue
			}
			resolved, err := t.Shape()
			if err != nil {
				return nil, err
			}
			if shared := s.shared(token, members[token], resolved); shared >= leastShared[like] {
				candidates = append(candidates, candidate{token, resolved, like, shared})
			}
		}
	}
	return candidates, nil
}

func (m Member) isPositional() bool { return len(m.Arguments) > 0 || m.ReturnsValue() }

func (s *Schema) shared(token string, m Member, resolved *shape.Shape) float64 {
	properties := m.All()
	if resolved.Result != nil {
		properties = m.Inputs.Properties
	}
	paired := s.PairFields(token, properties, resolved.Root)
	found, all := slices.Collect(maps.Values(paired)), len(properties)
	for _, field := range resolved.Root.Fields {
		if !slices.Contains(found, field) && !field.Schema.Timeouts && !shape.IsPlainID(field.Schema) {
			all++
		}
	}
	return float64(len(paired)) / float64(max(all, 1))
}

func compareNames(typeName, module, name string) likeness {
	switch before, ok := strings.CutSuffix(typeName, name); {
	case !ok || name == "":
		return unlike
	case before == module:
		return sameModuleAndName
	case before == "":
		return sameName
	}
	return sameEnding
}
