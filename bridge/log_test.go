package bridge_test

import (
	"context"
	"log"
	"net"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// listeningEngine keeps the messages that a server sends.
type listeningEngine struct {
	pulumirpc.UnimplementedEngineServer
	messages chan string
}

func (e listeningEngine) Log(_ context.Context, req *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	e.messages <- req.GetMessage()
	return &emptypb.Empty{}, nil
}

// routine matches what the bridge says to any engine like this one, and outlines, which depend on the clock.
var routine = regexp.MustCompile(`^(this Pulumi CLI is older|lifecycle:|\(early\))`)

// serveLocksmith serves a provider whose one resource is made by create. Heard returns the messages since its last
// call that are not routine.
func serveLocksmith(t *testing.T, create schema.CreateContextFunc) (server bridge.Server, heard func() string) {
	t.Helper()
	t.Setenv("TF_LOG", "")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	clitest.Check(t, err)
	engine, engineServer := listeningEngine{messages: make(chan string, 100)}, grpc.NewServer()
	pulumirpc.RegisterEngineServer(engineServer, engine)
	go func() { _ = engineServer.Serve(listener) }()
	t.Cleanup(engineServer.Stop)

	server = bridge.New(bridge.Package{Name: "locksmith", Upstream: sdkv2.New(func() *schema.Provider {
		return &schema.Provider{
			Schema:               map[string]*schema.Schema{"token": {Type: schema.TypeString, Optional: true}},
			ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) { return d.Get("token"), nil },
			ResourcesMap: map[string]*schema.Resource{"locksmith_safe": {
				Schema: map[string]*schema.Schema{
					"room": {Type: schema.TypeString, Required: true, ForceNew: true},
					"code": {Type: schema.TypeString, Computed: true, Sensitive: true},
				},
				CreateContext: create, DeleteContext: schema.NoopContext,
				Importer: &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
				ReadContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
					return diag.FromErr(d.Set("room", "room of "+d.Id()))
				},
			}},
			DataSourcesMap: map[string]*schema.Resource{"locksmith_door": {
				Schema: map[string]*schema.Schema{"door_code": {Type: schema.TypeString, Required: true}},
				ReadContext: func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
					tflog.Warn(ctx, "trying "+d.Get("door_code").(string))
					return diag.Errorf("no door opens to %q", d.Get("door_code"))
				},
			}},
		}
	})})
	t.Cleanup(server.Close)
	_, err = server.Attach(t.Context(), &pulumirpc.PluginAttach{Address: listener.Addr().String()})
	clitest.Check(t, err)
	_, err = server.Configure(t.Context(), &pulumirpc.ConfigureRequest{Args: shelterObject(t, `{"token": "master-key"}`)})
	clitest.Check(t, err)
	return server, func() string {
		var messages []string
		for len(engine.messages) > 0 {
			if message := <-engine.messages; !routine.MatchString(message) {
				messages = append(messages, message)
			}
		}
		return strings.Join(messages, "; ")
	}
}

func createSafe(t *testing.T, server bridge.Server, room string) error {
	_, err := server.Create(t.Context(), &pulumirpc.CreateRequest{
		Urn: "urn:pulumi:test::test::locksmith:index/safe:Safe::" + room, Properties: shelterObject(t, `{"room": "`+room+`"}`),
	})
	return err
}

func TestASlowCallHoldsBackOnlyWhatItMayHaveLogged(t *testing.T) {
	logged, proceed := make(chan struct{}), make(chan struct{})
	server, heard := serveLocksmith(t, func(ctx context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
		room := d.Get("room").(string)
		code := "code-of-" + room
		d.SetId(room)
		log.Printf("[WARN] %s: log %s", room, code)
		tflog.Warn(ctx, room+": tflog "+code)
		if room == "cellar" {
			go func() {
				log.Printf("[WARN] some goroutine: %s", code)
				close(logged)
			}()
			<-proceed
		}
		return diag.FromErr(d.Set("code", code))
	})
	slow := make(chan error)
	go func() { slow <- createSafe(t, server, "cellar") }()
	<-logged
	clitest.Check(t, createSafe(t, server, "hall"))
	if got := heard(); got != "hall: log [secret]; hall: tflog [secret]" {
		t.Errorf("while the slow call runs: %s", got)
	}
	close(proceed)
	clitest.Check(t, <-slow)
	if got := heard(); got != "cellar: log [secret]; cellar: tflog [secret]; some goroutine: [secret]" {
		t.Errorf("after it: %s", got)
	}
}

func TestAnIDThatHoldsASecretSettingGetsAWarning(t *testing.T) {
	server, heard := serveLocksmith(t, func(_ context.Context, d *schema.ResourceData, token any) diag.Diagnostics {
		d.SetId(strings.ReplaceAll(d.Get("room").(string), "TOKEN", token.(string)))
		return nil
	})
	for room, want := range map[string]string{
		"hall":       "",
		"hall-TOKEN": "the provider made a secret part of this resource's ID, which Pulumi cannot encrypt",
	} {
		clitest.Check(t, createSafe(t, server, room))
		if got := heard(); got != want {
			t.Errorf("%s: got %q", room, got)
		}
	}
}

func TestAnImportThatShowsAProgramsSecretGetsAWarning(t *testing.T) {
	const urn = "urn:pulumi:test::test::locksmith:index/safe:Safe::old"
	server, heard := serveLocksmith(t, schema.NoopContext)
	for inputs, want := range map[string]bool{`{"room": "room of 7"}`: false, `{"room": {"!": "room of 7"}}`: true} {
		read, err := server.Read(t.Context(), &pulumirpc.ReadRequest{Urn: urn, Id: "7"})
		clitest.Check(t, err)
		_, err = server.Diff(t.Context(), &pulumirpc.DiffRequest{
			Urn: urn, Id: "7", Olds: read.GetProperties(), OldInputs: read.GetInputs(), News: shelterObject(t, inputs),
		})
		clitest.Check(t, err)
		if got := heard(); strings.Contains(got, "the import shows room in the clear") != want {
			t.Errorf("%s: got %q", inputs, got)
		}
	}
}

func TestAFunctionsMessagesNameItsArguments(t *testing.T) {
	server, heard := serveLocksmith(t, schema.NoopContext)
	_, err := server.Invoke(t.Context(), &pulumirpc.InvokeRequest{
		Tok: "locksmith:index/getDoor:getDoor", Args: shelterObject(t, `{"doorCode": "open sesame"}`),
	})
	if err == nil || !strings.Contains(err.Error(), `no door opens to "[argument doorCode]"`) {
		t.Errorf("got %v", err)
	}
	if got := heard(); got != "trying [argument doorCode]" {
		t.Errorf("the log has %q", got)
	}
}
