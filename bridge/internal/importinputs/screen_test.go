package importinputs

import (
	"fmt"
	"slices"
	"testing"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
)

// Each object has a field of each sort that the screen could misjudge, among ordinary ones.
func TestManyFieldsGiveTheInputsThatFewDo(t *testing.T) {
	for _, ordinary := range []int{2, 300} {
		state := map[string]tfvalue.Value{}
		want := []string{"needs_partner", "partner", "twin_b"}
		for _, name := range append([]string{"twin_a", "at_default"}, want...) {
			state[name] = tfvalue.String("set")
		}
		for i := range ordinary {
			name := fmt.Sprint("ordinary", i)
			state[name], want = tfvalue.String("set"), append(want, name)
		}
		var fields []*tfschema.Node
		for name := range state {
			fields = append(fields, &tfschema.Node{Name: name, Kind: tfschema.String, Optional: true})
		}
		trials := 0
		config := Minimal(shape.Of(tfschema.NewObject(fields...)), tfvalue.Object(state), func(config tfvalue.Value, _ int) Trial {
			trials++
			return judgeOddFields(tfvalue.Object(state), config)
		})
		got := slices.DeleteFunc(slices.Clone(config.Keys()), func(name string) bool { return config.Get(name).IsNull() })
		if slices.Sort(want); !slices.Equal(got, want) || trials > 40 {
			t.Errorf("with %d ordinary fields, %d trials give %v", ordinary, trials, got)
		}
	}
}

// judgeOddFields has a default, two fields that stand for each other, and one that is only valid with another.
func judgeOddFields(state, config tfvalue.Value) Trial {
	if config.Get("partner").IsNull() && !config.Get("needs_partner").IsNull() {
		return Trial{Faults: 1}
	}
	planned := config.With("at_default", tfvalue.String("set"))
	if !config.Get("twin_a").IsNull() || !config.Get("twin_b").IsNull() {
		planned = planned.With("twin_a", tfvalue.String("set")).With("twin_b", tfvalue.String("set"))
	}
	plan := &prc.Plan{Action: prc.Update, InPlace: normalize.Value(planned)}
	if plan.Prior.Value = normalize.Value(state); planned.Equal(state) {
		plan.Action = prc.NoOp
	}
	plan.Planned.Value = plan.InPlace
	return Trial{Update: func() *prc.Plan { return plan }, Create: func() *prc.Plan { return plan }}
}
