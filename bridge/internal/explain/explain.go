// Package explain words a provider's diagnostics for a Pulumi user: in Pulumi's spelling, once each.
package explain

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/secrecy"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Subject is what diagnostics are about. Any part but Redactor may be missing.
type Subject struct {
	Root     *shape.Node
	Inputs   *structpb.Value
	Config   tfvalue.Value
	Redactor *secrecy.Redactor
	// Locator can be shared by subjects that word one diagnostic each.
	Locator convert.Locator
}

// Worded is an error whose problems are in Pulumi's terms already, and quote no value.
type Worded []convert.Problem

func (w Worded) Error() string {
	lines := make([]string, len(w))
	for i, problem := range w {
		lines[i] = problem.Error()
	}
	return strings.Join(lines, "\n")
}

// Problems words the diagnostics of an error.
func (s Subject) Problems(err error) []convert.Problem {
	if worded, ok := errors.AsType[Worded](err); ok {
		return worded
	}
	if _, ok := errors.AsType[diag.Diagnostics](err); !ok && err != nil {
		return []convert.Problem{{Reason: s.mask(err.Error(), !diag.IsForeign(err))}}
	}
	if s.Locator == nil {
		s.Locator = convert.Locator{}
	}
	var problems []convert.Problem
	seen := map[string]bool{}
	// SDKv2 validates in the order of a Go map.
	byPath := func(a, b diag.Diagnostic) int { return strings.Compare(a.Path.String(), b.Path.String()) }
	for _, d := range slices.SortedStableFunc(slices.Values(diag.Of(err)), byPath) {
		problem := s.problem(d)
		if key := sameFault(d, problem); !seen[key] {
			seen[key], problems = true, append(problems, problem)
		}
	}
	return problems
}

func (s Subject) problem(d diag.Diagnostic) convert.Problem {
	var problem convert.Problem
	if s.Root != nil {
		problem.Path = s.Locator.Locate(s.Root, s.Inputs, s.Config, d.Path)
	}
	var parts []string
	for _, part := range []string{d.Summary, ownPath.ReplaceAllString(d.Detail, "")} {
		if part = strings.TrimSpace(part); part != "" && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	problem.Reason = s.respell(s.mask(strings.Join(parts, ": "), d.Own), d.Path)
	return problem
}

func (s Subject) mask(text string, own bool) string {
	if own {
		return s.Redactor.RedactOwn(text)
	}
	return s.Redactor.Redact(text)
}

var (
	// SDKv2 starts the details of its rules about several fields with the field's own path.
	ownPath  = regexp.MustCompile(`^"[a-z0-9_.]+": `)
	conflict = regexp.MustCompile(`^"([a-z0-9_.]+)": conflicts with ([a-z0-9_.]+)$`)
)

// sameFault is equal for diagnostics of one fault. SDKv2 reports a broken rule about several fields
// once for each of them.
func sameFault(d diag.Diagnostic, worded convert.Problem) string {
	if pair := conflict.FindStringSubmatch(d.Detail); pair != nil {
		return min(pair[1], pair[2]) + " with " + max(pair[1], pair[2])
	}
	if ownPath.MatchString(d.Detail) && strings.Contains(d.Detail, "`") {
		return worded.Reason
	}
	return worded.Error()
}

var word = regexp.MustCompile(`[\w./:-]*\w`)

// respell rewrites the attribute paths in a message. A plain word is taken for one only where the
// message sets it apart, since "rule" in a sentence is just English.
func (s Subject) respell(text string, about tfvalue.Path) string {
	if s.Root == nil {
		return text
	}
	var out strings.Builder
	end := 0
	for _, span := range word.FindAllStringIndex(text, -1) {
		before, token := text[:span[0]], text[span[0]:span[1]]
		setApart := strings.ContainsAny(token, "_.") || strings.HasSuffix(before, "conflicts with ") ||
			strings.Count(before[max(0, len(before)-longestFieldList):], "`")%2 == 1 ||
			token == about.String() && !strings.HasSuffix(before, "got ")
		spelled := s.spell(token, about)
		if spelled == "" && strings.Contains(token, "_") && isQuotedName(before, text[span[1]:]) {
			spelled = nestedName(s.Root, token)
		}
		if spelled != "" && (setApart || strings.HasSuffix(before, `"`)) {
			out.WriteString(text[end:span[0]] + spelled)
			end = span[1]
		}
	}
	return out.String() + text[end:]
}

const longestFieldList = 2000

// spell returns "" unless token is a path from the root, or the name of the attribute concerned.
func (s Subject) spell(token string, about tfvalue.Path) string {
	var path tfvalue.Path
	for step := range strings.SplitSeq(token, ".") {
		if index, err := strconv.Atoi(step); err == nil {
			path = path.Index(index)
		} else {
			path = path.Key(step)
		}
	}
	if last := len(about) - 1; last > 0 && about[last].Key == token {
		spelled := s.Root.PulumiPath(about)
		return spelled[len(spelled)-1].Key
	}
	if field := s.Root.Attribute(path[0].Key); field == nil || len(path) > 1 && field.Elem == nil && len(field.Fields) == 0 {
		return ""
	}
	return s.Root.PulumiPath(path).String()
}

// isQuotedName reports whether a word has quotes to itself, and is not the value that a validator got.
func isQuotedName(before, after string) bool {
	return slices.ContainsFunc([]string{`"`, "'", "`"}, func(quote string) bool {
		lead, quoted := strings.CutSuffix(before, quote)
		return quoted && strings.HasPrefix(after, quote) && !strings.HasSuffix(strings.TrimRight(lead, ": "), "got")
	})
}

// nestedName returns the Pulumi name of the fields, at any depth, that have a Terraform name. It returns "" if
// there is none, or if they differ, as a list and a flattened one do.
func nestedName(root *shape.Node, name string) string {
	names := map[string]bool{}
	var look func(*shape.Node)
	look = func(node *shape.Node) {
		node = node.Innermost()
		if field := node.Attribute(name); field != nil && !field.Hidden {
			names[field.Name] = true
		}
		for _, field := range node.Fields {
			look(field)
		}
	}
	if look(root); len(names) != 1 {
		return ""
	}
	return slices.Collect(maps.Keys(names))[0]
}
