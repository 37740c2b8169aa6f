package state_test

import (
	"strings"
	"testing"

	"github.com/planbridge/planbridge/bridge/internal/state"
	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/tf/sdkprivate"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

func TestThePeersOutputsGiveBackTheTerraformState(t *testing.T) {
	s := dogShape(t,
		st.Output(st.String("id")), st.Of("nick_name", tfschema.List), st.Of("tags", tfschema.Map), st.Of("any", tfschema.Dynamic),
		st.One(st.Blocks("dog_collar", st.String("tag_text"))), st.Blocks("dog_toy", st.String("made_of")),
		st.One(st.Of("vet", tfschema.List)), st.Computed(st.One(st.Of("chip", tfschema.List))),
	)
	const delta = `"__pulumi_raw_state_delta":`
	for name, c := range map[string]struct{ outputs, want string }{
		"plural and flattened names": {
			`"nickNames":["a"],"dogCollar":{"tagText":"x"},"dogToys":[{"madeOf":"y"}],"vet":"v"`,
			`"dog_collar":[{"tag_text":"x"}],"dog_toy":[{"made_of":"y"}],"nick_name":["a"],"vet":["v"]`,
		},
		"nulls that were empty lists": {`"dogCollar":null,"chip":null,"vet":null,"nickNames":null`, `"chip":[],"dog_collar":[]`},
		"map keys keep their case":    {`"tags":{"myKey":"a","__defaults":[]}`, `"tags":{"myKey":"a"}`},
		"a dynamic value":             {`"any":{"myKey":1}`, `"any":{"value":{"myKey":1},"type":["object",{"myKey":"number"}]}`},
		"a list that is flattened today, and the reverse": {
			`"dogCollars":[{"tagText":"x"}],"dogToy":{"madeOf":"y"}`, `"dog_collar":[{"tag_text":"x"}],"dog_toy":[{"made_of":"y"}]`,
		},
		"secrets":      {`"dogCollar":{"!":{"tagText":"x"}},"tags":{"a":{"!":"b"}}`, `"dog_collar":{"!":[{"tag_text":"x"}]},"tags":{"a":{"!":"b"}}`},
		"a null delta": {`"vet":"v",` + delta + `null`, `"vet":["v"]`},
		"the delta wins over today's schema": {
			`"vet":"v","dogCollar":null,"tags":{"myKey":"a"},"extra":1,` + delta + `{"obj":{"ignored":["extra"],"ps":{"tags":{"plu":{"i":{"obj":{}}}}}}}`,
			`"tags":[{"my_key":"a"}],"vet":"v"`,
		},
		"a delta for fields that are gone": {
			`"oldRules":[{"subMap":{"aB":"1"},"big":"9007199254740993"}],"oldOne":null,` + delta + `{"obj":{"renamed":{"oldRules":"old_rule"},"ps":{` +
				`"oldOne":{"plu":{"i":{}}},"oldRules":{"arr":{"el":{"0":{"obj":{"ps":{"subMap":{"map":{}},"big":{"num":{}}}}}}}}}}}`,
			`"old_one":[],"old_rule":[{"big":9007199254740993,"sub_map":{"aB":"1"}}]`,
		},
		"a replaced part is as secret as its output": {
			`"a":true,"b":[{"!":1}],` + delta + `{"obj":{"ps":{"a":{"!":{"replace":{"raw":"true"}}},"b":{"!":{"replace":{"raw":["1"]}}},"c":{"!":{"replace":{"raw":3}}}}}}`,
			`"a":"true","b":{"!":["1"]},"c":3`,
		},
		"a part that was added by hand": {
			`"dogToys":[{"madeOf":"y"}],` + delta + `{"obj":{"renamed":{"dogToys":"dog_toy"},"ps":{"dogToys":{"arr":{}}}}}`, `"dog_toy":[{"made_of":"y"}]`,
		},
		"an asset": {`"code":{"` + prop.SignatureKey + `":"` + prop.AssetSignature + `","hash":"ab12"}`, `"code":"ab12"`},
	} {
		t.Run(name, func(t *testing.T) {
			stored, err := state.Decode(s, "7", st.Property(t, "{"+c.outputs+"}").GetStructValue())
			if got := st.Show(tfvalue.Value(stored.Value).Without("id")); err != nil || got != "{"+c.want+"}" || tfvalue.Value(stored.Value).Get("id").Text() != "7" {
				t.Errorf("got  %s, %v\nwant {%s}", st.Show(tfvalue.Value(stored.Value)), err, c.want)
			}
		})
	}
}

func TestThePeersOutputsAreRespelledIfAValueIsNotUnderTodaysName(t *testing.T) {
	s := dogShape(t, st.Output(st.String("id")), st.Blocks("toy", st.Of("color", tfschema.List)), st.One(st.Blocks("collar", st.String("tag"))))
	for outputs, want := range map[string]bool{
		`{"toys": [{"colors": ["red"]}, {}], "collar": {"!": {"tag": "x"}}, "gone": 1}`: false,
		`{"toy": null, "collars": []}`:     false,
		`{"collars": [{"tag": "x"}]}`:      true,
		`{"toys": [{}, {"color": "red"}]}`: true,
	} {
		if stored, err := state.Decode(s, "7", st.Property(t, outputs).GetStructValue()); err != nil || stored.Respelled != want {
			t.Errorf("%s: respelled is %t, %v", outputs, stored.Respelled, err)
		}
	}
}

func TestThePeersMetaGivesTheVersionAndThePrivateData(t *testing.T) {
	const timeouts = `{"` + sdkprivate.TimeoutsKey + `":{"delete":5},"schema_version":"2"}`
	for name, c := range map[string]struct {
		meta        string
		embeddedSDK bool
		version     int64
		private     string
	}{
		"none is version 0":         {"", true, 0, "null"},
		"SDKv2's is its private":    {timeouts, false, 2, timeouts},
		"SDKv2's version":           {`{"schema_version":"1"}`, true, 1, `{"schema_version":"1"}`},
		"the framework's version":   {`{"schema_version":"1"}`, false, 1, ""},
		"the framework's is inside": {`{"schema_version":"3","private_state":"eyJhIjoiYiJ9"}`, false, 3, `{"a":"b"}`},
	} {
		t.Run(name, func(t *testing.T) {
			s := dogShape(t, st.String("name"))
			s.Schema.Version, s.Schema.HasClassicPath = 3, c.embeddedSDK
			outputs := `{"name":"rex"}`
			if c.meta != "" {
				outputs = `{"__meta":"` + strings.ReplaceAll(c.meta, `"`, `\"`) + `"}`
			}
			stored, err := state.Decode(s, "7", st.Property(t, outputs).GetStructValue())
			if err != nil || stored.Version != c.version || string(stored.Private) != c.private {
				t.Errorf("got version %d and %s, %v", stored.Version, stored.Private, err)
			}
		})
	}
}

func TestADamagedMetaIsRefused(t *testing.T) {
	for _, meta := range []string{`"{"`, `{}`, `"{\"schema_version\":\"-1\"}"`, `"{\"private_state\":\"*\"}"`} {
		_, err := state.Decode(dogShape(t), "7", st.Property(t, `{"__meta":`+meta+`}`).GetStructValue())
		if err == nil || !strings.Contains(err.Error(), "__meta is damaged") {
			t.Errorf("%s gives %v", meta, err)
		}
	}
}
