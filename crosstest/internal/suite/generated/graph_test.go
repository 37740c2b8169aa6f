package generated_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/cross"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/fixture/casegen/graph"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// A graph has five resources on average.
const graphsInABatch = 40

func TestGeneratedGraphsLoseNothingThatTerraformKeeps(t *testing.T) {
	var total graphTally
	for batch := range slices.Chunk(seeds(t, "0-79"), graphsInABatch) {
		cases := make([]graph.Case, len(batch))
		for i, seed := range batch {
			cases[i] = graph.Draw(seed)
		}
		for i, result := range runGraphs(t, cases) {
			lost := total.add(cases[i], result)
			if report := result.Report(); len(lost) > 0 || report != "" {
				t.Errorf("seed %d: Pulumi alone deletes %q\n%s\n%s", batch[i], lost, report, strings.Join(cases[i].Steps, "\n# and then\n"))
			}
		}
		t.Logf("up to seed %d: %+v", batch[len(batch)-1], total)
	}
	if total.cutShort > 3+total.cases/15 {
		t.Errorf("too many graphs were cut short: %+v", total)
	}
	// Keeping every dependent would lose nothing either.
	if total.cases >= graphsInABatch && (total.deletedAhead < total.deletedLater/2 || total.keptByBoth == 0) {
		t.Errorf("too few dependents are deleted ahead of their parents, or none is kept: %+v", total)
	}
}

func runGraphs(t *testing.T, cases []graph.Case) []cross.Result {
	var packages [graph.MaxSteps]bridge.Package
	for step := range packages {
		packages[step] = bridge.Package{Name: graph.Prefix, Version: "1.0.0", Upstream: sdkv2.New(func() *schema.Provider { return graph.Provider(step) })}
	}
	batch := make([]cross.Case, len(cases))
	for i, c := range cases {
		for step, hcl := range c.Steps {
			batch[i].Steps = append(batch[i].Steps, cross.Step{Package: &packages[step], HCL: hcl})
		}
	}
	results, err := cross.Run(t.Context(), cross.Options{Stateless: true, SkipReplan: true}, batch)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

// graphTally counts objects, but for its first three fields.
type graphTally struct {
	cases, steps, cutShort int
	// lost are deleted by Pulumi alone, and spared by Terraform alone. sameID would have gone with the old object.
	lost, spared, sameID int
	// These are about the dependents of an object that Terraform deletes first.
	keptByBoth, deletedAhead, deletedLater int
	createdFirst                           int
}

// add counts each step up to the first that leaves the two sides with different objects.
func (t *graphTally) add(c graph.Case, result cross.Result) (lost []string) {
	t.cases++
	for step := 1; step < len(c.Steps); step++ {
		if result.CutShort > 0 && step >= result.CutShort {
			t.cutShort++
			break
		}
		t.steps++
		terraform, pulumi := result.Terraform.Steps[step].Apply, result.Pulumi.Steps[step].Apply
		for _, r := range c.Resources {
			theirs, ours := deletes(terraform.Resource(r.Address)), deletes(pulumi.Resource(r.Address))
			dependent := slices.ContainsFunc(r.Parents, func(parent *graph.Resource) bool {
				return !parent.CreateFirst && deletes(terraform.Resource(parent.Address))
			})
			switch {
			case ours && !theirs:
				t.lost++
				lost = append(lost, fmt.Sprintf("%s in step %d", r.Address, step+1))
			case theirs && !ours && pulumi.Resource(r.Address).Action == trace.ReplaceCreateFirst:
				t.sameID++
			case theirs && !ours:
				t.spared++
			case theirs && r.CreateFirst:
				t.createdFirst++
			case !dependent:
			case !theirs:
				t.keptByBoth++
			case deletedUnchecked(pulumi.Resource(r.Address)):
				t.deletedAhead++
			default:
				t.deletedLater++
			}
		}
	}
	return lost
}

func isDelete(call *trace.Call) bool {
	return call.Method == trace.Apply && call.Operation() == "delete"
}

func deletes(r *trace.Resource) bool { return slices.ContainsFunc(r.Calls, isDelete) }

// deletedUnchecked reports whether a resource went before the program had registered it, as part of a cascade.
func deletedUnchecked(r *trace.Resource) bool {
	return len(trace.Only(trace.Validate, r.Calls[:slices.IndexFunc(r.Calls, isDelete)])) == 0
}
