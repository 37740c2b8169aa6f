package generated_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/crosstest/internal/cross"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	. "github.com/planbridge/planbridge/internal/fixture/casegen"
)

var (
	seedsFlag  = flag.String("seeds", "", "the `seeds` to run in place of the usual sample, such as 0-9999 or 7,20-29")
	batchFlag  = flag.Int("batch", 200, "how many cases share the runs of each CLI")
	replanFlag = flag.Bool("replan", false, "plan each step a second time, after its apply")
	printFlag  = flag.Bool("print", false, "print the cases as Go, and run none")
	shrinkFlag = flag.Int("shrink", 1, "how many failing cases to shrink")
)

func TestGeneratedSDKCases(t *testing.T) { withSDK.runSeeds(t, "0-399") }

func TestGeneratedFrameworkCases(t *testing.T) { withFramework.runSeeds(t, "0-124") }

func TestGeneratedExecutablesOnProtocol5(t *testing.T) {
	withSDK.asExecutable(t).runSeeds(t, "10000-10024")
}

func TestGeneratedExecutablesOnProtocol6(t *testing.T) {
	withFramework.asExecutable(t).runSeeds(t, "10000-10024")
}

func seeds(t *testing.T, usual string) (all []int) {
	if *seedsFlag != "" {
		usual = *seedsFlag
	}
	for part := range strings.SplitSeq(usual, ",") {
		var from, to int
		if n, _ := fmt.Sscanf(part, "%d-%d", &from, &to); n == 1 {
			to = from
		} else if n == 0 || to < from {
			t.Fatalf("-seeds has %q, which is neither a seed nor a range such as 0-9999", part)
		}
		for seed := from; seed <= to; seed++ {
			all = append(all, seed)
		}
	}
	return all
}

func (d dialect) runSeeds(t *testing.T, usual string) {
	if *printFlag {
		for _, seed := range seeds(t, usual) {
			fmt.Printf("%#v\n", d.draw(seed))
		}
		return
	}
	total, shrunk := tally{intended: map[cross.Intended]int{}, cutBy: map[cross.Intended]int{}}, 0
	for batch := range slices.Chunk(seeds(t, usual), *batchFlag) {
		cases := make([]Case, len(batch))
		for i, seed := range batch {
			cases[i] = d.draw(seed)
		}
		for i, result := range d.run(t, cases) {
			random := d.random(t, cases[i], result)
			if total.add(cases[i], result, random); result.Rejected != "" && *seedsFlag != "" {
				t.Logf("seed %d is refused by both sides: %.300q", batch[i], result.Rejected)
			}
			if len(result.Differences) == 0 {
				continue
			}
			if random {
				t.Logf("seed %d proves nothing, as the provider answered one request in two ways", batch[i])
				continue
			}
			t.Errorf("seed %d differs:\n%s\n%#v", batch[i], report(cases[i], result), cases[i])
			if shrunk++; shrunk <= *shrinkFlag {
				t.Log(d.explain(t, cases[i]))
			}
		}
		t.Logf("up to seed %d: %s", batch[len(batch)-1], total)
	}
	// A generator that Terraform mostly refuses would pass without proving anything.
	if total.cases >= 100 && total.accepted*100 < total.cases*85 {
		t.Errorf("Terraform accepted too few cases: %s", total)
	}
	// Nor would a filter that ends most cases early.
	if cut := total.cutShort(); cut > 3+total.cases*mostCutShort/100 {
		t.Errorf("%d cases were cut short, which is too many: %s", cut, total)
	}
	if total.random > 2+total.cases/500 {
		t.Errorf("too many cases are random for that to be the SDK's doing: %s", total)
	}
}

// copies is how often a case is repeated to see whether it is random.
const copies = 24

// random reports whether a case that differs is given other answers when Terraform alone repeats it. Where two
// elements of a set have one hash, SDKv2 keeps whichever a Go map yields last.
func (d dialect) random(t *testing.T, c Case, result cross.Result) bool {
	if len(result.Differences) == 0 || d.framework || !(&Field{Fields: c.Fields}).Contains(func(f *Field) bool { return f.Kind == Set }) {
		return false
	}
	repeats, err := cross.RunTerraform(t.Context(), options(), slices.Repeat(d.batch(t, []Case{c}), copies))
	if err != nil {
		t.Fatal(err)
	}
	upTo := result.Differences[0].Step
	return slices.ContainsFunc(repeats, func(repeat *trace.Case) bool {
		return answers(c, repeat.Steps[:upTo]) != answers(c, result.Terraform.Steps[:upTo])
	})
}

