package tfrules_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/prop"
	st "github.com/planbridge/planbridge/internal/shape/shapetest"
	"github.com/planbridge/planbridge/internal/tfrules"
	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

func ruleFields() st.Fields { return st.Fields{st.String("port"), st.Computed(st.String("uid"))} }

var firewall = tfschema.NewObject(
	st.String("name"),
	st.Computed(st.String("zone")),
	st.Output(st.String("arn")),
	st.WriteOnly(st.String("password")),
	st.Of("tags", tfschema.Map),
	st.Of("aliases", tfschema.List),
	st.Blocks("list", ruleFields()...),
	st.As(tfschema.Set, st.Blocks("set", ruleFields()...)),
	st.As(tfschema.Map, st.Blocks("map", ruleFields()...)),
	st.Block("single", ruleFields()...),
	st.Computed(st.Object("nested", ruleFields()...)),
)

func wantViolations(t *testing.T, got []tfrules.Violation, want string) {
	t.Helper()
	var paths []string
	for _, v := range got {
		paths = append(paths, v.Path.String())
	}
	if strings.Join(paths, " ") != want {
		t.Errorf("got %v, want violations at %q", got, want)
	}
}

func TestAbsentBlockCollectionsAreEmptyAtEveryDepth(t *testing.T) {
	group := st.With(st.Block("group", st.Blocks("inner")), func(n *tfschema.Node) { n.Form = tfschema.GroupBlock })
	root := tfschema.NewObject(st.Of("aliases", tfschema.List), st.Block("single", st.Blocks("inner")), group,
		st.Nested(st.Blocks("attribute")), st.As(tfschema.Map, st.Blocks("map")),
		st.As(tfschema.Set, st.Blocks("outer", st.String("name"), st.Output(st.String("uid")), st.Blocks("inner"))))
	const rest = `"group": {"inner": []}, "map": {}`
	for given, want := range map[string]string{
		`{}`:                             `{"outer": [], ` + rest + `}`,
		`{"outer": [{}]}`:                `{"outer": [{"inner": []}], ` + rest + `}`,
		`{"single": {}}`:                 `{"outer": [], "single": {"inner": []}, ` + rest + `}`,
		`{"outer": "?"}`:                 `{"outer": "?", ` + rest + `}`,
		`{"outer": ["?"]}`:               `{"outer": [{"name": "?", "inner": "?"}], ` + rest + `}`,
		`{"outer": {"!": [{}]}}`:         `{"outer": {"!": [{"inner": []}]}, ` + rest + `}`,
		`{"outer": [{}, {"inner": []}]}`: `{"outer": [{"inner": []}], ` + rest + `}`,
	} {
		st.Want(t, root, tfrules.Blocks(root, st.Value(t, root, given)), want)
	}
}

func TestProposedNewCarriesOverWhatWasComputed(t *testing.T) {
	for name, c := range map[string]struct{ prior, config, want string }{
		"nothing on a create":  {`null`, `{"name": "a"}`, `{"name": "a"}`},
		"an unset attribute":   {`{"name": "a", "zone": "z", "arn": "x"}`, `{}`, `{"zone": "z", "arn": "x"}`},
		"not a configured one": {`{"zone": "z"}`, `{"zone": "?"}`, `{"zone": "?"}`},
		"list blocks by index": {
			`{"list": [{"port": "1", "uid": "a"}]}`, `{"list": [{"port": "2"}, {"port": "1"}]}`,
			`{"list": [{"port": "2", "uid": "a"}, {"port": "1"}]}`,
		},
		"set blocks by content": {
			`{"set": [{"port": "1", "uid": "a"}, {"port": "2", "uid": "b"}]}`, `{"set": [{"port": "2"}, {"port": "3"}]}`,
			`{"set": [{"port": "2", "uid": "b"}, {"port": "3"}]}`,
		},
		"a set block whose configured value differs pairs with none": {
			`{"set": [{"port": "1", "uid": "a"}]}`, `{"set": [{"port": "1", "uid": "b"}, {"port": "1"}]}`,
			`{"set": [{"port": "1", "uid": "a"}, {"port": "1", "uid": "b"}]}`,
		},
		"map blocks by key": {
			`{"map": {"x": {"uid": "a"}}}`, `{"map": {"w": {}, "x": {}}}`, `{"map": {"w": {}, "x": {"uid": "a"}}}`,
		},
		"a single block":                       {`{"single": {"uid": "a"}}`, `{"single": {}}`, `{"single": {"uid": "a"}}`},
		"not a removed single block":           {`{"single": {"uid": "a"}}`, `{}`, `{}`},
		"a wholly computed nested attribute":   {`{"nested": {"uid": "a"}}`, `{}`, `{"nested": {"uid": "a"}}`},
		"not one that a program must have set": {`{"nested": {"port": "1", "uid": "a"}}`, `{}`, `{}`},
		"nothing into unknown blocks":          {`{"set": [{"uid": "a"}]}`, `{"set": "?"}`, `{"set": "?"}`},
	} {
		t.Run(name, func(t *testing.T) {
			st.Want(t, firewall, tfrules.ProposedNew(firewall, st.Value(t, firewall, c.prior), st.Value(t, firewall, c.config)), c.want)
		})
	}
}

