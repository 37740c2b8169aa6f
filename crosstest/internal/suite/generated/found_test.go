package generated_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/cross"
	. "github.com/planbridge/planbridge/internal/fixture/casegen"
)

// These cases once differed. They are kept as they print, since a change to the generator moves the seeds.

var foundWithSDK = []Case{{
	Name: "ignored_field_drifts_to_an_invalid_value",
	Fields: []*Field{{Name: "rule", Kind: List, Is: Required | Block | Cleared, Elem: &Field{Kind: Object, Fields: []*Field{
		{Name: "port", Kind: Int, Is: Optional},
	}}}},
	Steps: []Step{{Body: ignoredRule}, {Refresh: true}, {Body: ignoredRule}},
}, {
	Name:   "attribute_dropped_at_the_same_version",
	Fields: []*Field{{Name: "name", Kind: String, Is: Optional}, {Name: "port", Kind: Int, Is: Optional | Removed}},
	Steps:  []Step{{Body: "port = 1\n"}, {Upgraded: true, Body: "name = 1\n"}},
}, {
	Name:   "change_hidden_behind_an_unknown",
	Fields: []*Field{{Name: "zone", Kind: Set, Is: Optional | Computed, Elem: &Field{Kind: Int}}},
	Steps:  []Step{{Body: "zone = [1]\n"}, {Body: "zone = unknown([2])\n"}},
}, {
	Name: "hook_leaves_a_null_block_alone", Is: Hooked,
	Fields: []*Field{{Name: "index", Kind: List, Is: Optional | Block, Elem: &Field{Kind: Object, Fields: []*Field{
		{Name: "rule", Kind: Set, Is: Optional | Block | Hashed, Elem: &Field{Kind: Object, Fields: []*Field{
			{Name: "port", Kind: List, Is: Optional | Block, Elem: &Field{Kind: Object, Fields: []*Field{{Name: "tag", Kind: String, Is: Optional}}}},
		}}},
	}}}},
	Steps: []Step{{Body: "index {\n rule {}\n rule {}\n}\nindex {\n dynamic \"rule\" {\n for_each = unknown([0])\n content {}\n }\n}\n"}},
}, {
	Name: "timeouts_change_alone", Is: Timeouts,
	Fields: []*Field{{Name: "name", Kind: String, Is: Optional}},
	Steps:  []Step{{}, {Body: "timeouts {\n  delete = \"90s\"\n}\n"}, {Destroy: true}},
}, {
	Name:   "known_value_is_invalid",
	Fields: []*Field{{Name: "zone", Kind: List, Is: Optional | ForceNew | AtMostTwo, Elem: &Field{Kind: Int}}},
	Steps:  []Step{{}, {Body: "zone = unknown([1, 2, 3])\n"}},
}, {
	Name: "element_with_empty_blocks_is_told_from_one_with_none",
	Fields: []*Field{{Name: "rule", Kind: Set, Is: Optional | Block, Elem: &Field{Kind: Object, Fields: []*Field{
		{Name: "child", Kind: Set, Is: Optional | Computed | Block, Elem: &Field{Kind: Object, Fields: []*Field{
			{Name: "status", Kind: Set, Is: Required, Elem: &Field{Kind: String}},
		}}},
	}}}},
	Steps: []Step{{Body: ruleWithAChild}, {Body: "rule {}\n" + ruleWithAChild}},
}, {
	Name:   "ignored_value_is_invalid",
	Fields: []*Field{{Name: "zone", Kind: List, Is: Optional | AtMostTwo, Elem: &Field{Kind: Int}}},
	Steps:  []Step{{Body: "zone = [1]\n"}, {Body: "zone = [1, 2, 3]\nlifecycle {\n  ignore_changes = [zone]\n}\n"}},
}, {
	Name: "repeated_block",
	Fields: []*Field{{Name: "rule", Kind: Set, Is: Optional | Block | AtMostTwo, Elem: &Field{Kind: Object, Fields: []*Field{
		{Name: "port", Kind: Int, Is: Optional},
	}}}},
	Steps: []Step{{Body: "rule {}\nrule {}\nrule {\n  port = 1\n}\n"}},
}}

