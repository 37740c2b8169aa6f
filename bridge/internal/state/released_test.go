package state_test

import (
	"os"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/state"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// A released build wrote these outputs, so the file never changes. It is no whole stack, like those of package bridge,
// because a provider takes many seconds over a value this deep.
func TestReleasedOutputsWithAFoldedValueOpen(t *testing.T) {
	text, err := os.ReadFile("testdata/released/folded-2.json")
	clitest.Check(t, err)
	outputs, s := new(structpb.Struct), dogShape(t, st.Of("any", tfschema.Dynamic))
	clitest.Check(t, outputs.UnmarshalJSON(text))
	if token, err := state.CheckSeal(s, outputs); token != "pet:index/dog:Dog" || err != nil {
		t.Errorf("the seal gives %q (%v)", token, err)
	}
	stored, err := state.Decode(s, "id", outputs)
	clitest.Check(t, err)
	got := string(tfvalue.Value(stored.Value).Get("any").Concrete().JSON())
	if got != strings.Repeat("[", 1002)+`"bottom"`+strings.Repeat("]", 1002) {
		t.Errorf("the value has %d levels around %s", strings.Count(got, "["), strings.Trim(got, "[]"))
	}
}
