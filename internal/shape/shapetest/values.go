package shapetest

import (
	"encoding/json"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/prop"
	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// Values are written as JSON in which "?" is unknown and {"!": X} is the secret X. A dynamic value has
// its "type" and "value", as in a state file.
const unknown, secret = "?", "!"

// Value reads a Terraform value. Fields that the text leaves out are null.
func Value(t testing.TB, node *tfschema.Node, text string) tfvalue.Value {
	t.Helper()
	v, err := tfvalue.FromJSON([]byte(text), nil)
	if err == nil {
		v, err = withMarks(v).As(node)
	}
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

func withMarks(v tfvalue.Value) tfvalue.Value {
	if inside, ok := v.Lookup(secret); ok {
		return withMarks(inside).WithSecret(true)
	}
	if v.Text() == unknown {
		return tfvalue.Unknown()
	}
	if concrete, err := tfschema.ParseType(v.Get("type").JSON()); err == nil {
		if content, err := withMarks(v.Get("value")).As(concrete); err == nil {
			return tfvalue.Dynamic(concrete, content)
		}
	}
	return v.MapElems(func(_ int, elem tfvalue.Value) tfvalue.Value { return withMarks(elem) })
}

// Show writes a value as Value reads it, without the null fields of objects.
func Show(v tfvalue.Value) string { return string(marksAsText(v).JSON()) }

func marksAsText(v tfvalue.Value) tfvalue.Value {
	switch {
	case v.IsSecret():
		return tfvalue.Object(map[string]tfvalue.Value{secret: marksAsText(v.WithSecret(false))})
	case v.IsUnknown():
		return tfvalue.String(unknown)
	case v.Kind() == tfschema.Set:
		v = tfvalue.List(v.Elems()...)
	case v.Kind() == tfschema.Object:
		for _, key := range v.Keys() {
			if v.Get(key).IsNull() {
				v = v.Without(key)
			}
		}
	}
	return v.MapElems(func(_ int, elem tfvalue.Value) tfvalue.Value { return marksAsText(elem) })
}

// Want fails the test unless a value is the one that text gives, with the same secrets.
func Want(t testing.TB, node *tfschema.Node, got tfvalue.Value, text string) {
	t.Helper()
	if got, want := Show(got), Show(Value(t, node, text)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// Property reads a Pulumi value.
func Property(t testing.TB, text string) *structpb.Value {
	t.Helper()
	v := &structpb.Value{}
	if err := v.UnmarshalJSON([]byte(wireMarks().Replace(text))); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

// ShowProperty writes a value as Property reads it, with keys in order.
func ShowProperty(v *structpb.Value) string {
	text, _ := json.Marshal(v.AsInterface()) // a property always encodes
	return strings.NewReplacer(secretOpening(), `"`+secret+`":`, prop.Unknown().GetStringValue(), unknown).Replace(string(text))
}

func wireMarks() *strings.Replacer {
	return strings.NewReplacer(`"`+secret+`":`, secretOpening(), `"`+unknown+`"`, `"`+prop.Unknown().GetStringValue()+`"`)
}

func secretOpening() string {
	return `"` + prop.SignatureKey + `":"` + prop.Signature(prop.Secret(nil)) + `","value":`
}

// WantProperty fails the test unless a property is the one that text gives.
func WantProperty(t testing.TB, got *structpb.Value, text string) {
	t.Helper()
	if got, want := ShowProperty(got), ShowProperty(Property(t, text)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