const ruleWithAChild = "rule {\n  child {\n    status = []\n  }\n}\n"

const ignoredRule = "rule {\n  port = 1\n}\nlifecycle {\n  ignore_changes = [rule]\n}\n"

var foundWithFramework = []Case{{
	Name: "secret_text_in_one_set_element",
	Fields: []*Field{
		{Name: "name", Kind: String, Is: Computed | Sensitive},
		{Name: "rule", Kind: Set, Is: Optional | Nested, Elem: &Field{Kind: Object, Fields: []*Field{
			{Name: "tag", Kind: String, Is: Optional | Computed},
		}}},
	},
	Steps: slices.Repeat([]Step{{Body: "rule = [{tag = \"made\"}, {tag = \"a\"}]\n"}}, 2),
}, {
	Name:   "dynamic_map_turns_into_an_object",
	Fields: []*Field{{Name: "data", Kind: Dynamic, Is: Optional | Computed}},
	Steps:  []Step{{}, {Body: "data = {a = 1}\n"}},
}, {
	Name:   "ignored_field_of_a_new_block",
	Fields: []*Field{{Name: "rule", Kind: Object, Is: Block, Fields: []*Field{{Name: "port", Kind: Int, Is: Optional}}}},
	Steps:  []Step{{}, {Body: strings.Replace(ignoredRule, "[rule]", "[rule.port]", 1)}},
}, {
	Name:   "ignored_map_is_unknown",
	Fields: []*Field{{Name: "tag", Kind: Map, Is: Optional, Elem: &Field{Kind: Int}}},
	Steps:  []Step{{Body: "tag = {}\n"}, {Body: "tag = unknown({a = 1})\nlifecycle {\n  ignore_changes = [tag]\n}\n"}},
}}

// cutShortBy has the cases that are not compared to their end.
var cutShortBy = map[string]cross.Intended{
	"change_hidden_behind_an_unknown": cross.PreviewNotBinding,
	"ignored_field_of_a_new_block":    cross.IgnoredValue,
	"repeated_block":                  cross.RepeatCountedOnce,
	"timeouts_change_alone":           cross.TimeoutsOption,
	"known_value_is_invalid":          cross.SparedByKnownValue,
	"ignored_value_is_invalid":        cross.IgnoredValue,
	"ignored_map_is_unknown":          cross.IgnoredValue,
}

func TestSDKCasesThatOnceDiffered(t *testing.T) { withSDK.wantAlike(t, foundWithSDK) }

func TestFrameworkCasesThatOnceDiffered(t *testing.T) { withFramework.wantAlike(t, foundWithFramework) }

func (d dialect) wantAlike(t *testing.T, cases []Case) {
	for i, result := range d.run(t, cases) {
		if result.Report() != "" || result.CutBy != cutShortBy[cases[i].Name] {
			t.Errorf("%s: %s%s", cases[i].Name, result.Report(), result.Shortfall())
		}
	}
}

func TestIgnoringEverythingIsTerraformsAll(t *testing.T) {
	c := Case{Name: "all", Steps: []Step{{}}, Fields: []*Field{
		{Name: "name", Kind: String, Is: Optional}, {Name: "zone", Kind: String, Is: Optional | Computed}, {Name: "arn", Kind: String, Is: Computed},
	}}
	pkg := &bridge.Package{Name: Prefix, Version: "1.0.0", Upstream: withSDK.provider(t, 0, []Case{c})}
	var steps []cross.Step
	for _, name := range []string{"a", "b"} {
		c.Steps[0].Body = fmt.Sprintf("name = %q\nlifecycle {\n  ignore_changes = all\n}\n", name)
		program := fmt.Sprintf(`{type: "gen:index/all:All", properties: {name: %s}, options: {ignoreChanges: ["*"]}}`, name)
		steps = append(steps, cross.Step{Package: pkg, HCL: c.HCL(0), Pulumi: map[string]string{c.Address(): program}})
	}
	results, err := cross.Run(t.Context(), cross.Options{SkipReplan: true}, []cross.Case{{Name: c.Name, Steps: steps}})
	if err != nil {
		t.Fatal(err)
	}
	if report := results[0].Report() + results[0].Shortfall(); report != "" {
		t.Error(report)
	}
}
