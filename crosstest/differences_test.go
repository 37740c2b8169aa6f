package crosstest_test

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/cross"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/prc/protocol"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// The tests of docs/differences.md. These show the differences that need another set-up:
//
//	timeouts alone, a repeated block     TestSDKCasesThatOnceDiffered
//	an ignored secret after an import    TestAnUnreadableSecretReachesAProviderOnlyFromTheProgram
//	an ignored input's old names         TestAnIgnoredInputThatAnUpgradeRespellsIsRefusedUntilItIsWrittenAgain
//	a forced replacement                 TestOrdinaryHCLRunsOnOneBackend
//	a move to another type               TestAMoveToAnotherTypeMatchesTerraform
//	the read for an identity             TestSamplesOfVaultAndKubernetesMatchTerraform
//	OpenTofu's identities                TestNamedCasesMatchOpenTofuUnderSavedPlans
//	another provider's dependents        TestAReplacementTakesOnlyWhatChangesWithIt
//	a data source that is read early     TestADataSourceWaitsOnlyForAnUnknownArgument
//	a delete after a rename              TestADependentIsDeletedAfterTheUpdateThatMovesIt
//	a partly unknown output              TestAYAMLProgramSeesNoPartOfAPartlyUnknownOutput
//	a new ID                             TestANewIDIsToldWithItsRemedy
//	a secret that an import shows        TestAnImportThatShowsAProgramsSecretGetsAWarning
//	a function's secret result           TestATypedGoProgramRuns
//	when an action runs                  TestTheCLIListsImportsAndRunsAnActionOnlyOutsideAPreview
//	a list with no limit                 TestAListWithNoLimitGoesPastTerraformsAndItsPagesHaveEachObjectOnce

func wantIntended(t *testing.T, result cross.Result, want cross.Intended) {
	t.Helper()
	if !slices.Contains(result.Intended, want) || result.Report() != "" {
		t.Errorf("want only the difference %q, got %q and:\n%s", want, result.Intended, result.Report())
	}
}

func TestEveryFilterIsWrittenDown(t *testing.T) {
	source, err := os.ReadFile("./internal/cross/intended.go")
	clitest.Check(t, err)
	page, err := os.ReadFile("../docs/differences.md")
	clitest.Check(t, err)
	var filtered, allowed []string
	for _, filter := range regexp.MustCompile(`Intended = "(.*)"`).FindAllStringSubmatch(string(source), -1) {
		filtered = append(filtered, filter[1])
	}
	for _, section := range strings.Split(string(page), "\n### ")[1:] {
		if heading, text, _ := strings.Cut(section, "\n"); strings.Contains(text, "*Allowed in cross-tests.*") {
			allowed = append(allowed, heading)
		}
	}
	slices.Sort(filtered)
	slices.Sort(allowed)
	if len(filtered) == 0 || !slices.Equal(filtered, allowed) {
		t.Errorf("the code filters\n%s\nbut the page says that cross-tests allow\n%s", strings.Join(filtered, "\n"), strings.Join(allowed, "\n"))
	}
}

func TestFilteredDifferencesAreReal(t *testing.T) {
	for name, want := range map[string]cross.Intended{
		"timeouts override":             cross.TimeoutsOption,
		"a replacement ignores nothing": cross.IgnoredValue,
		"StateFunc keeps":               cross.ReplacedPrivate,
		"an update fails":               cross.UpdateAfterFailure,
		"a replacement spreads":         cross.DependentGuessed,
		"a replacement creates first":   cross.SuccessorSpared,
		"an upgrader runs":              cross.SavedOnlyOnChange,
	} {
		wantIntended(t, namedResult(t, name), want)
	}
}

