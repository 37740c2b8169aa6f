package clitest_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/pulumicli"
)

// tagger gives each resource its provider's tag for an ID, and finds every resource changed.
type tagger struct {
	pulumirpc.UnimplementedResourceProviderServer
	tag  string
	open *atomic.Int32
}

func (p *tagger) Close() { p.open.Add(-1) }

func (*tagger) Attach(context.Context, *pulumirpc.PluginAttach) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

func (*tagger) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{Version: "1.0.0"}, nil
}

func (*tagger) GetSchema(context.Context, *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	return &pulumirpc.GetSchemaResponse{Schema: `{"name": "tagger", "version": "1.0.0",
		"provider": {"inputProperties": {"tag": {"type": "string"}}},
		"resources": {"tagger:index:Thing": {}}}`}, nil
}

func (p *tagger) Configure(_ context.Context, req *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	p.tag = req.GetArgs().GetFields()["tag"].GetStringValue()
	return &pulumirpc.ConfigureResponse{}, nil
}

func (*tagger) Check(_ context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	return &pulumirpc.CheckResponse{Inputs: req.GetNews()}, nil
}

func (*tagger) Diff(context.Context, *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_SOME, Diffs: []string{"drifted"}}, nil
}

func (p *tagger) Create(context.Context, *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	return &pulumirpc.CreateResponse{Id: p.tag}, nil
}

func (*tagger) Read(_ context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	if req.GetId() == "left" {
		return &pulumirpc.ReadResponse{}, nil
	}
	drifted, err := structpb.NewStruct(map[string]any{"drifted": true})
	return &pulumirpc.ReadResponse{Id: req.GetId(), Properties: drifted, Inputs: drifted}, err
}

func TestAttachedProviderInstancesAreSeparateAndTheirStepsAreReported(t *testing.T) {
	t.Setenv("PULUMI_PARALLEL", "an ambient setting that would fail the CLI")
	var open atomic.Int32
	stack := clitest.New(t)
	stack.Attach("tagger", func() (pulumirpc.ResourceProviderServer, error) {
		open.Add(1)
		return &tagger{open: &open}, nil
	})
	stack.WriteProgram(`
resources:
  left: {type: "pulumi:providers:tagger", properties: {tag: left}}
  right: {type: "pulumi:providers:tagger", properties: {tag: right}}
  a: {type: "tagger:Thing", options: {provider: "${left}", dependsOn: ["${right}"]}}
  b: {type: "tagger:Thing", options: {provider: "${right}", dependsOn: ["${left}"]}}
outputs:
  password: {fn::secret: hunter2}
`)
	stack.WantChanges(stack.Run("up"), map[string]string{"left": "create", "right": "create", "a": "create", "b": "create"})
	state := stack.State()
	if a, b := state.Resources["a"].ID, state.Resources["b"].ID; a != "left" || b != "right" {
		t.Errorf("the IDs are %q and %q: the instances shared a server", a, b)
	}
	if _, secret := pulumicli.Secret(state.Outputs["password"]); !secret || strings.Contains(state.JSON, "hunter2") {
		t.Errorf("the stored password is %v", state.Outputs["password"])
	}
	if inside, _ := pulumicli.Secret(stack.StateWithSecrets().Outputs["password"]); inside != "hunter2" {
		t.Errorf("the exported password is %v", inside)
	}

	stack.WantChanges(stack.Run("refresh", "--skip-preview"), map[string]string{"a": "delete", "b": "update"})

	failed := stack.Fail("destroy", "--skip-preview") // tagger has no Delete
	if step := failed.Steps[0]; step.URN.Name() != "b" || !step.Failed || len(failed.Diagnostics) == 0 {
		t.Errorf("the failed delete is not reported: %+v", failed)
	}
	if n := open.Load(); n != 0 {
		t.Errorf("%d servers were not closed", n)
	}
}