func TestProposedNewOnNestedAttributes(t *testing.T) {
	made := func() *tfschema.Node { return st.Computed(st.Object("made", st.Computed(st.String("uid")))) }
	root := tfschema.NewObject(
		st.Nested(st.Blocks("list", ruleFields()...)),
		st.As(tfschema.Map, st.Nested(st.Blocks("map", ruleFields()...))),
		st.As(tfschema.Set, st.Nested(st.Blocks("set", st.String("port"), made()))))
	for _, c := range []struct{ prior, config, want string }{
		// An unknown element becomes an object of unknowns, but in a list only where it has a prior one.
		{`null`, `{"map": {"a": "?"}}`, `{"map": {"a": {"port": "?", "uid": "?"}}}`},
		{`null`, `{"set": ["?"]}`, `{"set": [{"port": "?", "made": "?"}]}`},
		{`{"list": [{}]}`, `{"list": ["?", "?"]}`, `{"list": [{"port": "?", "uid": "?"}, "?"]}`},
		// A computed nested attribute keeps a set's element from pairing.
		{`{"set": [{"port": "1", "made": {"uid": "a"}}]}`, `{"set": [{"port": "1"}]}`, `{"set": [{"port": "1"}]}`},
	} {
		st.Want(t, root, tfrules.ProposedNew(root, st.Value(t, root, c.prior), st.Value(t, root, c.config)), c.want)
	}
}

