package bridge

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

type value = normalize.Value

const hookedURN = "urn:pulumi:test::test::pet:index/dog:Dog::rex"

func hookedServer(t *testing.T, r *schema.Resource, hooks override.Resource) Server {
	s := New(Package{Name: "pet", Resources: map[string]override.Resource{"pet_dog": hooks}, Upstream: sdkv2.New(func() *schema.Provider {
		return &schema.Provider{ResourcesMap: map[string]*schema.Resource{"pet_dog": r}}
	})})
	t.Cleanup(s.Close)
	return s
}

func createHooked(t *testing.T, r *schema.Resource, inputs prop.Fields) *pulumirpc.CreateResponse {
	t.Helper()
	made, err := hookedServer(t, r, override.Resource{}).Create(t.Context(),
		&pulumirpc.CreateRequest{Urn: hookedURN, Properties: &structpb.Struct{Fields: inputs}})
	clitest.Check(t, err)
	return made
}

func TestAHooksMistakeIsAnErrorThatNamesItAndChangesNothing(t *testing.T) {
	misfit := func(v value) (value, error) { return v.With("pin_code", normalize.List()), nil }
	for want, hooks := range map[string]override.Resource{
		"pinCode: the OnConfig hook returned a value that is not a string": {OnConfig: misfit},
		"pinCode: the OnPlan hook returned a value that is not a string":   {OnPlan: func(_, _, planned value) (value, error) { return misfit(planned) }},
		"the OnConfig hook returned no object":                             {OnConfig: func(value) (value, error) { return normalize.Null(), nil }},
		"the OnPlan hook returned no object":                               {OnPlan: func(_, _, _ value) (value, error) { return normalize.Null(), nil }},
		"the OnState hook returned no object":                              {OnState: func(value, int64) (value, error) { return normalize.Unknown(), nil }},
		"the OnConfig hook made a known value unknown":                     {OnConfig: func(v value) (value, error) { return v.With("note", normalize.Unknown()), nil }},
		"no pin may be [secret]": {OnConfig: func(config value) (value, error) {
			return config, errors.New("no pin may be " + config.Get("pin_code").Text())
		}},
	} {
		k := newKennel()
		dog := k.resource(kennelFields{"pin_code": kennelText()})
		made := createHooked(t, dog, prop.Fields{"pinCode": prop.Secret(structpb.NewStringValue("first"))})
		_, err := hookedServer(t, dog, hooks).Update(t.Context(), &pulumirpc.UpdateRequest{
			Urn: hookedURN, Id: made.GetId(), Olds: made.GetProperties(),
			News: &structpb.Struct{Fields: prop.Fields{"pinCode": prop.Secret(structpb.NewStringValue("second"))}},
		})
		if err == nil || !strings.HasSuffix(err.Error(), `pet:index/dog:Dog "rex": `+want) {
			t.Errorf("got %v, want %s", err, want)
		}
		wantFromKennel(t, "the object", k.objects[made.GetId()], map[string]any{"pin_code": "first"})
	}
}

func TestASecretThatAStateHookMovesStaysSecret(t *testing.T) {
	k := newKennel()
	made := createHooked(t, k.resource(kennelFields{"codes": {Type: schema.TypeMap, Optional: true, Elem: kennelElement}}), prop.Fields{
		"codes": prop.Secret(prop.Object(prop.Fields{"pin": structpb.NewStringValue("123"), "word": structpb.NewStringValue("hunter2")})),
	})
	upgraded := k.resource(kennelFields{"pin": kennelText(), "url": kennelText()})
	read, err := hookedServer(t, upgraded, override.Resource{OnState: func(state value, _ int64) (value, error) {
		codes := state.Get("codes")
		return state.With("pin", codes.Get("pin")).With("url", normalize.String("//rex:"+codes.Get("word").Text())), nil
	}}).Read(t.Context(), &pulumirpc.ReadRequest{Urn: hookedURN, Id: made.GetId(), Properties: made.GetProperties()})
	clitest.Check(t, err)
	for name, want := range map[string]string{"pin": "123", "url": "//rex:hunter2"} {
		if got, secret := prop.Reveal(read.GetProperties().GetFields()[name]); !secret || got.GetStringValue() != want {
			t.Errorf("%s is %v, and secret: %v", name, got, secret)
		}
	}
}

func TestAPlanHooksErrorHidesWhatTheProviderJustPlanned(t *testing.T) {
	dog := newKennel().resource(kennelFields{"token": {Type: schema.TypeString, Computed: true, Sensitive: true}})
	dog.CustomizeDiff = func(_ context.Context, d *schema.ResourceDiff, _ any) error { return d.SetNew("token", "hunter2") }
	_, err := hookedServer(t, dog, override.Resource{OnPlan: func(_, _, planned value) (value, error) {
		return planned, errors.New("refusing " + planned.Get("token").Text())
	}}).Create(t.Context(), &pulumirpc.CreateRequest{Urn: hookedURN})
	if err == nil || !strings.HasSuffix(err.Error(), "refusing [secret]") {
		t.Errorf("got %v", err)
	}
}

func TestBlocksThatAPlanHookLeavesOutAreEmptyNotNull(t *testing.T) {
	dog := newKennel().resource(kennelFields{"collar": kennelBlocks(0, kennelFields{"colour": kennelText()})})
	made := createHooked(t, dog, nil)
	diff, err := hookedServer(t, dog, override.Resource{OnPlan: func(_, _, planned value) (value, error) {
		return planned.Without("collar"), nil
	}}).Diff(t.Context(), &pulumirpc.DiffRequest{Urn: hookedURN, Id: made.GetId(), Olds: made.GetProperties()})
	if err != nil || diff.GetChanges() != pulumirpc.DiffResponse_DIFF_NONE {
		t.Errorf("got %v, %v", diff, err)
	}
}
