package secrecy_test

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"strconv"
	"testing"

	"github.com/planbridge/planbridge/internal/secrecy"
	"github.com/planbridge/planbridge/internal/shape"
	st "github.com/planbridge/planbridge/internal/shape/shapetest"
	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

var vault = tfschema.NewObject(
	st.String("name"), st.String("url"), st.Sensitive(st.String("pin")), st.Of("tags", tfschema.Map), st.Of("notes", tfschema.List),
	st.As(tfschema.Set, st.Blocks("user", st.String("name"), st.Sensitive(st.String("key")))),
)

func TestMarksAreCopiedByPosition(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{`{"name": {"!": "a"}}`, `{"name": "A", "url": "u"}`, `{"name": {"!": "A"}, "url": "u"}`},
		{`{"tags": {"a": {"!": "1"}}}`, `{"tags": {"a": "1", "b": "2"}}`, `{"tags": {"a": {"!": "1"}, "b": "2"}}`},
		{`{"tags": {"a": {"!": "1"}}}`, `{"tags": "?"}`, `{"tags": {"!": "?"}}`},
		{`{"user": [{"name": {"!": "a"}}]}`, `{"user": [{"name": "A"}, {"name": "0"}]}`, `{"user": [{"name": {"!": "A"}}, {"name": {"!": "0"}}]}`},
	} {
		st.Want(t, vault, secrecy.Copy(st.Value(t, vault, c.from), st.Value(t, vault, c.to)), c.want)
	}
}

func TestAValueStaysSecretUntilTheProgramGivesItInTheClear(t *testing.T) {
	prior := st.Value(t, vault, `{"name": {"!": "a"}, "url": {"!": "u"}}`)
	got := secrecy.Inherit(prior, st.Value(t, vault, `{"name": "a"}`), secrecy.Unmarked(prior))
	st.Want(t, vault, got, `{"name": "a", "url": {"!": "u"}}`)
}

func TestAValueThatTheProviderKeepsInPlaceOfTheProgramsStaysSecret(t *testing.T) {
	prior := st.Value(t, vault, `{"name": {"!": "a"}, "user": [{"name": {"!": "b"}}, {"name": {"!": "c"}}]}`)
	got := secrecy.Inherit(prior, st.Value(t, vault, `{"name": "unused", "user": [{"name": "b"}]}`), secrecy.Unmarked(prior))
	st.Want(t, vault, got, `{"name": {"!": "a"}, "user": [{"name": "b"}, {"name": {"!": "c"}}]}`)
}

func TestSecrecySpreadsToEncodedCopies(t *testing.T) {
	const password = "p@ss w&rd/\"1\""
	copies := []string{(&url.URL{User: url.UserPassword("me", password)}).String(), "?p=" + url.QueryEscape(password), strconv.Quote(password)}
	for _, user := range []string{"a:", "ab:", "abc:"} {
		copies = append(copies, "Basic "+base64.StdEncoding.EncodeToString([]byte(user+password+"\n")))
	}
	var texts secrecy.Texts
	texts.AddEncodings(password)
	texts.AddEncodings("4711")
	for _, text := range copies {
		if !texts.Spread(tfvalue.String(text)).IsSecret() {
			t.Errorf("%s is readable", text)
		}
	}
	if !texts.Spread(tfvalue.Float(4711)).IsSecret() || texts.Spread(tfvalue.Float(147110)).IsSecret() {
		t.Error("a number is secret when it is the secret, and only then")
	}
}

func TestNumbersThatShowAlikeAreCopies(t *testing.T) {
	numbers := &tfschema.Node{Kind: tfschema.List, Elem: &tfschema.Node{Kind: tfschema.Number}}
	got := secrecy.Follow(st.Value(t, numbers, `[{"!": 2961068737224365485}]`),
		st.Value(t, numbers, `[2961068737224365485, 2961068737224365600, 2961068737224369000]`))
	st.Want(t, numbers, got, `[{"!": 2961068737224365485}, {"!": 2961068737224365600}, 2961068737224369000]`)
}

func TestSensitiveInputsAreMarkedAlsoWhenMisshapen(t *testing.T) {
	for given, want := range map[string]string{
		`{"name": "a", "pin": "1", "users": [{"key": "k"}, "?"]}`: `{"name": "a", "pin": {"!": "1"}, "users": [{"key": {"!": "k"}}, "?"]}`,
		`{"users": {"key": "k"}}`:                                 `{"users": {"!": {"key": "k"}}}`,
	} {
		st.WantProperty(t, secrecy.MarkInputs(shape.Of(vault), st.Property(t, given)), want)
	}
}

func TestExposedFindsASecretsContentInTheClear(t *testing.T) {
	hidden := st.Property(t, `{"a": {"!": "1"}, "b": {"!": "2"}, "c": {"!": "3"}}`)
	if got := fmt.Sprint(secrecy.Exposed(hidden, st.Property(t, `{"a": "1", "b": {"!": "2"}, "c": "other"}`))); got != "[a]" {
		t.Error(got)
	}
}

func TestASecretIsMaskedInEverySpelling(t *testing.T) {
	var texts secrecy.Texts
	for _, secret := range []string{`p@ss "word"`, "line one\nline two", "abcdef", "defghi"} {
		texts.AddSpellings(secret)
	}
	texts.Add("42")
	for message, want := range map[string]string{
		`bad p@ss "word"!`:       "bad [secret]!",
		`got "p@ss \"word\""`:    `got "[secret]"`,
		`?pw=p%40ss+%22word%22&`: "?pw=[secret]&",
		`YWJjZGVm`:               "[secret]",
		"near: line two":         "near: [secret]",
		"abcdefghi.":             "[secret].",
		"42 of 1420":             "[secret] of 1420",
	} {
		if got := texts.Mask(message); got != want {
			t.Errorf("%q is masked as %q, want %q", message, got, want)
		}
	}
}

func TestSecrecySpreadsToWhatHoldsASecret(t *testing.T) {
	var texts secrecy.Texts
	secrecy.Each(shape.Of(vault), st.Value(t, vault, `{"pin": "hunter2", "name": "plain", "url": {"!": "swordfish"}}`), texts.Add)
	got := texts.Spread(st.Value(t, vault, `{"name": "plain", "url": "db://me:hunter2@host", "tags": {"swordfish": "a"}}`))
	st.Want(t, vault, got, `{"name": "plain", "url": {"!": "db://me:hunter2@host"}, "tags": {"!": {"swordfish": "a"}}}`)
}
