package framework_test

import (
	"testing"

	"github.com/planbridge/planbridge/crosstest"
	"github.com/planbridge/planbridge/crosstest/internal/cross"
	"github.com/planbridge/planbridge/internal/dev/clitest"
)

func TestTerraformAgreesOnDynamicValuesTuplesAndLies(t *testing.T) {
	pkg := zooPackage("zoo", muxed)
	pen := func(body string) cross.Step {
		return cross.Step{Package: &pkg, HCL: "resource \"zoo_pen\" \"it\" {\nname = \"north\"\n" + body + "\n}"}
	}
	liar := func(step, fails string) cross.Step {
		return cross.Step{Package: &pkg, HCL: `resource "zoo_liar" "it" { lies_in = "` + step + `" }`, Fails: fails}
	}
	cases := []cross.Case{
		{Name: "dynamic", Steps: []cross.Step{pen(`anything = {a_b = [1, "two", null], c = {}}`), pen(`anything = [unknown("x"), 1.5]`)}},
		{Name: "dynamic changes its type", Steps: []cross.Step{pen(`anything = "1"`), pen(`anything = 1`)}},
		{Name: "dynamic is unknown", Steps: []cross.Step{pen(`anything = unknown("x")`), pen(``)}},
		{Name: "tuple", Steps: []cross.Step{pen(`place = {grid_ref = ["b", 7]}`), pen(`place = {grid_ref = [unknown("c"), null]}`)}},
		{Name: "plan lies", Steps: []cross.Step{liar("plan", "invalid plan")}},
		{Name: "no such attribute replaces", Steps: []cross.Step{liar("nothing", ""), liar("replace", "invalid plan")}},
		{Name: "create lies", Steps: []cross.Step{liar("create", "inconsistent result"), liar("nothing", "")}},
		{Name: "update lies", Steps: []cross.Step{liar("nothing", ""), liar("update", "inconsistent result")}},
	}
	results, err := cross.Run(t.Context(), cross.Options{}, cases)
	clitest.Check(t, err)
	for i, result := range results {
		if report := result.Report() + result.Shortfall(); report != "" {
			t.Errorf("%s:\n%s", cases[i].Name, report)
		}
	}
}

func TestAMoveToAnotherTypeMatchesTerraform(t *testing.T) {
	t.Parallel()
	const source = "terraform {\n required_providers {\n zoo = { source = \"" + zooAddress + "\" }\n }\n}\n"
	crosstest.Run(clitest.FailsOnLog{TB: t}, crosstest.Case{Package: new(zooPackage("zoo", muxed)), Steps: []crosstest.Step{
		{HCL: source + `resource "zoo_cage" "it" { cage_title = "old" }`},
		{HCL: source + `
			resource "zoo_pen" "it" { name = "old" }
			moved {
			  from = zoo_cage.it
			  to   = zoo_pen.it
			}
			resource "zoo_pen" "found" {
			  name     = "wild"
			  anything = tolist(["a", "b"])
			}
			import {
			  to       = zoo_pen.found
			  identity = { pen_name = "wild" }
			}`},
	}})
}
