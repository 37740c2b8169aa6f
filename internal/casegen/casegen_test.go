package casegen

import (
	"go/parser"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func sample() (cases []Case) {
	for seed := range 250 {
		cases = append(cases, SDK(seed), Framework(seed))
	}
	return cases
}

func TestASeedAlwaysGivesOneCase(t *testing.T) {
	if first := SDK(7); first.GoString() != SDK(7).GoString() || SDK(7).HCL(0) == SDK(8).HCL(0) {
		t.Errorf("seeds 7 and 8 give\n%#v\n%#v", SDK(7), SDK(8))
	}
}

func TestCasesAreHCLAndPrintAsGoAndCoverEveryTrait(t *testing.T) {
	var all strings.Builder
	for _, c := range sample() {
		all.WriteString(c.GoString())
		if _, err := parser.ParseExpr(c.GoString()); err != nil {
			t.Errorf("%v in\n%#v", err, c)
		}
		for i := range c.Steps {
			if _, diags := hclsyntax.ParseConfig([]byte(c.HCL(i)), c.Name, hcl.InitialPos); diags.HasErrors() {
				t.Errorf("%v in\n%s", diags, c.HCL(i))
			}
		}
	}
	for _, word := range slices.Concat(traitNames, kindNames, []string{"unknown(", "sensitive(", "dynamic ", "ignore_changes", "Refresh", "Destroy"}) {
		if !strings.Contains(all.String(), word) {
			t.Errorf("no case has %s", word)
		}
	}
	if Trait(1)<<len(traitNames) != endOfTraits {
		t.Error("the traits and their names are out of step")
	}
}

func TestShrinkingKeepsOnlyWhatTheFailureNeeds(t *testing.T) {
	fails := func(c Case) bool {
		return strings.Contains(c.GoString(), "ForceNew") && strings.Contains(c.GoString(), "Refresh")
	}
	cases := slices.DeleteFunc(sample(), func(c Case) bool { return !fails(c) || !c.Fields[0].Is.Any(ForceNew) || !c.Fields[0].Primitive() })
	for _, c := range cases[:3] {
		small := Shrink(c, func(candidates []Case) (failed []bool) {
			for _, candidate := range candidates {
				failed = append(failed, fails(candidate))
			}
			return failed
		})
		if !fails(small) || small.Is != 0 || len(small.Fields) != 1 || len(small.Steps) != 2 || small.Steps[0].Body != "" {
			t.Errorf("%#v\nshrinks to\n%#v", c, small)
		}
	}
}
