package normalize_test

import (
	"strings"
	"testing"

	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
)

func untyped(t *testing.T, text string) normalize.Value {
	t.Helper()
	v, err := tfvalue.FromJSON([]byte(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	return normalize.Value(v)
}

func TestAConfigurationGetsTheSchemasTypes(t *testing.T) {
	got, err := normalize.Config(tfschema.Seal(st.Firewall), untyped(t, `{"name": 7, "set": [{"port": 1}, {"port": "1"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	wantValue(t, st.Firewall, got, `{"name": "7", "set": [{"port": "1"}], "list": [], "map": {}}`)
}

func TestAValueThatDoesNotFitIsNamedAndNoRuleTouchesIt(t *testing.T) {
	schema, all := tfschema.Seal(st.Firewall), []normalize.Path{normalize.Path{}.Key("*")}
	for text, want := range map[string]string{
		`{"list": [{"port": []}]}`: `"list.0.port" is not a valid string`,
		`{"tags": ["a"]}`:          `"tags" is not a valid map`,
		`"text"`:                   `is not a valid object`,
	} {
		v := untyped(t, text)
		if _, err := normalize.Config(schema, v); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
		for _, got := range []normalize.Value{
			normalize.Blocks(schema, v), normalize.ProposedNew(schema, v, v), normalize.WithoutWriteOnly(schema, v),
			normalize.IgnoreInConfig(schema, v, v, all), normalize.IgnoreInPlan(schema, v, v, all), normalize.WithoutRemoved(schema, v),
		} {
			if !got.Equal(v) {
				t.Errorf("%s became %s", text, tfvalue.Value(got).JSON())
			}
		}
	}
}
