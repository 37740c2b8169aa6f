package sample

import (
	"fmt"
	"testing"
	"time"

	v6 "github.com/hashicorp/terraform-plugin-go/tfprotov6"

	. "github.com/planbridge/planbridge/internal/adapter/seamtest" //nolint:staticcheck // reads as a test
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/normalize/tfschema"
)

// CheckFramework makes every call of the protocol on the framework part of a configured provider.
// The answers are the same whichever adapter runs it.
func CheckFramework(t *testing.T, p *Provider) {
	t.Run("resource", func(t *testing.T) { checkResource(t, p) })
	t.Run("ephemeral resource", func(t *testing.T) { checkEphemeral(t, p) })
	t.Run("function", func(t *testing.T) { checkFunction(t, p) })
}

func checkResource(t *testing.T, p *Provider) {
	const name, config = "sample_nest", `{"map":{"k":{"key":"v"}},"pairs":[["a",1]],"any":{"type":"bool","value":true}}`
	ctx, server, schema := t.Context(), p.Server, Must(p.Catalog.Schema(seam.Managed, name))
	root := schema.Root
	Equal(t, Outline(root), NestOutline)
	Equal(t, root.Field("pairs").TypeJSON(), `["list",["tuple",["string","number"]]]`)
	Equal(t, fmt.Sprintln(schema.Version, schema.IdentityVersion, Outline(schema.Identity)), "2 1 name string required\n")

	validate := &v6.ValidateResourceConfigRequest{TypeName: name, Config: Encode(root, `{"hidden":"x"}`)}
	Contains(t, Must(server.ValidateResourceConfig(ctx, validate)).Diagnostics[0].Summary, "WriteOnly")
	validate.ClientCapabilities = &v6.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: true}
	Equal(t, Must(server.ValidateResourceConfig(ctx, validate)).Diagnostics[0].Detail, "use one")

	created := Must(p.Apply(ctx, Change{Type: name, Prior: "null", Config: config}))
	state := Decode(root, created.NewState)
	Contains(t, string(state.JSON()), `"client":"from the SDK"`, `"map":{"k":{"key":"v"}}`, `"pairs":[["a",1]]`, `"value":true`)
	Equal(t, *created.Diagnostics[0], `{WARNING odd very AttributeName("map").ElementKeyString("k").ElementKeyInt(0)}`)
	Equal(t, created.UnsafeToUseLegacyTypeSystem, "false") //nolint:staticcheck // the lifecycle reads it

	upgraded := Must(server.UpgradeResourceState(ctx, &v6.UpgradeResourceStateRequest{TypeName: name, Version: 2, RawState: &v6.RawState{JSON: state.JSON()}}))
	identity := Must(server.UpgradeResourceIdentity(ctx, &v6.UpgradeResourceIdentityRequest{
		TypeName: name, Version: 0, RawIdentity: &v6.RawState{JSON: Decode(schema.Identity, created.NewIdentity.IdentityData).JSON()},
	})).UpgradedIdentity
	read := Must(server.ReadResource(ctx, &v6.ReadResourceRequest{TypeName: name, CurrentState: upgraded.UpgradedState, CurrentIdentity: identity}))
	Equal(t, string(Decode(root, read.NewState).JSON()), string(state.JSON()))

	imported := Must(server.ImportResourceState(ctx, &v6.ImportResourceStateRequest{TypeName: name, Identity: read.NewIdentity}))
	Equal(t, Decode(schema.Identity, imported.ImportedResources[0].Identity.IdentityData).Get("name").Text(), "upgraded")
	generated := Must(server.GenerateResourceConfig(ctx, &v6.GenerateResourceConfigRequest{TypeName: name, State: read.NewState}))
	Contains(t, string(Decode(root, generated.Config).JSON()), `"client":null`, `"pairs":[["a",1]]`)
	moved := Must(server.MoveResourceState(ctx, &v6.MoveResourceStateRequest{
		TargetTypeName: name, SourceTypeName: "sample_old", SourceState: &v6.RawState{Flatmap: map[string]string{"id": "9"}},
	}))
	Equal(t, Decode(root, moved.TargetState).Get("client").Text(), "sample_old 9")

	whole := Must(server.GetProviderSchema(ctx, &v6.GetProviderSchemaRequest{}))
	Equal(t, len(whole.ResourceSchemas[name].Block.Attributes), "8")
	Contains(t, Must(server.GetMetadata(ctx, &v6.GetMetadataRequest{})).Resources, name)
}

func checkEphemeral(t *testing.T, p *Provider) {
	const name = "sample_lease"
	ctx, server := t.Context(), p.Server
	config := Encode(Must(p.Catalog.Schema(seam.Ephemeral, name)).Root, `{"name":"n"}`)
	Equal(t, Must(server.ValidateEphemeralResourceConfig(ctx, &v6.ValidateEphemeralResourceConfigRequest{TypeName: name, Config: config})).Diagnostics, "[]")
	opened := Must(server.OpenEphemeralResource(ctx, &v6.OpenEphemeralResourceRequest{TypeName: name, Config: config}))
	Equal(t, opened.RenewAt.Sub(RenewAt), "0s")
	renewed := Must(server.RenewEphemeralResource(ctx, &v6.RenewEphemeralResourceRequest{TypeName: name, Private: opened.Private}))
	Equal(t, renewed.RenewAt.Sub(RenewAt), time.Hour.String())
	closed := Must(server.CloseEphemeralResource(ctx, &v6.CloseEphemeralResourceRequest{TypeName: name, Private: renewed.Private}))
	Equal(t, closed.Diagnostics[0].Summary, "closed 7")
}

func checkFunction(t *testing.T, p *Provider) {
	join := Must(p.Catalog.Functions())["join"]
	Equal(t, Outline(tfschema.NewObject(join.Parameters[0], join.Variadic)), "glue string optional\nword string required")
	Equal(t, join.Description, "Joins words.")
	call := func(arguments ...string) *v6.CallFunctionResponse {
		request := &v6.CallFunctionRequest{Name: "join"}
		for _, argument := range arguments {
			request.Arguments = append(request.Arguments, Encode(join.Variadic, argument))
		}
		return Must(p.Server.CallFunction(t.Context(), request))
	}
	Equal(t, Decode(join.Return, call(`"-"`, `"a"`, `"b"`).Result).Text(), "a-b")
	failure := call("null").Error
	Equal(t, fmt.Sprint(failure.Text, " ", *failure.FunctionArgument), "no glue 0")
}
