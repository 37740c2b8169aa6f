package framework_test

import (
	"encoding/json"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/shapetest"
)

func TestOverridesReachEphemeralResourcesAndFunctions(t *testing.T) {
	t.Parallel()
	pkg := zooPackage("zoo", muxed)
	pkg.Ephemerals = map[string]override.Function{"zoo_ticket": {
		Token: "zoo:index/admit:admit", Fields: map[string]override.Field{"holder": {Name: "guest"}, "code": {Name: "pass"}},
	}}
	pkg.Functions = map[string]override.Function{"kinds_of": {
		Token:  "zoo:index/classify:classify",
		Fields: map[string]override.Field{"join_with": {Name: "glue"}, "value": {Name: "things"}},
	}}
	stack := clitest.New(t)
	stack.Attach("zoo", func() (pulumirpc.ResourceProviderServer, error) { return bridge.New(pkg), nil })
	stack.Up(`
variables:
  ticket: {fn::invoke: {function: "zoo:admit", arguments: {guest: ann}}}
  kinds: {fn::invoke: {function: "zoo:classify", arguments: {glue: "+", things: [a, b]}}}
outputs: {pass: "${ticket.pass}", kinds: "${kinds.result}"}
`)
	const want = `{"kinds":"String+String","pass":"SECRET"}`
	if got, _ := json.Marshal(plain(stack.State().Outputs)); string(got) != want {
		t.Errorf("the outputs are %s, want %s", got, want)
	}
}

func TestAFunctionOfAnArgumentMarkedSecretIsSecret(t *testing.T) {
	pkg := zooPackage("zoo", muxed)
	pkg.Functions = map[string]override.Function{"kinds_of": {Fields: map[string]override.Field{"join_with": {Secret: override.Yes}}}}
	server := bridge.New(pkg)
	defer server.Close()
	_, err := server.Configure(t.Context(), &pulumirpc.ConfigureRequest{})
	clitest.Check(t, err)
	resp, err := server.Invoke(t.Context(), &pulumirpc.InvokeRequest{
		Tok: "zoo:index/kindsOf:kindsOf", Args: object(t, `{"joinWith": "hush", "values": [1, 2]}`),
	})
	clitest.Check(t, err)
	shapetest.WantProperty(t, resp.GetReturn().GetFields()["result"], `{"!": "NumberhushNumber"}`)
}
