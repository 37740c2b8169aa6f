package replacement_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/bridge/internal/replacement"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// parse reads JSON with single quotes, in which '?' is unknown.
func parse(t *testing.T, text string) tfvalue.Value {
	t.Helper()
	v, err := tfvalue.FromJSON([]byte(strings.ReplaceAll(text, "'", `"`)), nil)
	if err != nil {
		t.Fatal(err)
	}
	var hide func(int, tfvalue.Value) tfvalue.Value
	hide = func(_ int, v tfvalue.Value) tfvalue.Value {
		if v.Text() == "?" {
			return tfvalue.Unknown()
		}
		return v.MapElems(hide)
	}
	return hide(0, v)
}

func grantWithID(t *testing.T, id string) *replacement.Evidence {
	var e replacement.Evidence
	e.Add(replacement.Replaced{
		ID:     id,
		Inputs: parse(t, `{'user': 'ann', 'vhost': 'shop', 'pool': 'ann-pool', 'port': 80, 'open': true}`),
		Before: parse(t, `{'user': 'ann', 'vhost': 'shop', 'pool': 'ann-pool', 'port': 80, 'open': true, 'arn': 'arn:mq:shop', 'key': 'k9f2'}`),
		After:  parse(t, `{'user': 'bob', 'vhost': 'shop', 'pool': 'ann-pool', 'port': 81, 'open': false, 'arn': '?', 'key': '?'}`),
	})
	return &e
}

func TestAnInputChangesOnlyIfNothingElseExplainsItsReference(t *testing.T) {
	for _, c := range []struct {
		name, id, input string
		// Left out, both are the input.
		readings []string
		feared   string
	}{
		{name: "a kept value", input: `'shop'`},
		{name: "a kept value in a text", input: `'queue-shop'`},
		{name: "a kept value in a word, in capitals", input: `'MYSHOP'`},
		{name: "a kept value that holds a changed one", input: `'ann-pool'`},
		{name: "a changed value", input: `'ann'`, readings: []string{`'bob'`}, feared: `'bob'`},
		{name: "a changed value in a text", input: `'home/ann'`, readings: []string{`'home/bob'`}, feared: `'home/bob'`},
		{name: "a changed number", input: `{'to': 80, 'by': 'tcp'}`, readings: []string{`{'to': 81, 'by': 'tcp'}`}, feared: `{'to': 81, 'by': 'tcp'}`},
		{name: "a changed boolean alone", input: `true`, readings: []string{`false`}, feared: `false`},
		{name: "a changed boolean among others", input: `[true, 'x']`, feared: `[false, 'x']`},
		{name: "a computed value", input: `['k9f2']`, readings: []string{`['?']`}, feared: `['?']`},
		{name: "a computed value that holds a kept one", input: `'arn:mq:shop'`, feared: `'?'`},
		{name: "a changed value beside a kept one", input: `['shop', 'ann']`, feared: `['shop', 'bob']`},
		{name: "a changed value beside a disguised one", input: `['ANN', 'ann']`, feared: `'?'`},
		{name: "a changed value in a word", input: `'channel'`, feared: `'?'`},
		{name: "a changed value twice", input: `['ann', 'ann']`, readings: []string{`['bob', 'ann']`, `['ann', 'bob']`}, feared: `['bob', 'bob']`},
		{name: "a made-up ID beside a kept value", id: "g-17", input: `['shop', 'g-17']`, readings: []string{`['shop', '?']`}, feared: `['shop', '?']`},
		{name: "an ID that holds a changed value", id: "ann@shop", input: `'ann@shop'`, readings: []string{`'?'`}, feared: `'?'`},
		{name: "an ID that is a kept value", id: "shop", input: `'shop'`, feared: `'?'`},
		{name: "an ID made of kept values", id: "vhosts/shop", input: `'vhosts/shop'`, feared: `'?'`},
		{name: "an ID that may be a port", id: "443", input: `['shop', 443]`, feared: `['shop', '?']`},
	} {
		if c.readings == nil {
			c.readings = []string{c.input}
		}
		if c.feared == "" {
			c.feared = c.input
		}
		got := grantWithID(t, c.id).Judge(parse(t, c.input))
		if !slices.EqualFunc(got.Readings, c.readings, func(v tfvalue.Value, want string) bool { return v.Equal(parse(t, want)) }) {
			t.Errorf("%s: the readings are %s, want %s", c.name, tfvalue.Tuple(got.Readings...).Key(), c.readings)
		}
		if !got.Feared.Equal(parse(t, c.feared)) || !got.Explained {
			t.Errorf("%s: it fears %s, want %s; explained: %t", c.name, got.Feared.Key(), c.feared, got.Explained)
		}
	}
}

