package main

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/fixture/workload"
	"github.com/planbridge/planbridge/tools/bench/side"
)

// pulumi-terraform-bridge and OpenStack are left out, since they take minutes to build.
func TestEveryWorkloadGivesTheRightAnswersAtASmallSize(t *testing.T) {
	var out strings.Builder
	err := run([]string{
		"-rows", "calls/[^o]|start|resources|stack/flat", "-sides", "planbridge,floor,own", "-rounds", "1", "-shrink", "200",
	}, &out, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range loads[:len(loads)-1] {
		figures := regexp.MustCompile(`(?m)^\| ` + l.title + `( \| [\d.]+ .?s){3} \| [\d.]+× \|$`)
		if found := len(figures.FindAllString(out.String(), -1)); found != len(operations) {
			t.Errorf("%s has %d complete lines in\n%s", l.name, found, &out)
		}
	}
	for _, shown := range []*table{growth, starting, memory, stackFiles, previews} {
		if !strings.Contains(out.String(), "| "+shown.title+" | planbridge |") {
			t.Errorf("there is no table %q in\n%s", shown.title, &out)
		}
	}
}

func TestTerraformIsMeasuredBesideTheNoCodePlugin(t *testing.T) {
	var out strings.Builder
	err := run([]string{"-rows", "terraform/strings|import/fields", "-sides", "planbridge,terraform", "-rounds", "1", "-shrink", "200"}, &out, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	for _, title := range []string{"up of 1,000 strings: CPU", "preview of 1,000 strings: CPU", "500 fields: from the start to the plan"} {
		if !regexp.MustCompile(`(?m)^\| ` + title + `( \| [\d.]+ .?s){2} \| [\d.]+× \|$`).MatchString(out.String()) {
			t.Errorf("there is no complete line %q in\n%s", title, &out)
		}
	}
	if !strings.Contains(out.String(), "| way back of 1,000 strings: CPU |") {
		t.Errorf("the state was not moved:\n%s", &out)
	}
}

func TestOutputsMustHoldTheInputsInAnyOrder(t *testing.T) {
	d := newDriver(nil, workload.Set(3))
	outputs := toStruct(named(workload.Set(3), "cycle", 0))
	outputs.Fields["status"] = toStruct(workload.Inputs{"status": "created"}).Fields["status"]
	rules := outputs.Fields["rules"].GetListValue().Values
	rules[0], rules[2] = rules[2], rules[0]
	if err := d.verify(outputs, d.first, "created"); err != nil {
		t.Errorf("reordered outputs: %v", err)
	}
	if d.verify(outputs, d.second, "created") == nil || d.verify(outputs, d.first, "updated") == nil {
		t.Error("a wrong value or a wrong status passed")
	}
}

func TestTheReportGivesMediansSpreadAndRatios(t *testing.T) {
	var r report
	r.add(unchangedCalls, "small", timeUnit, samples{side.Planbridge: {0.0011, 0.0009, 0.001, 0.5, 0.0001}, side.Peer: {0.002}})
	r.add(unchangedCalls, "large", timeUnit, samples{side.Planbridge: {0.25}, side.Peer: {2}})
	var out strings.Builder
	r.print(&out)
	const want = `| Check + Diff | planbridge | pulumi-terraform-bridge | pulumi-terraform-bridge ÷ planbridge |
|---|--:|--:|--:|
| small | 1.00 ms ±10% | 2.00 ms | 2.00× |
| large | 250 ms | 2.00 s | 8.00× |
| geometric mean |  |  | 4.00× |

`
	if out.String() != want {
		t.Errorf("the report is\n%s", &out)
	}
}

func TestAMistakenFlagIsNamed(t *testing.T) {
	for args, want := range map[string]string{
		"-rows nothing": "matches no row", "-rows (": "missing closing", "-sides them": `"them" is not a side`,
		"-rounds 0": "at least 1", "-sides peer,pulumi-terraform-bridge": "given twice", "-sides before": "needs a commit",
		"flat": `unexpected argument "flat"`,
	} {
		if err := run(strings.Fields(args), io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
}
