package convert_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

var kennel = shape.Of(tfschema.NewObject(
	st.String("given_name"),
	st.Sensitive(st.String("pin")),
	st.Output(st.String("arn")),
	st.With(st.Of("size", tfschema.Number), func(n *tfschema.Node) { n.Integer = true }),
	st.Of("open", tfschema.Bool),
	st.Of("tags", tfschema.Map),
	st.Sensitive(st.Of("codes", tfschema.Map)),
	st.Of("extra", tfschema.Dynamic),
	st.One(st.Of("main_colour", tfschema.List)),
	st.One(st.Blocks("roof", st.String("tile_kind"))),
	st.As(tfschema.Set, st.Blocks("door", st.String("lock_kind"))),
))

func TestInputsAndOutputsMirrorEachOther(t *testing.T) {
	for property, value := range map[string]string{
		`{"givenName": "rex", "size": 3, "open": false}`:  `{"given_name": "rex", "size": 3, "open": false}`,
		`{"tags": {"snake_key": "a", "camelKey": "?"}}`:   `{"tags": {"snake_key": "a", "camelKey": "?"}}`,
		`{"mainColour": "red", "roof": {"tileKind": ""}}`: `{"main_colour": ["red"], "roof": [{"tile_kind": ""}]}`,
		`{"roof": {}, "doors": [], "tags": {}}`:           `{"roof": [{}], "door": [], "tags": {}}`,
		`{"roof": "?", "doors": ["?"]}`:                   `{"roof": "?", "door": ["?"]}`,
		`{"roof": {"!": {"tileKind": "a"}}}`:              `{"roof": {"!": [{"tile_kind": "a"}]}}`,
		`{"doors": [{"lockKind": {"!": "?"}}]}`:           `{"door": [{"lock_kind": {"!": "?"}}]}`,
		`{"extra": {"a_b": [1]}}`:                         `{"extra": {"value": {"a_b": [1]}, "type": ["object", {"a_b": ["tuple", ["number"]]}]}}`,
	} {
		got, problems := convert.Inputs(kennel, st.Property(t, property))
		if len(problems) > 0 {
			t.Errorf("%s: %v", property, problems)
		}
		st.Want(t, kennel.Schema, got, value)
		st.WantProperty(t, convert.AsInputs(kennel, got), property)
	}
}

func TestPrimitivesConvertAsInHCL(t *testing.T) {
	got, _ := convert.Inputs(kennel, st.Property(t, `{"givenName": 1.5, "size": "2961068737224365485", "open": "true", "tags": {"a": true}}`))
	st.Want(t, kennel.Schema, got, `{"given_name": "1.5", "size": 2961068737224365485, "open": true, "tags": {"a": "true"}}`)
}

func TestBadInputsAreNamedInPulumisSpellingAndNeverQuoted(t *testing.T) {
	for property, want := range map[string]string{
		`{"size": "hunter2"}`:                  `size: expected an integer, got a string`,
		`{"size": 1.5}`:                        `size: expected an integer, got a fraction; round the value`,
		`{"given_name": "a"}`:                  `given_name: unknown property; did you mean "givenName"?`,
		`{"roof": {"tileKnd": "a"}}`:           `roof.tileKnd: unknown property; did you mean "tileKind"?`,
		`{"arn": "a"}`:                         `arn: the provider computes this property, so it cannot be set`,
		`{"doors": {"lockKind": "a"}}`:         `doors: expected a list, got an object; put the value in a list`,
		`{"roof": [{}]}`:                       `roof: expected an object, got a list; give one value, not a list`,
		`{"doors": [{}, {"lockKind": {}}]}`:    `doors[1].lockKind: expected a string, got an object`,
		`{"tags": {"a.b": {}}}`:                `tags["a.b"]: expected a string, got an object`,
		`{"tags": {"!": {"hunter2": {}}}}`:     `tags: expected a string, got an object`,
		`{"codes": {"hunter2": {}}}`:           `codes: expected a string, got an object`,
		`{"open": 2, "size": true, "x": null}`: `open: expected a boolean, got a number|size: expected an integer, got a boolean`,
	} {
		_, problems := convert.Inputs(kennel, st.Property(t, property))
		var got []string
		for _, problem := range problems {
			got = append(got, problem.Error())
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s\ngot  %q\nwant %q", property, got, want)
		}
	}
}

func TestStoredInputsMayFollowAnOlderSchema(t *testing.T) {
	got, problems := convert.StoredInputs(kennel, st.Property(t,
		`{"roofs": [{"tileKind": "a"}], "door": {"lockKind": "b"}, "gone": 1, "open": true, "__defaults": ["open"]}`))
	if len(problems) > 0 {
		t.Error(problems)
	}
	st.Want(t, kennel.Schema, got, `{"roof": [{"tile_kind": "a"}], "door": [{"lock_kind": "b"}]}`)
}

func TestOutputsHideSensitiveFieldsAndAreValidText(t *testing.T) {
	v := st.Value(t, kennel.Schema, `{"pin": "1234"}`).With("given_name", tfvalue.String("a\xffb"))
	st.WantProperty(t, convert.AsInputs(kennel, v), `{"pin": {"!": "1234"}, "givenName": "a\ufffdb"}`)
}

func TestASetElementIsLocatedAtItsPlaceInTheProgram(t *testing.T) {
	inputs := st.Property(t, `{"doors": [{"lockKind": "z"}, {"lockKind": "a"}], "roof": {}, "tags": {"!": {"hunter2": "a"}}}`)
	config, _ := convert.Inputs(kennel, inputs)
	for terraform, want := range map[string]string{
		"door[0].lock_kind": "doors[1].lockKind", "roof[0].tile_kind": "roof.tileKind", "tags.hunter2": "tags",
	} {
		path, _ := prop.ParsePath(terraform)
		if got := convert.Locate(kennel, inputs, config, tfvalue.Path(path)).String(); got != want {
			t.Errorf("%s is located at %s, want %s", terraform, got, want)
		}
	}
}

func TestOnlyCompositeSettingsAreReadAsJSON(t *testing.T) {
	st.WantProperty(t, convert.Setting(kennel.Field("roof"), st.Property(t, `{"!": "{\"tileKind\": \"a\"}"}`)), `{"!": {"tileKind": "a"}}`)
	for _, name := range []string{"givenName", "mainColour"} {
		st.WantProperty(t, convert.Setting(kennel.Field(name), st.Property(t, `"[1]"`)), `"[1]"`)
	}
}

func TestTheTextNullUnsetsAnySettingButAString(t *testing.T) {
	for name, want := range map[string]string{"size": `null`, "open": `null`, "roof": `null`, "givenName": `{"!": "null"}`} {
		st.WantProperty(t, convert.Setting(kennel.Field(name), st.Property(t, `{"!": "null"}`)), want)
	}
}

func TestASettingsFieldsMayHavePythonsSpelling(t *testing.T) {
	for _, c := range []struct{ name, given, want string }{
		{"roof", `{"tile_kind": "a"}`, `{"tileKind": "a"}`},
		{"doors", `[{"lock_kind": "a"}, {"lockKind": "b"}]`, `[{"lockKind": "a"}, {"lockKind": "b"}]`},
		{"roof", `{"tile_kind": "a", "tileKind": "b"}`, `{"tile_kind": "a", "tileKind": "b"}`}, // for Inputs to refuse
		{"tags", `{"tile_kind": "a"}`, `{"tile_kind": "a"}`},
	} {
		st.WantProperty(t, convert.Setting(kennel.Field(c.name), st.Property(t, strconv.Quote(c.given))), c.want)
	}
}
