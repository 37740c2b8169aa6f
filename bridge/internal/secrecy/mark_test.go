package secrecy_test

import (
	"fmt"
	"testing"

	"github.com/planbridge/planbridge/bridge/internal/secrecy"
	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

var account = tfschema.NewObject(
	st.String("name"), st.String("url"), st.Sensitive(st.String("pin")),
	st.Of("tags", tfschema.Map), st.Of("all_tags", tfschema.Map), st.Of("notes", tfschema.List),
	&tfschema.Node{Name: "codes", Kind: tfschema.List, Optional: true, Elem: &tfschema.Node{Kind: tfschema.Number}},
	st.As(tfschema.Set, st.Blocks("user", st.String("name"), st.Sensitive(st.String("key")))),
)

// In these tables {"!": x} is a secret x, and "?" is unknown. The answer is want without its marks.
func TestMark(t *testing.T) {
	for _, c := range []struct {
		name                    string
		settings, config, prior string
		applied                 bool
		want                    string
	}{
		{name: "at the position of a secret input", config: `{"name": {"!": "a"}}`, want: `{"name": {"!": "A"}, "url": "u"}`},
		{name: "at one key", config: `{"tags": {"a": {"!": "1"}}}`, want: `{"tags": {"a": {"!": "1"}, "b": "2"}}`},
		{name: "unknown around a secret", config: `{"tags": {"a": {"!": "1"}}}`, want: `{"tags": {"!": "?"}}`},
		{
			name: "in every element of a set", config: `{"user": [{"name": {"!": "a"}}]}`,
			want: `{"user": [{"name": {"!": "A"}}, {"name": {"!": "0"}}]}`,
		},
		{
			name: "holding a secret input or a Sensitive one", config: `{"pin": "hunter2", "name": {"!": "swordfish"}}`,
			want: `{"url": {"!": "db://me:hunter2@host"}, "tags": {"!": {"swordfish": "a"}}, "notes": ["plain"]}`,
		},
		{name: "holding a Sensitive output", want: `{"pin": "hunter2", "url": {"!": "db://hunter2"}}`},
		{name: "holding a setting", settings: `{"pin": "hunter2", "name": "open"}`, want: `{"url": {"!": "db://hunter2"}, "name": "open"}`},
		{name: "a short text is chance", config: `{"pin": "abc"}`, want: `{"url": "abc"}`},
		{name: "decoded by the provider", config: `{"pin": "aHVudGVyMg=="}`, want: `{"url": {"!": "hunter2"}}`},
		{
			name: "a number that shows as the secret does", config: `{"codes": [{"!": 2961068737224365485}, {"!": 4711}]}`,
			want: `{"codes": [{"!": 1}, {"!": 2}, {"!": 2961068737224365600}, 2961068737224369000, {"!": 4711}, 147110]}`,
		},
		{
			name: "the keys of a secret map", config: `{"tags": {"!": {"hidden": "1", "k": "2"}}}`,
			want: `{"all_tags": {"!": {"k": "2"}}, "notes": [{"!": "hidden"}, "not hidden", "k"]}`,
		},
		{
			name: "a key that the program also gives in the clear", config: `{"tags": {"!": {"team": "1"}}, "all_tags": {"team": "2"}}`,
			want: `{"all_tags": {"team": "2"}}`,
		},
		{name: "as it was, after a read", prior: `{"name": {"!": "a"}}`, config: `{"name": "a"}`, want: `{"name": {"!": "a"}}`},
		{
			name: "until the program gives it in the clear", prior: `{"name": {"!": "alpha"}, "url": {"!": "u"}}`,
			config: `{"name": "alpha"}`, applied: true, want: `{"name": "alpha", "url": {"!": "u"}, "notes": ["alpha"]}`,
		},
		{
			name:   "kept by the provider in place of the program's",
			prior:  `{"name": {"!": "a"}, "user": [{"name": {"!": "b"}}, {"name": {"!": "c"}}]}`,
			config: `{"name": "unused", "user": [{"name": "b"}]}`, applied: true,
			want: `{"name": {"!": "a"}, "user": [{"name": "b"}, {"name": {"!": "c"}}]}`,
		},
		{
			name: "a former secret that has moved", prior: `{"name": {"!": "former"}}`, config: `{"name": "open"}`, applied: true,
			want: `{"name": "open", "url": {"!": "was former"}}`,
		},
		{
			name: "a value that was readable beside it stays so", prior: `{"name": {"!": "admin"}, "url": "admin page"}`,
			want: `{"name": {"!": "admin"}, "url": "admin page"}`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			value := func(text string) tfvalue.Value {
				if text == "" {
					return tfvalue.Null()
				}
				return st.Value(t, account, text)
			}
			root := shape.Of(account)
			st.Want(t, account, secrecy.Mark(secrecy.Sources{
				Root: root, SettingsRoot: root, Settings: value(c.settings), Config: value(c.config), Prior: value(c.prior), Applied: c.applied,
			}, secrecy.Unmarked(value(c.want))), c.want)
		})
	}
}

func TestSensitiveInputsAreMarkedAlsoWhenMisshapen(t *testing.T) {
	for given, want := range map[string]string{
		`{"name": "a", "pin": "1", "users": [{"key": "k"}, "?"]}`: `{"name": "a", "pin": {"!": "1"}, "users": [{"key": {"!": "k"}}, "?"]}`,
		`{"users": {"key": "k"}}`:                                 `{"users": {"!": {"key": "k"}}}`,
	} {
		st.WantProperty(t, secrecy.MarkInputs(shape.Of(account), st.Property(t, given)), want)
	}
}

func TestExposedFindsASecretsContentInTheClear(t *testing.T) {
	hidden := st.Property(t, `{"a": {"!": "1"}, "b": {"!": "2"}, "c": {"!": "3"}}`)
	if got := fmt.Sprint(secrecy.Exposed(hidden, st.Property(t, `{"a": "1", "b": {"!": "2"}, "c": "other"}`))); got != "[a]" {
		t.Error(got)
	}
}