func TestStoredStateLosesTheFieldsThatTheSchemaHasDropped(t *testing.T) {
	stored, err := tfvalue.FromJSON([]byte(`{"gone": 1, "tags": {"gone": "a"}, "set": [{"port": "1", "gone": 1}], "list": {"gone": 1}}`), nil)
	if err != nil {
		t.Fatal(err)
	}
	const want = `{"list":{"gone":1},"set":[{"port":"1"}],"tags":{"gone":"a"}}`
	if got := string(tfrules.WithoutRemoved(firewall, stored).JSON()); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestIgnoredPathsKeepTheirPriorValues(t *testing.T) {
	const prior = `{"name": "old", "arn": "x", "zone": "z", "tags": {"a": "old", "b": "old"}, "list": [{"port": "old"}]}`
	for _, c := range []struct{ path, config, want string }{
		{"name", `{"name": "new", "zone": "new"}`, `{"name": "old", "zone": "new"}`},
		{"name", `{"name": "?"}`, `{"name": "old"}`},
		{"tags.a", `{"tags": {"a": "new", "b": "new"}}`, `{"tags": {"a": "old", "b": "new"}}`},
		{"tags.a", `{}`, `{"tags": {"a": "old"}}`},
		{"tags.c", `{"tags": {"c": "new"}}`, `{"tags": {}}`},
		{"tags.*", `{"tags": {"c": "new"}}`, `{"tags": {"a": "old", "b": "old"}}`},
		{"list[*].port", `{"list": [{"port": "new"}, {"port": "new"}]}`, `{"list": [{"port": "old"}, {"port": "new"}]}`},
		{"list[0].port", `{"list": []}`, `{"list": []}`},
		{"*", `{"name": "new"}`, strings.Replace(prior, `"arn": "x", `, "", 1)},
	} {
		t.Run(c.path, func(t *testing.T) {
			path, err := prop.ParsePath(c.path)
			if err != nil {
				t.Fatal(err)
			}
			config, paths := st.Value(t, firewall, c.config), []tfvalue.Path{path}
			st.Want(t, firewall, tfrules.IgnoreInConfig(firewall, st.Value(t, firewall, prior), config, paths), c.want)
			st.Want(t, firewall, tfrules.IgnoreInConfig(firewall, tfvalue.Null(), config, paths), c.config)
		})
	}
}

func TestCheckConfigEnforcesRequiredAndCounts(t *testing.T) {
	bounded := func(n *tfschema.Node) { n.MinItems, n.MaxItems = 2, 3 }
	root := tfschema.NewObject(st.Required(st.String("name")),
		st.With(st.As(tfschema.Set, st.Blocks("rule", st.Required(st.String("port")))), bounded))
	rules := func(ports ...string) string {
		return `{"name": "a", "rule": [{"port": ` + strings.Join(ports, `}, {"port": `) + `}]}`
	}
	for config, want := range map[string]string{
		`{"rule": []}`:               "name rule",
		`{"name": "?", "rule": "?"}`: "",
		rules("1"):                   "rule",
		rules("1", "1"):              "rule",
		rules("1", "2"):              "",
		rules("1", "null"):           "rule.1.port",
		rules("1", "2", "3", "4"):    "rule",
		rules("1", "2", "3", `"?"`):  "", // it may turn out equal to another
	} {
		sound, violations := tfrules.CheckConfig(root, st.Value(t, root, config))
		wantViolations(t, violations, want)
		_, again := tfrules.CheckConfig(root, sound)
		wantViolations(t, again, "")
	}
}

func TestAPlanMayNotContradictTheConfiguration(t *testing.T) {
	for _, c := range []struct{ prior, config, planned, want string }{
		{`null`, `{"name": "a"}`, `{"name": "a", "zone": "z", "arn": "?"}`, ""},
		{`{"name": "A"}`, `{"name": "a"}`, `{"name": "A"}`, ""},
		{`null`, `{"name": "a"}`, `{"name": "b"}`, "name"},
		{`null`, `{}`, `{"name": "default"}`, "name"},
		{`null`, `{"zone": "y"}`, `{"zone": "z"}`, "zone"},
		{`null`, `{"name": "?"}`, `{"name": "a"}`, "name"},
		{`null`, `{"password": "p"}`, `{"password": "p"}`, "password"},
		{`null`, `{"list": [{}]}`, `{"list": [{}, {}]}`, "list"},
		{`null`, `{"list": [{}]}`, `{"list": [{"port": "1", "uid": "a"}]}`, "list.0.port"},
		{`null`, `{"single": {}}`, `{}`, "single"},
		{`null`, `{"nested": {"port": "1"}}`, `{"nested": {"port": "1", "uid": "?"}}`, ""},
	} {
		block := func(text string) tfvalue.Value { return tfrules.Blocks(firewall, st.Value(t, firewall, text)) }
		wantViolations(t, tfrules.CheckPlan(firewall, block(c.prior), block(c.config), block(c.planned)), c.want)
	}
}

func TestAResultMayDifferFromThePlanOnlyWhereThatWasUnknown(t *testing.T) {
	for _, c := range []struct{ planned, actual, want string }{
		{`{"name": "a", "arn": "?"}`, `{"name": "a", "arn": "x"}`, ""},
		{`{"name": "a"}`, `{"name": "b", "zone": "z"}`, "name zone"},
		{`{"tags": {}}`, `{}`, "tags"},
		{`{"aliases": ["a", "?"]}`, `{"aliases": ["b", "b"]}`, "aliases.0"},
		{`{"set": [{"port": "?"}, {"port": "1"}]}`, `{"set": [{"port": "1"}]}`, ""},
		{`{"set": [{"port": "1", "uid": "?"}]}`, `{"set": [{"port": "2", "uid": "a"}]}`, "set"},
	} {
		wantViolations(t, tfrules.CheckResult(st.Value(t, firewall, c.planned), st.Value(t, firewall, c.actual)), c.want)
	}
}

func TestWriteOnlyValuesAreErasedAtEveryDepth(t *testing.T) {
	root := tfschema.NewObject(st.WriteOnly(st.String("key")), st.Blocks("user", st.String("name"), st.WriteOnly(st.String("key"))))
	v := st.Value(t, root, `{"key": "k", "user": [{"name": "a", "key": "k"}]}`)
	st.Want(t, root, tfrules.WithoutWriteOnly(root, v), `{"user": [{"name": "a"}]}`)
}

func TestNullTurningEmptyIsNoDrift(t *testing.T) {
	before := st.Value(t, firewall, `{"set": [{"uid": "a"}]}`)
	for after, want := range map[string]bool{
		`{"set": [{"uid": "a", "port": ""}], "tags": {}, "aliases": [], "name": ""}`: false,
		`{"set": [{"uid": "a"}], "tags": {"a": ""}}`:                                 true,
		`{"set": []}`: true,
	} {
		if got := tfrules.Drifted(before, st.Value(t, firewall, after)); got != want {
			t.Errorf("%s: drifted is %t", after, got)
		}
	}
}

func ExampleProposedNew() {
	schema := tfschema.NewObject(
		&tfschema.Node{Name: "name", Kind: tfschema.String, Required: true},
		&tfschema.Node{Name: "zone", Kind: tfschema.String, Optional: true, Computed: true},
	)
	prior, _ := tfvalue.FromJSON([]byte(`{"name": "rex", "zone": "north"}`), schema)
	config, _ := tfvalue.FromJSON([]byte(`{"name": "fido"}`), schema)
	fmt.Printf("%s\n", tfrules.ProposedNew(schema, prior, config).JSON())
	// Output: {"name":"fido","zone":"north"}
}
