package ask_test

import (
	"strings"
	"testing"

	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/tf/ask"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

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
		sound, faults := ask.CheckConfig(root, st.Value(t, root, config))
		st.WantFaults(t, faults, want)
		_, again := ask.CheckConfig(root, sound)
		st.WantFaults(t, again, "")
	}
}
