package state_test

import (
	"bytes"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"pgregory.net/rapid"

	"github.com/planbridge/planbridge/bridge/internal/state"
	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/fixture/shapetest/draw"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/sdkprivate"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
)

func dogShape(t *testing.T, fields ...*tfschema.Node) *shape.Shape {
	t.Helper()
	s, err := st.Dog(fields...).Package(t, shape.Rules{}).Lookup("pet:index/dog:Dog")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func encodeDog(t *testing.T, s *shape.Shape, value string) *structpb.Struct {
	t.Helper()
	return state.Encode(s, prc.Object{Value: normalize.Value(st.Value(t, s.Root.Schema, value))})
}

func TestAnyStateIsRebuiltExactlyWithoutItsSchema(t *testing.T) {
	draw.Check(t, func(rt *rapid.T) {
		s := dogShape(t, draw.Object(rt, 4, true).Fields...)
		object := prc.Object{Value: normalize.Value(draw.Value(rt, s.Root.Schema))}
		outputs := state.Encode(s, object)
		if !proto.Equal(outputs, state.Encode(s, object)) {
			rt.Fatal("the same state encodes in two ways")
		}
		if again, _ := state.Decode(s, "id", outputs); again.Respelled {
			rt.Fatal("what was just stored would be stored anew")
		}
		stored, err := state.Decode(dogShape(t), "id", outputs)
		if err != nil || !bytes.Equal(tfvalue.Value(stored.Value).JSON(), tfvalue.Value(object.Value).JSON()) {
			rt.Fatalf("%s\nis stored as %s\nand comes back as %s, %v",
				tfvalue.Value(object.Value).JSON(), st.ShowProperty(structpb.NewStructValue(outputs)), tfvalue.Value(stored.Value).JSON(), err)
		}
	})
}

func TestAFlatResourceHasATinyEnvelope(t *testing.T) {
	s := dogShape(t, st.String("given_name"), st.Of("age", tfschema.Number))
	st.WantProperty(t, structpb.NewStructValue(encodeDog(t, s, `{"given_name": "rex"}`)),
		`{"givenName": "rex", "age": null, "__planbridge": {"v": 1, "type": "pet_dog"}}`)
}

func TestTheReadablePartHoldsNoValueAndNoMapKey(t *testing.T) {
	s := dogShape(t, st.As(tfschema.Map, st.Blocks("toy", st.One(st.Of("colour", tfschema.List)), st.Of("serial", tfschema.Number))))
	s.Schema.Identity = tfschema.NewObject(st.String("chip"))
	object := prc.Object{
		Value:    normalize.Value(st.Value(t, s.Root.Schema, `{"toy": {"zz-key": {"colour": ["zz-one", "zz-two"], "serial": 2961068737224365485}}}`)),
		Identity: normalize.Value(st.Value(t, s.Schema.Identity, `{"chip": "zz-chip"}`)),
		Private:  []byte(`{"token": "zz-token"}`),
		Tainted:  true,
	}
	outputs := state.Encode(s, object)
	stored, err := state.Decode(s, "id", outputs)
	if err != nil || !stored.Tainted || !bytes.Equal(stored.Private, object.Private) || !tfvalue.Value(stored.Identity).Equal(tfvalue.Value(object.Identity)) {
		t.Errorf("came back as %+v, %v", stored, err)
	}
	envelope := outputs.GetFields()[state.Key]
	if _, secret := prop.Reveal(prop.Get(envelope, "secret")); !secret {
		t.Error("the secret part is no secret")
	}
	delete(envelope.GetStructValue().GetFields(), "secret")
	if readable := st.ShowProperty(envelope); strings.Contains(readable, "zz-") || strings.Contains(readable, "29610") {
		t.Errorf("readable: %s", readable)
	}
}

func TestTheSDKsBookkeepingNeedsNoSecret(t *testing.T) {
	s := dogShape(t)
	timeouts := `"` + sdkprivate.TimeoutsKey + `":{"create":60000000000}`
	for private, wantSecret := range map[string]bool{
		`null`: false, `{"schema_version":"2"}`: false, `{` + timeouts + `,"schema_version":"2"}`: false,
		`{` + timeouts + `,"_new_extra_shim":{"a":"b"}}`: true, "\xff": true,
	} {
		outputs := state.Encode(s, prc.Object{Value: normalize.Value(tfvalue.Object(nil)), Private: []byte(private)})
		stored, err := state.Decode(s, "id", outputs)
		if secret := prop.Get(outputs.GetFields()[state.Key], "secret") != nil; secret != wantSecret || string(stored.Private) != private {
			t.Errorf("%q: secret is %t, and it comes back as %q, %v", private, secret, stored.Private, err)
		}
	}
}

func TestAHandEditTakesEffect(t *testing.T) {
	s := dogShape(t, st.Of("serial", tfschema.Number), st.One(st.Blocks("collar", st.Of("tag_line", tfschema.List))))
	outputs := encodeDog(t, s, `{"serial": 2961068737224365485, "collar": []}`)
	outputs.Fields["serial"], outputs.Fields["collar"] = st.Property(t, `7`), st.Property(t, `{"tagLines": [{"!": "a"}]}`)
	stored, err := state.Decode(s, "id", outputs)
	if got := st.Show(tfvalue.Value(stored.Value)); err != nil || got != `{"collar":[{"tag_line":[{"!":"a"}]}],"serial":7}` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestStateThatCannotBeReadIsRefusedWithTheCause(t *testing.T) {
	s := dogShape(t, st.Blocks("toy", st.Of("tags", tfschema.Map)))
	for _, c := range []struct{ output, edit, want string }{
		{"toys", `[{"tags": "hunter2"}]`, "toys[0].tags does not fit the resource's schema: expected an object"},
		{"toys", `{"!": [{"tags": "hunter2"}]}`, "output toys does not fit"},
		{state.Key, `{"v": 3}`, "written by a newer provider, with envelope version 3"},
		{state.Key, `"hunter2"`, "is damaged"},
		{state.Key, `{"v": 1}`, "is damaged"},
		{state.Key, `{"v": 1, "type": "pet_dog", "schema": -1}`, "is damaged (schema)"},
		{state.Key, `{"v": 1, "type": "pet_dog", "secret": {"!": "hunter2"}}`, "is damaged (secret)"},
	} {
		outputs := encodeDog(t, s, `{"toy": [{"tags": {}}]}`)
		outputs.Fields[c.output] = st.Property(t, c.edit)
		if _, err := state.Decode(s, "id", outputs); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", c.edit, err, c.want)
		}
	}
}

func TestDynamicValuesInsideDynamicValuesAreRebuilt(t *testing.T) {
	anything := func(name string) *tfschema.Node { return st.Of(name, tfschema.Dynamic) }
	many := st.Of("many", tfschema.List)
	many.Elem = anything("")
	s := dogShape(t, anything("one"), many, st.One(st.Blocks("collar", anything("tag"))))
	const mixed = `{"type": ["object", {"l": ["list", "dynamic"], "m": ["map", ["tuple", ["dynamic"]]], "n": "dynamic", "z": "dynamic"}], "value": {
		"l": [{"type": ["set", "number"], "value": [2961068737224365485]}], "m": {"k": [{"type": ["list", "bool"], "value": []}]},
		"n": {"type": ["map", "string"], "value": null}, "z": null}}`
	value, err := tfvalue.FromJSON([]byte(strings.ReplaceAll(
		`{"one": X, "many": [X, {"type": "string", "value": null}, null], "collar": [{"tag": X}, {"tag": X}]}`, "X", mixed)), s.Root.Schema)
	if err != nil {
		t.Fatal(err)
	}
	stored, err := state.Decode(s, "id", state.Encode(s, prc.Object{Value: normalize.Value(value)}))
	if read, _ := tfvalue.FromJSON(tfvalue.Value(stored.Value).JSON(), s.Root.Schema); err != nil || !read.Equal(value) {
		t.Errorf("%s\ncomes back as %s, %v", value.JSON(), tfvalue.Value(stored.Value).JSON(), err)
	}
}
