package diff_test

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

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
	st.Output(st.Of("all_tags", tfschema.Map)),
	st.Output(st.Of("address", tfschema.Set)),
	&tfschema.Node{Name: "document", Kind: tfschema.Dynamic, Optional: true},
	&tfschema.Node{Name: "live", Kind: tfschema.Dynamic, Computed: true},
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
		"an element that comes into a dynamic list shifts no other": {
			prior: `{"document": {"env": [1, 2, 3]}}`, program: `{"document": {"env": [1, 9, 2, 3]}}`, want: "ADD document.env[1]",
		},
		"nor does one that goes": {
			prior: `{"document": [1, 1, 2, 3]}`, program: `{"document": [1, 2, 3]}`, want: "DELETE document[1]",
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
			if got := named(changesOf(t, c.prior, c.program, c.planned, c.replacedBy).Entries); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestDriftHasThePositionsOfTheOutputsAndOnlyWhatAnUpdateWouldUndo(t *testing.T) {
	for name, c := range map[string]struct{ earlier, read, program, planned, want string }{
		"an element that went, which the program has elsewhere": {
			earlier: `{"zone": ["a", "b", "c"]}`, read: `{"zone": ["b", "c"]}`, program: `{"zones": ["c", "b", "a"]}`, want: "ADD zones[0]",
		},
		"a computed value that no update would put back": {
			earlier: `{"name": "a", "arn": "x"}`, read: `{"name": "b", "arn": "y"}`, program: `{"name": "a"}`,
			planned: `{"name": "a", "arn": "y"}`, want: "UPDATE name",
		},
		"a computed value that one would, beside a requested one": {
			earlier: `{"name": "a", "live": {"n": 1}}`, read: `{"name": "b", "live": {"n": 3}}`, program: `{"name": "a"}`,
			planned: `{"name": "a", "live": {"n": 1}}`, want: "UPDATE live.n, UPDATE name",
		},
		"what an earlier refresh has found": {
			earlier: `{"live": {"n": 3, "m": 1}}`, read: `{"live": {"n": 3, "m": 2}}`, program: `{}`,
			planned: `{"live": {"n": 1, "m": 1}}`, want: "UPDATE live.m",
		},
		"a drift that makes another value change": {
			earlier: `{"arn": "x"}`, read: `{"arn": "y"}`, program: `{}`, planned: `{"arn": "y", "live": "?"}`, want: "UPDATE arn",
		},
	} {
		earlier := stateOf(t, c.earlier)
		if got := named(changesOf(t, c.read, c.program, c.planned, nil).Drift(earlier, convert.Outputs(firewallShape, earlier))); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAMessageGivesTheValuesThatTheProgramLacks(t *testing.T) {
	long := strings.Repeat("x", 155)
	for name, c := range map[string]struct{ prior, program, planned, want string }{
		"keys of a map": {
			prior: `{"all_tags": {"a": "1", "b": "2"}}`, planned: `{"all_tags": {"a": "9", "c": "3"}}`,
			want: `~ allTags.a: "1" => "9"; - allTags.b: "2"; + allTags.c: "3"`,
		},
		"elements of a set": {
			prior: `{"address": ["b", "c"]}`, planned: `{"address": ["a", "b", "c"]}`, want: `+ addresses[0]: "a"`,
		},
		"an unknown value": {prior: `{"arn": "x"}`, planned: `{"arn": "?"}`, want: `~ arn: "x" => [unknown]`},
		"a list in a dynamic value, less its nulls": {
			prior: `{"live": [{"a": 1, "b": null}]}`, planned: `{"live": [{"a": [true], "b": null}, {"a": 1, "b": "?"}]}`,
			want: `+ live[0]: {a: [true]}`,
		},
		"beside a requested change, neither its copy nor an unknown value": {
			prior: `{"name": "a", "arn": "x", "live": {"name": "a", "n": 3}}`, program: `{"name": "b"}`,
			planned: `{"name": "b", "arn": "?", "live": {"name": "b", "n": 1}}`, want: `~ live.n: 3 => 1`,
		},
		"nothing that the CLI prints": {prior: `{"name": "a"}`, program: `{"name": "b"}`, planned: `{"name": "b"}`},
		"not what takes a secret's place": {
			prior: `{"all_tags": {"!": {"a": "1"}}}`, planned: `{"all_tags": {"b": "2"}}`, want: `~ allTags: [secret] => [secret]`,
		},
		"nor a new secret's keys": {
			prior: `{"all_tags": {"a": "1"}}`, planned: `{"all_tags": {"!": {"b": "2"}}}`, want: `~ allTags: [secret] => [secret]`,
		},
		"nor a first value, which an option may make secret": {prior: `{}`, planned: `{"arn": "x"}`},
		"a long value is masked before it is cut": {
			prior: `{"arn": "x"}`, planned: `{"arn": "` + long + `hunter2"}`, want: `~ arn: "x" => "` + long + `[sec...`,
		},
	} {
		outputs := func() *structpb.Value { return convert.Outputs(firewallShape, stateOf(t, c.planned)) }
		lines := changesOf(t, c.prior, cmp.Or(c.program, "{}"), c.planned, nil).Unprinted(outputs, strings.NewReplacer("hunter2", "[secret]").Replace)
		if got := strings.Join(lines, "; "); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

var firewallShape = shape.Of(firewallSchema)

func stateOf(t *testing.T, text string) tfvalue.Value {
	return convert.WithBlocks(firewallShape, st.Value(t, firewallSchema, text))
}

func changesOf(t *testing.T, prior, program, planned string, replacedBy tfvalue.Path) diff.Changes {
	t.Helper()
	news := st.Property(t, program)
	config, problems := convert.Inputs(firewallShape, news)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	plan := &prc.Plan{Action: prc.Update}
	plan.Prior.Value, plan.Config = normalize.Value(stateOf(t, prior)), normalize.Value(convert.WithBlocks(firewallShape, config))
	if plan.InPlace = plan.Config; planned != "" {
		plan.InPlace = normalize.Value(stateOf(t, planned))
	}
	if replacedBy != nil {
		plan.Action, plan.ReplacedBy = prc.Replace, []tfvalue.Path{replacedBy}
	}
	return diff.Of(firewallShape, plan, convert.Outputs(firewallShape, tfvalue.Value(plan.Prior.Value)), news)
}

func named(entries []diff.Entry) string {
	detailed := diff.Response(entries).GetDetailedDiff()
	var names []string
	for _, path := range slices.Sorted(maps.Keys(detailed)) {
		names = append(names, detailed[path].GetKind().String()+" "+path)
	}
	return cmp.Or(strings.Join(names, ", "), "nothing")
}
