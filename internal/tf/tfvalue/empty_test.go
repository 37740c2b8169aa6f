package tfvalue_test

import (
	"testing"

	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

func TestNullTurningEmptyIsNoDrift(t *testing.T) {
	before := st.Value(t, st.Firewall, `{"set": [{"uid": "a"}]}`)
	for after, want := range map[string]bool{
		`{"set": [{"uid": "a", "port": ""}], "tags": {}, "aliases": [], "name": ""}`: false,
		`{"set": [{"uid": "a"}], "tags": {"a": ""}}`:                                 true,
		`{"set": []}`: true,
	} {
		if got := tfvalue.Drifted(before, st.Value(t, st.Firewall, after)); got != want {
			t.Errorf("%s: drifted is %t", after, got)
		}
	}
}
