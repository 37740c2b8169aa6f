package normalize_test

import (
	"strings"
	"testing"

	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/normalize"
)

func TestIgnoredPathsKeepTheirPriorValues(t *testing.T) {
	const prior = `{"name": "old", "arn": "x", "zone": "z", "tags": {"a": "old", "b": "old"}, "list": [{"port": "old"}]}`
	for _, c := range []struct{ path, config, want string }{
		{"name", `{"name": "new", "zone": "new"}`, `{"name": "old", "zone": "new"}`},
		{"name", `{"name": "?"}`, `{"name": "old"}`},
		{"tags.a", `{"tags": {"a": "new", "b": "new"}}`, `{"tags": {"a": "old", "b": "new"}}`},
		{"tags.a", `{}`, `{"tags": {"a": "old"}}`},
		{"tags.c", `{"tags": {"c": "new"}}`, `{"tags": {}}`},
		{"tags.*", `{"tags": {"c": "new"}}`, `{"tags": {"a": "old", "b": "old"}}`},
		{"list[*].port", `{"list": [{"port": "new"}, {"port": "new"}]}`, `{"list": [{"port": "old"}, {"port": "new"}]}`},
		{"list[0].port", `{"list": []}`, `{"list": []}`},
		{"*", `{"name": "new"}`, strings.Replace(prior, `"arn": "x", `, "", 1)},
	} {
		t.Run(c.path, func(t *testing.T) {
			path, err := prop.ParsePath(c.path)
			if err != nil {
				t.Fatal(err)
			}
			config, paths := value(t, st.Firewall, c.config), []normalize.Path{normalize.Path(path)}
			wantValue(t, st.Firewall, normalize.IgnoreInConfig(tfschema.Seal(st.Firewall), value(t, st.Firewall, prior), config, paths), c.want)
			wantValue(t, st.Firewall, normalize.IgnoreInConfig(tfschema.Seal(st.Firewall), normalize.Null(), config, paths), c.config)
		})
	}
}
