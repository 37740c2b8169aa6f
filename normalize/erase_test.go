package normalize_test

import (
	"testing"

	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
)

func TestStoredStateLosesTheFieldsThatTheSchemaHasDropped(t *testing.T) {
	stored, err := tfvalue.FromJSON([]byte(`{"gone": 1, "tags": {"gone": "a"}, "set": [{"port": "1", "gone": 1}], "list": {"gone": 1}}`), nil)
	if err != nil {
		t.Fatal(err)
	}
	const want = `{"list":{"gone":1},"set":[{"port":"1"}],"tags":{"gone":"a"}}`
	if got := string(tfvalue.Value(normalize.WithoutRemoved(tfschema.Seal(st.Firewall), normalize.Value(stored))).JSON()); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWriteOnlyValuesAreErasedAtEveryDepth(t *testing.T) {
	root := tfschema.NewObject(st.WriteOnly(st.String("key")), st.Blocks("user", st.String("name"), st.WriteOnly(st.String("key"))))
	v := value(t, root, `{"key": "k", "user": [{"name": "a", "key": "k"}]}`)
	wantValue(t, root, normalize.WithoutWriteOnly(tfschema.Seal(root), v), `{"user": [{"name": "a"}]}`)
}
