package crosstest_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/crosstest/internal/cross"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc/protocol"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// These faults lie where the comparison lets something pass: in a step that fails, in a refresh, beside an
// intended difference, and in code that both sides could share.

// crate is a provider whose reads change size, and whose plans force a replacement once mode is "late".
func crate() *schema.Provider {
	text := func(s schema.Schema) *schema.Schema {
		s.Type, s.Optional = schema.TypeString, true
		return &s
	}
	return &schema.Provider{ResourcesMap: map[string]*schema.Resource{"x_crate": {
		SchemaVersion: 1,
		Schema: map[string]*schema.Schema{
			"name": text(schema.Schema{ForceNew: true}), "size": text(schema.Schema{}), "mode": text(schema.Schema{}),
			"key":      text(schema.Schema{Sensitive: true}),
			"ack_mode": text(schema.Schema{ValidateFunc: validation.StringInSlice([]string{"early"}, false)}),
			"tags":     {Type: schema.TypeMap, Optional: true, Elem: &schema.Schema{Type: schema.TypeString}},
		},
		CustomizeDiff: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			if d.Get("mode") == "late" {
				return d.ForceNew("mode")
			}
			return nil
		},
		CreateContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			d.SetId("crate-1")
			return nil
		},
		ReadContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			return diag.FromErr(d.Set("size", "drifted"))
		},
		UpdateContext: schema.NoopContext, DeleteContext: schema.NoopContext,
	}}}
}

func crateWith(bodies ...string) (steps []cross.Step) {
	for _, body := range bodies {
		if body == "refresh" {
			steps = append(steps, cross.Step{Refresh: true})
		} else {
			steps = append(steps, cross.Step{HCL: "resource \"x_crate\" \"it\" {\n" + body + "\n}"})
		}
	}
	return steps
}

// A lapse is a fault, and a case that matches Terraform without it.
type lapse struct {
	steps []cross.Step
	// in spoils the package for the whole harness, and engine the bridge's answers.
	in     func(*bridge.Package)
	engine lapsing
	// want is part of the report.
	want string
}

const ignoringA = "\nlifecycle { ignore_changes = [tags[\"a\"]] }"

var (
	refused  = []cross.Step{{HCL: crateWith(`ack_mode = "never"`)[0].HCL, Fails: "expected ack_mode to be one of"}}
	drifting = crateWith("size = \"large\"\n tags = { a = sensitive(\"b\") }", "refresh")
	renamed  = crateWith(`name = "a"`, `name = unknown("b")`)
	errOwn   = errors.New("the bridge lost its way")
)

var lapses = map[string]lapse{
	"another-reason": {
		steps: refused, want: "the reason for failing",
		engine: lapsing{check: func(resp *pulumirpc.CheckResponse) { resp.Failures[0].Reason = errOwn.Error() }},
	},
	"a-panic-beside-the-reason": {
		steps: refused, want: "the reason for failing",
		in: func(pkg *bridge.Package) {
			pkg.Resources = map[string]override.Resource{"x_crate": {OnConfig: func(normalize.Value) (normalize.Value, error) {
				panic("expected ack_mode to be one of")
			}}}
		},
	},
	"drift-not-reported": {
		steps: drifting, want: "refresh: finding\n    Terraform: update\n    Pulumi:    none",
		engine: lapsing{diff: func(_ *pulumirpc.DiffRequest, resp *pulumirpc.DiffResponse) error {
			*resp = pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_NONE}
			return nil
		}},
	},
	"stale-outputs-after-a-refresh": {
		steps: drifting, want: "refresh: outputs, at size",
		engine: lapsing{read: func(outputs prop.Fields) { outputs["size"] = structpb.NewStringValue("large") }},
	},
	"a-refresh-shows-a-secret": {
		steps: drifting, want: "refresh: outputs, at tags\n    Terraform: sensitive",
		engine: lapsing{read: showTag},
	},
	"a-create-shows-the-programs-secret": {
		steps: drifting[:1], want: "outputs, at tags\n    Terraform: sensitive",
		engine: lapsing{create: showTag},
	},
	"the-adapter-loses-a-flag": {
		steps: crateWith(`key = "k"`), want: "outputs, at key\n    Terraform: sensitive",
		in: func(pkg *bridge.Package) {
			pkg.Upstream = seam.Seal(flagLosing{seam.Unseal(sdkv2.New(func() *schema.Provider {
				p := crate()
				p.ResourcesMap["x_crate"].Schema["key"].Sensitive = false
				return p
			}))})
		},
	},
	"the-adapter-drops-a-field": {
		steps: crateWith(`size = "large"`), want: "PlanResourceChange PlannedState, at size",
		in: func(pkg *bridge.Package) {
			pkg.Upstream = seam.Seal(fieldDropping{faultySource{seam.Unseal(protocol.New5(crate().GRPCProvider)), fault{
				plan: func(_ planRequest, send func() planResponse) planResponse {
					resp := send()
					resp.PlannedState.MsgPack = []byte(strings.Replace(string(resp.PlannedState.MsgPack), "\xa5large", "\xc0", 1))
					return resp
				},
			}}})
		},
	},
	"a-replacement-lost-once-known": {
		steps: renamed, want: "step 2",
		engine: lapsing{diff: func(req *pulumirpc.DiffRequest, resp *pulumirpc.DiffResponse) error {
			if req.GetNews().GetFields()["name"].GetStringValue() == "b" {
				*resp = pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_NONE}
			}
			return nil
		}},
	},
	"an-error-of-its-own-once-known": {
		steps: crateWith(`name = "a"`, `name = unknown("a")`), want: "step 2: apply: error",
		engine: lapsing{diff: func(req *pulumirpc.DiffRequest, _ *pulumirpc.DiffResponse) error {
			return map[string]error{"a": errOwn}[req.GetNews().GetFields()["name"].GetStringValue()]
		}},
	},
	"an-error-of-its-own-where-terraform-refuses": {
		steps: crateWith(`mode = "a"`, `mode = unknown("late")`), want: "step 2: apply: the reason for failing",
		engine: lapsing{diff: func(req *pulumirpc.DiffRequest, _ *pulumirpc.DiffResponse) error {
			return map[string]error{"late": errOwn}[req.GetNews().GetFields()["mode"].GetStringValue()]
		}},
	},
	"a-map-lost-beside-an-ignored-key": {
		steps: crateWith(`tags = { a = 1, b = 1 }`+ignoringA, `tags = { a = 2, b = 1 }`+ignoringA),
		want:  "step 1, x_crate.it: preview: ValidateResourceConfig Config, at tags",
		engine: lapsing{beforeCheck: func(req *pulumirpc.CheckRequest) (restore func(*pulumirpc.CheckResponse)) {
			tags := req.News.Fields["tags"]
			delete(req.News.Fields, "tags")
			return func(resp *pulumirpc.CheckResponse) { resp.Inputs.Fields["tags"] = tags }
		}},
	},
	"a-last-state-that-cannot-be-read": {
		steps: crateWith(`size = "large"`), want: "second preview",
		engine: lapsing{create: func(outputs prop.Fields) {
			for key := range outputs {
				if strings.HasPrefix(key, "__") {
					outputs[key] = structpb.NewStringValue("damaged")
				}
			}
		}},
	},
}

