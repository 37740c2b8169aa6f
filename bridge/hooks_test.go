package bridge

import (
	"errors"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/prop"
	"github.com/planbridge/planbridge/normalize"
)

func TestAHooksMistakeIsAnErrorThatNamesItAndChangesNothing(t *testing.T) {
	type value = normalize.Value
	misfit := func(v value) (value, error) { return v.With("pin_code", normalize.List()), nil }
	for want, hooks := range map[string]override.Resource{
		"pinCode: the OnConfig hook returned a value that is not a string": {OnConfig: misfit},
		"pinCode: the OnPlan hook returned a value that is not a string":   {OnPlan: func(_, _, planned value) (value, error) { return misfit(planned) }},
		"the OnConfig hook returned no object":                             {OnConfig: func(value) (value, error) { return normalize.Null(), nil }},
		"the OnPlan hook returned no object":                               {OnPlan: func(_, _, _ value) (value, error) { return normalize.Null(), nil }},
		"the OnState hook returned no object":                              {OnState: func(value, int64) (value, error) { return normalize.Unknown(), nil }},
		"no pin may be [secret]": {OnConfig: func(config value) (value, error) {
			return config, errors.New("no pin may be " + config.Get("pin_code").Text())
		}},
	} {
		k := newKennel()
		pkg := Package{Name: "pet", Upstream: k.provider(nil, map[string]kennelFields{"pet_dog": {"pin_code": kennelText()}})}
		const urn = "urn:pulumi:test::test::pet:index/dog:Dog::rex"
		pin := func(text string) *structpb.Struct {
			return &structpb.Struct{Fields: prop.Fields{"pinCode": prop.Secret(structpb.NewStringValue(text))}}
		}
		plain := New(pkg)
		t.Cleanup(plain.Close)
		made, err := plain.Create(t.Context(), &pulumirpc.CreateRequest{Urn: urn, Properties: pin("first")})
		if err != nil {
			t.Fatal(err)
		}

		pkg.Resources = map[string]override.Resource{"pet_dog": hooks}
		hooked := New(pkg)
		t.Cleanup(hooked.Close)
		_, err = hooked.Update(t.Context(), &pulumirpc.UpdateRequest{Urn: urn, Id: made.GetId(), Olds: made.GetProperties(), News: pin("second")})
		if err == nil || !strings.HasSuffix(err.Error(), `pet:index/dog:Dog "rex": `+want) {
			t.Errorf("got %v, want %s", err, want)
		}
		wantFromKennel(t, "the object", k.objects[made.GetId()], map[string]any{"pin_code": "first"})
	}
}
