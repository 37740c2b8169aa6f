package bridge_test

import (
	"context"
	"strings"
	"testing"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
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
