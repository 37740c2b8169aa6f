package faulttest_test

import (
	"context"
	"errors"
	"net"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/fixture/faultycloud"
	"github.com/planbridge/planbridge/prc/protocol"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// connection is an engine's side of a provider, over real gRPC.
type connection struct {
	pulumirpc.ResourceProviderClient
	t      *testing.T
	cloud  *faultycloud.Cloud
	engine *engine
}

type engine struct {
	pulumirpc.UnimplementedEngineServer
	versionAnswer error

	mutex sync.Mutex
	said  strings.Builder
}

func (e *engine) Log(_ context.Context, req *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if req.GetSeverity() >= pulumirpc.LogSeverity_WARNING {
		e.said.WriteString(req.GetMessage() + "\n")
	}
	return &emptypb.Empty{}, nil
}

func (e *engine) RequirePulumiVersion(context.Context, *pulumirpc.RequirePulumiVersionRequest) (*pulumirpc.RequirePulumiVersionResponse, error) {
	return &pulumirpc.RequirePulumiVersionResponse{}, e.versionAnswer
}

func (*engine) GetRootResource(context.Context, *pulumirpc.GetRootResourceRequest) (*pulumirpc.GetRootResourceResponse, error) {
	return &pulumirpc.GetRootResourceResponse{}, nil
}

func connect(t *testing.T, pkg bridge.Package, versionAnswer error, options ...grpc.DialOption) connection {
	t.Helper()
	provider, cloud := serve(t, pkg)
	c := connection{t: t, cloud: cloud, engine: &engine{versionAnswer: versionAnswer}}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	server := grpc.NewServer(grpc.MaxRecvMsgSize(400 << 20))
	pulumirpc.RegisterResourceProviderServer(server, provider)
	pulumirpc.RegisterEngineServer(server, c.engine)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	conn, err := grpc.NewClient("passthrough:///"+listener.Addr().String(), append(options, grpc.WithNoProxy(),
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(400<<20)))...)
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	c.ResourceProviderClient = pulumirpc.NewResourceProviderClient(conn)
	_, handshakeErr := c.Handshake(t.Context(), &pulumirpc.ProviderHandshakeRequest{EngineAddress: listener.Addr().String()})
	_, err = c.Configure(t.Context(), &pulumirpc.ConfigureRequest{})
	must(t, errors.Join(handshakeErr, err))
	return c
}

// wantSaid counts a text in the warnings and errors that the engine was sent.
func (c connection) wantSaid(times int, text string) {
	c.t.Helper()
	c.engine.mutex.Lock()
	defer c.engine.mutex.Unlock()
	if said := c.engine.said.String(); strings.Count(said, text) != times {
		c.t.Errorf("want %q %d times in:\n%.2000s", text, times, said)
	}
}

func crate(fields ...string) *structpb.Struct {
	inputs := &structpb.Struct{Fields: map[string]*structpb.Value{"slot": structpb.NewStringValue("r0")}}
	for i := 0; i < len(fields); i += 2 {
		inputs.Fields[fields[i]] = structpb.NewStringValue(fields[i+1])
	}
	return inputs
}

