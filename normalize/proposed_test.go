package normalize_test

import (
	"testing"

	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/normalize"
)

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
			wantValue(t, st.Firewall, normalize.ProposedNew(tfschema.Seal(st.Firewall), value(t, st.Firewall, c.prior), value(t, st.Firewall, c.config)), c.want)
		})
	}
}

func TestProposedNewOnNestedAttributes(t *testing.T) {
	made := func() *tfschema.Node { return st.Computed(st.Object("made", st.Computed(st.String("uid")))) }
	root := tfschema.NewObject(
		st.Nested(st.Blocks("list", st.RuleFields()...)),
		st.As(tfschema.Map, st.Nested(st.Blocks("map", st.RuleFields()...))),
		st.As(tfschema.Set, st.Nested(st.Blocks("set", st.String("port"), made()))))
	for _, c := range []struct{ prior, config, want string }{
		// An unknown element becomes an object of unknowns, but in a list only where it has a prior one.
		{`null`, `{"map": {"a": "?"}}`, `{"map": {"a": {"port": "?", "uid": "?"}}}`},
		{`null`, `{"set": ["?"]}`, `{"set": [{"port": "?", "made": "?"}]}`},
		{`{"list": [{}]}`, `{"list": ["?", "?"]}`, `{"list": [{"port": "?", "uid": "?"}, "?"]}`},
		// A computed nested attribute keeps a set's element from pairing.
		{`{"set": [{"port": "1", "made": {"uid": "a"}}]}`, `{"set": [{"port": "1"}]}`, `{"set": [{"port": "1"}]}`},
	} {
		wantValue(t, root, normalize.ProposedNew(tfschema.Seal(root), value(t, root, c.prior), value(t, root, c.config)), c.want)
	}
}
