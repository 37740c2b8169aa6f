package sdkv2_test

import (
	"context"
	"log"
	"reflect"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/hashicorp/terraform-plugin-log/tfsdklog"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc/internal/sdk"
	"github.com/planbridge/planbridge/prc/internal/seamtest"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

var (
	create = seamtest.Change{Type: "thing", Prior: "null", Config: `{"a":"new"}`}
	update = seamtest.Change{Type: "thing", Prior: `{"id":"1","a":"old"}`, Config: `{"a":"new"}`, Proposed: `{"id":"1","a":"new"}`}
)

// thingThat sets an ID and then does something, in a create and in an update.
func thingThat(does func(context.Context, *schema.ResourceData)) *schema.Resource {
	write := func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		d.SetId("1")
		does(ctx, d)
		return nil
	}
	return &schema.Resource{
		Schema:        fields{"a": {Type: schema.TypeString, Optional: true}},
		CreateContext: write, UpdateWithoutTimeout: write, ReadContext: schema.NoopContext, DeleteContext: schema.NoopContext,
	}
}

func stateOf(p *seamtest.Provider, applied *tfprotov6.ApplyResourceChangeResponse) string {
	return string(seamtest.Decode(p.Root("thing"), applied.NewState).JSON())
}

func TestAPanicInCRUDKeepsTheIDAndTheOldValues(t *testing.T) {
	withContext := thingThat(func(context.Context, *schema.ResourceData) { panic("boom") })
	plain := object(withContext.Schema)
	plain.Create = func(d *schema.ResourceData, _ any) error { d.SetId("1"); panic("boom") }
	plain.Update = func(*schema.ResourceData, any) error { panic("boom") }

	for _, thing := range []*schema.Resource{withContext, plain} {
		for _, classic := range []string{"", "thing"} {
			p := seamtest.Start(t, sdkv2.New(providerOf(thing)), classic)
			for change, want := range map[seamtest.Change]string{create: `{"a":"new","id":"1"}`, update: `{"a":"old","id":"1"}`} {
				applied := seamtest.Must(p.Apply(t.Context(), change))
				seamtest.Equal(t, stateOf(p, applied), want)
				seamtest.Equal(t, applied.Diagnostics[0].Summary,
					"the provider panicked: boom (this is a bug in the provider; the debug log has the trace)")
			}
			seamtest.Contains(t, p.Lines, "debug: panic: boom", "server_test.go")
		}
	}
}

func TestAnyOtherPanicFailsOnlyItsCall(t *testing.T) {
	thing := thingThat(func(context.Context, *schema.ResourceData) {})
	thing.CustomizeDiff = func(_ context.Context, d *schema.ResourceDiff, _ any) error {
		if d.Id() != "" {
			panic("in the diff")
		}
		return nil
	}
	p := seamtest.Start(t, sdkv2.New(providerOf(thing)))
	_, err := p.Plan(t.Context(), update)
	seamtest.Contains(t, err, "the provider panicked: in the diff")
	p.Succeeds(seamtest.Must(p.Apply(t.Context(), create)).Diagnostics)

	for want, newProvider := range map[string]func() *schema.Provider{
		"the provider panicked: at once": func() *schema.Provider { panic("at once") },
		"returned nil":                   func() *schema.Provider { return nil },
		"is nil":                         nil,
	} {
		_, err = seam.Unseal(sdkv2.New(newProvider)).Start(t.Context(), seam.Options{Log: p.Lines.Log})
		seamtest.Contains(t, err, want)
	}
}

func TestInstancesShareNeitherSettingsNorEditsOfTheirResources(t *testing.T) {
	thing := thingThat(nil)
	thing.CreateContext = func(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		d.SetId(meta.(string))
		return nil
	}
	shared := map[string]*schema.Resource{"thing": thing}
	original := reflect.ValueOf(thing.CreateContext).Pointer()
	source := sdkv2.New(func() *schema.Provider {
		return &schema.Provider{
			Schema: fields{"zone": {Type: schema.TypeString, Required: true}}, ResourcesMap: shared,
			ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) { return d.Get("zone"), nil },
		}
	})
	edited := seamtest.Start(t, seam.Seal(seam.Unseal(source).(sdk.Source).Edited(func(p *schema.Provider) {
		p.ResourcesMap["thing"].CreateContext = thingThat(func(context.Context, *schema.ResourceData) {}).CreateContext
	})))
	east := seamtest.Start(t, source).Configure(`{"zone":"east"}`)
	west := seamtest.Start(t, source).Configure(`{"zone":"west"}`)

	for p, id := range map[*seamtest.Provider]string{edited: "1", east: "east", west: "west"} {
		seamtest.Equal(t, stateOf(p, seamtest.Must(p.Apply(t.Context(), create))), `{"a":"new","id":"`+id+`"}`)
	}
	if shared["thing"] != thing || reflect.ValueOf(thing.CreateContext).Pointer() != original {
		t.Error("the provider's own resource was changed")
	}
}

