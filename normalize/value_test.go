package normalize

import (
	"slices"
	"testing"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

func typed(t *testing.T, typeJSON, valueJSON string) (Value, *tfschema.Node) {
	t.Helper()
	node, err := tfschema.ParseType([]byte(typeJSON))
	if err != nil {
		t.Fatal(err)
	}
	v, err := tfvalue.FromJSON([]byte(valueJSON), node)
	if err != nil {
		t.Fatal(err)
	}
	return Value(v), node
}

func TestEqualComparesContentWhateverTheCollectionsKind(t *testing.T) {
	a, b := String("a"), String("b")
	for _, c := range []struct {
		typeJSON, valueJSON string
		other               Value
		want                bool
	}{
		{`["set","string"]`, `["a","b"]`, List(b, a), true},
		{`["set","string"]`, `["a","b"]`, List(a, a), false},
		{`["set","string"]`, `[]`, List(a), false},
		{`["list","string"]`, `["a","b"]`, List(b, a), false},
		{`["list","string"]`, `["a"]`, List(a, Null()), false},
		{`["list","string"]`, `[]`, Map(nil), false},
		{`["list","string"]`, `[]`, Null(), false},
		{`["tuple",["string","bool"]]`, `["a",true]`, List(a, Bool(true)), true},
		{`["object",{"n":"number"}]`, `{"n":0.1}`, Map(map[string]Value{"n": Number(0.1)}), true},
		{`["map","string"]`, `{"k":"a"}`, Map(map[string]Value{"j": a}), false},
		{`"dynamic"`, `{"type":"string","value":"a"}`, a, true},
		{`"number"`, `1`, String("1"), false},
		{`"string"`, `null`, Unknown(), false},
	} {
		if v, _ := typed(t, c.typeJSON, c.valueJSON); v.Equal(c.other) != c.want || c.other.Equal(v) != c.want {
			t.Errorf("%s %s and %s: want %v", c.typeJSON, c.valueJSON, c.other.plain().JSON(), c.want)
		}
	}
}

func TestWhatAHookBuildsTakesTheSchemasTypes(t *testing.T) {
	v, node := typed(t, `["object",{"any":"dynamic","big":"number","rule":["set",["object",{"a":"string","b":"bool"}]]}]`,
		`{"any":{"type":["map","string"],"value":{"old":"x"}}}`)
	rule := Map(map[string]Value{"a": String("z")})
	v = v.With("any", v.Get("any").Without("old").With("new", Number(1))).
		With("big", String("9007199254740993")).With("rule", List(rule, rule))

	fitted, err := tfvalue.Value(v).As(node)
	const want = `{"any":{"value":{"new":1},"type":["object",{"new":"number"}]},"big":9007199254740993,"rule":[{"a":"z","b":null}]}`
	if got := string(fitted.JSON()); err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestNoMethodPanicsOrChangesItsReceiver(t *testing.T) {
	entry := String("x")
	for _, v := range []Value{Null(), Bool(true), entry, List(entry, entry)} {
		if got := v.With("k", entry); !got.Equal(Map(map[string]Value{"k": entry})) || !v.Get("k").IsNull() || !v.At(2).IsNull() {
			t.Errorf("%s with an entry is %s", v.plain().JSON(), got.plain().JSON())
		}
	}
	if u := Unknown(); !u.With("k", entry).IsUnknown() || !u.Get("k").At(0).IsUnknown() || !List(u).HasUnknown() {
		t.Error("a part of an unknown value became known")
	}
	m := Map(map[string]Value{"a": entry, "b": entry})
	slices.Reverse(m.Keys())
	if !slices.Equal(m.Keys(), []string{"a", "b"}) {
		t.Error("a caller reordered a map's keys")
	}
}

func TestADynamicAttributeKeepsItsTypeWhileItsContentFits(t *testing.T) {
	const stored = `{"value":{"type":"string"},"type":["map","string"]}`
	v, _ := typed(t, `"dynamic"`, stored)
	for want, edited := range map[string]Value{
		stored: v.MapElems(func(_ int, elem Value) Value { return elem }).Without("absent"),
		`{"value":{"type":"string","value":"x"},"type":["map","string"]}`:                    v.With("value", String("x")),
		`{"value":{"n":1,"type":"string"},"type":["object",{"n":"number","type":"string"}]}`: v.With("n", Number(1)),
		`{"k":{"value":"y","type":"string"}}`:                                                Map(map[string]Value{"k": v}).With("k", String("y")),
		`[{"value":true,"type":"bool"}]`:                                                     List(v).MapElems(func(int, Value) Value { return Bool(true) }),
	} {
		if got := string(tfvalue.Value(edited).JSON()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestValuesMoveBetweenDynamicAndTypedAttributes(t *testing.T) {
	v, node := typed(t, `["object",{"any":"dynamic","text":"string","unset":"dynamic"}]`, `{"any":{"type":"string","value":"x"}}`)
	likeTheWire := Map(map[string]Value{"type": String("number"), "value": String("y")})
	fitted, err := tfvalue.Value(v.With("text", v.Get("any")).With("unset", likeTheWire)).As(node)
	if got := Value(fitted); err != nil || got.Get("text").Text() != "x" || !got.Get("unset").Equal(likeTheWire) {
		t.Errorf("got %s, %v", fitted.JSON(), err)
	}
}

func TestAKeyIsFoundHoweverItsAccentsAreWritten(t *testing.T) {
	const key = "e\u0301"
	if m := Null().With(key, Bool(true)); !m.Get(key).True() || !m.Get("\u00e9").True() || m.Without(key).Len() != 0 {
		t.Errorf("the keys are %+q", m.Keys())
	}
}