// answers returns as text what a provider made of its requests.
func answers(c Case, steps []trace.Step) string {
	var text strings.Builder
	for _, step := range steps {
		for _, phase := range []*trace.Phase{step.Plan, step.Apply, step.Replan} {
			for _, call := range phase.Resource(c.Address()).Calls {
				for _, field := range append(slices.Clip(call.Fields), call.State) {
					if strings.HasSuffix(field.Name, ".Get") || field.Name == call.State.Name {
						plain, _ := field.Value().UnmarkDeep()
						fmt.Fprintln(&text, fromCty(plain))
					}
				}
			}
		}
	}
	return text.String()
}

// mostCutShort is in percent of the cases.
const mostCutShort = 5

type tally struct {
	cases, accepted, whole, different, random, steps, diffs, refreshes int
	intended, cutBy                                                    map[cross.Intended]int
}

func (t tally) cutShort() (count int) {
	for _, n := range t.cutBy {
		count += n
	}
	return count
}

func (t *tally) add(c Case, result cross.Result, random bool) {
	t.cases++
	if random {
		t.random++
	} else if len(result.Differences) > 0 {
		t.different++
	} else if result.CutShort > 0 {
		t.cutBy[result.CutBy]++
	} else if result.Rejected == "" {
		t.whole++
	}
	accepted := true
	for i, step := range result.Terraform.Steps {
		if accepted = accepted && step.Error() == ""; i >= result.Previews {
			continue
		}
		if t.steps++; c.Steps[i].Refresh {
			t.refreshes++
		}
		if change := step.Plan.Resource(c.Address()).Change; change != nil && (change.Change.Actions.Update() || change.Change.Actions.Replace()) {
			t.diffs++
		}
	}
	if accepted {
		t.accepted++
	}
	for _, which := range result.Intended {
		t.intended[which]++
	}
}

func (t tally) String() string {
	return fmt.Sprintf("%d cases, %d accepted by Terraform, %d compared to their end, %d different, %d random, %d cut short %v; "+
		"%d steps, %d updates and replacements, %d refreshes; intended: %v",
		t.cases, t.accepted, t.whole, t.different, t.random, t.cutShort(), t.cutBy, t.steps, t.diffs, t.refreshes, t.intended)
}

func options() cross.Options {
	return cross.Options{Stateless: true, SkipReplan: !*replanFlag, ReplanLast: true}
}

func (d dialect) batch(t *testing.T, cases []Case) []cross.Case {
	shared := d.packages(t, slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return len(c.Settings) > 0 }))
	batch := make([]cross.Case, len(cases))
	for i, c := range cases {
		packages := shared
		if len(c.Settings) > 0 {
			packages = d.packages(t, cases[i:i+1])
		}
		batch[i] = cross.Case{Name: c.Name, Secrets: c.Secrets()}
		for step := range c.Steps {
			batch[i].Steps = append(batch[i].Steps, cross.Step{Package: packages[step], HCL: c.HCL(step), Refresh: c.Steps[step].Refresh})
		}
	}
	return batch
}

// run cross-tests cases in one batch. A detailed diff that belies Terraform's plan is a difference too, and so
// is an output that the case's flags make secret and the bridge does not.
func (d dialect) run(t *testing.T, cases []Case) []cross.Result {
	results, err := cross.Run(t.Context(), options(), d.batch(t, cases))
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		if len(results[i].Differences) == 0 {
			results[i].Differences = append(checkSecrets(c, results[i]), checkDetailedDiffs(c, results[i])...)
		}
	}
	return results
}

// explain reruns a failing case alone, and shrinks it for as long as it fails in the same place.
func (d dialect) explain(t *testing.T, c Case) string {
	alone := d.run(t, []Case{c})[0]
	if len(alone.Differences) == 0 {
		return fmt.Sprintf("alone, it does not differ:\n%#v", c)
	}
	small := Shrink(c, func(candidates []Case) (failed []bool) {
		for batch := range slices.Chunk(candidates, *batchFlag) {
			for _, result := range d.run(t, batch) {
				failed = append(failed, len(result.Differences) > 0 && result.Differences[0].Where == alone.Differences[0].Where)
			}
		}
		return failed
	})
	return fmt.Sprintf("it shrinks to\n%#v\n%s", small, report(small, d.run(t, []Case{small})[0]))
}

func report(c Case, result cross.Result) string {
	result.Rejected = ""
	text := result.Report()
	if len(result.Differences) > 0 {
		d := result.Differences[0]
		preview := result.Pulumi.Steps[d.Step-1].Plan.Resource(c.Address())
		text += fmt.Sprint("\ndetailed diff: ", entriesOf(spelled(c.RootAt(d.Step-1), preview.Shape), preview))
		if change := result.Terraform.Steps[d.Step-1].Plan.Resource(c.Address()).Change; change != nil {
			text += fmt.Sprint("\nTerraform's causes of replacement: ", change.Change.ReplacePaths)
		}
	}
	return text
}
