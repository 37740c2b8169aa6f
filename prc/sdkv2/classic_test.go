package sdkv2_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/prc/internal/seamtest"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// bothLifecycles starts a provider of one resource on each.
func bothLifecycles(t *testing.T, thing *schema.Resource) (planned, classic *seamtest.Provider) {
	t.Helper()
	source := sdkv2.New(providerOf(thing))
	return seamtest.Start(t, source), seamtest.Start(t, source, "thing")
}

func TestBothLifecyclesWriteTheSameStateAndPrivateData(t *testing.T) {
	var seen []string
	thing := thingThat(func(_ context.Context, d *schema.ResourceData) {
		_ = d.Set("arn", "arn:1")
		var meta struct{ Module *string }
		seen = append(seen, fmt.Sprint(d.Get("lower"), d.Get("rule"), d.HasChange("tags"), d.GetRawConfig().GoString(), d.GetProviderMeta(&meta) == nil))
	})
	thing.SchemaVersion, thing.Timeouts = 2, &schema.ResourceTimeout{Create: new(time.Minute)}
	strs := &schema.Schema{Type: schema.TypeString}
	thing.Schema = fields{
		"arn":   {Type: schema.TypeString, Computed: true},
		"size":  {Type: schema.TypeInt, Optional: true, Default: 3},
		"lower": {Type: schema.TypeString, Optional: true, StateFunc: func(v any) string { return strings.ToLower(v.(string)) }},
		"tags":  {Type: schema.TypeMap, Optional: true, Elem: strs},
		"names": {Type: schema.TypeSet, Optional: true, Elem: strs},
		"rule":  {Type: schema.TypeList, Optional: true, Elem: object(fields{"port": {Type: schema.TypeInt, Required: true}, "from": {Type: schema.TypeList, Optional: true, Elem: strs}})},
	}
	planned, classic := bothLifecycles(t, thing)
	prior := "null"
	for _, config := range []string{
		`"rule":[]`,
		`"rule":[{"port":1}],"tags":{"a.b":"c"},"names":["x","y"],"lower":"ABC"`,
		`"rule":[{"port":2,"from":["z"]},{"port":3,"from":[]}],"tags":{"a.b":"c"},"names":["y"],"lower":"ABC","size":4`,
		`"rule":[],"tags":{},"names":[],"lower":"ABC"`,
	} {
		change := seamtest.Change{Type: "thing", Prior: prior, Config: "{" + config + "}"}
		if prior != "null" {
			change.Proposed = `{"id":"1","arn":"arn:1",` + config + "}"
		}
		seen = nil
		want, got := seamtest.Must(planned.Apply(t.Context(), change)), seamtest.Must(classic.Apply(t.Context(), change))
		classic.Succeeds(got.Diagnostics)
		prior = stateOf(planned, want)
		seamtest.Equal(t, stateOf(classic, got), prior)
		seamtest.Equal(t, string(got.Private), string(want.Private))
		seamtest.Contains(t, string(got.Private), schema.TimeoutKey, `"schema_version":"2"`)
		seamtest.Equal(t, seen[1], seen[0])

		change.Prior = prior
		again := seamtest.Must(classic.Plan(t.Context(), change))
		seamtest.Equal(t, string(seamtest.Decode(classic.Root("thing"), again.PlannedState).JSON()), prior)
	}
}

func TestClassicTakesTimeoutsFromThePlannedPrivateData(t *testing.T) {
	thing := thingThat(func(_ context.Context, d *schema.ResourceData) {
		_ = d.Set("a", d.Timeout(schema.TimeoutCreate).String())
	})
	thing.Timeouts = &schema.ResourceTimeout{Create: new(time.Minute)}
	_, classic := bothLifecycles(t, thing)
	empty := seamtest.Change{Type: "thing", Prior: "null", Config: "{}"}
	plan := seamtest.Must(classic.Plan(t.Context(), empty))
	seamtest.Contains(t, stateOf(classic, seamtest.Must(classic.ApplyPlan(t.Context(), empty, plan))), `"a":"1m0s"`)

	var private map[string]map[string]any
	if err := json.Unmarshal(plan.PlannedPrivate, &private); err != nil {
		t.Fatal(err)
	}
	private[schema.TimeoutKey]["create"] = time.Hour
	plan.PlannedPrivate = seamtest.Must(json.Marshal(private))
	seamtest.Contains(t, stateOf(classic, seamtest.Must(classic.ApplyPlan(t.Context(), empty, plan))), `"a":"1h0m0s"`)
}

