package normalize_test

import (
	"testing"

	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
)

// In these tables {"!": x} is a secret x, "?" is unknown, and a field that is left out is null.

func value(t *testing.T, root *tfschema.Node, text string) normalize.Value {
	t.Helper()
	return normalize.Value(st.Value(t, root, text))
}

func wantValue(t *testing.T, root *tfschema.Node, got normalize.Value, want string) {
	t.Helper()
	st.Want(t, root, tfvalue.Value(got), want)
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
		wantValue(t, root, normalize.Blocks(tfschema.Seal(root), value(t, root, given)), want)
	}
}
