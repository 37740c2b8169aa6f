package bridge

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// crowdedPackage answers with more than Pulumi's values hold. Its data sources tell their timeouts.
func crowdedPackage() Package {
	fields := func() kennelFields {
		toy := kennelBlocks(1, kennelFields{"kind": kennelText()})
		toy.Computed = true
		return kennelFields{"toy": toy, "serial": {Type: schema.TypeInt, Computed: true}, "waits": {Type: schema.TypeString, Computed: true}}
	}
	fill := func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		d.SetId("own-id")
		toys := []any{map[string]any{"kind": "ball"}, map[string]any{"kind": "rope"}}
		return diag.FromErr(errors.Join(d.Set("toy", toys), d.Set("serial", 5422672358298775123)))
	}
	tell := func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		d.SetId("own-id")
		return diag.FromErr(d.Set("waits", d.GetRawConfig().GetAttr("timeouts").GetAttr("read").AsString()))
	}
	fillAndTell := func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		return append(fill(ctx, d, meta), tell(ctx, d, meta)...)
	}
	return Package{Upstream: sdkv2.New(func() *schema.Provider {
		timeouts := &schema.ResourceTimeout{Read: new(time.Minute)}
		dog := &schema.Resource{Schema: fields(), CreateContext: fill, ReadContext: fill, DeleteContext: schema.NoopContext, UseJSONNumber: true}
		dog.Schema["nick"] = kennelFixedText()
		return &schema.Provider{
			ResourcesMap: map[string]*schema.Resource{"pet_dog": dog},
			DataSourcesMap: map[string]*schema.Resource{
				"pet_dog":  {Schema: fields(), ReadContext: fillAndTell, Timeouts: timeouts},
				"pet_time": {Schema: kennelFields{"waits": {Type: schema.TypeString, Computed: true}}, ReadContext: tell, Timeouts: timeouts},
			},
		}
	})}
}

func TestAProgramGetsAllThatPulumiHoldsAndAWarningOfTheRest(t *testing.T) {
	t.Parallel()
	pkg := crowdedPackage()
	pkg.Resources = map[string]override.Resource{"pet_dog": {IDFrom: []string{"nick"}}}
	stack := kennelStack(t, pkg)
	result := stack.Up(`
variables:
  found: {fn::invoke: {function: "pet:getDog", arguments: {timeouts: {read: 7m}}}}
resources:
  rex: {type: "pet:Dog", properties: {nick: rex}}
outputs: {all: ["${rex.id}", "${rex.dogId}", "${found.waits}"]}
`)
	wantFromKennel(t, "the IDs and the timeout", fmt.Sprint(stack.State().Outputs["all"]), "[rex own-id 7m]")
	const element, digits = "toy: the provider returned 2 elements", "serial: the number has more digits"
	clitest.WantText(t, result.Output, "warning: "+element, "warning: "+digits, "getDog: "+element, "getDog: "+digits)
	clitest.WantText(t, stack.Run("refresh", "--skip-preview", "--expect-no-changes").Output, element, digits)
}

func TestTheUpstreamsIDGetsANameUnderAnEarlierLock(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, o := range []override.Resource{{IDFrom: []string{"note"}}, {Fields: map[string]override.Field{"id": {Secret: override.Yes}}}} {
		pkg := dogPackage(nil)
		pkg.Lock = lockOf(t, pkg)
		pkg.Resources = map[string]override.Resource{"pet_dog": o}
		wantCommand(t, pkg, []string{"lock", "--check"}, 0, "resource pet_dog: dogId", "Nothing breaks.")
		wantCommand(t, pkg, []string{"schema"}, 0, `"dogId"`)
	}
}

func configuredPet(t *testing.T, pkg Package, settings string) Server {
	t.Helper()
	pkg.Name = "pet"
	server := New(pkg)
	t.Cleanup(server.Close)
	checked, err := server.CheckConfig(t.Context(), &pulumirpc.CheckRequest{News: petObject(t, settings)})
	clitest.Check(t, err)
	if len(checked.GetFailures()) > 0 {
		t.Fatal(checked.GetFailures())
	}
	_, err = server.Configure(t.Context(), &pulumirpc.ConfigureRequest{Args: checked.GetInputs()})
	clitest.Check(t, err)
	return server
}

func petObject(t *testing.T, text string) *structpb.Struct {
	t.Helper()
	return shapetest.Property(t, text).GetStructValue()
}

func TestAFunctionWithNoOtherArgumentTakesTimeoutsByAnOverride(t *testing.T) {
	pkg, req := crowdedPackage(), &pulumirpc.InvokeRequest{Tok: "pet:index/getTime:getTime", Args: petObject(t, `{"timeouts": {"read": "9s"}}`)}
	refused, err := configuredPet(t, pkg, `{}`).Invoke(t.Context(), req)
	clitest.Check(t, err)
	clitest.WantText(t, fmt.Sprint(refused.GetFailures()), "takes no arguments")

	pkg.DataSources = map[string]override.Function{"pet_time": {Fields: map[string]override.Field{"timeouts": {}}}}
	answered, err := configuredPet(t, pkg, `{}`).Invoke(t.Context(), req)
	clitest.Check(t, err)
	wantFromKennel(t, "the timeout", answered.GetReturn().AsMap()["waits"], "9s")
}

func TestTerraformConfigReturnsTheSettingsInTerraformsSpelling(t *testing.T) {
	t.Setenv("PET_TEST_RETRIES", "4")
	t.Setenv("PET_TEST_STRICT", "True")
	number, flag := &schema.Schema{Type: schema.TypeInt, Optional: true}, &schema.Schema{Type: schema.TypeBool, Optional: true}
	server := configuredPet(t, Package{
		Upstream: newKennel().provider(kennelFields{
			"max_retries": number, "account": number, "insecure": flag, "strict": flag,
			"assume_role": kennelBlocks(1, kennelFields{"role_arn": kennelText()}), "vet": kennelBlocks(0, kennelFields{"name": kennelText()}),
		}, nil),
		Config: map[string]override.Field{"max_retries": {Env: []string{"PET_TEST_RETRIES"}}, "strict": {Env: []string{"PET_TEST_STRICT"}}},
	}, `{"account": "5422672358298775123", "assumeRole": "{\"roleArn\": \"keeper\"}"}`)

	resp, err := server.Call(t.Context(), &pulumirpc.CallRequest{Tok: "pulumi:providers:pet/terraformConfig"})
	clitest.Check(t, err)
	shapetest.WantProperty(t, resp.GetReturn().GetFields()["result"], `{"max_retries": {"!": 4}, "insecure": {"!": null}, "strict": {"!": true},
		"account": {"!": "5422672358298775123"}, "assume_role": {"!": [{"role_arn": "keeper"}]}, "vet": {"!": []}}`)

	if _, err := server.Call(t.Context(), &pulumirpc.CallRequest{Tok: "pulumi:providers:pet/other"}); err == nil ||
		!strings.Contains(err.Error(), "there is no method") {
		t.Errorf("another method gives %v", err)
	}
}

func TestASettingKeepsTheNameTerraformConfig(t *testing.T) {
	for setting, hasMethod := range map[string]bool{"region": true, "terraform_config": false} {
		out := wantCommand(t, Package{Upstream: newKennel().provider(kennelFields{setting: kennelText()}, nil)}, []string{"schema"}, 0)
		wantFromKennel(t, "the method beside "+setting, strings.Contains(out, "pulumi:providers:pet/terraformConfig"), hasMethod)
	}
}
