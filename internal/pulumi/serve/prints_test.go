package serve_test

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// With PARROT set, the test's own executable is a plugin that does this with its token.
var tricks = map[string]func(token string){
	"print": func(token string) {
		fmt.Println("stdout", token)
		fmt.Fprintln(os.Stderr, "stderr", token)
		earlyLogger.Print("logger ", token)
		child := exec.Command("sh", "-c", `echo "child out $0"; echo "child err $0" >&2`, token)
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		_ = child.Run() // its lines will be missed
		fmt.Print("unfinished ", token[:4])
		fmt.Print(token[4:])
	},
	// A fatal error lists every goroutine, which is more than a pipe holds.
	"crash": func(string) {
		for range 2000 {
			go func() { select {} }()
		}
		new(sync.Mutex).Unlock()
	},
}

var earlyLogger = log.New(os.Stderr, "", 0)

func TestMain(m *testing.M) {
	if trick := tricks[os.Getenv("PARROT")]; trick != nil {
		bridge.Main(bridge.Package{Name: "parrot", Upstream: sdkv2.New(func() *schema.Provider {
			return &schema.Provider{
				Schema: map[string]*schema.Schema{"token": {Type: schema.TypeString, Optional: true}},
				ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
					trick(d.Get("token").(string))
					return nil, nil
				},
			}
		})})
	}
	m.Run()
}

type engine struct {
	pulumirpc.UnimplementedEngineServer
	lines chan string
}

func (e engine) Log(_ context.Context, req *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	e.lines <- req.GetMessage()
	return &emptypb.Empty{}, nil
}

// runParrot configures the plugin and ends it as the engine does. It returns its log and its standard error.
func runParrot(t *testing.T, trick string) (logged, stderr string) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	clitest.Check(t, err)
	e, server := engine{lines: make(chan string, 100)}, grpc.NewServer()
	pulumirpc.RegisterEngineServer(server, e)
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()

	self, err := os.Executable()
	clitest.Check(t, err)
	var written strings.Builder
	plugin := exec.CommandContext(t.Context(), self, listener.Addr().String())
	plugin.Env, plugin.Stderr = append(os.Environ(), "PARROT="+trick, "TF_LOG="), &written
	_, err = plugin.StdinPipe()
	clitest.Check(t, err)
	stdout, err := plugin.StdoutPipe()
	clitest.Check(t, err)
	clitest.Check(t, plugin.Start())
	port, err := bufio.NewReader(stdout).ReadString('\n')
	clitest.Check(t, err)

	conn, err := grpc.NewClient("127.0.0.1:"+strings.TrimSpace(port), grpc.WithTransportCredentials(insecure.NewCredentials()))
	clitest.Check(t, err)
	defer conn.Close()
	client := pulumirpc.NewResourceProviderClient(conn)
	if _, err = client.Configure(t.Context(), &pulumirpc.ConfigureRequest{Args: st.Property(t, `{"token": "cracker-7"}`).GetStructValue()}); err == nil {
		_, err = client.Cancel(t.Context(), &emptypb.Empty{})
		clitest.Check(t, err)
		clitest.Check(t, plugin.Process.Kill())
	}
	_ = plugin.Wait() // it was killed, or has crashed
	for len(e.lines) > 0 {
		logged += <-e.lines + "\n"
	}
	return logged, written.String()
}

func TestWhatAnEmbeddedProviderPrintsGoesToTheMaskedLog(t *testing.T) {
	logged, stderr := runParrot(t, "print")
	for _, way := range []string{"stdout", "stderr", "logger", "child out", "child err", "unfinished"} {
		if !strings.Contains(logged, way+" [secret]\n") {
			t.Errorf("the log lacks the line %q:\n%s", way, logged)
		}
	}
	if stderr != "" {
		t.Errorf("on standard error: %s", stderr)
	}
}

func TestACrashReachesTheEngineWithItsCause(t *testing.T) {
	_, stderr := runParrot(t, "crash")
	if !strings.HasPrefix(stderr, "fatal error: sync: unlock of unlocked mutex") || !strings.Contains(stderr, "prints_test.go") {
		t.Errorf("on standard error: %.500s", stderr)
	}
}
