package bridge

import (
	"context"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/prc/protocol"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

func fromVariable() *schema.Schema {
	return &schema.Schema{Type: schema.TypeString, Required: true, DefaultFunc: schema.EnvDefaultFunc("PET_REGION", nil)}
}

func regional(dog kennelFields) func() *schema.Provider {
	return func() *schema.Provider {
		return &schema.Provider{
			Schema: kennelFields{
				"region":  fromVariable(),
				"retries": {Type: schema.TypeInt, Optional: true},
				"login":   {Type: schema.TypeList, Optional: true, Elem: &schema.Resource{Schema: kennelFields{"user": fromVariable()}}},
			},
			DataSourcesMap: map[string]*schema.Resource{"pet_dog": {
				Schema: dog,
				ReadContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
					d.SetId("rex")
					return diag.FromErr(d.Set("chip", "chip-4711"))
				},
			}},
		}
	}
}

func TestTheSchemaIsTheSameWhateverTheEnvironmentHolds(t *testing.T) {
	for name, pkg := range map[string]Package{
		"embedded": {Upstream: sdkv2.New(regional(kennelFields{"region": fromVariable()}))},
		"protocol": {Upstream: protocol.New5(func() tfprotov5.ProviderServer { return regional(nil)().GRPCProvider() })},
	} {
		pkg.Name = "pet"
		t.Setenv("PET_REGION", "north")
		with := wantCommand(t, pkg, []string{"schema"}, 0)
		t.Setenv("PET_REGION", "")
		if without := wantCommand(t, pkg, []string{"schema"}, 0); without != with || strings.Contains(without, "requiredInputs") {
			t.Errorf("%s: with the variable:\n%s\nwithout:\n%s", name, with, without)
		}
		checked, err := serverOf(t, pkg).CheckConfig(t.Context(), &pulumirpc.CheckRequest{})
		if failures := checked.GetFailures(); err != nil || len(failures) != 1 || !strings.HasPrefix(failures[0].GetReason(), "region: missing") {
			t.Errorf("%s: with neither the setting nor the variable, got %v, %v", name, checked, err)
		}
	}
}

func serverOf(t *testing.T, pkg Package) Server {
	server := New(pkg)
	t.Cleanup(server.Close)
	return server
}

func TestASettingThatAnSDKSendsAsNullComesFromItsVariable(t *testing.T) {
	t.Setenv("PET_RETRIES", "3")
	checked, err := serverOf(t, Package{
		Name: "pet", Upstream: sdkv2.New(regional(nil)), Config: map[string]override.Field{"retries": {Env: []string{"PET_RETRIES"}}},
	}).CheckConfig(t.Context(), &pulumirpc.CheckRequest{News: st.Property(t, `{"region": "null", "retries": "null"}`).GetStructValue()})
	clitest.Check(t, err)
	st.WantProperty(t, structpb.NewStructValue(checked.GetInputs()), `{"region": "null", "retries": "3"}`)
}

func TestPlainDataSourcesMarkNothing(t *testing.T) {
	t.Setenv("PET_REGION", "north")
	upstream := sdkv2.New(regional(kennelFields{"chip": {Type: schema.TypeString, Computed: true, Sensitive: true}}))
	for plain, want := range map[bool]string{false: `{"!": "chip-4711"}`, true: `"chip-4711"`} {
		server := serverOf(t, Package{Name: "pet", Upstream: upstream, PlainDataSources: plain})
		_, err := server.Configure(t.Context(), &pulumirpc.ConfigureRequest{})
		clitest.Check(t, err)
		read, err := server.Invoke(t.Context(), &pulumirpc.InvokeRequest{Tok: "pet:index/getDog:getDog"})
		clitest.Check(t, err)
		st.WantProperty(t, read.GetReturn().GetFields()["chip"], want)
	}
}
