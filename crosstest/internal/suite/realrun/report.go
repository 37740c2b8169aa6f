package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/crosstest/internal/cross"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

// A report has the actions that both sides took.
type report struct {
	rows     []row
	intended []cross.Intended
}

// A row is one resource's outcome in each step. The last two are empty if it cannot be imported.
type row struct {
	typeName, name                           string
	create, change, repair, replace, destroy string
	adopt, destroyAdopted                    string
}

func newReport(all resources, life, adoption cross.Result) *report {
	r := &report{intended: slices.Compact(slices.Sorted(slices.Values(slices.Concat(life.Intended, adoption.Intended))))}
	steps, adopting := life.Terraform.Steps, adoption.Terraform.Steps
	for _, each := range all {
		own, imported := made.fill(each.Address()), found.fill(each.Address())
		born := steps[preparing]
		if born.Plan.Resource(own).Action == trace.None {
			born = steps[creating]
		}
		next := row{
			typeName: each.Type, name: strings.TrimPrefix(strings.TrimPrefix(each.Name, "LABEL"), "_"),
			create: outcome(born, own), change: outcome(steps[changing], own), repair: outcome(steps[repairing], own),
			replace: outcome(steps[replacing], own), destroy: outcome(steps[destroying], own),
		}
		if len(adopting[0].Plan.Resource(imported).Of(trace.Import)) > 0 {
			next.adopt, next.destroyAdopted = outcome(adopting[0], imported), outcome(adopting[1], imported)
		}
		r.rows = append(r.rows, next)
	}
	slices.SortFunc(r.rows, func(a, b row) int { return strings.Compare(a.typeName+" "+a.name, b.typeName+" "+b.name) })
	return r
}

// outcome is a step's action, and that of its second plan unless that is empty.
func outcome(step trace.Step, address string) string {
	first, second := step.Plan.Resource(address).Action, step.Replan.Resource(address).Action
	text := string(first)
	if second != trace.None {
		text += ", then " + string(second)
	}
	return strings.ReplaceAll(text, string(trace.ReplaceDeleteFirst), "replace")
}

func (r row) String() string {
	return fmt.Sprintf("| %s | %s |", strings.TrimSpace("`"+r.typeName+"` "+r.name),
		strings.Join([]string{r.create, r.change, r.repair, r.replace, r.destroy, r.adopt, r.destroyAdopted}, " | "))
}

// String is a Markdown table.
func (r *report) String() string {
	var text strings.Builder
	text.WriteString("| Resource | Create | Change | After drift | Replace | Destroy | Import | Destroy |\n|---|---|---|---|---|---|---|---|\n")
	types := map[string]bool{}
	for _, each := range r.rows {
		types[each.typeName] = true
		fmt.Fprintln(&text, each)
	}
	fmt.Fprintf(&text, "\nPulumi did the same with these %d resources of %d types.\nIntended differences that were met: %q\n",
		len(r.rows), len(types), r.intended)
	return text.String()
}
