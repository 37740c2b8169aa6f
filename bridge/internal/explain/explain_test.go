package explain_test

import (
	"testing"

	"github.com/planbridge/planbridge/bridge/internal/explain"
	"github.com/planbridge/planbridge/bridge/internal/secrecy"
	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

func TestANestedFieldThatAMessageQuotesIsRespelled(t *testing.T) {
	subject := explain.Subject{Redactor: new(secrecy.Redactor), Root: shape.Of(tfschema.NewObject(
		st.One(st.Blocks("field_manager", st.String("force_conflicts"), st.String("allowed_host"))),
		st.Blocks("rule", st.String("from_port"), st.Of("allowed_host", tfschema.List)),
	))}
	for said, want := range map[string]string{
		`set "force_conflicts" in the "field_manager" block`: `set "forceConflicts" in the "fieldManager" block`,
		"`from_port` or 'from_port'":                         "`fromPort` or 'fromPort'",
		`expected a port, got "from_port"`:                   `expected a port, got "from_port"`,
		`the API says: from_port is "from_port 0"`:           `the API says: from_port is "from_port 0"`,
		`"allowed_host" has two spellings`:                   `"allowed_host" has two spellings`,
	} {
		if got := subject.Problems(diag.Diagnostics{{Summary: said}})[0].Reason; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
