package secrecy_test

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/bridge/internal/secrecy"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

func secret(text string) tfvalue.Value { return tfvalue.String(text).WithSecret(true) }

func TestASecretIsRedactedInEverySpelling(t *testing.T) {
	var r secrecy.Redactor
	long := strings.Repeat("0123456789-", 100)
	for _, text := range []string{`p@ss "word"`, "line one\nline two", "abcdef", "defghi", "42", long} {
		r.Learn(nil, secret(text))
	}
	for message, want := range map[string]string{
		`bad p@ss "word"!`:       "bad [secret]!",
		`got "p@ss \"word\""`:    `got "[secret]"`,
		`?pw=p%40ss+%22word%22&`: "?pw=[secret]&",
		`YWJjZGVm`:               "[secret]",
		"near: line two":         "near: [secret]",
		"abcdefghi.":             "[secret].",
		"42 of 1420":             "[secret] of 1420",
		"<" + long + ">":         "<[secret]>",
		"nothing to hide":        "nothing to hide",
	} {
		if got := r.Redact(message); got != want {
			t.Errorf("%q is redacted as %q, want %q", message, got, want)
		}
	}
}

var encoders = map[string]func(string) string{
	"JSON":       func(s string) string { text, _ := json.Marshal(map[string]string{"pw": s}); return string(text) },
	"Go":         strconv.QuoteToASCII,
	"query":      func(s string) string { return "?pw=" + url.QueryEscape(s) },
	"path":       url.PathEscape,
	"XML":        func(s string) string { return "<pw>" + html.EscapeString(s) + "</pw>" },
	"hex":        func(s string) string { return "0x" + hex.EncodeToString([]byte(s)) },
	"base64":     func(s string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte("me:x"+s)) },
	"base64 URL": func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) },
	"PEM": func(s string) string {
		return regexp.MustCompile(".{1,12}").ReplaceAllString(base64.StdEncoding.EncodeToString([]byte(s)), "$0\n")
	},
}

func TestASecretIsFoundInOneEncodingInsideAnother(t *testing.T) {
	const password = "p+ss w&rd/>>>?\"\\n%41é😀"
	var r secrecy.Redactor
	r.Learn(nil, secret(password))
	isMarked := func(text string) bool {
		return secrecy.Mark(secrecy.Sources{Settings: secret(password)}, tfvalue.String(text)).IsSecret()
	}
	for innerName, inner := range encoders {
		for outerName, outer := range encoders {
			for _, text := range []string{outer(inner(password)), encoders["JSON"](outer(inner(password)))} {
				redacted := r.Redact(text)
				if !isMarked(text) || isMarked(redacted) || !strings.Contains(redacted, secrecy.Redacted) {
					t.Errorf("%s in %s: marked: %t, redacted: %s", innerName, outerName, isMarked(text), redacted)
				}
			}
			if other := outer(inner("another password")); isMarked(other) || r.Redact(other) != other {
				t.Errorf("%s in %s: another text is hidden", innerName, outerName)
			}
		}
	}
}

func TestACallSharesOnlyItsLongSecrets(t *testing.T) {
	var instance secrecy.Redactor
	call := instance.ForCall()
	call.Learn(nil, tfvalue.List(secret("hunter2"), secret("42")))
	call.Withhold("[the name]", tfvalue.String("fido"))
	const message = "fido, 42, hunter2"
	if own, others := call.Redact(message), instance.ForCall().Redact(message); own != "[the name], [secret], [secret]" || others != "fido, 42, [secret]" {
		t.Errorf("the call says %q, and another %q", own, others)
	}
}
