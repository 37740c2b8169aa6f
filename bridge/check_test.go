package bridge_test

import (
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
)

// These tests call the RPCs themselves, because a language host would catch much of the bad input first.

const (
	shelterDogURN      = "urn:pulumi:test::test::shelter:index/dog:Dog::rex"
	shelterProviderURN = "urn:pulumi:test::test::pulumi:providers:shelter::default"
)

func (k *shelter) serve(t *testing.T) bridge.Server {
	t.Helper()
	t.Setenv("TF_LOG", "off")
	server := bridge.New(k.pkg())
	t.Cleanup(server.Close)
	_, err := server.Configure(t.Context(), &pulumirpc.ConfigureRequest{})
	clitest.Check(t, err)
	return server
}

func shelterObject(t *testing.T, text string) *structpb.Struct {
	t.Helper()
	return st.Property(t, text).GetStructValue()
}

func wantCheckFailures(t *testing.T, failures []*pulumirpc.CheckFailure, want string) {
	t.Helper()
	var got []string
	for _, failure := range failures {
		got = append(got, failure.GetReason())
	}
	if strings.Join(got, "\n") != want {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), want)
	}
}

func TestCheckReportsEachFaultOnceInPulumisSpelling(t *testing.T) {
	server := new(shelter).serve(t)
	for inputs, want := range map[string]string{
		`"mood": "?", "toys": ["?"], "collar": "?", "tags": {"a": "?"}`: ``,
		`"givenName": null`:                     `givenName: missing required property`,
		`"givenName": []`:                       `givenName: expected a string, got a list; give one value, not a list`,
		`"ageYear": 1`:                          `ageYear: unknown property; did you mean "ageYears"?`,
		`"ageYears": 1.5`:                       `ageYears: expected an integer, got a fraction; round the value`,
		`"ageYears": 99`:                        `ageYears: expected ageYears to be in the range (0 - 30), got 99`,
		`"collar": {"neckSize": 0}`:             `collar.neckSize: expected collar.neckSize to be at least (1), got 0`,
		`"toys": [{"toyKind": "ball"}, {}]`:     `toys[1].toyKind: missing required property`,
		`"dryFood": "a", "wetFood": "b"`:        `dryFood: Conflicting configuration arguments: conflicts with wetFood`,
		`"timeouts": {"create": "1h"}`:          `timeouts: unknown property; use the customTimeouts resource option`,
		`"pinCode": "a-bad-pin"`:                `pinCode: pinCode cannot be "[secret]"`,
		`"pinCode": "bad"`:                      `pinCode: pinCode cannot be "[secret]"`,
		`"ageYears": {"!": 99}`:                 `ageYears: expected ageYears to be in the range (0 - 30), got [secret]`,
		`"poster": "a", "ageYears": -1, "x": 1`: "poster: the provider computes this property, so it cannot be set\n" + `x: unknown property; did you mean "mood"?` + "\nageYears: expected ageYears to be in the range (0 - 30), got -1",
	} {
		if !strings.Contains(inputs, "givenName") {
			inputs += `, "givenName": "rex"`
		}
		resp, err := server.Check(t.Context(), &pulumirpc.CheckRequest{Urn: shelterDogURN, News: shelterObject(t, "{"+inputs+"}")})
		clitest.Check(t, err)
		wantCheckFailures(t, resp.GetFailures(), want)
	}
}

func TestCheckConfigNamesTheKeyAndTheCommand(t *testing.T) {
	server := new(shelter).serve(t)
	for settings, want := range map[string]string{
		`"version": "1.0.0", "maxTries": "3", "proxy": "{\"hostName\": \"a\"}"`: ``,
		`"region": "?", "proxy": "?"`:                                           ``,
		`"maxTries": "many"`:                                                    "maxTries: expected an integer, got a string (set it with `pulumi config set shelter:maxTries VALUE`)",
		`"proxy": "{}"`:                                                         "proxy.hostName: missing required property (set it with `pulumi config set --path shelter:proxy.hostName VALUE`)",
		`"regoin": "north"`:                                                     "regoin: unknown property; did you mean \"region\"? (run `pulumi config rm shelter:regoin`, then `pulumi config set shelter:region VALUE`)",
		`"a'; rm": "x"`:                                                         "[\"a'; rm\"]: unknown property; did you mean \"proxy\"? (run `pulumi config rm 'shelter:a'\\''; rm'`, then `pulumi config set shelter:proxy VALUE`)",
		`"region": "west"`:                                                      "region: expected region to be one of [\"north\" \"south\"], got [secret] (set it with `pulumi config set shelter:region VALUE`)",
		`"apiToken": "short"`:                                                   "apiToken: expected length of apiToken to be in the range (8 - 40), got [secret] (set it with `pulumi config set --secret shelter:apiToken VALUE`)",
	} {
		resp, err := server.CheckConfig(t.Context(), &pulumirpc.CheckRequest{Urn: shelterProviderURN, News: shelterObject(t, "{"+settings+"}")})
		clitest.Check(t, err)
		wantCheckFailures(t, resp.GetFailures(), want)
	}
}