func showTag(outputs prop.Fields) {
	outputs["tags"] = prop.Object(prop.Fields{"a": structpb.NewStringValue("b")})
}

// These two are adapters for crate as it is.
type (
	flagLosing    struct{ seam.Source }
	fieldDropping struct{ seam.Source }
)

func (flagLosing) NewSDK() *schema.Provider                { return crate() }
func (fieldDropping) NewServer5() tfprotov5.ProviderServer { return crate().GRPCProvider() }

// lapsing changes what a bridge answers.
type lapsing struct {
	bridge.Server
	beforeCheck  func(*pulumirpc.CheckRequest) (restore func(*pulumirpc.CheckResponse))
	check        func(*pulumirpc.CheckResponse)
	diff         func(*pulumirpc.DiffRequest, *pulumirpc.DiffResponse) error
	create, read func(outputs prop.Fields)
}

func (l lapsing) Check(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	after := l.check
	if l.beforeCheck != nil {
		after = l.beforeCheck(req)
	}
	resp, err := l.Server.Check(ctx, req)
	if err == nil && after != nil {
		after(resp)
	}
	return resp, err
}

func (l lapsing) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	resp, err := l.Server.Diff(ctx, req)
	if err == nil && l.diff != nil {
		err = l.diff(req, resp)
	}
	return resp, err
}

func (l lapsing) Create(ctx context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	resp, err := l.Server.Create(ctx, req)
	if err == nil && l.create != nil {
		l.create(resp.GetProperties().GetFields())
	}
	return resp, err
}

func (l lapsing) Read(ctx context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	resp, err := l.Server.Read(ctx, req)
	if err == nil && l.read != nil {
		l.read(resp.GetProperties().GetFields())
	}
	return resp, err
}

func TestAFaultIsCaughtWhereTheComparisonLetsOthersPass(t *testing.T) {
	sound := &bridge.Package{Name: "x", Version: "1.0.0-sound", Upstream: sdkv2.New(crate)}
	caseOf := func(name string, pkg *bridge.Package) cross.Case {
		c := cross.Case{Name: name, Steps: append([]cross.Step(nil), lapses[name].steps...)}
		c.Steps[0].Package = pkg
		return c
	}
	var cases []cross.Case
	for name, l := range lapses {
		spoiled := &bridge.Package{Name: "x", Version: "1.0.0-" + name, Upstream: sound.Upstream}
		if l.in != nil {
			l.in(spoiled)
		}
		cases = append(cases, caseOf(name, sound), caseOf(name, spoiled))
	}
	results := run(t, cross.Options{Stateless: true, SkipReplan: true, ReplanLast: true, NewServer: func(pkg bridge.Package) bridge.Server {
		planted := lapses[strings.TrimPrefix(pkg.Version, "1.0.0-")].engine
		planted.Server = bridge.New(pkg)
		return planted
	}}, cases)
	for i := 0; i < len(cases); i += 2 {
		t.Run(cases[i].Name, func(t *testing.T) {
			if report := results[i].Report(); report != "" {
				t.Errorf("with no fault:\n%s", report)
			}
			wantText(t, results[i+1].Report(), lapses[cases[i].Name].want)
		})
	}
}
