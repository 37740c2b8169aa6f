package tfvalue_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	ctyjson "github.com/zclconf/go-cty/cty/json"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"
	"pgregory.net/rapid"

	"github.com/planbridge/planbridge/internal/fixture/shapetest/draw"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func typeOf(text string) *tfschema.Node { return must(tfschema.ParseType([]byte(text))) }

func TestAnyStringComesBackFromJSON(t *testing.T) {
	draw.Check(t, func(t *rapid.T) {
		v := tfvalue.String(rapid.StringOf(rapid.SampledFrom([]rune("ab\"\\\n\"\\\n\t<é"))).Draw(t, "text"))
		if back, err := tfvalue.FromJSON(v.JSON(), nil); err != nil || !back.Equal(v) {
			t.Fatalf("%q was written as %s: %v", v.Text(), v.JSON(), err)
		}
	})
}

func TestMsgpackKeysMayComeInAnyOrder(t *testing.T) {
	const backwards = "\x82\xa1b\xa1y\xa1a\xa1x"
	for _, of := range []string{`["map", "string"]`, `["object", {"a": "string", "b": "string"}]`} {
		if got := must(tfvalue.FromMsgpack([]byte(backwards), typeOf(of), tfvalue.Null())).JSON(); string(got) != `{"a":"x","b":"y"}` {
			t.Errorf("as %s, read %s", of, got)
		}
	}
}

// cty is the library that Terraform itself holds values in. Equal bytes mean that sets have its order.
func TestEncodingsAgreeWithCty(t *testing.T) {
	draw.Check(t, func(t *rapid.T) {
		node := draw.Object(t, 4, true)
		ours := draw.Value(t, node)
		ctyType := must(ctyjson.UnmarshalType([]byte(node.TypeJSON())))
		theirs := must(ctyjson.Unmarshal(ours.JSON(), ctyType))

		wire := must(ctymsgpack.Marshal(theirs, ctyType))
		if !bytes.Equal(ours.Msgpack(), wire) {
			t.Fatalf("we encode %s\ncty encodes %s", ours.JSON(), must(ctyjson.Marshal(theirs, ctyType)))
		}
		for _, back := range []tfvalue.Value{
			must(tfvalue.FromMsgpack(wire, node, tfvalue.Null())),
			must(tfvalue.FromMsgpack(wire, node, ours)),
			must(tfvalue.FromMsgpack(wire, node, draw.Value(t, node))),
			must(tfvalue.FromJSON(must(ctyjson.Marshal(theirs, ctyType)), typeOf(node.TypeJSON()))),
		} {
			if !back.Equal(ours) || back.Key() != ours.Key() {
				t.Fatalf("%s came back as %s", ours.JSON(), back.JSON())
			}
		}
	})
}

func TestACutOffAnswerIsAnError(t *testing.T) {
	draw.Check(t, func(t *rapid.T) {
		node := draw.Object(t, 3, true)
		wire := draw.Value(t, node).Msgpack()
		if v, err := tfvalue.FromMsgpack(wire[:rapid.IntRange(0, len(wire)-1).Draw(t, "cut")], node, tfvalue.Null()); err == nil {
			t.Fatalf("read %s", v.JSON())
		}
	})
}

func TestAValueOfTheWrongTypeIsLocatedAndNotQuoted(t *testing.T) {
	node := typeOf(`["object", {"ports": ["list", "number"]}]`)
	v := must(tfvalue.FromJSON([]byte(`{"ports": [1, "hunter2"]}`), nil))
	_, fromWire := tfvalue.FromMsgpack(v.Msgpack(), node, v)
	_, converted := v.As(node)
	for _, err := range []error{fromWire, converted} {
		if misfit, ok := errors.AsType[*tfvalue.TypeError](err); !ok || misfit.Path.String() != "ports.1" || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v", err)
		}
	}
}

func TestASetMergesEqualElementsButNotUnknownOnes(t *testing.T) {
	a := tfvalue.String("a")
	set := tfvalue.Set(tfvalue.Unknown(), a, tfvalue.Unknown(), a.WithSecret(true))
	if set.Len() != 3 || !set.At(0).Equal(a) || !set.At(0).IsSecret() {
		t.Errorf("got %s", set.Key())
	}
	if back := must(tfvalue.FromMsgpack(set.Msgpack(), typeOf(`["set", "string"]`), set)); !back.Equal(set) || back.HasSecret() {
		t.Errorf("came back as %s", back.Key())
	}
}

func TestNumbersHaveOneSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"1.0": "1", "-0": "0", "-0.0": "0", "1e3": "1000", "+5": "5", "0.10": "0.1", "9007199254740993": "9007199254740993",
		"": "", "abc": "", "NaN": "", "Inf": "", "1e999999999": "", "0x10": "",
	} {
		if got, ok := tfvalue.ParseNumber(text); got.Text() != want || ok != (want != "") {
			t.Errorf("%q reads as %q, %t", text, got.Text(), ok)
		}
	}
}

func TestEditsLeaveTheOriginalAlone(t *testing.T) {
	original := tfvalue.Map(map[string]tfvalue.Value{"a": tfvalue.Int(1), "c": tfvalue.Int(3)})
	edited := original.With("b", tfvalue.Int(2)).With("a", tfvalue.Null()).Without("c")
	if got := string(original.JSON()) + string(edited.JSON()); got != `{"a":1,"c":3}{"a":null,"b":2}` {
		t.Error(got)
	}
}

func ExampleValue_With() {
	state := tfvalue.Object(map[string]tfvalue.Value{"name": tfvalue.String("rex"), "labels": tfvalue.Null()})
	state = state.With("labels", state.Get("labels").With("team", tfvalue.String("dogs")))
	fmt.Printf("%s\n", state.JSON())
	// Output: {"labels":{"team":"dogs"},"name":"rex"}
}

func TestAStringIsComposedWhereverItsAccentStands(t *testing.T) {
	for before := range 20 {
		for after := range 10 {
			head, tail := strings.Repeat("a", before), strings.Repeat("z", after)
			if got := tfvalue.String(head + "e\u0301" + tail).Text(); got != head+"\u00e9"+tail {
				t.Errorf("got %+q", got)
			}
		}
	}
}