func TestAnOldCLIIsWarnedAndKeptFromLosingAnImport(t *testing.T) {
	byAlias := faultycloud.Package()
	byAlias.Upstream = sdkv2.New(func() *schema.Provider {
		p := faultycloud.Provider()
		p.ResourcesMap["depot_crate"].Importer.StateContext = func(_ context.Context, d *schema.ResourceData, _ any) ([]*schema.ResourceData, error) {
			d.SetId(strings.TrimPrefix(d.Id(), "crates/"))
			return []*schema.ResourceData{d}, nil
		}
		return p
	})
	for name, cli := range map[string]struct {
		answer   error
		warnings int
	}{
		"recent":           {nil, 0},
		"busy":             {status.Error(codes.Unavailable, "not now"), 0},
		"old":              {errors.New(`Pulumi CLI version 3.245.0 does not satisfy the version range ">=3.252.0"`), 1},
		"too old to reply": {status.Error(codes.Unimplemented, "unknown method"), 1},
	} {
		t.Run(name, func(t *testing.T) {
			c := connect(t, byAlias, cli.answer)
			c.cloud.Put(faultycloud.Crate{ID: "one", Slot: "r0", Zone: "north"})
			importAndUpdate := func(id string) error {
				read, err := c.Read(t.Context(), &pulumirpc.ReadRequest{Urn: urn(0), Id: id})
				must(t, err)
				_, err = c.Update(t.Context(), &pulumirpc.UpdateRequest{Urn: urn(0), Id: read.GetId(), Olds: read.GetProperties(), News: crate("label", id)})
				return err
			}
			must(t, importAndUpdate("one"))
			if err := importAndUpdate("crates/one"); cli.warnings == 0 {
				must(t, err)
			} else {
				wantError(t, err, "Upgrade the CLI", `"crates/one"`)
			}
			c.wantSaid(cli.warnings, "the oldest that is safe")
			if cli.warnings > 0 { // only an old CLI sends this Delete
				_, err := c.Delete(t.Context(), &pulumirpc.DeleteRequest{Urn: urn(0), Id: "one", Properties: crate("id", "one")})
				if c.wantSaid(1, "the object was not deleted"); err != nil || len(c.cloud.Crates()) != 1 {
					t.Errorf("the delete gives %v and leaves %v", err, c.cloud.Crates())
				}
			}
		})
	}
}

func TestANewIDIsToldWithItsRemedy(t *testing.T) {
	old := connect(t, faultycloud.Package(), nil)
	made, err := old.Create(t.Context(), &pulumirpc.CreateRequest{Urn: urn(0), Properties: crate("name", "first")})
	must(t, err)
	for _, news := range []*structpb.Struct{crate("name", "first", "label", "only"), crate("name", "second")} {
		_, err = old.Update(t.Context(), &pulumirpc.UpdateRequest{Urn: urn(0), Id: "first", Olds: made.GetProperties(), News: news})
		must(t, err)
	}
	old.wantSaid(1, "ID changes")
	old.wantSaid(1, `from "first" to "second"`)
	old.wantSaid(1, "pulumi up --refresh")

	upgraded := faultycloud.Package()
	upgraded.Upstream = sdkv2.New(func() *schema.Provider {
		p := faultycloud.Provider()
		r := p.ResourcesMap["depot_crate"]
		r.SchemaVersion, r.StateUpgraders = 1, []schema.StateUpgrader{{
			Type: r.CoreConfigSchema().ImpliedType(),
			Upgrade: func(_ context.Context, state map[string]any, _ any) (map[string]any, error) {
				state["id"] = "north/first"
				return state, nil
			},
		}}
		return p
	})
	c := connect(t, upgraded, nil)
	_, err = c.Diff(t.Context(), &pulumirpc.DiffRequest{Urn: urn(0), Id: "first", Olds: made.GetProperties(), News: crate("name", "first")})
	must(t, err)
	c.wantSaid(1, `from "first" to "north/first"`)
}

// deaf never answers a request to stop.
type deaf struct {
	tfprotov5.ProviderServer
	until <-chan struct{}
}

func (d deaf) StopProvider(context.Context, *tfprotov5.StopProviderRequest) (*tfprotov5.StopProviderResponse, error) {
	<-d.until
	return &tfprotov5.StopProviderResponse{}, nil
}

func TestCancelEndsThoughTheProviderNeverAnswersIt(t *testing.T) {
	pkg := faultycloud.Package()
	pkg.Upstream = protocol.New5(func() tfprotov5.ProviderServer {
		return deaf{faultycloud.Provider().GRPCProvider(), t.Context().Done()}
	})
	c := connect(t, pkg, nil)
	c.cloud.On(func(e faultycloud.Event) faultycloud.Order {
		if e.Phase == faultycloud.After {
			if _, err := c.Cancel(t.Context(), &emptypb.Empty{}); err != nil {
				t.Error(err)
			}
		}
		return faultycloud.Proceed
	})
	_, err := c.Create(t.Context(), &pulumirpc.CreateRequest{Urn: urn(0), Properties: crate()})
	must(t, err)
	c.wantSaid(1, "stopping the provider failed: it does not answer")
}
