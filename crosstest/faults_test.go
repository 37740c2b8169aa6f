package crosstest_test

import (
	"context"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/cross"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// box is a provider of the one type x_box, which edit may change.
func box(version string, edit func(map[string]*schema.Schema)) *bridge.Package {
	return &bridge.Package{Name: "x", Version: version, Upstream: sdkv2.New(func() *schema.Provider {
		fields := map[string]*schema.Schema{
			"name": {Type: schema.TypeString, Optional: true, ForceNew: true},
			"size": {Type: schema.TypeInt, Optional: true, Default: 3},
			"key":  {Type: schema.TypeString, Optional: true, Sensitive: true},
			"rule": {Type: schema.TypeList, Optional: true, Elem: &schema.Resource{}},
		}
		if edit != nil {
			edit(fields)
		}
		return &schema.Provider{ResourcesMap: map[string]*schema.Resource{"x_box": {
			Schema: fields, SchemaVersion: 1, // so that it has private data
			Create: func(d *schema.ResourceData, _ any) error { // the older signature is recorded too
				d.SetId("box-1")
				return nil
			},
			ReadContext: schema.NoopContext, UpdateContext: schema.NoopContext, DeleteContext: schema.NoopContext,
			Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		}}}
	})}
}

type (
	planRequest  = *tfprotov6.PlanResourceChangeRequest
	planResponse = *tfprotov6.PlanResourceChangeResponse
)

// A fault makes a bridge go wrong, on its way to the provider or on its way back to the engine.
type fault struct {
	plan    func(req planRequest, send func() planResponse) planResponse
	outputs func(prop.Fields)
	diff    func(*pulumirpc.DiffRequest, *pulumirpc.DiffResponse)
	want    cross.Difference
}

// inConfig changes an attribute of the configuration that is planned.
func inConfig(name string, to cty.Value) func(planRequest, func() planResponse) planResponse {
	boxType := cty.Object(map[string]cty.Type{
		"id": cty.String, "name": cty.String, "size": cty.Number, "key": cty.String, "rule": cty.List(cty.EmptyObject),
	})
	return func(req planRequest, send func() planResponse) planResponse {
		config, _ := msgpack.Unmarshal(req.Config.MsgPack, boxType)
		attributes := config.AsValueMap()
		attributes[name] = to
		req.Config.MsgPack, _ = msgpack.Marshal(cty.ObjectVal(attributes), boxType)
		return send()
	}
}

var faults = map[string]fault{
	"null-for-an-empty-block": {
		plan: inConfig("rule", cty.NullVal(cty.List(cty.EmptyObject))),
		want: cross.Difference{Step: 1, Where: "PlanResourceChange Config", Path: "rule", Terraform: "[]", Pulumi: "null"},
	},
	"a-default-filled-in": {
		plan: inConfig("size", cty.NumberIntVal(3)),
		want: cross.Difference{Step: 1, Where: "PlanResourceChange Config", Path: "size", Terraform: "null", Pulumi: "3"},
	},
	"a-dropped-private-blob": {
		plan: func(req planRequest, send func() planResponse) planResponse {
			req.PriorPrivate = nil
			return send()
		},
		want: cross.Difference{Step: 1, Where: "PriorPrivate", Terraform: `{schema_version = "1"}`, Pulumi: "null"},
	},
	"a-missed-replacement": {
		plan: func(_ planRequest, send func() planResponse) planResponse {
			resp := send()
			resp.RequiresReplace = nil
			return resp
		},
		want: cross.Difference{Step: 2, Where: "preview: action", Terraform: "replace, deleting first", Pulumi: "update"},
	},
	"an-extra-plan-call": {
		plan: func(_ planRequest, send func() planResponse) planResponse {
			send()
			return send()
		},
		want: cross.Difference{Step: 1, Where: "number of deciding plans", Terraform: "1", Pulumi: "2"},
	},
	"an-update-that-never-ends": { // beside a secret, and naming no property, like a change of secrecy
		diff: func(req *pulumirpc.DiffRequest, resp *pulumirpc.DiffResponse) {
			if req.GetNews().GetFields()["name"].GetStringValue() == "b" {
				resp.Changes = pulumirpc.DiffResponse_DIFF_SOME
			}
		},
		want: cross.Difference{Step: 2, Where: "second preview: action", Terraform: "none", Pulumi: "update"},
	},
	"a-lost-output": {
		outputs: func(outputs prop.Fields) { delete(outputs, "size") },
		want:    cross.Difference{Step: 1, Where: "preview: outputs", Path: "size", Terraform: "3", Pulumi: "null"},
	},
	"a-leaked-secret": {
		outputs: func(outputs prop.Fields) { outputs["name"] = structpb.NewStringValue("a-leaked-secret-sesame") },
		want: cross.Difference{
			Step: 1, Where: "secrets", Terraform: "(not compared)", Pulumi: `["a-leaked-secret-sesame"] can be read in the state or the output`,
		},
	},
}

type faultySource struct {
	seam.Source
	fault
}

type faultyProvider struct {
	seam.Server
	fault
}

type faultyBridge struct {
	bridge.Server
	fault
}

func (f faultySource) Start(ctx context.Context, options seam.Options) (*seam.Instance, error) {
	instance, err := f.Source.Start(ctx, options)
	if err == nil && f.plan != nil {
		instance.Server = faultyProvider{instance.Server, f.fault}
	}
	return instance, err
}

func (f faultyProvider) PlanResourceChange(ctx context.Context, req planRequest) (resp planResponse, err error) {
	resp = f.plan(req, func() planResponse {
		resp, err = f.Server.PlanResourceChange(ctx, req)
		return resp
	})
	return resp, err
}

func (f faultyBridge) Create(ctx context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	resp, err := f.Server.Create(ctx, req)
	if err == nil && f.outputs != nil {
		f.outputs(resp.GetProperties().GetFields())
	}
	return resp, err
}

func (f faultyBridge) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	resp, err := f.Server.Diff(ctx, req)
	if err == nil && f.diff != nil {
		f.diff(req, resp)
	}
	return resp, err
}

func TestEachPlantedFaultIsCaught(t *testing.T) {
	caseOf := func(name string) cross.Case {
		return cross.Case{Name: name, Secrets: []string{name + "-sesame"}, Steps: []cross.Step{
			{Package: box("1.0.0-"+name, nil), HCL: `resource "x_box" "it" { name = "a" }`},
			{HCL: "resource \"x_box\" \"it\" {\n name = \"b\"\n key = sensitive(\"combination\")\n}"},
		}}
	}
	cases := []cross.Case{caseOf("none")}
	for name := range faults {
		cases = append(cases, caseOf(name))
	}
	results := run(t, cross.Options{NewServer: func(pkg bridge.Package) bridge.Server {
		planted := faults[pkg.Version[len("1.0.0-"):]]
		pkg.Upstream = seam.Seal(faultySource{seam.Unseal(pkg.Upstream), planted})
		return faultyBridge{bridge.New(pkg), planted}
	}}, cases)

	wantSame(t, cases[:1], results[:1])
	for i, c := range cases[1:] {
		wantDifference(t, c.Name, results[i+1], faults[c.Name].want)
	}
}