func TestWhatAPreviewPromisesDiffers(t *testing.T) {
	nests := &bridge.Package{Name: "bird", Version: "1.0.0", Upstream: protocol.New6(providerserver.NewProtocol6(nests{}))}
	pair := func(name string) string {
		return "resource \"x_box\" \"it\" {\n name = \"" + name + "\"\n size = 1\n}\n" + `resource "x_box" "user" { name = x_box.it.size }`
	}
	named := func(name string) string { return `resource "x_box" "it" { name = ` + name + ` }` }
	fickle := &bridge.Package{Name: "x", Version: "1.0.0", Upstream: sdkv2.New(func() *schema.Provider {
		p := watched(func(string) {})
		p.ResourcesMap["x_box"].CustomizeDiff = func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			if d.Get("name") == "b" {
				return d.ForceNew("name")
			}
			return nil
		}
		return p
	})}
	ignoringDrift := crateWith("lifecycle { ignore_changes = [size] }", "refresh")
	ignoringDrift[0].Package = &bridge.Package{Name: "x", Version: "1.0.0", Upstream: sdkv2.New(crate)}
	oneRule := box("2.0.0", func(fields map[string]*schema.Schema) { fields["rule"].MaxItems = 1 })
	results := run(t, cross.Options{Stateless: true, SkipReplan: true, SavedPlan: true}, []cross.Case{
		{Steps: []cross.Step{{Package: nests, HCL: `resource "bird_nest" "it" { tree = "oak" }`}, {}}},
		{Steps: []cross.Step{{Package: box("1.0.0", nil), HCL: pair("a")}, {HCL: pair("b")}}},
		{Steps: []cross.Step{{Package: box("1.0.0", nil), HCL: named(`"a"`)}, {HCL: named(`unknown("a")`)}}},
		{Steps: []cross.Step{{Package: box("1.0.0", nil), HCL: named("null")}, {HCL: named("sensitive(null)")}}},
		{Steps: []cross.Step{{Package: fickle, HCL: named(`"a"`)}, {HCL: named(`unknown("b")`)}}},
		{Steps: ignoringDrift},
		{Steps: []cross.Step{{Package: box("1.0.0", nil), HCL: named(`"a"`)}, {Package: oneRule, HCL: named(`"a"`)}}},
	})
	wantIntended(t, results[0], cross.DeleteNotPreviewed)
	if report := results[1].Report(); report != "" {
		t.Errorf("a dependent whose value stays:\n%s", report)
	}
	wantText(t, fmt.Sprint(results[2].Intended), string(cross.SparedByKnownValue))
	wantText(t, results[2].Report(), "step 2: apply: error", "expected resource operations")
	wantIntended(t, results[3], cross.SecrecyOnly)
	wantIntended(t, results[4], cross.PreviewNotBinding)
	wantText(t, results[4].Pulumi.Steps[1].Error(), "not allowed by the plan")
	wantIntended(t, results[5], cross.HarmlessDrift)
	wantIntended(t, results[6], cross.RespelledIsUpdate)
}

func TestAnOutputIsAFloat(t *testing.T) {
	created := it(namedResult(t, "a big integer with UseJSONNumber").Pulumi.Steps[0].Apply)
	exact, _ := created.Of(trace.Apply)[0].State.Value().GetAttr("serial").AsBigFloat().Int64()
	if shown := created.Outputs.GetFields()["serial"].GetNumberValue(); int64(shown) == exact || shown != float64(exact) {
		t.Errorf("the provider gave %d, and the output is %f", exact, shown)
	}
}

func TestWhatTheEngineDecides(t *testing.T) {
	var calls sync.Map
	provider := func() *schema.Provider { return watched(func(call string) { calls.Store(call, true) }) }
	called := func(call string) bool {
		_, ok := calls.Load(call)
		return ok
	}
	stack := clitest.New(t)
	stack.Attach("x", func() (pulumirpc.ResourceProviderServer, error) {
		return bridge.New(bridge.Package{Name: "x", Version: "1.0.0", Upstream: sdkv2.New(provider)}), nil
	})
	stack.WriteProgram(`
resources:
  first: {type: "x:Box", properties: {name: {"fn::secret": first-name}, passwordWo: open-sesame}}
  late: {type: "pulumi:providers:x", properties: {region: "${first.id}"}}
  second: {type: "x:Box", properties: {name: second}, options: {provider: "${late}"}}
`)
	stack.KeepSecret("open-sesame")

	stack.Run("preview")
	if !called("plan first-name") || called("plan second") {
		t.Error("want a plan of the first box only, since the settings of the second's provider are unknown")
	}

	wantText(t, stack.Run("up", "--skip-preview").Output, "a secret part of this resource's ID")
	wantText(t, stack.Run("stack", "export").Stdout, `"id": "first-name"`)
	wantText(t, fmt.Sprint(stack.StateWithSecrets()), "open-sesame")

	replaced := stack.Run("preview", "--replace", "**::second")
	stack.WantChanges(replaced, map[string]string{"second": "create-replacement replace delete-replaced"})
	if !called("plan second") || called("read") {
		t.Error("want a plan of the second box, and no read before it")
	}

	stack.WriteProgram(`resources: {found: {type: "x:Box", properties: {size: large}, options: {import: found}}}`)
	wantText(t, stack.Fail("up", "--skip-preview").Output, "may not be replaced")
}

// watched is a provider that tells of its plans and reads. An object's ID is its name.
func watched(tell func(call string)) *schema.Provider {
	text := func(s schema.Schema) *schema.Schema {
		s.Type, s.Optional = schema.TypeString, true
		return &s
	}
	return &schema.Provider{
		Schema: map[string]*schema.Schema{"region": text(schema.Schema{})},
		ResourcesMap: map[string]*schema.Resource{"x_box": {
			Schema: map[string]*schema.Schema{
				"name": text(schema.Schema{}), "size": text(schema.Schema{ForceNew: true}), "password_wo": text(schema.Schema{WriteOnly: true}),
			},
			Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
			CustomizeDiff: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
				tell("plan " + d.Get("name").(string))
				return nil
			},
			CreateContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
				d.SetId(d.Get("name").(string))
				return nil
			},
			ReadContext: func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
				tell("read")
				return nil
			},
			UpdateContext: schema.NoopContext, DeleteContext: schema.NoopContext,
		}},
	}
}
