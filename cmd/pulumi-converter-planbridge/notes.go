package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/proto/go/codegen"

	"github.com/planbridge/planbridge/internal/tf/statefile"
)

// A topic heads a list of things that the user must know.
type topic struct{ summary, advice string }

var (
	changed    = topic{"the project", "the move has changed it"}
	leftBehind = topic{"left behind", "these are not in the stack"}
	withheld   = topic{"placeholders", "these inputs are secret, or generated code would get them wrong, so the stack keeps their values " +
		"and the program has placeholders. That works until a replacement: before one, put a reference or a configuration value in their place"}
	lacking      = topic{"missing values", "Terraform's files do not show these"}
	toCheck      = topic{"to check", "the first preview may not be empty"}
	rules        = topic{"rules to carry over", "only Terraform acts on these parts of a block; \"Coming from Terraform\" has Pulumi's options for them"}
	dependencies = topic{"dependencies", "Pulumi's import takes none, and its code only guesses at some. Where the program has no " +
		"reference, add one or dependsOn, or a destroy may go in the wrong order. A program from `-- --program FILE` has them all"}
	topics = []topic{changed, dependencies, rules, withheld, lacking, toCheck, leftBehind}
)

type notes struct {
	lines map[topic][]string
	seen  map[string]bool
}

func (n *notes) add(t topic, format string, args ...any) {
	if n.lines == nil {
		n.lines, n.seen = map[topic][]string{}, map[string]bool{}
	}
	// The instances of a block share some notes.
	if line := fmt.Sprintf(format, args...); !n.seen[line] {
		n.seen[line], n.lines[t] = true, append(n.lines[t], line)
	}
}

func (n *notes) diagnostics(file string) (all []*codegen.Diagnostic) {
	start := &codegen.Pos{Line: 1, Column: 1}
	for _, t := range topics {
		if lines := n.lines[t]; len(lines) > 0 {
			all = append(all, &codegen.Diagnostic{
				Severity: codegen.DiagnosticSeverity_DIAG_WARNING, Subject: &codegen.Range{Filename: file, Start: start, End: start},
				Summary: t.summary, Detail: t.advice + ":\n  " + strings.Join(lines, "\n  "),
			})
		}
	}
	return all
}

// The rules that a program from the converter has options for.
const (
	createFirst    = "create_before_destroy"
	ignoreChanges  = "ignore_changes"
	preventDestroy = "prevent_destroy"
)

func (n *notes) addRules(o *object, ownProgram bool) {
	names := slices.DeleteFunc(slices.Clone(o.block.Rules), func(name string) bool {
		return name == createFirst || ownProgram && (name == preventDestroy || name == ignoreChanges && len(o.block.Ignored) > 0)
	})
	// The state also has it where Terraform passed it on from a dependent.
	if o.instance.CreateBeforeDestroy && !ownProgram {
		names = append(names, createFirst)
	}
	if len(names) > 0 {
		n.add(rules, "%s: %s", o.static, strings.Join(names, ", "))
	}
	if o.instance.Status == statefile.Tainted {
		n.add(toCheck, "%s: it is tainted, so it will be replaced; the program must not protect it", o.address)
	}
}
