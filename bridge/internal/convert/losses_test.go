package convert_test

import (
	"strings"
	"testing"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

func TestLossesAreNamedOnceAndNeverByASecretKey(t *testing.T) {
	numbers := func(n *tfschema.Node) { n.Elem = &tfschema.Node{Kind: tfschema.Number} }
	root := shape.Of(tfschema.NewObject(
		st.With(st.Of("sizes", tfschema.List), numbers), st.Sensitive(st.With(st.Of("codes", tfschema.Map), numbers)),
		st.Of("extra", tfschema.Dynamic), st.Blocks("door", st.One(st.Of("lock_kind", tfschema.List))),
	))
	for value, want := range map[string]string{
		`{"sizes": [9007199254740992, 0.1, 1e300], "door": [{"lock_kind": ["a"]}]}`:           "",
		`{"sizes": [1, 9007199254740993, 9007199254740995]}`:                                  "sizes[1]",
		`{"codes": {"hunter2": 0.12345678901234567890123}}`:                                   "codes",
		`{"extra": {"value": {"a_b": 9007199254740993}, "type": ["map", "number"]}}`:          "extra.a_b",
		`{"door": [{"lock_kind": []}, {"lock_kind": ["a", "b"]}, {"lock_kind": ["a", "b"]}]}`: "doors[1].lockKind",
	} {
		var got []string
		for _, loss := range convert.Losses(root, st.Value(t, root.Schema, value)) {
			got = append(got, loss.Path.String())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s loses %q, want %q", value, got, want)
		}
	}
}
