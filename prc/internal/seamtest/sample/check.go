package sample

import (
	"fmt"
	"testing"
	"time"

	v6 "github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/prc/internal/seamtest"
)

// CheckFramework makes every call of the protocol on the framework part of a configured provider.
// The answers are the same whichever adapter runs it.
func CheckFramework(t *testing.T, p *seamtest.Provider) {
	t.Run("resource", func(t *testing.T) { checkResource(t, p) })
	t.Run("ephemeral resource", func(t *testing.T) { checkEphemeral(t, p) })
	t.Run("function", func(t *testing.T) { checkFunction(t, p) })
}

func checkResource(t *testing.T, p *seamtest.Provider) {
	const name, config = "sample_nest", `{"map":{"k":{"key":"v"}},"pairs":[["a",1]],"any":{"type":"bool","value":true}}`
	ctx, server, schema := t.Context(), p.Server, seamtest.Must(p.Catalog.Schema(seam.Managed, name))
	root := schema.Root
	seamtest.Equal(t, seamtest.Outline(root), NestOutline)
	seamtest.Equal(t, root.Field("pairs").TypeJSON(), `["list",["tuple",["string","number"]]]`)
	seamtest.Equal(t, fmt.Sprintln(schema.Version, schema.IdentityVersion, seamtest.Outline(schema.Identity)), "2 1 name string required\n")

	validate := &v6.ValidateResourceConfigRequest{TypeName: name, Config: seamtest.Encode(root, `{"hidden":"x"}`)}
	seamtest.Contains(t, seamtest.Must(server.ValidateResourceConfig(ctx, validate)).Diagnostics[0].Summary, "WriteOnly")
	validate.ClientCapabilities = &v6.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: true}
	seamtest.Equal(t, seamtest.Must(server.ValidateResourceConfig(ctx, validate)).Diagnostics[0].Detail, "use one")

	created := seamtest.Must(p.Apply(ctx, seamtest.Change{Type: name, Prior: "null", Config: config}))
	state := seamtest.Decode(root, created.NewState)
	seamtest.Contains(t, string(state.JSON()), `"client":"from the SDK"`, `"map":{"k":{"key":"v"}}`, `"pairs":[["a",1]]`, `"value":true`)
	seamtest.Equal(t, *created.Diagnostics[0], `{WARNING odd very AttributeName("map").ElementKeyString("k").ElementKeyInt(0)}`)
	seamtest.Equal(t, created.UnsafeToUseLegacyTypeSystem, "false")

	upgraded := seamtest.Must(server.UpgradeResourceState(ctx, &v6.UpgradeResourceStateRequest{TypeName: name, Version: 2, RawState: &v6.RawState{JSON: state.JSON()}}))
	identity := seamtest.Must(server.UpgradeResourceIdentity(ctx, &v6.UpgradeResourceIdentityRequest{
		TypeName: name, Version: 0, RawIdentity: &v6.RawState{JSON: seamtest.Decode(schema.Identity, created.NewIdentity.IdentityData).JSON()},
	})).UpgradedIdentity
	read := seamtest.Must(server.ReadResource(ctx, &v6.ReadResourceRequest{TypeName: name, CurrentState: upgraded.UpgradedState, CurrentIdentity: identity}))
	seamtest.Equal(t, string(seamtest.Decode(root, read.NewState).JSON()), string(state.JSON()))

	imported := seamtest.Must(server.ImportResourceState(ctx, &v6.ImportResourceStateRequest{TypeName: name, Identity: read.NewIdentity}))
	seamtest.Equal(t, seamtest.Decode(schema.Identity, imported.ImportedResources[0].Identity.IdentityData).Get("name").Text(), "upgraded")
	moved := seamtest.Must(server.MoveResourceState(ctx, &v6.MoveResourceStateRequest{
		TargetTypeName: name, SourceTypeName: "sample_old", SourceState: &v6.RawState{Flatmap: map[string]string{"id": "9"}},
	}))
	seamtest.Equal(t, seamtest.Decode(root, moved.TargetState).Get("client").Text(), "sample_old 9")

	whole := seamtest.Must(server.GetProviderSchema(ctx, &v6.GetProviderSchemaRequest{}))
	seamtest.Equal(t, len(whole.ResourceSchemas[name].Block.Attributes), "8")
}

func checkEphemeral(t *testing.T, p *seamtest.Provider) {
	const name = "sample_lease"
	ctx, server := t.Context(), p.Server
	config := seamtest.Encode(seamtest.Must(p.Catalog.Schema(seam.Ephemeral, name)).Root, `{"name":"n"}`)
	seamtest.Equal(t, seamtest.Must(server.ValidateEphemeralResourceConfig(ctx, &v6.ValidateEphemeralResourceConfigRequest{TypeName: name, Config: config})).Diagnostics, "[]")
	opened := seamtest.Must(server.OpenEphemeralResource(ctx, &v6.OpenEphemeralResourceRequest{TypeName: name, Config: config}))
	seamtest.Equal(t, opened.RenewAt.Sub(RenewAt), "0s")
	renewed := seamtest.Must(server.RenewEphemeralResource(ctx, &v6.RenewEphemeralResourceRequest{TypeName: name, Private: opened.Private}))
	seamtest.Equal(t, renewed.RenewAt.Sub(RenewAt), time.Hour.String())
	closed := seamtest.Must(server.CloseEphemeralResource(ctx, &v6.CloseEphemeralResourceRequest{TypeName: name, Private: renewed.Private}))
	seamtest.Equal(t, closed.Diagnostics[0].Summary, "closed 7")
}

func checkFunction(t *testing.T, p *seamtest.Provider) {
	join := seamtest.Must(p.Catalog.Functions())["join"]
	seamtest.Equal(t, seamtest.Outline(tfschema.NewObject(join.Parameters[0], join.Variadic)), "glue string optional\nword string required")
	seamtest.Equal(t, join.Description, "Joins words.")
	call := func(arguments ...string) *v6.CallFunctionResponse {
		request := &v6.CallFunctionRequest{Name: "join"}
		for _, argument := range arguments {
			request.Arguments = append(request.Arguments, seamtest.Encode(join.Variadic, argument))
		}
		return seamtest.Must(p.Server.CallFunction(t.Context(), request))
	}
	seamtest.Equal(t, seamtest.Decode(join.Return, call(`"-"`, `"a"`, `"b"`).Result).Text(), "a-b")
	failure := call("null").Error
	seamtest.Equal(t, fmt.Sprint(failure.Text, " ", *failure.FunctionArgument), "no glue 0")
}