func TestClassicNeverAppliesAReplacementToAnExistingObject(t *testing.T) {
	thing := thingThat(func(context.Context, *schema.ResourceData) { t.Error("the object was written") })
	thing.DeleteContext = schema.DeleteContextFunc(thing.CreateContext)
	thing.Schema = fields{"disk": {Type: schema.TypeList, Optional: true, Elem: object(fields{"zone": {Type: schema.TypeString, Optional: true, ForceNew: true}})}}
	_, classic := bothLifecycles(t, thing)
	change := seamtest.Change{Type: "thing", Prior: `{"disk":[{"zone":"a"}],"id":"1"}`, Config: `{"disk":[{"zone":"b"}]}`}
	plan := seamtest.Must(classic.Plan(t.Context(), change))
	seamtest.Equal(t, plan.RequiresReplace, `[AttributeName("disk").ElementKeyInt(0).AttributeName("zone")]`)

	applied := seamtest.Must(classic.ApplyPlan(t.Context(), change, plan))
	seamtest.Contains(t, applied.Diagnostics[0].Summary, "an update must not carry out")
	seamtest.Equal(t, stateOf(classic, applied), change.Prior)
}

func TestClassicLeavesOutAChangeThatWasTakenOutOfThePlan(t *testing.T) {
	thing := thingThat(func(context.Context, *schema.ResourceData) {})
	thing.Schema["b"] = &schema.Schema{Type: schema.TypeString, Optional: true, Default: "default"}
	_, classic := bothLifecycles(t, thing)
	plan := seamtest.Must(classic.Plan(t.Context(), update))
	plan.PlannedState = seamtest.Encode(classic.Root("thing"), update.Proposed)
	seamtest.Equal(t, stateOf(classic, seamtest.Must(classic.ApplyPlan(t.Context(), update, plan))), `{"a":"new","b":null,"id":"1"}`)
}

func TestClassicReportsDiagnosticsWithTheirPaths(t *testing.T) {
	thing := thingThat(nil)
	thing.CreateContext = func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
		return diag.Diagnostics{{Severity: diag.Warning, Summary: "odd", AttributePath: cty.GetAttrPath("a").IndexInt(1).IndexString("k")}, {Summary: "failed"}}
	}
	planned, classic := bothLifecycles(t, thing)
	want, got := seamtest.Must(planned.Apply(t.Context(), create)), seamtest.Must(classic.Apply(t.Context(), create))
	seamtest.Equal(t, stateOf(classic, got), "null")
	for i, diagnostic := range want.Diagnostics {
		seamtest.Equal(t, *got.Diagnostics[i], fmt.Sprint(*diagnostic))
	}
}

// docs/porting.md lists these.
func TestWhereClassicDiffersFromTerraform(t *testing.T) {
	var calls []string
	recordCalls := func(_ context.Context, d *schema.ResourceDiff, _ any) error {
		calls = append(calls, fmt.Sprintf("id=%s", d.Id()))
		return nil
	}
	for name, c := range map[string]struct {
		field            *schema.Schema
		prior, config    string
		proposed         string
		planned, classic string
	}{
		"a new ForceNew field whose default is the zero value": {
			field: &schema.Schema{Type: schema.TypeBool, Optional: true, ForceNew: true, Default: false}, prior: "null", config: "null",
			planned: "null kept [id=1]", classic: "false replaced [id=1 id=]",
		},
		"a replacement runs CustomizeDiff twice": {
			field: &schema.Schema{Type: schema.TypeString, Optional: true, ForceNew: true}, prior: `"x"`, config: `"y"`,
			planned: `"y" replaced [id=1]`, classic: `"y" replaced [id=1 id=]`,
		},
		"an unset Optional and Computed field in a set element": {
			field: &schema.Schema{Type: schema.TypeSet, Optional: true, Elem: object(fields{"n": {Type: schema.TypeInt, Required: true}, "c": {Type: schema.TypeString, Optional: true, Computed: true}})},
			prior: `[{"n":1,"c":"x"}]`, config: `[{"n":1}]`, proposed: `[{"n":1,"c":"x"}]`,
			planned: `[{"c":"x","n":1}] kept [id=1]`, classic: "unknown kept [id=1]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			planned, classic := bothLifecycles(t, &schema.Resource{Schema: fields{"a": c.field}, CustomizeDiff: recordCalls})
			if c.proposed == "" {
				c.proposed = c.config
			}
			change := seamtest.Change{Type: "thing", Prior: `{"id":"1","a":` + c.prior + `}`, Config: `{"a":` + c.config + `}`, Proposed: `{"id":"1","a":` + c.proposed + `}`}
			for p, want := range map[*seamtest.Provider]string{planned: c.planned, classic: c.classic} {
				calls = nil
				plan := seamtest.Must(p.Plan(t.Context(), change))
				seamtest.Equal(t, fmt.Sprint(describePlan(p, plan), " ", calls), want)
			}
		})
	}
}

func describePlan(p *seamtest.Provider, plan *tfprotov6.PlanResourceChangeResponse) string {
	value, outcome := seamtest.Decode(p.Root("thing"), plan.PlannedState).Get("a"), " kept"
	if len(plan.RequiresReplace) > 0 {
		outcome = " replaced"
	}
	if value.HasUnknown() {
		return "unknown" + outcome
	}
	return string(value.JSON()) + outcome
}
