package bridge_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

func createDog(t *testing.T, server bridge.Server, inputs *structpb.Struct) *structpb.Struct {
	t.Helper()
	created, err := server.Create(t.Context(), &pulumirpc.CreateRequest{Urn: shelterDogURN, Properties: inputs})
	clitest.Check(t, err)
	return created.GetProperties()
}

func dogChanges(t *testing.T, server bridge.Server, outputs, inputs *structpb.Struct) bool {
	t.Helper()
	resp, err := server.Diff(t.Context(), &pulumirpc.DiffRequest{Urn: shelterDogURN, Id: "rex", Olds: outputs, OldInputs: inputs, News: inputs})
	clitest.Check(t, err)
	return resp.GetChanges() != pulumirpc.DiffResponse_DIFF_NONE
}

func TestACredentialThatTheProviderTakesFromItsEnvironmentIsMasked(t *testing.T) {
	server := new(shelter).serve(t)
	t.Setenv("SHELTER_TOKEN", "short")
	resp, err := server.CheckConfig(t.Context(), &pulumirpc.CheckRequest{Urn: shelterProviderURN})
	clitest.Check(t, err)
	wantCheckFailures(t, resp.GetFailures(), "apiToken: expected length of apiToken to be in the range (8 - 40), got [secret] "+
		"(set it with `pulumi config set --secret shelter:apiToken VALUE`)")

	// A refresh or a destroy has no CheckConfig.
	t.Setenv("SHELTER_TOKEN", "an-expired-token")
	if _, err = server.Configure(t.Context(), &pulumirpc.ConfigureRequest{}); err == nil || !strings.Contains(err.Error(), "[secret] is refused") {
		t.Errorf("got %v", err)
	}
}

func TestAShortSecretIsMaskedInForeignWordsOnly(t *testing.T) {
	k := &shelter{schemaVersion: 1}
	outputs := createDog(t, k.serve(t), shelterObject(t, `{"givenName": "rex", "ageYears": {"!": 1}}`))
	_, err := new(shelter).serve(t).Delete(t.Context(), &pulumirpc.DeleteRequest{Urn: shelterDogURN, Id: "rex", Properties: outputs})
	clitest.WantText(t, fmt.Sprint(err), "schema version 1,")

	pkg := k.pkg()
	pkg.Upstream = sdkv2.New(func() *schema.Provider {
		provider := k.provider()
		dog := provider.ResourcesMap["shelter_dog"]
		dog.Schema["toy"].MaxItems = 3
		dog.CustomizeDiff = func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			panic(fmt.Sprint("aged ", d.Get("age_years")))
		}
		return provider
	})
	pkg.Resources = map[string]override.Resource{"shelter_dog": {OnConfig: func(config normalize.Value) (normalize.Value, error) {
		if config.Get("mood").IsNull() {
			return config, nil
		}
		return config, errors.New("no dog of " + config.Get("age_years").Text())
	}}}
	server := bridge.New(pkg)
	t.Cleanup(server.Close)
	const dog = `{"givenName": "rex", "ageYears": {"!": 3}, `
	for inputs, want := range map[string]string{
		dog + `"toys": [{"toyKind": "a"}, {"toyKind": "b"}, {"toyKind": "c"}, {"toyKind": "d"}]}`: "toys: expected at most 3 elements, got 4",
		dog + `"mood": "calm"}`: "no dog of [secret]",
	} {
		resp, err := server.Check(t.Context(), &pulumirpc.CheckRequest{Urn: shelterDogURN, News: shelterObject(t, inputs)})
		clitest.Check(t, err)
		wantCheckFailures(t, resp.GetFailures(), want)
	}
	_, err = server.Create(t.Context(), &pulumirpc.CreateRequest{Urn: shelterDogURN, Properties: shelterObject(t, dog+`"toys": "?"}`), Preview: true})
	clitest.WantText(t, fmt.Sprint(err), "aged [secret]")
}

func TestASecretInOneElementOfASetIsNoChange(t *testing.T) {
	server := new(shelter).serve(t)
	inputs := shelterObject(t, `{"givenName": "rex", "note": {"!": "squeaky"}, "toys": [{"toyKind": "squeaky ball"}, {"toyKind": "bone"}]}`)
	if dogChanges(t, server, createDog(t, server, inputs), inputs) {
		t.Error("the preview after the create has a change")
	}
}

func TestAnOutputThatTheEngineMadeSecretIsNoChange(t *testing.T) {
	server := new(shelter).serve(t)
	inputs := shelterObject(t, `{"givenName": "rex", "note": "likes cats"}`)
	outputs := createDog(t, server, inputs)
	outputs.Fields["note"] = prop.Secret(outputs.GetFields()["note"])
	if dogChanges(t, server, outputs, inputs) {
		t.Error("the preview after the create has a change")
	}
}

func TestACopyIsHiddenWhenItsSettingBecomesSecret(t *testing.T) {
	server := new(shelter).serve(t)
	inputs := shelterObject(t, `{"givenName": "rex", "note": "north"}`)
	outputs := createDog(t, server, inputs)
	_, err := server.Configure(t.Context(), &pulumirpc.ConfigureRequest{Args: shelterObject(t, `{"region": {"!": "north"}}`)})
	clitest.Check(t, err)
	if !dogChanges(t, server, outputs, inputs) {
		t.Fatal("nothing would rewrite the outputs")
	}
	updated, err := server.Update(t.Context(), &pulumirpc.UpdateRequest{Urn: shelterDogURN, Id: "rex", Olds: outputs, News: inputs})
	clitest.Check(t, err)
	st.WantProperty(t, updated.GetProperties().GetFields()["poster"], `{"!": "<p>north</p>"}`)
	if dogChanges(t, server, updated.GetProperties(), inputs) {
		t.Error("the next preview has a change too")
	}
}

func TestASecretStaysOneWhereverAnUpgraderPutsIt(t *testing.T) {
	outputs := createDog(t, new(shelter).serve(t), shelterObject(t, `{"givenName": "rex", "oldName": {"!": "grumpy"}}`))
	next := &shelter{schemaVersion: 1, upgraders: []schema.StateUpgrader{{
		Type: cty.EmptyObject,
		Upgrade: func(_ context.Context, state map[string]any, _ any) (map[string]any, error) {
			state["mood"], state["old_name"] = state["old_name"], nil
			return state, nil
		},
	}}}
	read, err := next.serve(t).Read(t.Context(), &pulumirpc.ReadRequest{Urn: shelterDogURN, Id: "rex", Properties: outputs})
	clitest.Check(t, err)
	st.WantProperty(t, read.GetProperties().GetFields()["mood"], `{"!": "grumpy"}`)
}
