package protocol_test

import (
	"context"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc/internal/seamtest"
	"github.com/planbridge/planbridge/prc/internal/seamtest/sample"
	"github.com/planbridge/planbridge/prc/protocol"
)

func framework() tfprotov6.ProviderServer {
	primary := &schema.Provider{}
	primary.SetMeta("from the SDK")
	return sample.Framework(primary)
}

func TestEveryCallOfAFrameworkProvider(t *testing.T) {
	sample.CheckFramework(t, seamtest.Start(t, protocol.New6(framework)).Configure("{}"))
}

func TestEveryCallOfAMux(t *testing.T) {
	sample.CheckFramework(t, seamtest.Start(t, protocol.NewMux(sample.SDK, sample.Framework)).Configure("{}"))
}

func TestAPanicFailsOnlyItsCall(t *testing.T) {
	p := seamtest.Start(t, protocol.New6(framework)).Configure("{}")
	_, err := p.Apply(t.Context(), seamtest.Change{Type: "sample_nest", Prior: "{}", Config: `{"one":{}}`})
	seamtest.Contains(t, err, "the provider panicked: boom")
	seamtest.Contains(t, p.Lines, "debug: panic: boom", "framework.go")
	p.Succeeds(seamtest.Must(p.Apply(t.Context(), seamtest.Change{Type: "sample_nest", Prior: "null", Config: "{}"})).Diagnostics)
}

func TestTheSDKPartOfAMuxKeepsItsSecretsAndItsIDs(t *testing.T) {
	p := seamtest.Start(t, protocol.NewMux(sample.SDK, sample.Framework)).Configure("{}")
	seamtest.Equal(t, p.Catalog.Names(seam.Managed), "[sample_actor sample_nest]")
	seamtest.Contains(t, seamtest.Outline(p.Root("sample_actor")), "keys.*.private string computed sensitive")
	seamtest.Equal(t, p.Catalog.(seam.Linter).Lint(), "<nil>")

	applied := seamtest.Must(p.Apply(t.Context(), seamtest.Change{Type: "sample_actor", Prior: "null", Config: `{"action":"panic"}`}))
	seamtest.Contains(t, applied.Diagnostics[0].Summary, "the provider panicked")
	seamtest.Equal(t, seamtest.Decode(p.Root("sample_actor"), applied.NewState).Get("id").IsPresent(), "true")
}

func TestAMuxBuildsOnlyTheSDKSchemasThatAreUsed(t *testing.T) {
	p := seamtest.Start(t, protocol.NewMux(func() *schema.Provider {
		provider := sample.SDK()
		provider.ResourcesMap["sample_unused"] = &schema.Resource{SchemaFunc: func() map[string]*schema.Schema {
			t.Error("an unused schema was built")
			return nil
		}}
		return provider
	}, sample.Framework)).Configure("{}")
	for name, config := range map[string]string{"sample_actor": `{"action":"nothing"}`, "sample_nest": "{}"} {
		p.Succeeds(seamtest.Must(p.Apply(t.Context(), seamtest.Change{Type: name, Prior: "null", Config: config})).Diagnostics)
	}
}

func TestProtocol5KeepsItsLegacyFlagAndCapabilities(t *testing.T) {
	p := seamtest.Start(t, protocol.New5(func() tfprotov5.ProviderServer { return sample.SDK().GRPCProvider() })).Configure("{}")
	applied := seamtest.Must(p.Apply(t.Context(), seamtest.Change{Type: "sample_actor", Prior: "null", Config: `{"action":"nothing"}`}))
	seamtest.Equal(t, applied.UnsafeToUseLegacyTypeSystem, "true")
	seamtest.Equal(t, p.Catalog.Capabilities().GetProviderSchemaOptional, "true")
}

// bare has a schema and no other call, like a provider from before GetMetadata.
type bare struct {
	tfprotov6.ProviderServer
	schema tfprotov6.GetProviderSchemaResponse
}

func (b *bare) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	return &b.schema, nil
}

func bareSource(schema tfprotov6.GetProviderSchemaResponse) seam.Sealed {
	return protocol.New6(func() tfprotov6.ProviderServer { return &bare{schema: schema} })
}

func TestEveryNestingOfBlocks(t *testing.T) {
	id := &tfprotov6.SchemaAttribute{Name: "id", Type: tftypes.String, Optional: true, Computed: true}
	root := &tfprotov6.SchemaBlock{Attributes: []*tfprotov6.SchemaAttribute{id}}
	for name, nesting := range map[string]tfprotov6.SchemaNestedBlockNestingMode{
		"group": tfprotov6.SchemaNestedBlockNestingModeGroup, "single": tfprotov6.SchemaNestedBlockNestingModeSingle,
		"list": tfprotov6.SchemaNestedBlockNestingModeList, "set": tfprotov6.SchemaNestedBlockNestingModeSet,
		"map": tfprotov6.SchemaNestedBlockNestingModeMap,
	} {
		root.BlockTypes = append(root.BlockTypes, &tfprotov6.SchemaNestedBlock{
			TypeName: name, Nesting: nesting, MaxItems: 1, Block: &tfprotov6.SchemaBlock{Deprecated: name == "set"},
		})
	}
	p := seamtest.Start(t, bareSource(tfprotov6.GetProviderSchemaResponse{DataSourceSchemas: map[string]*tfprotov6.Schema{
		"blocks":  {Block: root},
		"untyped": {Block: &tfprotov6.SchemaBlock{Attributes: []*tfprotov6.SchemaAttribute{{Name: "a"}}}},
	}}))
	// A data source's id is never Implicit.
	seamtest.Equal(t, seamtest.Outline(seamtest.Must(p.Catalog.Schema(seam.Data, "blocks")).Root), `group object 0..1 group
id string computed optional
list list 0..1 block
map map 0..1 block
set set 0..1 block deprecated
single object 0..1 block`)
	_, err := p.Catalog.Schema(seam.Data, "untyped")
	seamtest.Equal(t, err, "the schema of untyped: a: no type")
}

func TestASchemaThatFailsFailsTheStart(t *testing.T) {
	_, err := seam.Unseal(bareSource(tfprotov6.GetProviderSchemaResponse{Diagnostics: []*tfprotov6.Diagnostic{
		{Severity: tfprotov6.DiagnosticSeverityError, Summary: "Invalid schema", Detail: "two resources share a name"},
	}})).Start(t.Context(), seam.Options{Log: new(seamtest.Lines).Log})
	seamtest.Equal(t, err, "the provider's schema: Invalid schema: two resources share a name")
}
