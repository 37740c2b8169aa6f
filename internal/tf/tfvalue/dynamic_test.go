package tfvalue_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

var anyType = &tfschema.Node{Kind: tfschema.Dynamic}

// answerOf encodes a dynamic value as a provider does that declares a looser type than the value has.
func answerOf(declared string, v cty.Value) []byte {
	header := append([]byte{0x92, 0xc4, byte(len(declared))}, declared...)
	return append(header, must(ctymsgpack.Marshal(v, must(ctyjson.UnmarshalType([]byte(declared)))))...)
}

func TestADynamicValueInsideAnotherGetsTheTypeThatTerraformGivesIt(t *testing.T) {
	a, words := cty.StringVal("a"), cty.SetVal([]cty.Value{cty.StringVal("b"), cty.StringVal("a")})
	with := func(v cty.Value) cty.Value { return cty.ObjectVal(map[string]cty.Value{"k": v}) }
	const holder = `["object",{"k":"dynamic"}]`
	for name, c := range map[string]struct {
		declared string
		value    cty.Value
	}{
		"in an object":        {holder, with(words)},
		"a typed null":        {holder, with(cty.NullVal(cty.List(cty.Number)))},
		"an untyped null":     {holder, with(cty.NullVal(cty.DynamicPseudoType))},
		"a typed unknown":     {holder, with(cty.UnknownVal(cty.Bool))},
		"an untyped unknown":  {holder, with(cty.DynamicVal)},
		"in a null object":    {holder, cty.NullVal(cty.Object(map[string]cty.Type{"k": cty.DynamicPseudoType}))},
		"in a tuple":          {`["tuple",["string","dynamic"]]`, cty.TupleVal([]cty.Value{a, words})},
		"in a list":           {`["list","dynamic"]`, cty.ListVal([]cty.Value{cty.NullVal(words.Type()), words})},
		"in a set":            {`["set","dynamic"]`, cty.SetVal([]cty.Value{cty.NumberIntVal(10), cty.NumberIntVal(9)})},
		"in a map":            {`["map","dynamic"]`, cty.MapVal(map[string]cty.Value{"k": words})},
		"in an empty list":    {`["list","dynamic"]`, cty.ListValEmpty(cty.DynamicPseudoType)},
		"in a list's objects": {`["list",` + holder + `]`, cty.ListVal([]cty.Value{with(a), with(a)})},
		"directly":            {`"dynamic"`, words},
		"a null, directly":    {`"dynamic"`, cty.NullVal(cty.DynamicPseudoType)},
	} {
		answer := answerOf(c.declared, c.value)
		theirs := must(ctymsgpack.Unmarshal(answer, cty.DynamicPseudoType))
		ours := must(tfvalue.FromMsgpack(answer, anyType, tfvalue.Null()))
		if want := must(ctymsgpack.Marshal(theirs, cty.DynamicPseudoType)); !bytes.Equal(ours.Msgpack(), want) {
			t.Errorf("%s: we hold %s, and cty %#v", name, ours.JSON(), theirs)
		}
	}
}

// Terraform crashes on these. Their values are kept, in a type that a provider can read.
func TestElementsOfSeveralTypesAreKept(t *testing.T) {
	const text, number = `{"value":"a","type":"string"}`, `{"value":1,"type":"number"}`
	for given, want := range map[string]string{
		`{"value":[` + text + `,` + number + `],"type":["list","dynamic"]}`:                    `{"value":["a",1],"type":["tuple",["string","number"]]}`,
		`{"value":{"a":` + text + `,"b":` + number + `},"type":["map","dynamic"]}`:             `{"value":{"a":"a","b":1},"type":["object",{"a":"string","b":"number"}]}`,
		`{"value":[{"k":null},{"k":` + text + `}],"type":["list",["object",{"k":"dynamic"}]]}`: `{"value":[{"k":null},{"k":"a"}],"type":["list",["object",{"k":"string"}]]}`,
	} {
		if got := string(must(tfvalue.FromJSON([]byte(given), anyType)).JSON()); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestATypeOfAnyDepthIsReadAndABrokenOneIsNot(t *testing.T) {
	deep := strings.Repeat(`["object",{"a":`, 20_000) + `"bool"` + strings.Repeat(`}]`, 20_000)
	if typeOf(deep).TypeJSON() != deep {
		t.Error("a deep type came back changed")
	}
	if got := typeOf(`["object", {"a": "bool"}, ["a"]]`).TypeJSON(); got != `["object",{"a":"bool"}]` {
		t.Errorf("with optional attributes, got %s", got)
	}
	for _, broken := range []string{
		``, `null`, `1`, `{}`, `[]`, `"list"`, `"none"`, `["string"]`, `["list"]`, `["list","bool"`, `["list","bool","bool"]`, `"bool" "bool"`,
		`["tuple","bool"]`, `["tuple",[1]]`, `["object",[]]`, `["object",{"a":{}}]`, `["object",{"a":1},[]]`, `["object",{"a"`,
	} {
		if node, err := tfschema.ParseType([]byte(broken)); err == nil {
			t.Errorf("%s reads as %s", broken, node.TypeJSON())
		}
	}
}
