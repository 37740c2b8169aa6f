package crosstest_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/cross"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/namedcases"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// bridged returns the cases, each with a last step that destroys. Those whose provider is nothing but its
// type are served by one provider with all their types, which saves most of the time.
func bridged(list []namedcases.Case, classic bool) (cases []cross.Case) {
	newPackage := func(step int, provider func() *schema.Provider) *bridge.Package {
		return &bridge.Package{
			Name: "x", Version: fmt.Sprintf("1.%d.0", step), Upstream: sdkv2.New(provider),
			Classic: func(string) bool { return classic && step > 0 }, // or the create's private data would differ first
		}
	}
	var shared []*bridge.Package
	var sharedTypes []map[string]*schema.Resource
	for n, c := range list {
		converted, typeName := cross.Case{Name: c.Name, Secrets: c.Secrets}, fmt.Sprintf("x_thing%d", n)
		var provider func() *schema.Provider
		for i, s := range append(slices.Clip(c.Steps), namedcases.Step{}) {
			if s.Provider != nil {
				provider = s.Provider
			}
			if i == len(shared) {
				types := map[string]*schema.Resource{}
				sharedTypes = append(sharedTypes, types)
				shared = append(shared, newPackage(i, func() *schema.Provider { return &schema.Provider{ResourcesMap: types} }))
			}
			step := cross.Step{Package: newPackage(i, provider), HCL: s.HCL, Refresh: s.Refresh, Fails: s.Fails}
			if p := provider(); p.Schema == nil && p.ProviderMetaSchema == nil {
				sharedTypes[i][typeName] = p.ResourcesMap["x_thing"]
				step.Package, step.HCL = shared[i], strings.ReplaceAll(s.HCL, "x_thing", typeName)
			}
			converted.Steps = append(converted.Steps, step)
		}
		cases = append(cases, converted)
	}
	return cases
}

// it returns the record of a case's only resource.
func it(phase *trace.Phase) *trace.Resource {
	return slices.Collect(maps.Values(phase.Resources))[0]
}

func run(t testing.TB, options cross.Options, cases []cross.Case) []cross.Result {
	t.Helper()
	results, err := cross.Run(t.Context(), options, cases)
	clitest.Check(t, err)
	return results
}

func wantSame(t *testing.T, cases []cross.Case, results []cross.Result) {
	t.Helper()
	for i, result := range results {
		t.Run(cases[i].Name, func(t *testing.T) {
			if report := result.Report() + result.Shortfall(); report != "" {
				t.Error(report)
			}
		})
	}
}

var (
	namedCases   = bridged(namedcases.Cases(), false)
	namedResults = sync.OnceValues(func() ([]cross.Result, error) {
		return cross.Run(context.Background(), cross.Options{}, namedCases)
	})
)

// namedResult returns the result of the case whose name starts so. The tests share one run.
func namedResult(t *testing.T, name string) cross.Result {
	t.Helper()
	results, err := namedResults()
	clitest.Check(t, err)
	return results[indexOf(name)]
}

func indexOf(name string) int {
	return slices.IndexFunc(namedCases, func(c cross.Case) bool { return strings.HasPrefix(c.Name, name) })
}

func TestNamedCasesMatchTerraform(t *testing.T) {
	results, err := namedResults()
	clitest.Check(t, err)
	wantSame(t, namedCases, results)
}

func TestNamedCasesMatchOpenTofuUnderSavedPlans(t *testing.T) {
	results := run(t, cross.Options{OpenTofu: true, SavedPlan: true}, namedCases)
	wantSame(t, namedCases, results)
	wantIntended(t, results[indexOf("identity is stored")], cross.NoIdentity)
}

func TestClassicDiffersUntilTheToggleIsSet(t *testing.T) {
	cases := bridged(namedcases.Classic(), true)
	t.Setenv("PULUMI_ENABLE_PLAN_RESOURCE_CHANGE", "")
	results := run(t, cross.Options{SkipReplan: true}, cases)
	for i, want := range []cross.Difference{
		{Step: 2, Where: "preview: action", Terraform: "none", Pulumi: "replace, deleting first"},
		{Step: 2, Where: "preview: action", Terraform: "none", Pulumi: "update"},
		{Step: 2, Where: "the provider's functions that ran", Terraform: "CustomizeDiff", Pulumi: "CustomizeDiff, CustomizeDiff"},
	} {
		wantDifference(t, cases[i].Name, results[i], want)
	}
	t.Setenv("PULUMI_ENABLE_PLAN_RESOURCE_CHANGE", "1")
	wantSame(t, cases, run(t, cross.Options{}, cases))
}

// wantDifference looks for one whose Where ends as wanted.
func wantDifference(t *testing.T, name string, result cross.Result, want cross.Difference) {
	t.Helper()
	if !slices.ContainsFunc(result.Differences, func(d cross.Difference) bool {
		found := strings.HasSuffix(d.Where, want.Where)
		d.Address, d.Where = want.Address, want.Where
		return found && d == want
	}) {
		t.Errorf("%s: want\n%v\namong\n%v", name, want, result.Differences)
	}
}

// docs/crosstest.md has this table.
func TestEachSideMakesItsNumberOfPlans(t *testing.T) {
	for _, want := range []struct {
		action            trace.Action
		name              string
		step              int
		terraform, pulumi [2]int // in the preview and in the apply
	}{
		{trace.Create, "a replacement forgets", 0, [2]int{1, 1}, [2]int{1, 1}},
		{trace.None, "empty blocks deep", 1, [2]int{1, 0}, [2]int{1, 1}},
		{trace.Update, "CustomizeDiff marks", 1, [2]int{1, 1}, [2]int{2, 2}},
		{trace.ReplaceDeleteFirst, "a replacement forgets", 1, [2]int{2, 1}, [2]int{3, 3}},
		{trace.Delete, "a replacement forgets", 2, [2]int{0, 0}, [2]int{0, 0}},
	} {
		result := namedResult(t, want.name)
		for side, counts := range map[*trace.Case][2]int{result.Terraform: want.terraform, result.Pulumi: want.pulumi} {
			preview, apply := it(side.Steps[want.step].Plan), it(side.Steps[want.step].Apply)
			if got := [2]int{len(preview.Of(trace.Plan)), len(apply.Of(trace.Plan))}; got != counts || preview.Action != want.action {
				t.Errorf("want %s with %v plans, got %s with %v (Terraform: %t)", want.action, counts, preview.Action, got, side == result.Terraform)
			}
		}
	}
}