func TestAChangedSettingIsAnUpdateAndReplacesNothing(t *testing.T) {
	server := new(shelter).serve(t)
	olds := shelterObject(t, `{"region": "north", "maxTries": "3"}`)
	for news, want := range map[string]string{
		`{"region": "north", "maxTries": 3}`:   "",
		`{"region": "south", "maxTries": "3"}`: "region",
		`{"region": "?", "maxTries": "3"}`:     "region",
		`{"region": "north"}`:                  "maxTries",
	} {
		resp, err := server.DiffConfig(t.Context(), &pulumirpc.DiffRequest{Urn: shelterProviderURN, OldInputs: olds, News: shelterObject(t, news)})
		clitest.Check(t, err)
		if got := strings.Join(resp.GetDiffs(), " "); got != want || len(resp.GetReplaces()) > 0 || (resp.GetChanges() == pulumirpc.DiffResponse_DIFF_NONE) != (want == "") {
			t.Errorf("%s: got %v", news, resp)
		}
	}
}

func TestAValueInPlaceOfAPlaceholderReplacesNothing(t *testing.T) {
	pkg := new(shelter).pkg()
	pkg.Config = map[string]override.Field{"region": {ReplacesResources: true}}
	server := bridge.New(pkg)
	t.Cleanup(server.Close)
	for old, want := range map[string]string{"north": "region", "planbridge-missing:region": ""} {
		resp, err := server.DiffConfig(t.Context(), &pulumirpc.DiffRequest{
			Urn: shelterProviderURN, OldInputs: shelterObject(t, `{"region": "`+old+`"}`), News: shelterObject(t, `{"region": "south"}`),
		})
		if clitest.Check(t, err); strings.Join(resp.GetReplaces(), " ") != want || len(resp.GetDiffs()) != 1 {
			t.Errorf("from %s: got %v", old, resp)
		}
	}
}

func TestAFunctionChecksItsArgumentsAndHidesItsSecrets(t *testing.T) {
	server := new(shelter).serve(t)
	invoke := func(args string) *pulumirpc.InvokeResponse {
		resp, err := server.Invoke(t.Context(), &pulumirpc.InvokeRequest{Tok: "shelter:index/getBreed:getBreed", Args: shelterObject(t, args)})
		clitest.Check(t, err)
		return resp
	}
	wantCheckFailures(t, invoke(`{}`).GetFailures(), "breedName: missing required property")
	st.WantProperty(t, structpb.NewStructValue(invoke(`{"breedName": {"!": "poodle"}}`).GetReturn()),
		`{"id": "breed", "breedName": {"!": "poodle"}, "motto": {"!": "good poodle"}, "code": {"!": "breed-code"}}`)
}

func TestAPreviewKeepsUnknownsAndCallsNoCreate(t *testing.T) {
	k := new(shelter)
	resp, err := k.serve(t).Create(t.Context(), &pulumirpc.CreateRequest{Urn: shelterDogURN, Preview: true,
		Properties: shelterObject(t, `{"givenName": "rex", "toys": [{"toyKind": "?"}], "collar": {"neckSize": "?"}}`)})
	clitest.Check(t, err)
	for name, want := range map[string]string{"givenName": `"rex"`, "collar": `{"neckSize": "?"}`, "poster": `"?"`, "chip": `{"!": "?"}`} {
		st.WantProperty(t, resp.GetProperties().GetFields()[name], want)
	}
	if diary := k.takeDiary(); diary != "" {
		t.Errorf("the provider did this: %s", diary)
	}
}

func TestStateOfANewerSchemaIsRefusedByEveryCall(t *testing.T) {
	inputs := shelterObject(t, `{"givenName": "rex"}`)
	created, err := (&shelter{schemaVersion: 2}).serve(t).Create(t.Context(), &pulumirpc.CreateRequest{Urn: shelterDogURN, Properties: inputs})
	clitest.Check(t, err)

	older, outputs := (&shelter{schemaVersion: 1}).serve(t), created.GetProperties()
	_, diffErr := older.Diff(t.Context(), &pulumirpc.DiffRequest{Urn: shelterDogURN, Id: "rex", Olds: outputs, News: inputs})
	_, readErr := older.Read(t.Context(), &pulumirpc.ReadRequest{Urn: shelterDogURN, Id: "rex", Properties: outputs, Inputs: inputs})
	_, deleteErr := older.Delete(t.Context(), &pulumirpc.DeleteRequest{Urn: shelterDogURN, Id: "rex", Properties: outputs})
	for _, err := range []error{diffErr, readErr, deleteErr} {
		const want = `shelter:index/dog:Dog "rex": the state was written by a newer provider, with schema version 2`
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v", err)
		}
	}
}

func TestUpdateRefusesAPlanThatReplaces(t *testing.T) {
	k := new(shelter)
	server := k.serve(t)
	created, err := server.Create(t.Context(), &pulumirpc.CreateRequest{Urn: shelterDogURN, Properties: shelterObject(t, `{"givenName": "rex"}`)})
	clitest.Check(t, err)
	k.takeDiary()
	_, err = server.Update(t.Context(), &pulumirpc.UpdateRequest{
		Urn: shelterDogURN, Id: "rex", Olds: created.GetProperties(), News: shelterObject(t, `{"givenName": "fido"}`),
	})
	if diary := k.takeDiary(); err == nil || !strings.Contains(err.Error(), "needs a replacement") || diary != "" {
		t.Errorf("got %v, and the provider did %q", err, diary)
	}
}
