package check_test

import (
	"testing"

	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc/internal/check"
)

func TestAPlanMayNotContradictTheConfiguration(t *testing.T) {
	for _, c := range []struct{ prior, config, planned, want string }{
		{`null`, `{"name": "a"}`, `{"name": "a", "zone": "z", "arn": "?"}`, ""},
		{`{"name": "A"}`, `{"name": "a"}`, `{"name": "A"}`, ""},
		{`null`, `{"name": "a"}`, `{"name": "b"}`, "name"},
		{`null`, `{}`, `{"name": "default"}`, "name"},
		{`null`, `{"zone": "y"}`, `{"zone": "z"}`, "zone"},
		{`null`, `{"name": "?"}`, `{"name": "a"}`, "name"},
		{`null`, `{"password": "p"}`, `{}`, ""},
		{`null`, `{"list": [{}]}`, `{"list": [{}, {}]}`, "list"},
		{`null`, `{"list": [{}]}`, `{"list": [{"port": "1", "uid": "a"}]}`, "list.0.port"},
		{`null`, `{"single": {}}`, `{}`, "single"},
		{`null`, `{"nested": {"port": "1"}}`, `{"nested": {"port": "1", "uid": "?"}}`, ""},
	} {
		block := func(text string) tfvalue.Value {
			return tfvalue.Value(normalize.Blocks(tfschema.Seal(st.Firewall), normalize.Value(st.Value(t, st.Firewall, text))))
		}
		st.WantFaults(t, check.Plan(st.Firewall, block(c.prior), block(c.config), block(c.planned)), c.want)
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
		st.WantFaults(t, check.Result(st.Value(t, st.Firewall, c.planned), st.Value(t, st.Firewall, c.actual)), c.want)
	}
}

func TestNoAnswerMayHoldAWriteOnlyValue(t *testing.T) {
	root := tfschema.NewObject(st.String("name"), st.WriteOnly(st.String("key")), st.Blocks("user", st.String("name"), st.WriteOnly(st.String("pin"))))
	for answer, want := range map[string]string{
		`{"name": "a", "user": [{"name": "b"}]}`: "",
		`{"key": "k"}`:                           "key",
		`{"key": "?"}`:                           "key",
		`{"user": [{}, {"pin": "1"}]}`:           "user.1.pin",
	} {
		st.WantFaults(t, check.WriteOnly(root, st.Value(t, root, answer)), want)
	}
}
