package lock

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

// candidate is a type that a peer's token may stand for.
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
	sameName
	sameModuleAndName
	sameToken
)

// leastShared is how much of their properties the two must share, the more so the less alike their names.
var leastShared = [...]float64{sameEnding: 0.8, sameName: 0.6, sameModuleAndName: 0.3, sameToken: 0}

var versionSuffix = regexp.MustCompile(`v\d+$`)

// matchTypes pairs tokens and types, the best pairs first. It leaves a token unmatched rather than
// choose between equals, since a wrong token would hand one resource's state to another.
func (s *Seed) matchTypes(p *shape.Package, kind shape.Kind, peers map[string]peerObject) error {
	candidates, err := findCandidates(p, kind, peers)
	successors := successorsOf(peers)
	for i, c := range candidates {
		candidates[i].token = cmp.Or(successors[c.token], c.token) // a former name is a clue too
	}
	better := func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.likeness, a.likeness), cmp.Compare(b.shared, a.shared))
	}
	slices.SortStableFunc(candidates, better)
	open, disputed := maps.Clone(peers), map[string]bool{}
	for former, successor := range successors {
		delete(open, former)
		s.Former = append(s.Former, former+" is now "+successor)
	}
	free := func(c candidate) bool {
		_, ok := open[c.token]
		return ok && s.tokens[key{kind, c.shape.Name}] == ""
	}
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
		if k := (key{kind, c.shape.Name}); !disputed[c.token] {
			s.tokens[k], s.fields[k] = c.token, s.matchFields(c.shape.Root, peers[c.token].all(), c.token)
			delete(open, c.token)
		}
	}
	s.Unmatched = slices.AppendSeq(s.Unmatched, maps.Keys(open))
	return err
}

// successorsOf maps former tokens to today's. For a function, only the peer's deprecation message tells.
func successorsOf(peers map[string]peerObject) map[string]string {
	successors, byMention := map[string]string{}, map[string]string{}
	for token, peer := range peers {
		byMention[strings.ToLower(strings.ReplaceAll(token, ":", "."))] = token
		for _, alias := range peer.Aliases {
			if alias.Type != "" && alias.Type != token {
				successors[alias.Type] = token
			}
		}
	}
	for token, peer := range peers {
		_, mention, _ := strings.Cut(peer.DeprecationMessage, "has been deprecated in favor of ")
		if successor := byMention[strings.ToLower(mention)]; successor != "" {
			successors[token] = successor
		} else if peer.DeprecationMessage == "" {
			delete(successors, token) // it is still a type of its own
		}
	}
	return successors
}

func findCandidates(p *shape.Package, kind shape.Kind, peers map[string]peerObject) ([]candidate, error) {
	tokens := slices.Sorted(maps.Keys(peers))
	modules, names := make([]string, len(tokens)), make([]string, len(tokens))
	for i, token := range tokens {
		module, name := shape.SplitToken(token)
		if kind == shape.DataSource {
			name = strings.TrimPrefix(name, "get")
		}
		modules[i], names[i] = letters(module), letters(name)
	}
	var candidates []candidate
	for _, t := range p.Types(kind) {
		whole := letters(p.Rules.WithoutPrefix(t.Name))
		unversioned := versionSuffix.ReplaceAllString(whole, "")
		for i, token := range tokens {
			like := max(compareNames(whole, modules[i], names[i]), compareNames(unversioned, modules[i], names[i]))
			if token == t.Token {
				like = sameToken
			} else if like == unlike || t.Override.Token != "" {
				continue
			}
			resolved, err := t.Shape()
			if err != nil {
				return nil, err
			}
			paired, left := pairFields(resolved.Root, peers[token].all())
			own := slices.DeleteFunc(slices.Clone(resolved.Root.Fields), func(f *shape.Node) bool {
				return paired[f] == "" && (f.Hidden || f.Name == "id")
			})
			if shared := float64(len(paired)) / float64(max(len(own)+len(left), 1)); shared >= leastShared[like] {
				candidates = append(candidates, candidate{token, resolved, like, shared})
			}
		}
	}
	return candidates, nil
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