func TestForceNewInOnePlanDoesNotStickToALazySchema(t *testing.T) {
	nested := &schema.Resource{SchemaFunc: func() fields { return fields{"n": {Type: schema.TypeInt, Optional: true}} }}
	p := seamtest.Start(t, sdkv2.New(providerOf(&schema.Resource{
		SchemaFunc: func() fields {
			return fields{"a": {Type: schema.TypeString, Optional: true}, "b": {Type: schema.TypeList, Optional: true, Elem: nested}}
		},
		CustomizeDiff: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			if d.Get("a") != "replace" {
				return nil
			}
			_ = d.ForceNew("b.0.n")
			return d.ForceNew("a")
		},
	})))
	plan := func(a string) *tfprotov6.PlanResourceChangeResponse {
		return seamtest.Must(p.Plan(t.Context(), seamtest.Change{
			Type: "thing", Prior: `{"id":"1","b":[{"n":1}]}`, Config: `{"id":"1","a":"` + a + `","b":[{"n":2}]}`,
		}))
	}
	seamtest.Contains(t, plan("replace").RequiresReplace, `AttributeName("a")`)
	seamtest.Equal(t, plan("update").RequiresReplace, "[]")
}

func TestStoppingACallStillReturnsItsID(t *testing.T) {
	for _, how := range []string{"StopProvider", "cancel"} {
		ctx, cancel := context.WithCancel(t.Context())
		var p *seamtest.Provider
		p = seamtest.Start(t, sdkv2.New(providerOf(thingThat(func(callCtx context.Context, d *schema.ResourceData) {
			switch {
			case !d.IsNewResource():
				seamtest.Equal(t, callCtx.Err(), "<nil>")
				return
			case how == "cancel":
				cancel()
			default:
				seamtest.Must(p.Server.StopProvider(ctx, &tfprotov6.StopProviderRequest{}))
			}
			<-callCtx.Done()
		}))))
		seamtest.Equal(t, stateOf(p, seamtest.Must(p.Apply(ctx, create))), `{"a":"new","id":"1"}`)
		p.Succeeds(seamtest.Must(p.Apply(t.Context(), update)).Diagnostics)
		cancel()
	}
}

func TestLinesReachTheirLogAtTheirLevel(t *testing.T) {
	talkative := providerOf(thingThat(func(ctx context.Context, _ *schema.ResourceData) {
		ctx = tflog.MaskFieldValuesWithFieldKeys(tflog.SetField(ctx, "zone", `a "b"`), "token")
		tflog.Warn(ctx, "slow", map[string]any{"tries": 2, "token": "hunter2"})
		tflog.Trace(ctx, "detail")
		tflog.SubsystemInfo(tflog.NewSubsystem(ctx, "api", tflog.WithAdditionalLocationOffset(1)), "api", "sent")
		tfsdklog.Error(ctx, "chatter")
		log.Print("[ERROR] refused\nfor a reason")
		log.Print("bare")
		log.Print("[TRACE] waiting")
		log.Print("[WARN] Truncating attribute path of 0 diagnostics for TypeSet")
	}))
	run := func(level string) (call, instance *seamtest.Lines) {
		t.Setenv("TF_LOG", level)
		p, call := seamtest.Start(t, sdkv2.New(talkative)), &seamtest.Lines{}
		defer p.Close()
		seamtest.Must(p.Apply(seam.WithLog(t.Context(), call.Log), create))
		return call, p.Lines
	}
	call, instance := run("")
	traced, tracedInstance := run("trace")

	seamtest.Equal(t, call, `warn: slow token=*** tries=2 zone=a "b"
debug: Unable to create logging subsystem with AdditionalLocationOffset due to missing root logger options
info: sent
`)
	seamtest.Equal(t, instance, `error: refused
for a reason
debug: bare
debug: Truncating attribute path of 0 diagnostics for TypeSet
`)
	seamtest.Contains(t, traced, "trace: detail", "debug: chatter", "trace: Calling downstream")
	seamtest.Contains(t, tracedInstance, "trace: waiting")
}
