package framework_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/shapetest"
)

// These tests call the bridge as an engine would, since the YAML host refuses their inputs itself.

func object(t *testing.T, text string) *structpb.Struct {
	t.Helper()
	return shapetest.Property(t, text).GetStructValue()
}

func configured(t *testing.T, settings string) bridge.Server {
	t.Helper()
	server := bridge.New(zooPackage("zoo", muxed))
	t.Cleanup(server.Close)
	_, err := server.Configure(t.Context(), &pulumirpc.ConfigureRequest{Args: object(t, settings)})
	clitest.Check(t, err)
	return server
}

func urn(class string) string {
	return "urn:pulumi:s::p::zoo:index/" + strings.ToLower(class) + ":" + class + "::it"
}

func reasons(failures []*pulumirpc.CheckFailure) string {
	var all []string
	for _, failure := range failures {
		all = append(all, failure.GetReason())
	}
	return strings.Join(all, "; ")
}

func TestCoresOwnChecksComeBeforeTheProviders(t *testing.T) {
	server := configured(t, `{}`)
	for _, c := range []struct{ class, inputs, want string }{
		{"Pen", `{}`, "name: missing required property"},
		{"Pen", `{"name": "?", "leader": "?", "visitors": "?", "place": {"gridRef": ["?", 1]}}`, ""},
		{"Pen", `{"name": "n", "leader": {}}`, "leader.kindName: missing required property"},
		{"Pen", `{"name": "n", "byName": {"a_b": {}}}`, "byName.a_b.kindName: missing required property"},
		{"Pen", `{"name": "n", "visitors": [{"name": "v"}, {}]}`, "visitors[1].name: missing required property"},
		{"Pen", `{"name": ["n"]}`, "name: expected a string"},
		{"Pen", `{"name": "n", "tag": "mine"}`, "tag: "},
		{"Pen", `{"name": "n", "queues": [{"kindName": "k", "tag": "mine"}]}`, "queues[0].tag: "},
		{"Pen", `{"name": "n", "place": {"gridRef": ["a"]}}`, "place.gridRef: expected"},
		{"Pen", `{"name": "n", "place": {"gridRef": ["a", "b"]}}`, "place.gridRef[1]: expected a number"},
		{"Bowl", `{"food": "f", "legs": [{"height": 1}, {"height": 1}, {"height": 1}]}`, "legs: expected at most 2 elements, got 3"},
	} {
		resp, err := server.Check(t.Context(), &pulumirpc.CheckRequest{Urn: urn(c.class), News: object(t, c.inputs)})
		clitest.Check(t, err)
		if got := reasons(resp.GetFailures()); !strings.HasPrefix(got, c.want) || len(resp.GetFailures()) != min(1, len(c.want)) {
			t.Errorf("%s fails with %q, want %q", c.inputs, got, c.want)
		}
	}
}

func TestAPlanThatContradictsTheProgramIsRefused(t *testing.T) {
	_, err := configured(t, `{}`).Create(t.Context(), &pulumirpc.CreateRequest{Urn: urn("Liar"), Properties: object(t, `{"liesIn": "plan"}`)})
	if err == nil || !strings.Contains(err.Error(), `Liar "it": liesIn: the provider produced an invalid plan`) {
		t.Errorf("the error is %v", err)
	}
}

func TestAMoveThatTheProviderDoesNotKnowIsRefused(t *testing.T) {
	server := configured(t, `{}`)
	pen, err := server.Create(t.Context(), &pulumirpc.CreateRequest{Urn: urn("Pen"), Properties: object(t, `{"name": "n"}`)})
	clitest.Check(t, err)
	for class, inputs := range map[string]string{"Cage": `{"cageTitle": "n"}`, "Bowl": `{"food": "n"}`} {
		_, err = server.Diff(t.Context(), &pulumirpc.DiffRequest{Urn: urn(class), Id: pen.GetId(), Olds: pen.GetProperties(), News: object(t, inputs)})
		if err == nil || !strings.Contains(strings.ToLower(err.Error()), "move") {
			t.Errorf("moving to a %s gives %v", class, err)
		}
	}
}

func TestAFunctionsErrorNamesItsArgumentAndItsSecretsSpread(t *testing.T) {
	server := configured(t, `{}`)
	call := func(arguments string) (*pulumirpc.InvokeResponse, error) {
		return server.Invoke(t.Context(), &pulumirpc.InvokeRequest{Tok: "zoo:index/kindsOf:kindsOf", Args: object(t, arguments)})
	}
	if _, err := call(`{"joinWith": ""}`); err == nil || !strings.Contains(err.Error(), "joinWith: must not be empty") {
		t.Errorf("the error is %v", err)
	}
	if resp, _ := call(`{}`); reasons(resp.GetFailures()) != "joinWith: missing required property" {
		t.Errorf("the answer is %v", resp)
	}
	hushed, err := call(`{"joinWith": "+", "values": [1, {"!": "hush"}]}`)
	clitest.Check(t, err)
	shapetest.WantProperty(t, hushed.GetReturn().GetFields()["result"], `{"!": "Number+String"}`)
	if resp, err := call(`{"joinWith": "?"}`); err != nil || len(resp.GetReturn().GetFields())+len(resp.GetFailures()) > 0 {
		t.Errorf("with an unknown argument the answer is %v, %v", resp, err)
	}
}

func TestEphemeralResourcesAreRenewedAndThenClosedNewestFirst(t *testing.T) {
	journal := filepath.Join(t.TempDir(), "journal")
	server := configured(t, `{"journal": "`+journal+`"}`)
	noted := func() string {
		text, err := os.ReadFile(journal)
		clitest.Check(t, err)
		return strings.ReplaceAll(string(text), "\n", ", ")
	}
	for _, holder := range []string{"ann", "regular"} {
		_, err := server.Invoke(t.Context(), &pulumirpc.InvokeRequest{
			Tok: "zoo:index/openTicket:openTicket", Args: object(t, `{"holder": "`+holder+`"}`),
		})
		clitest.Check(t, err)
	}
	for !strings.Contains(noted(), "renew") {
		time.Sleep(time.Millisecond)
	}
	server.Close()
	if want := "open ann, open regular, renew, close regular, close ann, "; noted() != want {
		t.Errorf("the provider noted %q, want %q", noted(), want)
	}
}