func TestADerivedInputIsNotExplained(t *testing.T) {
	input := tfvalue.String("5f4dcc3b").WithSecret(true)
	got := grantWithID(t, "g-17").Judge(input)
	if got.Explained || !got.Feared.IsUnknown() || !got.Feared.IsSecret() || !slices.Equal(got.Readings, []tfvalue.Value{input}) {
		t.Errorf("got %+v", got)
	}
}

func TestAMapKeyExplainsAReference(t *testing.T) {
	input := tfvalue.Map(map[string]tfvalue.Value{"shop": tfvalue.String("ann")})
	if got := grantWithID(t, "").Judge(input); !got.Readings[0].Equal(input) {
		t.Errorf("it changes to %s", got.Readings[0].Key())
	}
}

func TestANewValueIsAsSecretAsItsSource(t *testing.T) {
	var e replacement.Evidence
	e.Add(replacement.Replaced{Before: parse(t, `['old']`), After: tfvalue.Tuple(tfvalue.String("new").WithSecret(true))})
	if got := e.Judge(tfvalue.String("is old")).Readings[0]; got.Text() != "is new" || !got.IsSecret() {
		t.Errorf("got %q, secret: %t", got.Text(), got.IsSecret())
	}
}

func TestAnIdentitySaysMoreThanAnID(t *testing.T) {
	east, west := parse(t, `{'region': 'east'}`), parse(t, `{'region': 'west'}`)
	for _, c := range []struct {
		a, b          replacement.Name
		same, settled bool
	}{
		{replacement.Name{ID: "a"}, replacement.Name{ID: "a", Identity: east}, true, true},
		{replacement.Name{ID: "a", Identity: west}, replacement.Name{ID: "a", Identity: east}, false, true},
		{replacement.Name{ID: "a", Identity: east}, replacement.Name{ID: "b", Identity: east}, true, true},
		{replacement.Name{ID: "a"}, replacement.Name{ID: "b"}, false, false},
		{replacement.Name{}, replacement.Name{}, false, false},
	} {
		if same, settled := replacement.SameName(c.a, c.b); same != c.same || settled != c.settled {
			t.Errorf("%v and %v: same %t, settled %t", c.a, c.b, same, settled)
		}
	}
}

func TestAnOldObjectThatReadsAsTheNewOneIsOverwritten(t *testing.T) {
	root := tfschema.NewObject(
		&tfschema.Node{Name: "latest", Kind: tfschema.Number, Computed: true},
		&tfschema.Node{Name: "note", Kind: tfschema.String, Optional: true})
	stored, successor := parse(t, `{'latest': 1, 'note': 'old'}`), parse(t, `{'latest': 2, 'note': 'new'}`)
	for read, want := range map[string]bool{
		`{'latest': 1, 'note': 'old'}`:   false,
		`{'latest': 2, 'note': 'old'}`:   false,
		`{'latest': 1, 'note': 'drift'}`: false,
		`{'latest': 1, 'note': 'new'}`:   true,
		`{'latest': 2, 'note': 'new'}`:   true,
	} {
		if got := replacement.Overwritten(root, stored, parse(t, read), successor); got != want {
			t.Errorf("%s: got %t", read, got)
		}
	}
}
