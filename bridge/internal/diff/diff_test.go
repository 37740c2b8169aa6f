package diff_test

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/diff"
	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
)

var firewallSchema = tfschema.NewObject(
	st.String("name"),
	st.Output(st.String("arn")),
	st.WriteOnly(st.String("password")),
	st.Of("tags", tfschema.Map),
	st.Of("zone", tfschema.Set),
	st.One(st.Blocks("logging", st.String("level"), st.Output(st.String("stream")))),
	st.As(tfschema.Set, st.Blocks("rule", st.String("port"), st.String("protocol"), st.Output(st.String("rule_id")))),
)

func TestEntries(t *testing.T) {
	for name, c := range map[string]struct {
		// prior and planned are in Terraform's spelling. Unless given, the plan is the program.
		prior, program, planned string
		replacedBy              tfvalue.Path
		want                    string
	}{
		"a computed value is left out beside a requested change": {
			prior: `{"name": "a", "arn": "x"}`, program: `{"name": "b"}`, planned: `{"name": "b", "arn": "?"}`, want: "UPDATE name",
		},
		"a computed value shows when it is all there is": {
			prior: `{"arn": "x"}`, program: `{}`, planned: `{"arn": "?"}`, want: "UPDATE arn",
		},
		"null for empty is left out": {
			prior: `{"name": "a", "tags": {}}`, program: `{"name": "b"}`, want: "UPDATE name",
		},
		"a single block has no index": {
			prior: `{"logging": [{"level": "a"}]}`, program: `{"logging": {"level": "b"}}`, want: "UPDATE logging.level",
		},
		"a set's new element is where the program has it, and its old one where the outputs do": {
			prior: `{"zone": ["a", "b", "c"]}`, program: `{"zones": ["x", "a", "b"]}`, want: "ADD zones[0], DELETE zones[2]",
		},
		"a set's element is found in spite of its defaults and computed values": {
			prior:   `{"rule": [{"port": "1", "protocol": "tcp", "rule_id": "x"}]}`,
			program: `{"rules": [{"port": "1"}, {"port": "2"}]}`,
			planned: `{"rule": [{"port": "1", "protocol": "tcp", "rule_id": "?"}, {"port": "2", "protocol": "tcp", "rule_id": "?"}]}`,
			want:    "ADD rules[1]",
		},
		"a set that is planned as unknown keeps its known elements": {
			prior: `{"zone": ["a", "b"]}`, program: `{"zones": ["b", "a", "?"]}`, planned: `{"zone": "?"}`, want: "ADD zones[2]",
		},
		"a null element that gives way to another is an update": {
			prior: `{"zone": [null]}`, program: `{"zones": ["a"]}`, want: "UPDATE zones[0]",
		},
		"a secret's keys are not named": {
			prior: `{"tags": {"a": "1"}}`, program: `{"tags": {"!": {"b": "1"}}}`, want: "UPDATE tags",
		},
		"a key that no path can name stands for its map": {
			prior: `{"tags": {"a\\": "1"}}`, program: `{"tags": {"a\\": "2"}}`, want: "UPDATE tags",
		},
		"only the cause of a replacement is marked": {
			prior: `{"tags": {"a": "1", "b": "1"}}`, program: `{"tags": {"a": "2", "b": "2"}}`,
			replacedBy: tfvalue.Path{}.Key("tags").Key("b"), want: "UPDATE tags.a, UPDATE_REPLACE tags.b",
		},
		"a write-only cause is marked, though it is null on both sides": {
			prior: `{}`, program: `{"password": "x"}`, planned: `{}`, replacedBy: tfvalue.Path{}.Key("password"), want: "UPDATE_REPLACE password",
		},
	} {
		t.Run(name, func(t *testing.T) {
			root, news := shape.Of(firewallSchema), st.Property(t, c.program)
			config, problems := convert.Inputs(root, news)
			if len(problems) > 0 {
				t.Fatal(problems)
			}
			read := func(text string) normalize.Value {
				return normalize.Value(convert.WithBlocks(root, st.Value(t, firewallSchema, text)))
			}
			plan := &prc.Plan{Action: prc.Update}
			plan.Prior.Value, plan.Config = read(c.prior), normalize.Value(convert.WithBlocks(root, config))
			if plan.InPlace = plan.Config; c.planned != "" {
				plan.InPlace = read(c.planned)
			}
			if c.replacedBy != nil {
				plan.Action, plan.ReplacedBy = prc.Replace, []tfvalue.Path{c.replacedBy}
			}
			detailed := diff.Response(diff.Of(root, plan, convert.Outputs(root, tfvalue.Value(plan.Prior.Value)), news)).GetDetailedDiff()
			var got []string
			for _, path := range slices.Sorted(maps.Keys(detailed)) {
				got = append(got, detailed[path].GetKind().String()+" "+path)
			}
			if got := cmp.Or(strings.Join(got, ", "), "nothing"); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
