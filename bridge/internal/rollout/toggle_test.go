package rollout_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planbridge/planbridge/internal/dev/pulumicli"
)

const toggle = "PULUMI_ENABLE_PLAN_RESOURCE_CHANGE"

// Dog is not held, Cat is held by name and Bird by predicate. Fish is held too, but has no classic path.
func household(mood string) string {
	var program strings.Builder
	for _, name := range []string{"dog", "cat", "bird", "fish", "fish2"} {
		fmt.Fprintf(&program, "  %s: {type: 'pet:%s', properties: {mood: %q, password: open-sesame, tags: {a.b: c}, "+
			"toys: [{kind: ball}, {kind: rope, parts: [knot]}]}}\n", name, strings.ToUpper(name[:1])+strings.TrimRight(name[1:], "2"), mood)
	}
	return "resources:\n" + program.String()
}

func TestTheToggleChoosesTheLifecycleAndAStackMovesBothWays(t *testing.T) {
	t.Parallel()
	stack := petStack(t)
	stack.KeepSecret("open-sesame", "chip-of-")
	var first map[string]pulumicli.Resource
	for i, row := range []struct {
		setting  string
		classic  []string
		warnings int
	}{
		{toggle + "=0", []string{"dog", "cat", "bird"}, 1},
		{toggle + "=1", nil, 0},
		{toggle + "= FALSE ", []string{"dog", "cat", "bird"}, 1},
		{"UNRELATED=1", []string{"cat", "bird"}, 0},
		{toggle + "=True\t", nil, 0},
		{toggle + "=", []string{"cat", "bird"}, 0},
	} {
		stack.Env = []string{releaseVariable + "=1", row.setting}
		result := stack.Up(household(fmt.Sprint(i)), "--debug")
		resources := stack.State().Resources
		if first == nil {
			first = resources
		}
		for _, name := range []string{"dog", "cat", "bird", "fish", "fish2"} {
			want := "PlanResourceChange"
			if slices.Contains(row.classic, name) {
				want = "classic"
			}
			logged := slices.ContainsFunc(result.Diagnostics, func(d pulumicli.Diagnostic) bool {
				return d.Severity == "debug" && strings.Contains(d.Message, "lifecycle: "+want+", for every "+resources[name].Type)
			})
			if got := resources[name].Outputs["ranOn"]; got != want || !logged {
				t.Errorf("with %q, %s ran on %v, want %s; the debug log says so: %t", row.setting, name, got, want, logged)
			}
			if op := result.Ops()[name]; i > 0 && op != "update" {
				t.Errorf("with %q, %s: %s", row.setting, name, op)
			}
			if diff := cmp.Diff(lasting(first[name]), lasting(resources[name])); diff != "" {
				t.Errorf("with %q, the state of %s changed:\n%s", row.setting, name, diff)
			}
		}
		warnings := slices.DeleteFunc(result.Diagnostics, func(d pulumicli.Diagnostic) bool { return d.Severity != "warning" })
		if len(warnings) != row.warnings || len(warnings) > 0 && !strings.Contains(warnings[0].Message, "stay on PlanResourceChange") {
			t.Errorf("with %q, the warnings are %v", row.setting, warnings)
		}
	}
	for _, value := range []string{"0", "1"} {
		stack.Env = []string{releaseVariable + "=1", toggle + "=" + value}
		stack.Run("preview", "--refresh", "--expect-no-changes")
	}
}

// lasting returns the outputs that no update should touch, with each secret as a mere mark.
func lasting(r pulumicli.Resource) map[string]any {
	outputs := maps.Clone(r.Outputs)
	delete(outputs, "mood")
	delete(outputs, "ranOn")
	for key, value := range outputs {
		if _, secret := pulumicli.Secret(value); secret {
			outputs[key] = "secret"
		}
	}
	return outputs
}

func TestAnyOtherValueOfTheToggleIsAnError(t *testing.T) {
	t.Parallel()
	stack := petStack(t)
	stack.Up(household("calm"))
	stack.Env = append(stack.Env, toggle+"=yes")
	for _, command := range []string{"preview", "destroy"} {
		if result := stack.Fail(command); !strings.Contains(result.Output, toggle+` is "yes"; it must be 1, true, 0, false or unset`) {
			t.Errorf("%s says:\n%s", command, result.Output)
		}
	}
}
